<!-- A four-legged walker of 0.911 kg, with the sizes and ranges of Isaac Lab's ant. -->
<mujoco model="ant">
  <option timestep="0.008333333333333333" integrator="implicitfast"/>
  <default>
    <!-- The mean of the ground's friction, 1, and the robot's, 1.5. -->
    <geom friction="1.25"/>
    <motor gear="15" ctrlrange="-1 1"/>
    <default class="robot">
      <geom type="capsule" size="0.08" density="5" margin="0.01" contype="0"/>
      <joint armature="0.05" damping="0.1" actuatorfrcrange="-15 15"/>
    </default>
  </default>
  <worldbody>
    <geom name="ground" type="plane" size="0 0 1"/>
    <body name="torso" pos="0 0 0.5" childclass="robot">
      <freejoint/>
      <geom type="sphere" size="0.25"/>
      <geom fromto="0 0 0  0.2 0.2 0"/>
      <geom fromto="0 0 0  -0.2 0.2 0"/>
      <geom fromto="0 0 0  -0.2 -0.2 0"/>
      <geom fromto="0 0 0  0.2 -0.2 0"/>
      <body name="front_left_leg" pos="0.2 0.2 0">
        <joint name="front_left_hip" range="-40 40"/>
        <geom fromto="0 0 0  0.2 0.2 0"/>
        <body name="front_left_foot" pos="0.2 0.2 0">
          <joint name="front_left_ankle" axis="-1 1 0" range="30 100"/>
          <geom fromto="0 0 0  0.4 0.4 0"/>
        </body>
      </body>
      <body name="front_right_leg" pos="-0.2 0.2 0">
        <joint name="front_right_hip" range="-40 40"/>
        <geom fromto="0 0 0  -0.2 0.2 0"/>
        <body name="front_right_foot" pos="-0.2 0.2 0">
          <joint name="front_right_ankle" axis="1 1 0" range="-100 -30"/>
          <geom fromto="0 0 0  -0.4 0.4 0"/>
        </body>
      </body>
      <body name="left_back_leg" pos="-0.2 -0.2 0">
        <joint name="left_back_hip" range="-40 40"/>
        <geom fromto="0 0 0  -0.2 -0.2 0"/>
        <body name="left_back_foot" pos="-0.2 -0.2 0">
          <joint name="left_back_ankle" axis="-1 1 0" range="-100 -30"/>
          <geom fromto="0 0 0  -0.4 -0.4 0"/>
        </body>
      </body>
      <body name="right_back_leg" pos="0.2 -0.2 0">
        <joint name="right_back_hip" range="-40 40"/>
        <geom fromto="0 0 0  0.2 -0.2 0"/>
        <body name="right_back_foot" pos="0.2 -0.2 0">
          <joint name="right_back_ankle" axis="1 1 0" range="30 100"/>
          <geom fromto="0 0 0  0.4 -0.4 0"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="front_left_hip"/>
    <motor joint="front_left_ankle"/>
    <motor joint="front_right_hip"/>
    <motor joint="front_right_ankle"/>
    <motor joint="left_back_hip"/>
    <motor joint="left_back_ankle"/>
    <motor joint="right_back_hip"/>
    <motor joint="right_back_ankle"/>
  </actuator>
  <keyframe>
    <key name="start" qpos="0 0 0.5  1 0 0 0  0 0.7853982  0 -0.7853982  0 -0.7853982  0 0.7853982"/>
  </keyframe>
</mujoco>
