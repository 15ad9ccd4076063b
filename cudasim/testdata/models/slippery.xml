<!-- Almost no friction, which makes a pyramid's rows a million times stiffer than usual. -->
<mujoco model="slippery">
  <default>
    <geom friction="0.001"/>
  </default>
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <body pos="0 0 0.1">
      <freejoint/>
      <geom type="capsule" size="0.05" fromto="0 0 0  0.3 0 0"/>
      <body pos="0.3 0 0">
        <joint axis="0 1 1" range="-40 40"/>
        <geom type="capsule" size="0.04" fromto="0 0 0  0.1 0.2 0"/>
      </body>
    </body>
  </worldbody>
</mujoco>
