<!-- Every kind of sensor on the rigged crane, also on static, mocap and jointless bodies. -->
<mujocoinclude>
  <sensor>
    <jointpos joint="wag"/>
    <jointvel joint="reach" cutoff="0.2"/>
    <ballquat joint="wrist"/>
    <ballangvel joint="wrist" cutoff="3"/>
    <jointactuatorfrc joint="luff"/>
    <jointlimitpos joint="wag"/>
    <jointlimitvel joint="reach"/>
    <jointlimitfrc joint="reach"/>
    <jointlimitpos joint="wrist"/>
    <jointlimitvel joint="wrist"/>
    <jointlimitfrc joint="wrist"/>
    <tendonpos tendon="chain"/>
    <tendonpos tendon="hoist"/>
    <tendonvel tendon="hoist"/>
    <tendonactuatorfrc tendon="chain"/>
    <actuatorpos actuator="reacher"/>
    <actuatorpos actuator="wrist"/>
    <actuatorvel actuator="jet"/>
    <actuatorvel actuator="idle"/>
    <actuatorfrc actuator="slew"/>
    <actuatorfrc actuator="chain"/>

    <framepos objtype="site" objname="jib"/>
    <framepos objtype="body" objname="load" reftype="xbody" refname="ballast"/>
    <framequat objtype="body" objname="load"/>
    <framequat objtype="site" objname="tail" reftype="site" refname="hook"/>
    <framexaxis objtype="geom" objname="jib"/>
    <frameyaxis objtype="xbody" objname="boom" reftype="site" refname="load"/>
    <framezaxis objtype="site" objname="ballast" reftype="site" refname="sky"/>
    <framelinvel objtype="site" objname="jib"/>
    <framelinvel objtype="site" objname="load" reftype="site" refname="jib"/>
    <frameangvel objtype="body" objname="jib" reftype="body" refname="tail"/>
    <framelinacc objtype="site" objname="jib"/>
    <frameangacc objtype="geom" objname="jib"/>
    <accelerometer site="load"/>
    <accelerometer site="ballast" cutoff="15"/>
    <accelerometer name="still" site="hook"/>
    <velocimeter site="jib"/>
    <gyro site="load"/>
    <magnetometer site="tail"/>

    <subtreecom body="world"/>
    <subtreecom body="boom"/>
    <subtreecom body="eye"/>
    <subtreelinvel body="ballast"/>
    <subtreelinvel body="plinth"/>
    <subtreeangmom body="world"/>
    <subtreeangmom body="mast"/>
    <subtreeangmom body="cuff"/>

    <force site="boom"/>
    <torque site="boom"/>
    <force site="cuff"/>
    <torque site="cuff"/>
    <force site="plinth"/>
    <torque site="plinth"/>
    <force site="sky"/>
    <torque site="load"/>
    <touch site="tip"/>
    <touch site="half" cutoff="12"/>
    <touch site="ground"/>
    <rangefinder site="load" cutoff="0.5"/>
    <rangefinder site="cuff"/>
  </sensor>
</mujocoinclude>
