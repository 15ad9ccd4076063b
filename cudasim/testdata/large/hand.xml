<!-- A hand of five fingers with four joints each, palm up, that closes on a cube. -->
<mujoco model="hand">
  <option timestep="0.002" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <default>
    <joint axis="0 -1 0" range="-10 95" damping="0.05" armature="0.0005" frictionloss="0.005"/>
    <geom type="capsule" size="0.009" density="800"/>
    <position kp="1" ctrlrange="0.9 1.5"/>
  </default>
  <worldbody>
    <geom type="plane" size="1 1 0.1"/>
    <body name="palm" pos="0 0 0.2">
      <joint name="wrist_pitch" range="-20 20" damping="0.5"/>
      <joint name="wrist_roll" axis="1 0 0" range="-20 20" damping="0.5"/>
      <geom type="box" size="0.045 0.045 0.008"/>
      <replicate count="5" euler="0 0 72">
        <body pos="0.055 0 0">
          <joint name="spread" axis="0 0 1" range="-25 25"/>
          <joint name="knuckle"/>
          <geom fromto="0 0 0 0.04 0 0"/>
          <body pos="0.04 0 0">
            <joint name="middle"/>
            <geom fromto="0 0 0 0.028 0 0"/>
            <body pos="0.028 0 0">
              <joint name="tip"/>
              <geom fromto="0 0 0 0.022 0 0"/>
            </body>
          </body>
        </body>
      </replicate>
    </body>
    <body name="cube" pos="0 0 0.245"><freejoint/><geom type="box" size="0.03 0.03 0.03" density="400"/></body>
  </worldbody>
  <actuator>
    <position joint="wrist_pitch" kp="10" ctrlrange="-0.3 0.3"/>
    <position joint="wrist_roll" kp="10" ctrlrange="-0.3 0.3"/>
    <position joint="spread" ctrlrange="-0.4 0.4"/>
    <position joint="knuckle"/>
    <position joint="middle"/>
    <position joint="tip"/>
  </actuator>
</mujoco>
