<mujoco>
  <worldbody>
    <body euler="25 -50 110">
      <freejoint/>
      <geom type="box" size=".1 .2 .3" euler="70 15 -40"/>
      <geom type="ellipsoid" size=".1 .2 .3" pos=".3 .1 0" xyaxes="-1 .2 0 0 -1 .3"/>
      <geom type="cylinder" size=".1 .2" pos="0 .4 0" zaxis="1 2 -3"/>
      <site axisangle="1 2 3 200"/>
      <site xyaxes="0 -1 0 0 0 -1"/>
      <site xyaxes="-1 0 0 0 0 -1"/>
      <site xyaxes="1 0 .1 0 -1 -.3"/>
      <site xyaxes="-1 0 .1 0 1 -.3"/>
    </body>
    <replicate count="4" euler="10 20 30" offset=".1 .2 .3"><site pos="1 0 0"/></replicate>
  </worldbody>
</mujoco>
