<!-- Tendons, general actuators, gravity compensation and sensors under Euler, in a wind. -->
<mujoco model="rigged">
  <option timestep="0.002" actuatorgroupdisable="3" density="40" viscosity="0.05" wind="2 -1 0.5"/>
  <include file="parts/crane.xml"/>
  <include file="parts/rigging.xml"/>
  <include file="parts/instruments.xml"/>
  <equality>
    <connect body1="cuff" body2="tail" anchor="0 0.1 0" solref="-30 -2"/>
    <weld body1="eye" body2="ballast" solref="-20 -1" torquescale="0.3"/>
  </equality>
</mujoco>
