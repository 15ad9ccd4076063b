<mujoco>
  <compiler angle="radian" meshdir="nowhere" eulerseq="xyz"/>
  <worldbody>
    <body euler="10 20 30"><joint range="-20 20"/><geom size=".1"/></body>
  </worldbody>
</mujoco>
