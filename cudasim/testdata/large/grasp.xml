<!-- An arm of six joints that picks a block from a table with two coupled fingers. -->
<mujoco model="grasp">
  <option timestep="0.002" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <default>
    <joint axis="0 1 0" range="-170 170" damping="1" armature="0.1"/>
    <geom type="capsule" size="0.04"/>
    <position kp="600" kv="200" ctrlrange="-0.3 0.3"/>
    <default class="finger">
      <joint type="slide" range="0 0.03" damping="20"/>
      <geom type="box" size="0.012 0.005 0.03" condim="4" friction="1.5 0.02 0.001"/>
    </default>
  </default>
  <worldbody>
    <geom type="plane" size="1 1 0.1"/>
    <geom type="box" size="0.2 0.3 0.05" pos="0.45 0 0.05"/>
    <body pos="0 0 0.05" gravcomp="1">
      <joint name="base" axis="0 0 1"/>
      <geom fromto="0 0 0 0 0 0.35"/>
      <body pos="0 0 0.35" gravcomp="1">
        <joint name="shoulder"/>
        <geom fromto="0 0 0 0.2 0 0.15"/>
        <body pos="0.2 0 0.15" gravcomp="1">
          <joint name="elbow"/>
          <geom fromto="0 0 0 0.2 0 -0.2" size="0.035"/>
          <body pos="0.2 0 -0.2" gravcomp="1">
            <joint name="wrist_pitch"/>
            <joint name="wrist_roll" axis="1 0 0"/>
            <joint name="wrist_yaw" axis="0 0 1"/>
            <geom type="cylinder" size="0.03 0.07" pos="0 0 -0.07"/>
            <geom type="box" size="0.02 0.05 0.012" pos="0 0 -0.155"/>
            <body pos="0 0.04 -0.2" childclass="finger"><joint name="left" axis="0 -1 0"/><geom/></body>
            <body pos="0 -0.04 -0.2" childclass="finger"><joint name="right" axis="0 1 0"/><geom/></body>
          </body>
        </body>
      </body>
    </body>
    <body name="block" pos="0.4 0 0.125"><freejoint/><geom type="box" size="0.02 0.02 0.025"/></body>
  </worldbody>
  <equality>
    <joint joint1="left" joint2="right"/>
  </equality>
  <actuator>
    <position joint="base"/>
    <position joint="shoulder"/>
    <position joint="elbow"/>
    <position joint="wrist_pitch"/>
    <position joint="wrist_roll"/>
    <position joint="wrist_yaw"/>
    <motor joint="left" gear="20" ctrlrange="0 1"/>
  </actuator>
  <keyframe>
    <key ctrl="0 -0.25 0 0.25 0 0 0.8"/>
  </keyframe>
</mujoco>
