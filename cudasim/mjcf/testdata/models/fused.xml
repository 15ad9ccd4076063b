<mujoco>
  <compiler fusestatic="true" discardvisual="true"/>
  <default><geom type="box" size=".1 .2 .3"/><default class="visual"><geom contype="0" conaffinity="0"/></default></default>
  <worldbody>
    <body name="excluded"><geom/><body name="hatch"><joint/><geom/></body></body>
    <body name="table" pos="0 0 1"><geom/><body name="lid" pos="1 0 0"><joint/><geom/></body></body>
    <body name="target" mocap="true"><geom/></body>
    <body name="trunk">
      <joint/><geom name="trunk"/><geom class="visual" pos="0 1 0"/><geom name="paired" class="visual"/><geom name="sensed" class="visual"/>
      <body name="bracket" pos="1 0 0" euler="0 30 0">
        <geom/><site name="imu" pos="0 0 1"/>
        <body name="finger" pos="0 0 1"><joint/><geom/></body>
        <body name="plate" pos="0 1 0" euler="20 0 0"><inertial pos="0 0 .1" mass="3" diaginertia="1 2 2.5"/><geom/></body>
      </body>
      <body name="thumb"><joint/><geom/></body>
      <body name="cell"><geom/><site name="cell"/></body>
    </body>
  </worldbody>
  <contact><exclude body1="excluded" body2="hatch"/><pair geom1="paired" geom2="trunk"/></contact>
  <sensor><force site="cell"/><gyro site="imu"/><framepos objtype="geom" objname="sensed"/></sensor>
</mujoco>
