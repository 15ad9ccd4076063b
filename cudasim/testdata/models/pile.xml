<!-- Balls and logs in a funnel: too many degrees of freedom for the registers, and parallel capsules. -->
<mujoco model="pile">
  <option timestep="0.004"/>
  <worldbody>
    <geom type="plane" size="0 0 1" zaxis="1 0 2"/>
    <geom type="plane" size="0 0 1" zaxis="-1 0 2"/>
    <geom type="plane" size="0 0 1" zaxis="0 1 2"/>
    <geom type="plane" size="0 0 1" zaxis="0 -1 2"/>
    <body pos="-0.375 -0.25 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="-0.125 -0.25 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="0.125 -0.25 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="0.375 -0.25 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="-0.375 0.0 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="-0.125 0.0 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="0.125 0.0 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="0.375 0.0 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="-0.375 0.25 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="-0.125 0.25 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="0.125 0.25 0.35"><freejoint/><geom size="0.12"/></body>
    <body pos="0.0 0 0.625"><joint type="slide"/><geom type="capsule" size="0.07 0.25" zaxis="1 0 0"/></body>
    <body pos="0.03125 0 0.75"><joint type="slide"/><geom type="capsule" size="0.07 0.21875" zaxis="1 0 0"/></body>
    <body pos="0.0625 0 0.875"><joint type="slide"/><geom type="capsule" size="0.07 0.1875" zaxis="1 0 0"/></body>
  </worldbody>
</mujoco>
