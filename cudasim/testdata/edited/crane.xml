<!-- The rigged crane with two servos, whose parameters edited_reference.py changes state by state. -->
<mujoco model="edited">
  <option timestep="0.004" actuatorgroupdisable="3" integrator="implicitfast"/>
  <include file="../models/parts/crane.xml"/>
  <include file="../models/parts/rigging.xml"/>
  <include file="../models/parts/instruments.xml"/>
  <actuator>
    <position name="servo_east" joint="east" kp="30" kv="2"/>
    <position name="servo_twirl" joint="twirl" kp="0.5" kv="0.1" forcerange="-0.4 0.3"/>
  </actuator>
</mujoco>
