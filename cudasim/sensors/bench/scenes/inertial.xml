<mujoco model="inertial">
  <include file="kinematic.xml"/>
  <worldbody>
    <body name="cube" mocap="true" pos="0 0 0.5"><geom/></body>
  </worldbody>
</mujoco>
