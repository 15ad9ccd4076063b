<!-- Every kind of geom, seen by every kind of camera. The height field's sides are not powers of two. -->
<mujoco>
  <compiler meshdir="../../mjcf/testdata/models/assets"/>
  <statistic extent="1"/>
  <visual><map znear="0.001" zfar="1000"/></visual>
  <default><geom contype="0" conaffinity="0"/></default>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".3 .5 .8" rgb2=".9 .9 .9" width="16"/>
    <texture name="tiles" type="2d" builtin="checker" mark="edge" width="32" height="32"/>
    <texture name="die" builtin="checker" rgb1="1 .2 .2" rgb2="1 1 1" width="8"/>
    <material name="tiles" texture="tiles" texuniform="true"/>
    <material name="die" texture="die" emission=".1"/>
    <mesh name="notch" file="notch.obj" scale=".25 .25 .25"/>
    <mesh name="pebble" file="pebble.STL" scale=".3 .3 .3"/>
    <hfield name="hills" nrow="7" ncol="12" size=".9 .6 .35 .1" elevation="
      1 2 3 2 1 0 0 1 4 6 4 1  2 5 7 4 1 0 1 2 5 9 5 2  1 4 9 5 2 1 0 1 3 5 3 1  0 2 4 3 1 0 0 0 1 2 1 0
      0 1 1 1 0 2 3 2 0 0 0 1  1 0 0 0 2 6 8 4 1 0 2 3  3 1 0 1 1 3 4 2 0 1 3 6"/>
  </asset>
  <worldbody>
    <light type="directional" dir="1 1 -2"/>
    <light pos="0 -2 3" mode="targetbody" target="tumbler"/>
    <camera name="fixed" pos="0 -3 2" xyaxes="1 0 0 0 1 2" fovy="50"/>
    <camera name="targetbody" pos="1.6 -1.2 .5" mode="targetbody" target="crane" fovy="70"/>
    <camera name="lens" pos="-2.5 1 1.2" xyaxes="-.4 -1 0 .3 0 1" resolution="4 3" sensorsize="8 6" focal="8 7" principal="1 -.5"/>
    <camera name="orthographic" pos="1 3 3" xyaxes="-1 .3 0 0 -1 1" projection="orthographic" fovy="2.5"/>
    <geom type="plane" size="3 2.5 1" material="tiles"/>
    <geom type="hfield" hfield="hills" pos="-.6 .9 .1" euler="0 0 20" rgba=".3 .6 .3 1"/>
    <geom size=".5" pos="0 -1 1" rgba="1 1 1 0"/>
    <geom size=".5" pos="0 0 1" group="3"/>
    <body name="tumbler" pos="-.8 -.5 .7">
      <freejoint/>
      <camera name="track" pos="-1 -2 1" xyaxes="1 -.6 0 0 .5 1" mode="track"/>
      <geom type="box" size=".2 .3 .15" material="die"/>
      <geom type="mesh" mesh="notch" pos=".3 0 .3" material="tiles"/>
    </body>
    <body name="crane" pos=".7 0 .3">
      <joint axis="0 0 1"/>
      <camera name="trackcom" pos="1.5 -1.5 1" xyaxes="1 1 0 -.3 .3 1" mode="trackcom"/>
      <geom type="cylinder" size=".2 .3" rgba=".9 .7 .2 1"/>
      <body pos="0 0 .4">
        <joint type="ball" pos="0 0 -.1"/>
        <camera name="riding" pos="0 0 1" xyaxes="0 1 0 -1 0 .7" fovy="90"/>
        <camera name="targetbodycom" pos=".5 .5 1" mode="targetbodycom" target="tumbler"/>
        <geom type="capsule" size=".12" fromto="0 0 0 .5 .2 .3" rgba=".2 .3 .9 1"/>
        <geom type="ellipsoid" size=".15 .2 .3" pos=".6 .3 .4" euler="20 40 0"/>
      </body>
    </body>
    <body mocap="true" pos=".2 -.9 .4">
      <geom size=".22" pos=".4 0 0" material="die"/>
      <geom type="mesh" mesh="pebble" pos="-.2 0 0" rgba=".7 .3 .7 1"/>
    </body>
  </worldbody>
</mujoco>
