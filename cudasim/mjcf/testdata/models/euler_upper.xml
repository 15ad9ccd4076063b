<mujoco>
  <compiler eulerseq="ZXY"/>
  <include file="parts/turned.xml"/>
</mujoco>
