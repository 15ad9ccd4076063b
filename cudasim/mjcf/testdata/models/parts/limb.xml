<mujoco model="limb">
  <compiler angle="radian" eulerseq="ZYX" boundmass="200"/>
  <option timestep="0.1"/>
  <default><default class="thick"><geom size=".3"/><joint damping="2"/></default></default>
  <worldbody>
    <geom name="stand" size="1"/>
    <body name="upper" childclass="thick" pos="0 0 5">
      <joint name="shoulder" type="ball"/>
      <geom/>
      <frame name="mount" pos="3 0 0">
        <body name="lower" pos="1 0 0" euler="1 .5 0"><joint name="elbow" range="-1 1"/><geom name="tip"/><site name="tip"/></body>
      </frame>
    </body>
  </worldbody>
  <contact><pair geom1="stand" geom2="tip"/><exclude body1="upper" body2="lower"/></contact>
  <tendon><fixed name="cord"><joint joint="elbow" coef="2"/></fixed></tendon>
  <equality><connect body1="lower" anchor="0 0 1"/><connect body1="lower" body2="world" anchor="0 0 2"/></equality>
  <actuator><intvelocity joint="shoulder" actrange="-1 1"/><position name="pull" tendon="cord" timeconst=".1"/></actuator>
  <sensor><actuatorfrc actuator="pull"/><gyro site="tip"/></sensor>
  <keyframe><key name="bent" time="2" qpos="0 1 0 0 .5" qvel="1 2 3 4" act="5 6" ctrl="7 8"/></keyframe>
</mujoco>
