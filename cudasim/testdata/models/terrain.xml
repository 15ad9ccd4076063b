<!-- Geoms on a height field, and on one that moves. Without the gap, MuJoCo's search for the depth
     of a box or a mesh in a prism stops short; see docs/collision.md. -->
<mujoco model="terrain">
  <option timestep="0.004"/>
  <asset>
    <mesh name="wedge" vertex="-.1 -.08 0  .1 -.08 0  .1 .08 0  -.1 .08 0  0 -.08 .06  0 .08 .06"/>
    <hfield name="bowl" nrow="6" ncol="7" size="1 .8 .2 .1" elevation="
      9 8 9 7 9 8 9
      8 3 2 4 1 3 9
      9 2 0 1 3 2 7
      7 4 2 0 1 3 9
      9 2 3 2 4 1 8
      8 9 7 9 8 9 9"/>
  </asset>
  <worldbody>
    <geom type="hfield" hfield="bowl" euler="0 0 15" gap="1e-9"/>
    <body pos="-.4 0 .25"><freejoint/><geom type="box" size=".1 .08 .04"/></body>
    <body pos="0 .3 .25"><freejoint/><geom type="cylinder" size=".1 .04"/></body>
    <body pos=".4 0 .25"><freejoint/><geom type="mesh" mesh="wedge"/></body>
    <body pos="0 -.3 .25"><freejoint/><geom type="capsule" size=".02 .15" euler="0 90 0"/></body>
    <body pos="3 0 0">
      <joint type="slide" stiffness="5000" damping="200"/>
      <inertial pos="0 0 0" mass="10" diaginertia="1 1 1"/>
      <geom type="hfield" hfield="bowl" margin=".004"/>
    </body>
    <body pos="3 0 .25"><freejoint/><geom size=".08"/></body>
  </worldbody>
</mujoco>
