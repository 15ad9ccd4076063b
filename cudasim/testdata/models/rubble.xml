<!-- Convex geoms of every type in a trough, on a slab and on each other. -->
<mujoco model="rubble">
  <option timestep="0.004"/>
  <asset>
    <mesh name="brick" vertex="
      -.1 -.08 -.04  .1 -.08 -.04  .1 .08 -.04  -.1 .08 -.04
      -.09 -.07 .04  .09 -.07 .04  .09 .07 .04  -.09 .07 .04"/>
    <mesh name="rock" vertex="
      .08 .01 -.04  .02 .07 -.05  -.07 .04 -.03  -.05 -.06 -.05  .04 -.07 -.03
      .06 .05 .02  -.04 .07 .03  -.08 -.02 .01  -.01 -.08 .03  .07 -.04 .04  .01 .01 .07"/>
  </asset>
  <worldbody>
    <geom type="plane" size="0 0 1" zaxis="1 0 3"/>
    <geom type="plane" size="0 0 1" zaxis="-1 0 3"/>
    <geom type="box" size=".25 .4 .04" pos="0 0 .04"/>
    <body pos="0 0 .3"><freejoint/><geom type="mesh" mesh="brick"/></body>
    <body pos="0 0 .45"><freejoint/><geom type="cylinder" size=".08 .05"/></body>
    <body pos=".05 0 .6"><freejoint/><geom type="mesh" mesh="rock"/></body>
    <body pos="-.2 0 .4"><freejoint/><geom type="ellipsoid" size=".08 .06 .04"/></body>
    <body pos=".2 0 .4"><freejoint/><geom type="capsule" size=".03 .08" euler="90 0 0"/></body>
  </worldbody>
</mujoco>
