<!-- Every joint type, orientation form and geom shape, with limits, springs and servos, under Euler. -->
<mujoco model="mechanism">
  <compiler eulerseq="zYx"/>
  <option timestep="0.004" gravity="0.3 -0.2 -9" impratio="2"/>
  <default>
    <joint damping="0.05"/>
    <geom friction="0.6"/>
    <position kp="8" ctrlrange="-1 1"/>
    <default class="decor">
      <geom contype="0" conaffinity="0" density="300" euler="10 20 30"/>
    </default>
    <default class="arm">
      <geom type="capsule" size="0.04" solref="0.03 0.8" solmix="3" margin="0.005" gap="0.002"/>
      <joint armature="0.02" range="-35 50" solreflimit="-900 -40"/>
    </default>
  </default>
  <worldbody>
    <geom type="plane" size="0 0 1" euler="0 4 -3" solimp="0.8 0.97 0.01 0.3 3"/>
    <geom type="sphere" size="0.2" pos="0.4 0 0" priority="1" friction="0.3"/>
    <body name="base" pos="0 0 0.3" axisangle="1 2 3 25">
      <joint type="free" stiffness="2" damping="0.2" armature="0.01"/>
      <geom type="sphere" size="0.12"/>
      <geom class="decor" type="box" size="0.1 0.05 0.02" pos="0 0.1 0"/>
      <geom class="decor" type="cylinder" size="0.03" fromto="0 0 0  0.1 0.1 0.1"/>
      <geom class="decor" type="ellipsoid" size="0.03 0.04 0.05" mass="0.4" quat="1 2 3 4"/>
      <geom class="decor" type="box" size="0.02" fromto="0 0 0  0 -0.1 0.1" group="6"/>
      <body name="shoulder" pos="0.15 0 0" xyaxes="1 1 0  -1 1 0.3" childclass="arm">
        <joint name="ball" type="ball" range="0 40" stiffness="3" pos="-0.02 0 0" margin="0.02"/>
        <geom fromto="0 0 0  0.2 0 0"/>
        <geom class="decor" type="sphere" size="0.05"/>
        <include file="parts/forearm.xml"/>
      </body>
      <body name="tail" pos="-0.15 0 0" zaxis="-1 0.2 0.1" childclass="arm">
        <inertial pos="0 0 0.1" mass="0.8" fullinertia="0.004 0.005 0.002 0.0005 -0.0003 0.0002"/>
        <joint name="telescope" type="slide" range="-0.05 0.08" ref="0.01" springref="0.03" stiffness="40"/>
        <joint name="wag" axis="1 0.2 0" ref="10" springref="-20" stiffness="1" actuatorfrcrange="-1.5 1"/>
        <geom size="0.03 0.1" pos="0 0 0.12" condim="1"/>
      </body>
    </body>
    <body name="post" pos="-0.4 0.2 0.25">
      <geom type="capsule" size="0.03 0.2"/>
      <body name="flag" euler="30 0 0">
        <inertial pos="0.1 0 0" mass="0.5" diaginertia="0.001 0.002 0.002" euler="5 10 15"/>
        <joint name="swivel" type="ball" range="0 60"/>
        <geom type="capsule" size="0.03" fromto="0.1 0 0  0.3 0 0"/>
      </body>
    </body>
    <body name="bead" pos="0.4 0 0.25">
      <joint name="bead" type="slide" range="-0.02 0.02" margin="0.03" armature="0.5"/>
      <geom size="0.06"/>
    </body>
  </worldbody>
  <contact>
    <exclude body1="tail" body2="hand"/>
  </contact>
  <actuator>
    <motor joint="ball" gear="1 -2 0.5"/>
    <position joint="elbow" kv="0.3" gear="1.5" forcerange="-2 3"/>
    <position joint="wag" dampratio="0.7"/>
    <motor joint="wag" gear="2"/>
    <position joint="telescope" kp="100" ctrlrange="0 0" inheritrange="1.5"/>
  </actuator>
  <keyframe>
    <key name="bent" time="1" ctrl="0.1 0.2 0.3 0.4 0"/>
  </keyframe>
</mujoco>
