<!-- What importers tend to get wrong -- and a comment that strict XML forbids. -->
<mujoco model="traps & pitfalls">
  <include file="parts/radians.xml"/>
  <compiler angle="degree" assetdir="assets"/>
  <compiler eulerseq="zYx"/>
  <option timestep="0.004" gravity="0 0 -5"/>
  <option timestep="0.003"><flag warmstart="disable"/></option>
  <default>
    <mesh scale="0.1 0.2 0.3"/>
    <default class="outer">
      <geom type="box" size=".1 .2 .3" friction=".5"/>
      <joint damping="3" stiffness="7" range="-30 60" springref="15"/>
    </default>
    <default class="explicit">
      <geom type="capsule" size=".05 .1"/>
      <joint armature=".2"/>
    </default>
  </default>
  <asset><mesh file="notch.obj"/></asset>
  <worldbody>
    <body childclass="outer" euler="10 20 30">
      <joint name="hinge" ref="5"/>
      <joint name="slide" type="slide"/>
      <joint class="explicit" axis="1 0 0"/>
      <geom/>
      <geom class="explicit" pos=".3 0 0" euler="40 50 60"/>
      <body pos="0 0 1">
        <joint type="ball" range="0 45"/>
        <geom type="mesh" mesh="notch"/>
      </body>
    </body>
  </worldbody>
</mujoco>
