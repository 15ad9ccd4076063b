<!-- The same bodies with round cones. -->
<mujoco>
  <include file="rolling.xml"/>
  <option cone="elliptic" impratio="5"/>
</mujoco>
