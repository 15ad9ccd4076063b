<!-- The cart-pole before Isaac Lab's camera, under its distant light. -->
<mujoco model="cartpole_camera">
  <include file="cartpole.xml"/>
  <statistic extent="1"/>
  <visual>
    <map znear="0.1" zfar="20"/>
    <headlight active="0"/>
  </visual>
  <asset>
    <texture type="skybox" builtin="flat" rgb1="0.8 0.8 0.8" rgb2="0.8 0.8 0.8" width="1"/>
  </asset>
  <worldbody>
    <!-- A focal length of 24 and an aperture of 20.955. -->
    <camera name="front" pos="-5 0 2" xyaxes="0 -1 0 0 0 1" fovy="47.1686"/>
    <light type="directional" dir="0.5 -0.5 -0.7071" ambient="0.3 0.3 0.3" diffuse="1 1 1"/>
  </worldbody>
</mujoco>
