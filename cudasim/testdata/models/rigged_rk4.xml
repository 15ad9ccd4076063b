<!-- The same under RK4, without gravity, springs or clamped controls. -->
<mujoco model="rigged_rk4">
  <option timestep="0.004" actuatorgroupdisable="3" integrator="RK4" viscosity="0.1">
    <flag gravity="disable" spring="disable" clampctrl="disable"/>
  </option>
  <include file="parts/crane.xml"/>
  <include file="parts/rigging.xml"/>
  <sensor>
    <accelerometer site="jib"/>
    <subtreeangmom body="mast"/>
  </sensor>
</mujoco>
