<!-- Rangefinders that swing through geoms of every type, from outside and from inside. -->
<mujoco model="ranges">
  <option gravity="0 0 0"/>
  <default>
    <geom contype="0" conaffinity="0" euler="20 30 40"/>
  </default>
  <asset>
    <hfield name="hills" nrow="4" ncol="5" size="0.7 0.5 0.5 0.15"
            elevation="0 3 1 4 2  5 9 2 6 5  3 5 8 1 7  9 3 2 0 8"/>
    <mesh name="crown" scale="0.5 0.5 0.4"
          vertex="1 0 0  0.3 0.3 0  0 1 0  -0.3 0.3 0  -1 0 0  -0.3 -0.3 0  0 -1 0  0.3 -0.3 0  0 0 1  0 0 -0.6"
          face="0 1 8  1 2 8  2 3 8  3 4 8  4 5 8  5 6 8  6 7 8  7 0 8  1 0 9  2 1 9  3 2 9  4 3 9  5 4 9  6 5 9  7 6 9  0 7 9"/>
  </asset>
  <worldbody>
    <geom type="plane" size="1.5 0 1" pos="0 0 -0.6" euler="5 10 0"/>
    <geom type="hfield" hfield="hills" pos="0 0 -0.4" euler="10 -5 30"/>
    <geom type="sphere" size="0.25" pos="0.6 0 0.2"/>
    <geom type="ellipsoid" size="0.15 0.25 0.35" pos="0.3 0.55 0.2"/>
    <geom type="cylinder" size="0.25 0.15" pos="-0.3 0.55 0.2"/>
    <geom type="box" size="0.15 0.2 0.3" pos="-0.6 0 0.2"/>
    <geom type="box" size="0.3 0.3 0.3" rgba="1 1 1 0"/>
    <body pos="-0.3 -0.55 0.2">
      <joint axis="1 0 1" range="-20 20"/>
      <geom type="capsule" size="0.17 0.2"/>
      <geom type="mesh" mesh="crown" pos="0.6 0 0"/>
    </body>
    <body>
      <joint type="slide" axis="1 0 0" range="-0.8 0.8"/>
      <joint type="slide" axis="0 1 0" range="-0.7 0.7"/>
      <joint type="slide" axis="0 0 1" range="-0.7 0.5"/>
      <joint type="ball"/>
      <geom size="0.05"/>
      <replicate count="8" euler="45 0 0">
        <site name="a"/>
        <site name="b" zaxis="1 0.5 1"/>
        <site name="c" zaxis="-1 0.5 1"/>
      </replicate>
    </body>
  </worldbody>
  <sensor>
    <rangefinder site="a"/>
    <rangefinder site="b"/>
    <rangefinder site="c"/>
  </sensor>
</mujoco>
