<!-- A hundred loose bodies that fall into a bowl. -->
<mujoco>
  <option timestep="0.004"/>
  <worldbody>
    <geom type="plane" size="3 3 0.1"/>
    <replicate count="4" euler="0 0 90">
      <geom type="plane" size="3 3 0.1" pos="0.4 0 0" zaxis="-1 0 0.8"/>
    </replicate>
    <replicate count="5" offset="0 0 0.2" euler="0 0 17">
      <replicate count="5" euler="0 0 72">
        <body pos="0.17 0 0.15"><freejoint/><geom size="0.07"/></body>
        <body pos="0.36 0 0.2" euler="20 0 0"><freejoint/><geom type="capsule" size="0.04 0.04"/></body>
        <body pos="0.3 0.2 0.2" euler="10 20 0"><freejoint/><geom type="box" size="0.05 0.04 0.05"/></body>
        <body pos="0.52 0.12 0.3"><freejoint/><geom size="0.05"/></body>
      </replicate>
    </replicate>
  </worldbody>
</mujoco>
