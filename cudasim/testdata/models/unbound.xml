<!-- The linkage, with the flags that switch constraints off. -->
<mujoco>
  <include file="linkage.xml"/>
  <option><flag limit="disable" frictionloss="disable" equality="disable" refsafe="disable" warmstart="disable"/></option>
  <worldbody><geom type="plane" size="3 3 0.1" pos="0 0 0.1" priority="1" solref="0.007 2"/></worldbody>
</mujoco>
