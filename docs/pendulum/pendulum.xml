<!-- At an angle of 0 the bob hangs down. Holding it level would take 4.9 N m, and the motor has 2. -->
<mujoco model="pendulum">
  <worldbody>
    <body name="arm" pos="0 0 1">
      <joint name="pivot" axis="0 1 0" damping="0.02"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.5" size="0.01" mass="0"/>
      <geom type="sphere" pos="0 0 -0.5" size="0.06" mass="1"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="pivot" gear="2" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
