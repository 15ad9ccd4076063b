<mujoco>
  <compiler meshdir="assets" strippath="true"/>
  <default><geom type="mesh"/></default>
  <asset>
    <mesh name="legacy" file="some/folder/notch.obj"/>
    <mesh name="exact" file="notch.obj" inertia="exact" scale="1 -2 .5" refpos=".1 .2 .3" refquat="1 2 3 4"/>
    <mesh name="convex" file="notch.obj" inertia="convex" scale="2 1 1"/>
    <mesh name="shell" file="notch.obj" inertia="shell"/>
    <mesh name="stl" file="pebble.STL" scale=".1 .1 .1"/>
    <!-- Past five vertices, a hull that is cut short may keep other ones than MuJoCo's. -->
    <mesh name="coarse" file="pebble.STL" maxhullvert="5" inertia="convex"/>
    <mesh name="msh" file="wedge.msh"/>
    <mesh name="points" vertex="0 0 0  3 0 0  0 2 0  0 0 1  3 2 1  .5 .5 .3"/>
    <mesh name="faces" vertex="0 0 0  3 0 0  0 2 0  0 0 1" face="0 2 1  0 1 3  1 2 3  2 0 3" inertia="exact"/>
    <mesh name="unused" file="notch.obj"/>
    <hfield name="inline" nrow="2" ncol="3" size="1 2 3 4" elevation="1 2 3  4 5 9"/>
    <hfield name="flat" nrow="2" ncol="2" size="1 1 1 1"/>
    <hfield file="colour.png" size="1 2 .3 .1"/>
    <hfield file="deep.png" size="1 2 .3 .1"/>
    <hfield file="grid.bin" size="1 2 .3 .1"/>
  </asset>
  <worldbody>
    <geom type="hfield" hfield="inline"/><geom type="hfield" hfield="flat"/><geom type="hfield" hfield="colour"/>
    <geom type="hfield" hfield="deep"/><geom type="hfield" hfield="grid"/>
    <body><joint/><geom mesh="legacy" pos="1 2 3" euler="10 20 30"/></body>
    <body><joint/><geom mesh="exact"/></body>
    <body><joint/><geom mesh="convex" mass="2"/></body>
    <body><joint/><geom mesh="shell"/></body>
    <body><joint/><geom mesh="stl"/><geom mesh="msh"/></body>
    <body><joint/><geom mesh="coarse"/></body>
    <body><joint/><geom mesh="points"/><geom mesh="faces" contype="0" conaffinity="0"/></body>
    <body><joint/><include file="parts/fitted.xml"/></body>
  </worldbody>
</mujoco>
