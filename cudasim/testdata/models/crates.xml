<!-- The pairs that have a closed form: boxes with planes, boxes, spheres and capsules, and a cylinder with a plane and a sphere. -->
<mujoco model="crates">
  <option timestep="0.004"/>
  <worldbody>
    <geom type="plane" size="0 0 1" euler="3 2 0" conaffinity="3"/>
    <geom name="table" type="box" size=".3 .25 .05" pos="0 0 .05"/>
    <body name="paddle" mocap="true" pos=".3 0 .15" euler="0 -30 0">
      <geom type="box" size=".15 .2 .02"/>
      <geom type="plane" size="0 0 1" pos="0 -.25 0" zaxis="0 2 1"/>
    </body>
    <body name="crate" pos="0 0 .3"><freejoint/><geom type="box" size=".12 .1 .05" margin=".002"/></body>
    <body pos=".02 0 .5"><freejoint/><geom type="box" size=".07 .06 .04"/></body>
    <body name="log" pos="0 .1 .7"><freejoint/><geom name="log" type="capsule" size=".03 .12" euler="90 0 0"/></body>
    <body pos="-.7 0 .2"><freejoint/><geom name="drum" type="cylinder" size=".15 .06" contype="2" conaffinity="0"/></body>
    <body pos="-.7 0 .45">
      <joint type="slide"/>
      <geom name="ball" size=".08" contype="0" conaffinity="0"/>
    </body>
  </worldbody>
  <contact>
    <pair geom1="ball" geom2="drum" condim="1" margin=".01"/>
    <pair geom1="log" geom2="table" friction=".5 .5" solref=".03 1"/>
    <exclude body1="paddle" body2="log"/>
  </contact>
</mujoco>
