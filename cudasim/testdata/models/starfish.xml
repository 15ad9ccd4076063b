<!-- One tree of 79 dofs, too large for a GPU's registers, whose arms touch each other. -->
<mujoco>
  <option timestep="0.004" integrator="implicitfast"/>
  <default>
    <joint range="-45 45" damping="0.2" armature="0.01"/>
    <default class="arm"><geom type="capsule" size="0.03" fromto="0 0 0 0.11 0 0"/></default>
    <default class="roll"><joint axis="1 0 0"/></default>
    <default class="pitch"><joint axis="0 1 0"/></default>
  </default>
  <worldbody>
    <geom type="plane" size="3 3 0.1"/>
    <body pos="0 0 0.35">
      <freejoint/>
      <geom size="0.08"/>
      <body pos="0 0 0.12"><joint name="stalk"/><geom class="arm"/></body>
      <replicate count="6" euler="0 0 60">
        <body pos="0.12 0 0">
          <joint name="base"/><joint class="pitch" name="lift"/><joint class="roll"/><geom class="arm"/>
          <body pos="0.12 0 0">
            <joint/><joint class="pitch" name="bend"/><joint class="roll"/><geom class="arm"/>
            <body pos="0.12 0 0">
              <joint/><joint class="pitch"/><joint class="roll"/><geom class="arm"/>
              <body pos="0.12 0 0">
                <joint/><joint class="pitch"/><joint class="roll"/><geom class="arm"/>
              </body>
            </body>
          </body>
        </body>
      </replicate>
    </body>
  </worldbody>
  <tendon>
    <fixed damping="0.5" range="-0.3 0.3"><joint joint="lift5" coef="1"/><joint joint="bend5" coef="-0.6"/></fixed>
  </tendon>
  <actuator>
    <motor joint="stalk"/>
    <motor joint="base0" gear="4"/>
    <motor joint="base1" gear="4"/>
    <motor joint="lift3" gear="4"/>
  </actuator>
</mujoco>
