<mujocoinclude>
  <body name="forearm" pos="0.22 0 0" quat="2 0 0.3 0.1">
    <body name="hand" pos="0.2 0 0" euler="0 30 60">
      <geom type="sphere" size="0.05" pos="0.02 0 0"/>
    </body>
    <joint name="elbow" axis="0 1 0" pos="0.01 0 0.01"/>
    <geom fromto="0 0 0  0.15 0 0"/>
  </body>
</mujocoinclude>
