<!-- Something for each sensor to read. The sites are the sensors' frames. -->
<mujoco model="yard">
  <option timestep="0.002"/>
  <asset>
    <hfield name="hills" nrow="4" ncol="5" size="1.5 1 0.6 0.1" elevation="0 3 1 4 2  5 9 2 6 0  3 5 8 1 7  2 0 4 6 3"/>
  </asset>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <geom name="hills" type="hfield" hfield="hills" pos="20 0 0.5" euler="8 -5 30" contype="0" conaffinity="0"/>
    <geom name="step" type="box" size="0.4 0.3 0.2" pos="21.5 1 0.2" euler="0 0 20" contype="0" conaffinity="0"/>
    <body name="carrier" mocap="true" pos="20 0 1">
      <site name="eye" pos="0.1 0 0.05" euler="0 0 15"/>
    </body>
    <body name="arm" pos="-5 0 3">
      <joint axis="0 1 0" pos="0 0 0.1"/>
      <inertial pos="0 0 -0.4" mass="2" diaginertia="0.05 0.05 0.01"/>
      <body name="load" pos="0 0 -0.9">
        <inertial pos="0 0 0" mass="3" diaginertia="0.02 0.02 0.02"/>
        <site name="tip"/>
      </body>
    </body>
    <body name="cube" pos="5 0 0.25">
      <freejoint/>
      <geom type="box" size="0.25 0.25 0.25" mass="4"/>
    </body>
    <body name="ball" pos="5 0 0.8">
      <freejoint/>
      <geom size="0.1" mass="1"/>
    </body>
    <body name="trunk" pos="0 0 0.1">
      <freejoint/>
      <geom type="capsule" size="0.1" fromto="-0.2 0 0 0.2 0 0"/>
      <site name="chest" pos="0.1 0.05 0.08" euler="20 -30 50"/>
      <body name="thigh" pos="0.3 0 0" euler="0 0 25">
        <joint type="ball" pos="-0.02 0 0.01" range="0 30"/>
        <geom type="capsule" size="0.07" fromto="0 0 0 0.3 0 0"/>
        <body name="shin" pos="0.35 0 0" euler="40 0 0">
          <joint type="slide" axis="1 0 0" stiffness="200"/>
          <joint axis="0 1 0" pos="-0.03 0.01 0" damping="0.1"/>
          <geom type="capsule" size="0.06" fromto="0 0 0 0.25 0 0"/>
          <body name="foot" pos="0.33 0 0" euler="0 20 0">
            <geom size="0.08"/>
            <site name="toe" pos="0.05 0.02 -0.03" euler="-70 10 5"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
