<!-- A cube that starts a little sunk into the ground. -->
<mujoco model="cube">
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <body name="cube" pos="0 0 0.2">
      <freejoint/>
      <geom type="box" size="0.25 0.25 0.25" mass="1"/>
    </body>
  </worldbody>
</mujoco>
