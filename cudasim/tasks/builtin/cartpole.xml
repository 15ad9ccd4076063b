<!-- A pole hinged on a cart that runs along y. Sizes, masses and limits are Isaac Lab's. -->
<mujoco model="cartpole">
  <option timestep="0.008333333333333333" integrator="implicitfast"/>
  <default>
    <geom type="box" contype="0" conaffinity="0"/>
    <joint actuatorfrcrange="-400 400"/>
  </default>
  <worldbody>
    <body name="slider" pos="0 0 2">
      <geom size="0.015 4 0.015" rgba="0.9 0.6 0.2 1"/>
      <body name="cart">
        <joint name="slider_to_cart" type="slide" axis="0 1 0" range="-4 4" damping="10"/>
        <geom size="0.1 0.125 0.1" mass="1" rgba="0.3 0.5 0.7 1"/>
        <body name="pole" pos="0.12 0 0">
          <joint name="cart_to_pole" axis="1 0 0"/>
          <geom size="0.02 0.03 0.5" pos="0 0 0.47" mass="1" rgba="0.1 0.1 0.3 1"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="slider_to_cart"/>
  </actuator>
</mujoco>
