<mujoco>
  <default><geom size=".1"/><joint damping="5"/></default>
  <asset><model file="parts/limb.xml"/><model name="second" file="parts/limb.xml"/></asset>
  <worldbody>
    <body name="base" euler="0 0 90">
      <joint name="turn" ref="9"/><geom/>
      <attach model="limb" body="lower" prefix="body/"/>
      <frame euler="30 0 0"><attach model="limb" frame="mount" prefix="frame/"/></frame>
    </body>
    <attach model="second" prefix="all/"/>
    <frame pos="0 9 0"><attach model="second" body="world" prefix="world/"/></frame>
    <body name="last"><joint name="last"/><geom/></body>
  </worldbody>
  <actuator><motor joint="last"/><motor joint="all/elbow"/></actuator>
  <keyframe><key name="own" qpos=".1 .2 .3"/></keyframe>
</mujoco>
