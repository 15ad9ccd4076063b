<!-- What the scenes of kinematic cubes share. A model needs a joint, so one idles apart from them. -->
<mujoco>
  <default>
    <geom type="box" size="0.05 0.05 0.05" contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <body name="idler">
      <joint type="slide" axis="1 0 0"/>
      <inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>
    </body>
  </worldbody>
</mujoco>
