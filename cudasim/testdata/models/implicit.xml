<!-- The mechanism under implicitfast, beside loose bodies whose spin it integrates implicitly. -->
<mujoco model="implicit">
  <include file="mechanism.xml"/>
  <option integrator="implicitfast"/>
  <worldbody>
    <body pos="0.1 0.4 0.2">
      <freejoint/>
      <geom type="capsule" size="0.04 0.15" pos="0.05 0.02 0"/>
    </body>
    <body pos="0.1 -0.4 0.2">
      <joint type="free" damping="0.3" armature="0.002"/>
      <geom type="capsule" size="0.05 0.1" euler="0 80 0"/>
      <geom type="sphere" size="0.06" pos="0 0.1 0"/>
    </body>
  </worldbody>
</mujoco>
