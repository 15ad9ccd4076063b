<!-- Every condim, and a pair with friction that differs between its axes. -->
<mujoco>
  <option timestep="0.004" gravity="1 0.5 -9.81"/>
  <default><geom friction="0.8 0.02 0.01"/></default>
  <worldbody>
    <geom name="floor" type="plane" size="3 3 0.1" condim="1"/>
    <geom type="plane" size="3 3 0.1" pos="0.3 0 0" zaxis="-1 0 0.5" condim="1"/>
    <geom type="plane" size="3 3 0.1" pos="0 0.25 0" zaxis="0 -1 0.5" condim="1"/>
    <body pos="0 0 0.15"><freejoint/><geom size="0.12" condim="6"/></body>
    <body pos="0.2 0.1 0.35"><freejoint/><geom size="0.1" condim="4" friction="0.5 0.05"/></body>
    <body pos="-0.3 0 0.15"><freejoint/><geom type="capsule" size="0.07 0.1" condim="3"/></body>
    <body pos="0 -0.3 0.15"><freejoint/><geom size="0.09" condim="1"/></body>
    <body pos="-0.3 -0.35 0.15"><freejoint/><geom name="skate" type="capsule" size="0.06 0.12"/></body>
  </worldbody>
  <contact>
    <pair geom1="floor" geom2="skate" condim="6" friction="0.4 1.2 0.03 0.005 0.02" solreffriction="0.05 1" margin="0.005"/>
  </contact>
</mujoco>
