<!-- The rough scene replaces the plane with a height field. -->
<mujoco model="carrier">
  <include file="kinematic.xml"/>
  <option gravity="0 0 0"/>
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <body name="carrier" mocap="true" pos="0 0 1"><geom/></body>
  </worldbody>
</mujoco>
