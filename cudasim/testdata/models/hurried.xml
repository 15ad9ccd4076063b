<!-- The humanoid with too few iterations to converge, so that the solver's start and path matter. -->
<mujoco model="hurried">
  <include file="../../tasks/builtin/humanoid.xml"/>
  <option iterations="2" integrator="Euler"/>
</mujoco>
