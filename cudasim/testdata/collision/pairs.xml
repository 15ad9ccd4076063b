<!-- Two geoms of each type, parked apart. The test brings two at a time together. -->
<mujoco model="pairs">
  <asset>
    <mesh name="nut" vertex="
       .1  .01 -.07   .05  .1 -.07  -.03  .11 -.07  -.09  .04 -.07  -.085 -.06 -.07  -.01 -.12 -.07  .07 -.085 -.07
       .1  .01  .07   .05  .1  .07  -.03  .11  .07  -.09  .04  .07  -.085 -.06  .07  -.01 -.12  .07  .07 -.085  .07"/>
    <mesh name="rock" vertex="
       .12 .01 -.05   .02 .11 -.05  -.1 .05 -.05  -.07 -.09 -.05  .05 -.1 -.05
       .09 .08 .02  -.05 .1 .03  -.12 -.03 .01  -.01 -.12 .03  .11 -.05 .04  .02 .01 .1  -.04 -.02 .09"/>
    <hfield name="hills" nrow="5" ncol="6" size=".5 .3 .08 .1" elevation="
      0 2 3 1 4 2
      3 5 2 6 3 0
      1 4 8 4 1 3
      2 1 5 7 3 5
      4 3 0 2 6 1"/>
  </asset>
  <worldbody>
    <geom type="plane" size="0 0 1" pos="0 0 -1" euler="4 -3 20"/>
    <geom type="hfield" hfield="hills" pos="1.2 0 0" euler="-5 3 40"/>
    <body pos="0 0 3"><freejoint/><geom size=".1"/></body>
    <body pos="0 1 3"><freejoint/><geom size=".04"/></body>
    <body pos="1 0 3"><freejoint/><geom type="capsule" size=".05 .1"/></body>
    <body pos="1 1 3"><freejoint/><geom type="capsule" size=".012 .14"/></body>
    <body pos="2 0 3"><freejoint/><geom type="ellipsoid" size=".1 .13 .07"/></body>
    <body pos="2 1 3"><freejoint/><geom type="ellipsoid" size=".05 .11 .08"/></body>
    <body pos="3 0 3"><freejoint/><geom type="cylinder" size=".1 .07"/></body>
    <body pos="3 1 3"><freejoint/><geom type="cylinder" size=".06 .11"/></body>
    <body pos="4 0 3"><freejoint/><geom type="box" size=".1 .13 .07"/></body>
    <body pos="4 1 3"><freejoint/><geom type="box" size=".15 .06 .04"/></body>
    <body pos="5 0 3"><freejoint/><geom type="mesh" mesh="nut"/></body>
    <body pos="5 1 3"><freejoint/><geom type="mesh" mesh="rock"/></body>
  </worldbody>
</mujoco>
