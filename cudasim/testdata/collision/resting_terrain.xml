<!-- A geom of each type on a terrace, or in a hollow, of a height field. -->
<mujoco model="terrain">
  <asset>
    <mesh name="wedge" vertex="-.1 -.08 0  .1 -.08 0  .1 .08 0  -.1 .08 0  0 -.08 .06  0 .08 .06"/>
    <hfield name="terraces" nrow="5" ncol="9" size=".8 .4 .06 .1" elevation="
      2 2 2 1 1 1 3 3 3
      2 2 2 1 1 1 3 3 3
      2 2 2 1 1 1 3 3 3
      3 0 3 3 0 3 3 0 3
      3 3 3 3 3 3 3 3 3"/>
  </asset>
  <worldbody>
    <geom type="hfield" hfield="terraces"/>
    <body pos="-.61 .22 .085" euler="0 0 20"><freejoint/><geom type="box" size=".1 .08 .04"/></body>
    <body pos=".01 .21 .065"><freejoint/><geom type="cylinder" size=".1 .04"/></body>
    <body pos=".61 .19 .065" euler="0 0 40"><freejoint/><geom type="mesh" mesh="wedge"/></body>
    <body pos="-.6 -.2 .06"><freejoint/><geom size=".05"/></body>
    <body pos="0 -.2 .07">
      <freejoint/>
      <geom type="capsule" size=".02 .1" euler="0 90 0"/>
      <geom type="capsule" size=".02 .1" euler="90 0 0"/>
    </body>
    <body pos=".6 -.2 .06"><freejoint/><geom type="ellipsoid" size=".08 .07 .03"/></body>
  </worldbody>
</mujoco>
