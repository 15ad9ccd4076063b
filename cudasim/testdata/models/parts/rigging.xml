<!-- The crane's tendons, and an actuator of every kind. -->
<mujocoinclude>
  <tendon>
    <fixed name="chain" stiffness="4" damping="1.5" springlength="-0.1 0.2" actuatorfrclimited="true" actuatorfrcrange="-1 1.5">
      <joint joint="slew" coef="0.7"/>
      <joint joint="luff" coef="-1.2"/>
      <joint joint="wag" coef="0.8"/>
    </fixed>
    <spatial name="hoist" stiffness="15" damping="8">
      <site site="mast"/>
      <site site="boom"/>
      <site site="jib"/>
      <site site="load"/>
      <pulley divisor="2"/>
      <site site="hook"/>
      <site site="tail"/>
    </spatial>
    <spatial name="tether" damping="20">
      <site site="sky"/>
      <site site="puck"/>
    </spatial>
  </tendon>
  <actuator>
    <position name="slew" joint="slew" kp="3" kv="0.5"/>
    <position name="lagging" joint="luff" kp="4" kv="0.5" timeconst="0.01" ctrlrange="-0.7 0.7"/>
    <intvelocity joint="reach" kp="40" actrange="-0.05 0.1"/>
    <damper joint="wag" kv="4" ctrlrange="0 0.5"/>
    <general joint="wag" gear="1.5" dyntype="filter" dynprm="0.02" actearly="true" gaintype="affine" gainprm="1 0.5 -0.8"
             biastype="affine" biasprm="0.3 -0.5 -0.2" forcerange="-1 1"/>
    <general name="idle" joint="slew" group="3" dyntype="integrator" gainprm="50"/>
    <motor tendon="chain" gear="2" forcerange="-0.5 0.5"/>
    <position name="chain" tendon="chain" kp="2" kv="0.4"/>
    <velocity name="winch" tendon="hoist" kv="3" gear="1.3"/>
    <position name="wrist" joint="wrist" gear="0.05 0.1 -0.02" kp="5" kv="30"/>
    <intvelocity jointinparent="wrist" gear="0 0.03 0.1" kp="10" kv="5"/>
    <velocity joint="globe" gear="1 1 0.5" kv="2"/>
    <velocity joint="load" gear="1 2 0.5 0.1 -0.2 0.1" kv="4"/>
    <motor jointinparent="load" gear="2 0 3 0.1 0.2 -0.1"/>
    <velocity name="jet" site="jib" gear="1 0 2 0.1 0.2 0" kv="2"/>
    <position name="reacher" site="jib" refsite="tail" gear="1 0.5 -0.3 0.1 0 0.2" kp="3" kv="3"/>
    <position site="load" refsite="ballast" gear="0 0 0 0.1 0.05 0" kp="4" kv="10"/>
    <position site="tail" refsite="hook" gear="0 0 1 0 0 0" kp="5"/>
  </actuator>
</mujocoinclude>
