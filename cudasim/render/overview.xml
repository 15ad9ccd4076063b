<!-- What the overview lends a model that has no sky, no light or a bare floor. -->
<mujoco>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.45 0.62 0.85" rgb2="0.95 0.95 0.95" width="32"/>
    <texture name="floor" type="2d" builtin="checker" rgb1="0.42 0.45 0.48" rgb2="0.55 0.58 0.6" width="64" height="64"/>
    <material name="floor" texture="floor" texuniform="true" specular="0"/>
  </asset>
  <worldbody>
    <light type="directional" dir="0.3 0.4 -1" ambient="0.15 0.15 0.15" diffuse="0.6 0.6 0.6"/>
    <geom type="plane" size="0 0 1" material="floor"/>
    <body><freejoint/><geom size="1"/></body>
  </worldbody>
</mujoco>
