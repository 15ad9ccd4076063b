<mujoco>
  <default><default class="small"><geom size=".03"/></default></default>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 1"/>
    <site name="hook" pos="0 0 3"/>
    <body name="hub">
      <frame euler="60 0 0" pos="0 1 0" childclass="small">
        <joint name="hub" pos="0 0 1"/>
        <geom type="capsule" fromto="0 0 0 0 .2 1"/>
        <frame pos="1 0 0" euler="0 20 0"><site/><body><geom/></body></frame>
      </frame>
      <replicate count="10" offset=".1 0 0" euler="0 0 25" childclass="small"><geom name="bead" pos="0 1 0"/></replicate>
    </body>
    <replicate count="2" sep="-" offset="0 1 0">
      <replicate count="3" offset="1 0 0">
        <body name="bob"><joint name="swing"/><geom name="bob" size=".1" pos=".2 0 0"/><site name="bob"/></body>
      </replicate>
    </replicate>
  </worldbody>
  <contact><pair geom1="floor" geom2="bob"/><exclude body1="hub" body2="bob"/></contact>
  <tendon><spatial name="string"><site site="hook"/><site site="bob"/></spatial></tendon>
  <equality><joint joint1="swing" joint2="hub"/><connect body1="bob" anchor="0 0 1"/></equality>
  <actuator><motor joint="swing"/><motor joint="hub"/><motor tendon="string"/></actuator>
  <sensor><gyro site="bob"/><framepos objtype="site" objname="bob" reftype="site" refname="hook"/><jointpos joint="hub"/></sensor>
</mujoco>
