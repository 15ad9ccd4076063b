<!-- A branched arm, a loose body and two simple ones, with the sites that tendons and actuators hold. -->
<mujocoinclude>
  <default>
    <joint damping="0.05" armature="0.01"/>
    <geom type="capsule" size="0.03"/>
  </default>
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <site name="ground" type="cylinder" size="0.55 0.01" pos="0 0 0.05"/>
    <site name="sky" pos="0.1 0.2 1" euler="20 -10 40"/>
    <body name="hook" mocap="true" pos="-0.5 0 0.6">
      <site name="hook" pos="0.05 0 0" euler="0 30 0"/>
    </body>
    <body name="plinth" pos="0.02 0 0.1" euler="0 0 10">
      <geom size="0.04 0.02" contype="0" conaffinity="0"/>
      <site name="plinth" pos="0 0.05 0" euler="10 0 0"/>
      <body name="mast" pos="0 0 0.2" gravcomp="1">
        <joint name="slew" axis="0 0.2 1" range="-60 60"/>
        <geom fromto="0.02 0 -0.1  0.02 0 0.1"/>
        <site name="mast" pos="0.05 0 0.25" euler="10 20 30"/>
        <body name="boom" pos="0.05 0 0.1" euler="0 10 0" gravcomp="0.5">
          <joint name="luff" axis="0 1 0" range="-50 70" stiffness="1" actuatorgravcomp="true" actuatorfrcrange="-3 2"/>
          <joint name="reach" type="slide" axis="1 0 0" range="-0.05 0.1"/>
          <geom fromto="0.02 0 0  0.25 0 0"/>
          <site name="boom" pos="0.2 0.02 0.05"/>
          <body name="ballast" pos="-0.1 0.1 0" euler="30 0 20" gravcomp="2">
            <geom size="0.02 0.05"/>
            <site name="ballast" pos="0 0.02 0" euler="-40 15 0"/>
          </body>
          <body name="cuff" pos="0.28 0 0" euler="10 0 0">
            <geom type="sphere" size="0.04" pos="0 0.03 0"/>
            <site name="cuff" pos="0 0.01 0.02" euler="10 150 0"/>
            <body name="jib" pos="0.02 0 0" euler="5 0 15">
              <joint name="wrist" type="ball" pos="-0.01 0 0" range="0 50"/>
              <geom name="jib" fromto="0.02 0 0  0.2 0 0"/>
              <site name="jib" pos="0.2 0.01 0.03" euler="25 -35 10"/>
              <site name="tip" type="ellipsoid" size="0.06 0.05 0.04" pos="0.2 0 0"/>
            </body>
          </body>
        </body>
        <body name="tail" pos="-0.1 0 0">
          <joint name="wag" axis="0 1 0.3" range="-40 60" ref="10" margin="0.05"/>
          <geom fromto="0 0 0  -0.25 0 0"/>
          <site name="tail" pos="-0.2 0 0.03" euler="0 -20 50"/>
        </body>
      </body>
    </body>
    <body name="load" pos="0.5 0.4 0.1" gravcomp="0.3">
      <freejoint name="load"/>
      <geom size="0.05 0.1" pos="0.02 0 0" euler="0 70 0"/>
      <site name="half" type="box" size="0.1 0.1 0.1" pos="0.12 0 0"/>
      <body name="eye" pos="0 0.03 0.08">
        <site name="load" euler="15 0 -25"/>
      </body>
    </body>
    <body name="globe" pos="0 -0.7 0.3">
      <joint name="globe" type="ball"/>
      <geom size="0.05 0.1" contype="0" conaffinity="0"/>
    </body>
    <body name="puck" pos="0 0.9 0.3">
      <joint name="east" type="slide" axis="1 0 0" stiffness="20"/>
      <joint name="north" type="slide" axis="0 1 0" stiffness="20"/>
      <joint name="twirl" axis="0 0 1"/>
      <inertial pos="0 0 0" mass="0.4" diaginertia="0.001 0.006 0.0062"/>
      <site name="puck" pos="0.1 0 0"/>
    </body>
  </worldbody>
</mujocoinclude>
