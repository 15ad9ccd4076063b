<mujoco>
  <asset><model name="part" file="parts/limb.xml"/></asset>
  <worldbody>
    <body name="post"><joint name="post"/><geom size=".1"/></body>
    <frame pos="1 0 0"><attach body="post" prefix="second_"/></frame>
    <replicate count="3" sep="-" euler="0 0 40">
      <frame pos="0 4 0"><attach model="part" body="upper" prefix="_"/></frame>
    </replicate>
  </worldbody>
  <actuator><motor joint="post"/></actuator>
</mujoco>
