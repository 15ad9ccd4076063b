<!-- A 29-joint biped of 33.341 kg, with the sizes, masses and ranges of Unitree's G1 and the gains of Isaac Lab's. -->
<mujoco model="g1">
  <option timestep="0.005" integrator="implicitfast"/>
  <default>
    <position kv="5"/>
    <default class="strong"><position kp="200"/></default>
    <default class="hip"><position kp="150"/></default>
    <default class="ankle"><position kp="20" kv="2"/></default>
    <default class="arm"><position kp="40" kv="10"/></default>
    <default class="robot">
      <!-- Joints limit the effort, since a servo at a limit of its own loses its implicit damping. -->
      <joint armature="0.01" actuatorfrcrange="-300 300"/>
      <default class="roll"><joint axis="1 0 0"/></default>
      <default class="pitch"><joint axis="0 1 0"/></default>
      <default class="yaw"><joint axis="0 0 1"/></default>
      <!-- Only the feet and the trunk are solid. The other shapes are drawn. -->
      <geom type="capsule" contype="0" conaffinity="0"/>
      <default class="solid"><geom conaffinity="1"/></default>
    </default>
  </default>
  <worldbody>
    <!-- The stiffest contact that the timestep allows, with the damping ratio of Isaac Lab's. -->
    <geom name="ground" type="plane" size="0 0 1" priority="1" friction="0.8" solref="0.01 1.375"/>
    <body name="pelvis" pos="0 0 0.793" childclass="robot">
      <freejoint/>
      <inertial mass="3.813" pos="0 0 -0.076" diaginertia="0.0105 0.00931 0.00792"/>
      <geom size="0.06" fromto="0 -0.04 -0.08 0 0.04 -0.08"/>
      <body name="left_hip_pitch_link" pos="0 0.0645 -0.1027">
        <joint name="left_hip_pitch_joint" class="pitch" range="-145 165"/>
        <inertial mass="1.35" pos="0.003 0.048 -0.026" diaginertia="0.00181 0.00142 0.00128"/>
        <body name="left_hip_roll_link" pos="0 0.052 -0.0305" euler="0 -10 0">
          <joint name="left_hip_roll_joint" class="roll" range="-30 170"/>
          <inertial mass="1.52" pos="0.03 -0.001 -0.088" diaginertia="0.00238 0.00241 0.00166"/>
          <geom size="0.05" fromto="0.01 0 0 0.025 0 -0.12"/>
          <body name="left_hip_yaw_link" pos="0.025 0 -0.1241">
            <joint name="left_hip_yaw_joint" class="yaw" range="-158 158"/>
            <inertial mass="1.702" pos="-0.058 -0.011 -0.151" diaginertia="0.00578 0.00761 0.00315"/>
            <geom size="0.05" fromto="0 0 0 -0.078 0 -0.177"/>
            <body name="left_knee_link" pos="-0.0783 0.0021 -0.1773" euler="0 10 0">
              <joint name="left_knee_joint" class="pitch" range="-5 165"/>
              <inertial mass="1.932" pos="0.005 0.004 -0.121" diaginertia="0.0113 0.0113 0.00152"/>
              <geom size="0.035" fromto="0 0 0 0 0 -0.28"/>
              <body name="left_ankle_pitch_link" pos="0 -0.0001 -0.3">
                <joint name="left_ankle_pitch_joint" class="pitch" range="-50 30" actuatorfrcrange="-20 20"/>
                <inertial mass="0.074" pos="-0.007 0 0.011" diaginertia="0.0000084 0.0000189 0.0000126"/>
                <body name="left_ankle_roll_link" pos="0 0 -0.0176">
                  <joint name="left_ankle_roll_joint" class="roll" range="-15 15" actuatorfrcrange="-20 20"/>
                  <inertial mass="0.608" pos="0.027 0 -0.016" diaginertia="0.000223 0.00162 0.00167"/>
                  <geom class="solid" size="0.02" fromto="-0.05 0.024 -0.015 0.125 0.024 -0.015"/>
                  <geom class="solid" size="0.02" fromto="-0.05 -0.024 -0.015 0.125 -0.024 -0.015"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip_pitch_link" pos="0 -0.0645 -0.1027">
        <joint name="right_hip_pitch_joint" class="pitch" range="-145 165"/>
        <inertial mass="1.35" pos="0.003 -0.048 -0.026" diaginertia="0.00181 0.00142 0.00128"/>
        <body name="right_hip_roll_link" pos="0 -0.052 -0.0305" euler="0 -10 0">
          <joint name="right_hip_roll_joint" class="roll" range="-170 30"/>
          <inertial mass="1.52" pos="0.03 0.001 -0.088" diaginertia="0.00238 0.00241 0.00166"/>
          <geom size="0.05" fromto="0.01 0 0 0.025 0 -0.12"/>
          <body name="right_hip_yaw_link" pos="0.025 0 -0.1241">
            <joint name="right_hip_yaw_joint" class="yaw" range="-158 158"/>
            <inertial mass="1.702" pos="-0.058 0.011 -0.151" diaginertia="0.00578 0.00761 0.00315"/>
            <geom size="0.05" fromto="0 0 0 -0.078 0 -0.177"/>
            <body name="right_knee_link" pos="-0.0783 -0.0021 -0.1773" euler="0 10 0">
              <joint name="right_knee_joint" class="pitch" range="-5 165"/>
              <inertial mass="1.932" pos="0.005 -0.004 -0.121" diaginertia="0.0113 0.0113 0.00152"/>
              <geom size="0.035" fromto="0 0 0 0 0 -0.28"/>
              <body name="right_ankle_pitch_link" pos="0 0.0001 -0.3">
                <joint name="right_ankle_pitch_joint" class="pitch" range="-50 30" actuatorfrcrange="-20 20"/>
                <inertial mass="0.074" pos="-0.007 0 0.011" diaginertia="0.0000084 0.0000189 0.0000126"/>
                <body name="right_ankle_roll_link" pos="0 0 -0.0176">
                  <joint name="right_ankle_roll_joint" class="roll" range="-15 15" actuatorfrcrange="-20 20"/>
                  <inertial mass="0.608" pos="0.027 0 -0.016" diaginertia="0.000223 0.00162 0.00167"/>
                  <geom class="solid" size="0.02" fromto="-0.05 0.024 -0.015 0.125 0.024 -0.015"/>
                  <geom class="solid" size="0.02" fromto="-0.05 -0.024 -0.015 0.125 -0.024 -0.015"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="waist_yaw_link">
        <joint name="waist_yaw_joint" class="yaw" range="-150 150"/>
        <inertial mass="0.214" pos="0.003 0 0.018" diaginertia="0.000107 0.000104 0.000163"/>
        <body name="waist_roll_link" pos="-0.004 0 0.044">
          <joint name="waist_roll_joint" class="roll" range="-29.8 29.8"/>
          <inertial mass="0.086" pos="0 0 0" diaginertia="0.00000708 0.00000634 0.00000824"/>
          <body name="torso_link">
            <joint name="waist_pitch_joint" class="pitch" range="-29.8 29.8"/>
            <inertial mass="7.818" pos="0.002 0 0.185" diaginertia="0.122 0.11 0.0275"/>
            <geom class="solid" size="0.09" fromto="0 0 0.07 0 0 0.22"/>
            <geom class="solid" type="sphere" size="0.065" pos="0 0 0.42"/>
            <body name="left_shoulder_pitch_link" pos="0.004 0.1002 0.2478" euler="16 0 0">
              <joint name="left_shoulder_pitch_joint" class="pitch" range="-177 153"/>
              <inertial mass="0.718" pos="0 0.036 -0.012" diaginertia="0.000429 0.000453 0.000423"/>
              <body name="left_shoulder_roll_link" pos="0 0.038 -0.0138" euler="-16 0 0">
                <joint name="left_shoulder_roll_joint" class="roll" range="-91 129"/>
                <inertial mass="0.643" pos="0 0.007 -0.063" diaginertia="0.000618 0.000691 0.000389"/>
                <geom size="0.035" fromto="0 0 0 0.01 0 -0.18"/>
                <body name="left_shoulder_yaw_link" pos="0 0.0062 -0.1032">
                  <joint name="left_shoulder_yaw_joint" class="yaw" range="-150 150"/>
                  <inertial mass="0.734" pos="0.011 -0.003 -0.072" diaginertia="0.000999 0.00106 0.000435"/>
                  <body name="left_elbow_link" pos="0.0158 0 -0.0805">
                    <joint name="left_elbow_joint" class="pitch" range="-60 120"/>
                    <inertial mass="0.6" pos="0.065 0.004 -0.01" diaginertia="0.000289 0.000415 0.00042"/>
                    <geom size="0.03" fromto="0 0 -0.01 0.14 0 -0.01"/>
                    <body name="left_wrist_roll_link" pos="0.1 0.0019 -0.01">
                      <joint name="left_wrist_roll_joint" class="roll" range="-113 113"/>
                      <inertial mass="0.0854" pos="0.017 0.001 0" diaginertia="0.0000482 0.0000372 0.0000548"/>
                      <body name="left_wrist_pitch_link" pos="0.038 0 0">
                        <joint name="left_wrist_pitch_joint" class="pitch" range="-92.5 92.5"/>
                        <inertial mass="0.484" pos="0.023 -0.001 -0.001" diaginertia="0.000166 0.00043 0.00043"/>
                        <body name="left_wrist_yaw_link" pos="0.046 0 0">
                          <joint name="left_wrist_yaw_joint" class="yaw" range="-92.5 92.5"/>
                          <inertial mass="0.2546" pos="0.071 0 0.002" diaginertia="0.00015 0.000643 0.00056"/>
                          <geom size="0.03" fromto="0 0 0 0.12 0 0"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="right_shoulder_pitch_link" pos="0.004 -0.1002 0.2478" euler="-16 0 0">
              <joint name="right_shoulder_pitch_joint" class="pitch" range="-177 153"/>
              <inertial mass="0.718" pos="0 -0.036 -0.012" diaginertia="0.000429 0.000453 0.000423"/>
              <body name="right_shoulder_roll_link" pos="0 -0.038 -0.0138" euler="16 0 0">
                <joint name="right_shoulder_roll_joint" class="roll" range="-129 91"/>
                <inertial mass="0.643" pos="0 -0.007 -0.063" diaginertia="0.000618 0.000691 0.000389"/>
                <geom size="0.035" fromto="0 0 0 0.01 0 -0.18"/>
                <body name="right_shoulder_yaw_link" pos="0 -0.0062 -0.1032">
                  <joint name="right_shoulder_yaw_joint" class="yaw" range="-150 150"/>
                  <inertial mass="0.734" pos="0.011 0.003 -0.072" diaginertia="0.000999 0.00106 0.000435"/>
                  <body name="right_elbow_link" pos="0.0158 0 -0.0805">
                    <joint name="right_elbow_joint" class="pitch" range="-60 120"/>
                    <inertial mass="0.6" pos="0.065 -0.004 -0.01" diaginertia="0.000289 0.000415 0.00042"/>
                    <geom size="0.03" fromto="0 0 -0.01 0.14 0 -0.01"/>
                    <body name="right_wrist_roll_link" pos="0.1 -0.0019 -0.01">
                      <joint name="right_wrist_roll_joint" class="roll" range="-113 113"/>
                      <inertial mass="0.0854" pos="0.017 -0.001 0" diaginertia="0.0000482 0.0000372 0.0000548"/>
                      <body name="right_wrist_pitch_link" pos="0.038 0 0">
                        <joint name="right_wrist_pitch_joint" class="pitch" range="-92.5 92.5"/>
                        <inertial mass="0.484" pos="0.023 0.001 -0.001" diaginertia="0.000166 0.00043 0.00043"/>
                        <body name="right_wrist_yaw_link" pos="0.046 0 0">
                          <joint name="right_wrist_yaw_joint" class="yaw" range="-92.5 92.5"/>
                          <inertial mass="0.2546" pos="0.071 0 0.002" diaginertia="0.00015 0.000643 0.00056"/>
                          <geom size="0.03" fromto="0 0 0 0.12 0 0"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position class="strong" joint="left_hip_pitch_joint"/>
    <position class="hip" joint="left_hip_roll_joint"/>
    <position class="hip" joint="left_hip_yaw_joint"/>
    <position class="strong" joint="left_knee_joint"/>
    <position class="ankle" joint="left_ankle_pitch_joint"/>
    <position class="ankle" joint="left_ankle_roll_joint"/>
    <position class="strong" joint="right_hip_pitch_joint"/>
    <position class="hip" joint="right_hip_roll_joint"/>
    <position class="hip" joint="right_hip_yaw_joint"/>
    <position class="strong" joint="right_knee_joint"/>
    <position class="ankle" joint="right_ankle_pitch_joint"/>
    <position class="ankle" joint="right_ankle_roll_joint"/>
    <position class="strong" joint="waist_yaw_joint"/>
    <position class="strong" joint="waist_roll_joint"/>
    <position class="strong" joint="waist_pitch_joint"/>
    <position class="arm" joint="left_shoulder_pitch_joint"/>
    <position class="arm" joint="left_shoulder_roll_joint"/>
    <position class="arm" joint="left_shoulder_yaw_joint"/>
    <position class="arm" joint="left_elbow_joint"/>
    <position class="arm" joint="left_wrist_roll_joint"/>
    <position class="arm" joint="left_wrist_pitch_joint"/>
    <position class="arm" joint="left_wrist_yaw_joint"/>
    <position class="arm" joint="right_shoulder_pitch_joint"/>
    <position class="arm" joint="right_shoulder_roll_joint"/>
    <position class="arm" joint="right_shoulder_yaw_joint"/>
    <position class="arm" joint="right_elbow_joint"/>
    <position class="arm" joint="right_wrist_roll_joint"/>
    <position class="arm" joint="right_wrist_pitch_joint"/>
    <position class="arm" joint="right_wrist_yaw_joint"/>
  </actuator>
  <keyframe>
    <key name="stance" qpos="0 0 0.793 1 0 0 0  -0.2 0 0 0.42 -0.23 0  -0.2 0 0 0.42 -0.23 0  0 0 0  0.35 0.16 0 0.87 0 0 0  0.35 -0.16 0 0.87 0 0 0"
         ctrl="-0.2 0 0 0.42 -0.23 0  -0.2 0 0 0.42 -0.23 0  0 0 0  0.35 0.16 0 0.87 0 0 0  0.35 -0.16 0 0.87 0 0 0"/>
  </keyframe>
</mujoco>
