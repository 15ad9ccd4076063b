<mujoco>
  <option integrator="RK4" solver="PGS" cone="elliptic" density="1.2" viscosity=".01" wind="1 2 3" magnetic="0 1 0"
          ccd_iterations="20" ccd_tolerance="1e-5" actuatorgroupdisable="1 4">
    <flag constraint="disable" frictionloss="disable" contact="disable" damper="disable" clampctrl="disable"
          actuation="disable" sensor="disable" multiccd="disable" island="disable"/>
  </option>
  <size nkey="4"/>
  <default>
    <site size=".02"/>
    <tendon damping=".3"/>
    <equality solref=".01 .9"/>
    <pair friction=".7"/>
    <default class="servo"><position kp="3" dampratio="2" timeconst=".3"/></default>
    <default class="affine"><general gainprm="2 3 -4" biasprm="5 6 -7" dynprm=".8" dyntype="filter" gaintype="affine" biastype="affine"/></default>
    <default class="ranged"><position inheritrange=".5"/></default>
    <default class="glass"><material rgba="1 1 1 0"/></default>
  </default>
  <asset><material name="glass" class="glass"/><material name="paint"/></asset>
  <worldbody>
    <site name="hook" pos="0 0 2"/>
    <geom name="floor" type="plane" size="1 1 1" material="glass"/>
    <body name="target" mocap="true" pos="1 0 1" euler="0 30 0"><body><geom size=".1" rgba="1 1 1 0"/></body></body>
    <body name="arm" pos="0 0 1" euler="10 20 30" gravcomp=".5">
      <joint name="hinge" range="-10 30" ref="5" springref="20" frictionloss=".2" solreffriction=".03 1.1" actuatorgravcomp="true" actuatorfrcrange="-3 4"/>
      <joint name="slide" type="slide" axis="1 1 0" springdamper=".1 .5"/>
      <geom name="arm" size=".1" pos=".1 .2 0" rgba="1 1 1 0" material="paint"/>
      <site name="elbow" type="capsule" fromto="0 0 0 .3 .1 0"/>
      <camera name="eye" pos="0 0 1"/>
      <camera name="follower" mode="track" resolution="2 3"/>
      <body name="hand" pos="0 1 0">
        <joint name="ball" type="ball" springdamper=".2 1"/>
        <geom name="hand" type="box" size=".2 .1 .05" pos=".1 0 0"/>
        <site name="palm" type="box" pos=".1 .1 0" euler="0 40 0"/>
      </body>
    </body>
    <body name="drone" pos="2 0 1" euler="20 0 50">
      <freejoint name="free"/>
      <geom name="drone" type="cylinder" size=".2 .05"/>
      <site name="rotor" pos=".2 0 0"/>
    </body>
  </worldbody>
  <contact>
    <pair geom1="drone" geom2="arm" condim="6" solreffriction=".05 1" margin=".1" gap=".01"/>
    <pair geom1="hand" geom2="floor" solimp=".8"/>
    <exclude body1="drone" body2="hand"/>
    <exclude body1="arm" body2="world"/>
  </contact>
  <tendon>
    <fixed name="sum" range="-1 2" stiffness="3" actuatorfrcrange="-1 1"><joint joint="hinge" coef="2"/><joint joint="slide" coef="-1"/></fixed>
    <fixed springlength=".1 .4" actuatorfrclimited="true" actuatorfrcrange="-2 2"><joint joint="slide" coef="1"/></fixed>
    <spatial name="rope" frictionloss=".1" margin=".01" solimplimit=".8 .9">
      <site site="hook"/><site site="elbow"/><pulley divisor="2"/><site site="elbow"/><site site="palm"/><site site="rotor"/>
    </spatial>
    <spatial springlength=".5"><site site="hook"/><site site="rotor"/></spatial>
  </tendon>
  <equality>
    <connect body1="hand" anchor="1 2 3"/>
    <connect body1="hand" body2="drone" anchor=".1 0 0" active="false"/>
    <connect site1="palm" site2="rotor"/>
    <weld body1="hand" body2="target"/>
    <weld body1="hand" body2="drone" anchor="1 2 3" torquescale="3"/>
    <weld body1="hand" body2="arm" anchor="1 2 3" relpose="1 1 1 0 2 0 0"/>
    <weld site1="elbow" site2="rotor" torquescale="2"/>
    <joint joint1="hinge"/>
    <joint joint1="hinge" joint2="slide" polycoef=".1 .2 .3"/>
    <tendon tendon1="sum" tendon2="rope" polycoef="0 2 0 0 1"/>
  </equality>
  <actuator>
    <motor name="motor" joint="hinge" class="servo" group="4"/>
    <position joint="hinge" class="servo"/>
    <position joint="hinge" class="servo" kv="1" timeconst="0"/>
    <velocity joint="slide" class="servo"/>
    <intvelocity joint="slide" class="servo" actrange="-1 1"/>
    <general joint="slide" class="servo" actearly="true"/>
    <damper joint="hinge" kv="2" ctrlrange="0 1"/>
    <cylinder joint="slide" diameter=".1" timeconst=".2" bias="1 2 3"/>
    <motor joint="hinge" class="affine"/>
    <position joint="hinge" class="affine"/>
    <velocity joint="hinge" class="affine"/>
    <damper joint="hinge" class="affine" ctrlrange="0 2"/>
    <general tendon="rope" class="affine" forcerange="-1 2"/>
    <position tendon="sum" class="ranged" dampratio="1" gear="2"/>
    <intvelocity joint="hinge" class="ranged"/>
    <motor joint="hinge" class="ranged"/>
    <position tendon="rope" dampratio="1"/>
    <position joint="ball" gear="1 2 0" dampratio="1"/>
    <position jointinparent="free" gear="1 0 2 0 1 3" dampratio="1"/>
    <position site="palm" gear="0 1 0 1 0 0" dampratio="1"/>
    <position site="palm" refsite="elbow" gear="0 1 0 1 0 0" dampratio="1"/>
    <position site="palm" refsite="rotor" gear="1 1 0 0 1 1" dampratio="1"/>
  </actuator>
  <sensor>
    <jointpos joint="hinge" cutoff="2"/> <jointvel joint="slide"/> <ballquat joint="ball"/> <ballangvel joint="ball"/>
    <jointlimitpos joint="hinge"/> <jointlimitvel joint="hinge"/> <jointlimitfrc joint="hinge"/> <jointactuatorfrc joint="hinge"/>
    <clock/> <contact num="2" data="found force pos"/> <user dim="3"/> <fromto geom1="arm" geom2="hand"/>
    <rangefinder camera="follower" data="dist normal"/> <jointpos joint="hinge" delay=".1" nsample="3"/> <tendonlimitpos tendon="sum"/>
    <tendonpos tendon="rope"/> <tendonvel tendon="sum"/> <tendonactuatorfrc tendon="sum"/>
    <actuatorpos actuator="motor"/> <actuatorvel actuator="motor"/> <actuatorfrc actuator="motor"/>
    <framepos objtype="body" objname="hand" reftype="site" refname="rotor"/> <framequat objtype="xbody" objname="drone"/>
    <framexaxis objtype="geom" objname="hand"/> <frameyaxis objtype="camera" objname="eye"/> <framezaxis objtype="site" objname="palm"/>
    <framelinvel objtype="site" objname="palm" reftype="xbody" refname="world"/> <frameangvel objtype="site" objname="palm"/>
    <framelinacc objtype="site" objname="palm"/> <frameangacc objtype="site" objname="palm"/>
    <subtreecom body="arm"/> <subtreelinvel body="arm"/> <subtreeangmom body="hand"/>
    <accelerometer site="rotor" noise=".1"/> <velocimeter site="rotor"/> <gyro site="rotor"/> <magnetometer site="rotor"/>
    <force site="palm"/> <torque site="palm"/> <touch site="palm"/> <rangefinder site="palm"/>
  </sensor>
  <keyframe>
    <key time="2" qpos=".1 .2 2 0 0 0 1 2 3 0 3 0 4" act="1 2 3 4 5 6 7" mpos="1 2 3" mquat="0 2 0 0"/>
    <key qpos=".3" qvel="1 2" ctrl="3"/>
  </keyframe>
</mujoco>
