<!-- Stacks that come to rest: boxes, cylinders, meshes, and a mixture. -->
<mujoco model="stacks">
  <asset>
    <mesh name="brick" vertex="
      -.1 -.08 -.04  .1 -.08 -.04  .1 .08 -.04  -.1 .08 -.04
      -.09 -.07 .04  .09 -.07 .04  .09 .07 .04  -.09 .07 .04"/>
    <mesh name="nut" vertex="
      .1 0 -.04  .05 .087 -.04  -.05 .087 -.04  -.1 0 -.04  -.05 -.087 -.04  .05 -.087 -.04
      .1 0  .04  .05 .087  .04  -.05 .087  .04  -.1 0  .04  -.05 -.087  .04  .05 -.087  .04"/>
  </asset>
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <geom type="box" size=".2 .2 .05" pos="1 0 .05"/>

    <body pos="0 0 .055"><freejoint/><geom type="box" size=".1 .1 .05"/></body>
    <body pos="0 0 .16"><freejoint/><geom type="box" size=".1 .1 .05"/></body>
    <body pos=".01 0 .265" euler="0 0 30"><freejoint/><geom type="box" size=".1 .1 .05"/></body>

    <body pos=".5 0 .055"><freejoint/><geom type="cylinder" size=".1 .05"/></body>
    <body pos=".51 0 .16"><freejoint/><geom type="cylinder" size=".08 .05"/></body>
    <body pos=".5 0 .25"><freejoint/><geom type="box" size=".05 .04 .03"/></body>

    <body pos="1 0 .145"><freejoint/><geom type="mesh" mesh="brick"/></body>
    <body pos="1 .01 .23" euler="0 0 50"><freejoint/><geom type="mesh" mesh="brick"/></body>
    <body pos="1 0 .305"><freejoint/><geom type="cylinder" size=".05 .03"/></body>

    <body pos="1.5 0 .045"><freejoint/><geom type="mesh" mesh="brick"/></body>
    <body pos="1.5 0 .13"><freejoint/><geom type="mesh" mesh="brick"/></body>
    <body pos="1.5 0 .2"><freejoint/><geom type="ellipsoid" size=".06 .05 .02"/></body>

    <body pos="2 0 .045"><freejoint/><geom type="mesh" mesh="nut"/></body>
    <body pos="2 0 .13" euler="0 0 20"><freejoint/><geom type="mesh" mesh="nut"/></body>
  </worldbody>
</mujoco>
