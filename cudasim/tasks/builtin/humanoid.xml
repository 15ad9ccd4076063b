<!-- A 21-joint biped of 40.844 kg, with the sizes, ranges and gains of Isaac Lab's humanoid. -->
<mujoco model="humanoid">
  <option timestep="0.004166666666666667" integrator="implicitfast"/>
  <default>
    <motor ctrlrange="-1 1"/>
    <default class="robot">
      <!-- Limbs slide on each other; the ground brings its own friction. -->
      <geom type="capsule" condim="1" solref="0.015 1" solimp="0.9 0.99 0.003"/>
      <joint armature="0.01" stiffness="10" damping="5" solimplimit="0 0.99 0.01" actuatorfrcrange="-150 150"/>
      <default class="stiff">
        <joint stiffness="20"/>
      </default>
      <default class="supple">
        <joint stiffness="2" damping="1"/>
      </default>
    </default>
  </default>
  <worldbody>
    <geom name="ground" type="plane" size="0 0 1"/>
    <body name="torso" pos="0 0 1.34" childclass="robot">
      <freejoint/>
      <geom size="0.07 0.07" zaxis="0 1 0"/>
      <geom size="0.06 0.06" zaxis="0 1 0" pos="-0.01 0 -0.12"/>
      <geom name="head" type="sphere" size="0.09" pos="0 0 0.19"/>
      <body name="waist" pos="-0.01 0 -0.26" quat="1 0 -0.002 0">
        <joint name="abdomen_z" class="stiff" axis="0 0 1" pos="0 0 0.065" range="-45 45"/>
        <joint name="abdomen_y" class="stiff" axis="0 1 0" pos="0 0 0.065" range="-75 30"/>
        <geom size="0.06 0.06" zaxis="0 1 0"/>
        <body name="pelvis" pos="0 0 -0.165" quat="1 0 -0.002 0">
          <joint name="abdomen_x" axis="1 0 0" pos="0 0 0.1" range="-35 35"/>
          <geom size="0.09 0.07" zaxis="0 1 0" pos="-0.02 0 0"/>
          <body name="right_thigh" pos="0 -0.1 -0.04">
            <joint name="right_hip_x" axis="1 0 0" range="-45 15"/>
            <joint name="right_hip_z" axis="0 0 1" range="-60 35"/>
            <joint name="right_hip_y" class="stiff" axis="0 1 0" range="-120 45"/>
            <geom size="0.06" fromto="0 0 0  0 0.01 -0.34"/>
            <body name="right_shin" pos="0 0.01 -0.403">
              <joint name="right_knee" axis="0 -1 0" pos="0 0 0.02" range="-160 2" stiffness="5" damping="0.1"/>
              <geom size="0.049 0.15" pos="0 0 -0.15"/>
              <body name="right_foot" pos="0 0 -0.39">
                <joint name="right_ankle_y" class="supple" axis="0 1 0" pos="0 0 0.08" range="-50 50"/>
                <joint name="right_ankle_x" class="supple" axis="2 0 1" pos="0 0 0.08" range="-50 50"/>
                <geom size="0.027" fromto="-0.07 -0.02 0  0.14 -0.04 0"/>
                <geom size="0.027" fromto="-0.07 0 0  0.14 0.02 0"/>
              </body>
            </body>
          </body>
          <body name="left_thigh" pos="0 0.1 -0.04">
            <joint name="left_hip_x" axis="-1 0 0" range="-45 15"/>
            <joint name="left_hip_z" axis="0 0 -1" range="-60 35"/>
            <joint name="left_hip_y" class="stiff" axis="0 1 0" range="-120 45"/>
            <geom size="0.06" fromto="0 0 0  0 -0.01 -0.34"/>
            <body name="left_shin" pos="0 -0.01 -0.403">
              <joint name="left_knee" axis="0 -1 0" pos="0 0 0.02" range="-160 2" stiffness="5" damping="0.1"/>
              <geom size="0.049 0.15" pos="0 0 -0.15"/>
              <body name="left_foot" pos="0 0 -0.39">
                <joint name="left_ankle_y" class="supple" axis="0 1 0" pos="0 0 0.08" range="-50 50"/>
                <joint name="left_ankle_x" class="supple" axis="2 0 1" pos="0 0 0.08" range="-50 50"/>
                <geom size="0.027" fromto="-0.07 0.02 0  0.14 0.04 0"/>
                <geom size="0.027" fromto="-0.07 0 0  0.14 -0.02 0"/>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_upper_arm" pos="0 -0.17 0.06">
        <joint name="right_shoulder1" axis="2 1 1" range="-90 70"/>
        <joint name="right_shoulder2" axis="0 -1 1" range="-90 70"/>
        <geom size="0.04" fromto="0 0 0  0.16 -0.16 -0.16"/>
        <body name="right_lower_arm" pos="0.18 -0.18 -0.18">
          <joint name="right_elbow" class="supple" axis="0 -1 1" range="-90 50"/>
          <geom size="0.031" fromto="0.01 0.01 0.01  0.17 0.17 0.17"/>
          <geom name="right_hand" type="sphere" size="0.04" pos="0.18 0.18 0.18"/>
        </body>
      </body>
      <body name="left_upper_arm" pos="0 0.17 0.06">
        <joint name="left_shoulder1" axis="-2 1 -1" range="-90 70"/>
        <joint name="left_shoulder2" axis="0 -1 -1" range="-90 70"/>
        <geom size="0.04" fromto="0 0 0  0.16 0.16 -0.16"/>
        <body name="left_lower_arm" pos="0.18 0.18 -0.18">
          <joint name="left_elbow" class="supple" axis="0 -1 -1" range="-90 50"/>
          <geom size="0.031" fromto="0.01 -0.01 0.01  0.17 -0.17 0.17"/>
          <geom name="left_hand" type="sphere" size="0.04" pos="0.18 -0.18 0.18"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="abdomen_z" gear="67.5"/>
    <motor joint="abdomen_y" gear="67.5"/>
    <motor joint="abdomen_x" gear="67.5"/>
    <motor joint="right_hip_x" gear="45"/>
    <motor joint="right_hip_z" gear="45"/>
    <motor joint="right_hip_y" gear="135"/>
    <motor joint="right_knee" gear="90"/>
    <motor joint="right_ankle_y" gear="22.5"/>
    <motor joint="right_ankle_x" gear="22.5"/>
    <motor joint="left_hip_x" gear="45"/>
    <motor joint="left_hip_z" gear="45"/>
    <motor joint="left_hip_y" gear="135"/>
    <motor joint="left_knee" gear="90"/>
    <motor joint="left_ankle_y" gear="22.5"/>
    <motor joint="left_ankle_x" gear="22.5"/>
    <motor joint="right_shoulder1" gear="67.5"/>
    <motor joint="right_shoulder2" gear="67.5"/>
    <motor joint="right_elbow" gear="45"/>
    <motor joint="left_shoulder1" gear="67.5"/>
    <motor joint="left_shoulder2" gear="67.5"/>
    <motor joint="left_elbow" gear="45"/>
  </actuator>
</mujoco>
