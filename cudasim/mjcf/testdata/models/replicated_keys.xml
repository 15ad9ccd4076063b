<mujoco>
  <worldbody>
    <body><joint/><geom size=".1"/></body>
    <replicate count="2" offset="1 0 0"><body name="b"><joint name="j"/><geom size=".1"/></body></replicate>
  </worldbody>
  <keyframe><key name="first" qpos="1 2"/><key name="second" qvel="3 4"/></keyframe>
</mujoco>
