<mujoco>
  <compiler settotalmass="40" boundmass=".5" boundinertia=".002" balanceinertia="true" alignfree="true" inertiagrouprange="0 2"/>
  <default><geom shellinertia="true" density="20"/></default>
  <worldbody>
    <body><joint/><geom size=".2"/></body>
    <body><joint/><geom type="capsule" size=".2 .3"/></body>
    <body><joint/><geom type="cylinder" size=".2 .3"/></body>
    <body><joint/><geom type="ellipsoid" size=".2 .3 .5"/></body>
    <body><joint/><geom type="box" size=".2 .3 .5" mass="3"/><geom size="1" group="3"/></body>
    <body pos="1 0 0"><joint/></body>
    <body><joint/><inertial pos="0 0 1" mass="1" diaginertia="1 1 3"/></body>
    <body><joint/><inertial pos="0 0 1" mass="1" fullinertia="2 2 2.5 .3 0 0"/></body>
    <body><joint/><inertial pos="0 0 1" mass="1" fullinertia="2 3 2 0 -.3 0"/></body>
    <body pos="1 2 3" euler="10 0 0"><freejoint/><geom type="box" size=".1 .2 .3" pos=".1 .2 0" euler="0 20 30"/><site pos="0 0 1"/></body>
    <body pos="1 2 3"><freejoint align="false"/><geom size=".1" pos=".1 .2 0"/></body>
    <body pos="1 2 3"><joint type="free"/><geom size=".1" pos=".1 .2 0"/></body>
    <body pos="1 2 3"><freejoint/><geom size=".1" pos=".1 .2 0"/><body/></body>
  </worldbody>
  <keyframe><key time="1"/></keyframe>
</mujoco>
