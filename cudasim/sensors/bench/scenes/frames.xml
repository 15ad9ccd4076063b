<mujoco model="frames">
  <include file="kinematic.xml"/>
  <option gravity="0 0 0"/>
  <worldbody>
    <body name="source" mocap="true" pos="0 0 0.5"><geom/></body>
    <body name="target" mocap="true" pos="0.5 0 0.5"><geom/></body>
  </worldbody>
</mujoco>
