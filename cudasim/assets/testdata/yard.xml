<!-- A floating robot, a mounted arm and two loose objects, with welds, offsets and turned inertias. -->
<mujoco model="yard">
  <option timestep="0.005" integrator="implicitfast" gravity="1 -2 -9"/>
  <default>
    <geom type="box" size="0.1 0.06 0.04" pos="0.05 0.02 -0.01" euler="10 20 30" contype="0" conaffinity="0"/>
    <joint armature="0.02" damping="0.1" frictionloss="0.05" range="-100 120" actuatorfrcrange="-40 40"/>
    <position kp="20" kv="1"/>
  </default>
  <worldbody>
    <body name="crate" pos="0 2 1" euler="0 30 0">
      <freejoint/>
      <geom/>
    </body>
    <body name="trunk" pos="0 0 1">
      <freejoint/>
      <geom/>
      <body name="thigh" pos="0.2 0.1 0" euler="0 0 20">
        <joint name="hip_roll" axis="1 0 0" pos="0.01 0.02 0"/>
        <joint name="hip_pitch" axis="0 1 0.2" armature="0.03"/>
        <geom/>
        <body name="brace" pos="0.1 0 -0.1" euler="30 0 0">
          <geom/>
          <body name="shin" pos="0.1 0 0">
            <joint name="knee" type="slide" axis="1 0 0.3" range="-1 2"/>
            <geom/>
          </body>
        </body>
      </body>
      <body name="tail" pos="-0.2 0 0">
        <joint name="wag" axis="0 0 1" ref="15" damping="0.2"/>
        <geom/>
      </body>
    </body>
    <body name="stand" pos="1 0 0.5" euler="0 10 40">
      <geom/>
      <body name="upper" pos="0 0 0.2">
        <joint name="shoulder" axis="0 1 0"/>
        <geom/>
        <body name="lower" pos="0.3 0 0">
          <joint name="elbow" axis="1 1 0"/>
          <geom/>
        </body>
      </body>
    </body>
    <body name="brick" pos="0 -2 1">
      <freejoint/>
      <geom size="0.1 0.05 0.03"/>
    </body>
  </worldbody>
  <actuator>
    <position joint="hip_roll"/>
    <position joint="hip_pitch" kp="30"/>
    <position joint="knee" kv="3"/>
    <position joint="wag"/>
    <position joint="shoulder"/>
    <position joint="elbow" kp="10"/>
  </actuator>
  <keyframe>
    <key qpos="0 2 1 0.8 0 0.6 0  0.1 0 1.2 0.6 0.8 0 0  0.1 0.2 0.3 0.4  0.5 0.6  0 -2 1 1 0 0 0"
         qvel="1 2 3 4 5 6  -1 0 1 2 -3 1  0.4 0.3 0.2 0.1  1 -1  0 1 0 1 0 2"/>
  </keyframe>
</mujoco>
