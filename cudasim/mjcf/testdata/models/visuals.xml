<mujoco>
  <compiler assetdir="nowhere" meshdir="assets" texturedir="assets" fusestatic="true"/>
  <statistic extent="3"/>
  <visual>
    <headlight ambient=".3 .2 .1" specular="0 0 .2"/>
    <map znear=".02" zfar="20"/>
  </visual>
  <default>
    <geom size=".1"/>
    <camera fovy="60"/>
    <light diffuse=".1 .2 .3"/>
    <default class="shiny"><material specular=".9" shininess=".8" emission=".2"/></default>
  </default>
  <asset>
    <texture name="sky" type="skybox" builtin="gradient" rgb1=".3 .5 .7" rgb2="0 .1 0" width="7" height="3"/>
    <texture name="checker" type="2d" builtin="checker" mark="cross" markrgb="1 0 0" width="7" height="9"/>
    <texture name="glow" type="2d" builtin="gradient" mark="edge" rgb1="1 .5 0" width="12" height="9" vflip="true"/>
    <texture name="die" builtin="checker" mark="edge" width="5"/>
    <texture name="flat" builtin="flat" mark="cross" width="4"/>
    <texture type="2d" file="faces.png" hflip="true"/>
    <texture name="grid" file="faces.png" gridsize="2 3" gridlayout="LF.BUD" rgb1="0 1 0"/>
    <texture name="square" file="face.png"/>
    <texture name="sides" fileup="face.png" fileleft="face.png"/>
    <material name="checker" texture="checker" texrepeat="2 3" texuniform="true" rgba="1 .5 .2 1"/>
    <material name="glow" class="shiny" texture="glow"/>
    <material name="die" texture="die"/>
    <material name="flat" texture="flat"/>
    <material name="faces"><layer texture="faces" role="rgb"/></material>
    <material name="grid" texture="grid"/>
    <material name="square" texture="square"/>
    <material name="sides" texture="sides"/>
    <mesh name="tent" file="tent.obj" material="faces"/>
    <mesh name="inline" vertex="0 0 0  3 0 0  0 2 0  0 0 1" face="0 2 1  0 1 3  1 2 3  2 0 3" texcoord="0 0  1 0  0 1  .5 .25" scale="1 -1 1"/>
  </asset>
  <worldbody>
    <light type="point" pos="1 2 3" attenuation="1 .1 .01" castshadow="false"/>
    <light directional="true" dir="1 2 -2" active="false"/>
    <camera pos="0 -3 1" mode="targetbody" target="post"/>
    <geom material="checker"/>
    <geom material="glow" rgba="0 1 0 .5"/>
    <geom material="die"/>
    <geom material="flat"/>
    <geom material="grid"/>
    <geom material="square"/>
    <geom material="sides"/>
    <geom rgba=".1 .2 .3 1"/>
    <geom type="mesh" mesh="tent"/>
    <geom type="mesh" mesh="inline" material="faces"/>
    <body name="post" pos="1 0 0"><geom/></body>
    <replicate count="2" offset="0 1 0" euler="0 0 30">
      <body name="arm" pos="0 0 1">
        <joint/>
        <geom/>
        <frame pos=".1 0 0" euler="10 20 30">
          <camera name="lens" zaxis="1 1 0" mode="trackcom" resolution="100 50" sensorsize="2 1" focalpixel="30 40" principal=".1 .2"/>
          <camera projection="orthographic" fovy="2"/>
          <light pos="0 0 1" dir="0 1 -1" mode="targetbodycom" target="arm" cutoff="20" exponent="3"/>
        </frame>
      </body>
    </replicate>
  </worldbody>
</mujoco>
