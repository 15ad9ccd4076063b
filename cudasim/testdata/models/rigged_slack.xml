<!-- The same without actuation, dampers or sensors; the fluid still damps. -->
<mujoco model="rigged_slack">
  <option timestep="0.005" integrator="implicitfast" viscosity="3">
    <flag actuation="disable" damper="disable" sensor="disable"/>
  </option>
  <include file="parts/crane.xml"/>
  <include file="parts/rigging.xml"/>
  <sensor>
    <accelerometer site="jib"/>
    <subtreeangmom body="mast"/>
  </sensor>
</mujoco>
