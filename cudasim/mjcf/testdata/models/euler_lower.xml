<mujoco>
  <compiler eulerseq="zxy"/>
  <include file="parts/turned.xml"/>
</mujoco>
