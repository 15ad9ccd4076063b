<mujoco>
  <compiler fitaabb="true"/>
  <asset><mesh name="points" vertex="0 0 0  3 0 0  0 2 0  0 0 1  3 2 1"/></asset>
  <worldbody><body><joint/><include file="parts/fitted.xml"/></body></worldbody>
</mujoco>
