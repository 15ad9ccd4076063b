<mujoco>
  <geom type="sphere" mesh="points" fitscale="2"/>
  <geom type="capsule" mesh="points" pos="1 0 0" euler="0 30 0"/>
  <geom type="cylinder" mesh="points"/>
  <geom type="ellipsoid" mesh="points"/>
  <geom type="box" mesh="points"/>
</mujoco>
