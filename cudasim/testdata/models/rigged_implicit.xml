<!-- The same under implicitfast, in a fluid so thick that its damping matters. -->
<mujoco model="rigged_implicit">
  <option timestep="0.005" actuatorgroupdisable="3" integrator="implicitfast" density="2000" viscosity="3" wind="1 -0.5 0.2"/>
  <include file="parts/crane.xml"/>
  <include file="parts/rigging.xml"/>
</mujoco>
