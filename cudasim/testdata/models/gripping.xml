<!-- Round cones of three dimensions on a robot with limits. -->
<mujoco>
  <include file="mechanism.xml"/>
  <option cone="elliptic" impratio="10"/>
</mujoco>
