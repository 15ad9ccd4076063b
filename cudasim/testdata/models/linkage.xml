<!-- Every kind of equality, with the limits and friction of joints and tendons. -->
<mujoco>
  <option timestep="0.004"/>
  <default>
    <geom type="capsule" size="0.03" contype="0"/>
    <joint axis="0 1 0" damping="0.05"/>
    <motor ctrlrange="-1 1" gear="3"/>
  </default>
  <worldbody>
    <geom type="plane" size="3 3 0.1" contype="1"/>
    <site name="hook" pos="0 -1 1"/>
    <body name="crank" pos="0 0 1">
      <joint name="crank" frictionloss="0.4"/>
      <geom fromto="0 0 0 0 0 -0.2"/>
      <body name="coupler" pos="0 0 -0.2">
        <joint type="ball" frictionloss="0.05"/>
        <geom fromto="0 0 0 0.4 0 -0.1"/>
      </body>
    </body>
    <body name="rocker" pos="0.4 0 1">
      <joint name="rocker" range="-40 40"/>
      <geom fromto="0 0 0 0 0 -0.3"/>
    </body>
    <body name="hand" mocap="true" pos="1 0 0.4" euler="10 20 30"/>
    <body name="tool" pos="1 0 0.25">
      <freejoint/>
      <geom fromto="0 0 0 0.2 0 -0.2"/>
      <site name="grip" pos="0.1 0.05 0" euler="0 30 10"/>
    </body>
    <body name="bit" pos="1.1 0.05 0.25" euler="0 30 10">
      <freejoint/>
      <geom fromto="0 0 0 0 0.15 0"/>
      <site name="shank"/>
    </body>
    <body pos="0 -1 0.6">
      <joint name="a" ref="10" frictionloss="0.2" solreffriction="0.03 1" solimpfriction="0.8 0.9 0.01"/>
      <geom fromto="0 0 0 0.2 0 0"/>
      <body pos="0.2 0 0">
        <joint name="b"/>
        <geom fromto="0 0 0 0.2 0 0"/>
        <body pos="0.2 0 0">
          <joint name="c" type="slide" axis="1 0 0" range="-0.1 0.1"/>
          <joint name="d" axis="0 0 1"/>
          <joint name="e" axis="1 0 0" armature="0.01"/>
          <geom fromto="0 0 0 0.1 0.05 0"/>
          <site name="tip" pos="0.1 0 0"/>
        </body>
      </body>
    </body>
  </worldbody>
  <tendon>
    <spatial name="rope" range="0.55 0.72" margin="0.01" frictionloss="1.5">
      <site site="hook"/>
      <site site="tip"/>
    </spatial>
    <fixed name="sum" range="-0.05 0.05" margin="0.08" solreflimit="0.1 1">
      <joint joint="c" coef="2"/>
      <joint joint="d" coef="0.5"/>
    </fixed>
    <fixed name="crank"><joint joint="crank" coef="0.7"/></fixed>
  </tendon>
  <equality>
    <connect body1="coupler" body2="rocker" anchor="0.4 0 -0.1"/>
    <weld body1="tool" body2="hand" anchor="0.05 0 0" torquescale="0.3" solref="0.05 0.7"/>
    <weld site1="grip" site2="shank" solimp="0.8 0.97 0.2"/>
    <joint joint1="b" joint2="a" polycoef="0.1 -0.8 0.3 0.1 -0.05"/>
    <joint joint1="e" polycoef="0.2" solref="-400 -20"/>
    <tendon tendon1="sum" tendon2="crank" polycoef="0 0.2 0.05" solref="0.08 1"/>
    <connect body1="tool" anchor="0 0 0" active="false"/>
  </equality>
  <actuator>
    <motor joint="crank"/>
    <motor joint="a" gear="12"/>
    <motor joint="d"/>
  </actuator>
</mujoco>
