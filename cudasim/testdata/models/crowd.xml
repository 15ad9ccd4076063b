<!-- Too many trees for one matrix, with contacts and equalities between them. -->
<mujoco>
  <option timestep="0.004"/>
  <worldbody>
    <geom type="plane" size="3 3 0.1"/>
    <replicate count="3" euler="0 0 120">
      <geom type="plane" size="3 3 0.1" pos="0.25 0 0" zaxis="-1 0 0.7"/>
      <body name="ball" pos="0.15 0 0.2"><freejoint/><geom size="0.09"/></body>
      <body name="rod" pos="0.1 0.1 0.45"><freejoint/><geom type="capsule" size="0.05 0.08"/></body>
      <body name="flail" pos="0.25 0 0.7">
        <freejoint/>
        <geom size="0.06"/>
        <body>
          <joint axis="0 1 0" range="-30 30" damping="0.02" frictionloss="0.02"/>
          <geom type="capsule" size="0.03" fromto="0 0 0 0 0 0.15"/>
        </body>
      </body>
    </replicate>
  </worldbody>
  <equality>
    <connect body1="ball0" body2="ball2" anchor="-0.1 -0.06 0"/>
    <connect body1="rod0" body2="flail0" anchor="0.07 -0.05 0.12"/>
  </equality>
</mujoco>
