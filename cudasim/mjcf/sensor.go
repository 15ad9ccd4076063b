package mjcf

import (
	"slices"
	"strings"
)

// sensorKind gives the attribute that names a sensor's object, and how many values it yields.
type sensorKind struct {
	object string // "objname" for the sensors of frames
	size   int
}

var sensorKinds = map[string]sensorKind{
	"jointpos": {"joint", 1}, "jointvel": {"joint", 1}, "ballquat": {"joint", 4}, "ballangvel": {"joint", 3},
	"jointlimitpos": {"joint", 1}, "jointlimitvel": {"joint", 1}, "jointlimitfrc": {"joint", 1}, "jointactuatorfrc": {"joint", 1},
	"tendonpos": {"tendon", 1}, "tendonvel": {"tendon", 1}, "tendonactuatorfrc": {"tendon", 1},
	"actuatorpos": {"actuator", 1}, "actuatorvel": {"actuator", 1}, "actuatorfrc": {"actuator", 1},
	"framepos": {"objname", 3}, "framequat": {"objname", 4},
	"framexaxis": {"objname", 3}, "frameyaxis": {"objname", 3}, "framezaxis": {"objname", 3},
	"framelinvel": {"objname", 3}, "frameangvel": {"objname", 3}, "framelinacc": {"objname", 3}, "frameangacc": {"objname", 3},
	"subtreecom": {"body", 3}, "subtreelinvel": {"body", 3}, "subtreeangmom": {"body", 3},
	"accelerometer": {"site", 3}, "velocimeter": {"site", 3}, "gyro": {"site", 3}, "magnetometer": {"site", 3},
	"force": {"site", 3}, "torque": {"site", 3}, "touch": {"site", 1}, "rangefinder": {"site", 1},
}

// uncomputedSizes holds the other sensors. A size of 0 depends on attributes.
var uncomputedSizes = map[string]int{
	"tendonlimitpos": 1, "tendonlimitvel": 1, "tendonlimitfrc": 1, "camprojection": 2, "insidesite": 1, "distance": 1,
	"normal": 3, "fromto": 6, "e_potential": 1, "e_kinetic": 1, "clock": 1, "contact": 0, "tactile": 0, "user": 0,
}

const maxSensorValues = 1 << 20

func (c *compiler) readSensor(a *attributes) bool {
	tag := a.element.tag
	kind, computed := sensorKinds[tag]
	if _, accepted := uncomputedSizes[tag]; !computed && !accepted {
		return false
	}
	s := Sensor{Name: c.register(a, "sensor", 0), Source: a.element.source, Type: tag, Address: c.SensorValues, Size: kind.size}
	if tag == "rangefinder" && (a.text("camera") != "" || a.text("data") != "" && a.text("data") != "dist") {
		computed = false
	}
	if computed {
		computed = c.readObjects(a, &s, kind)
	} else {
		s.Size, a.ignoresRest = c.uncomputedSize(a), true
	}
	if c.SensorValues += s.Size; computed {
		c.Sensors = append(c.Sensors, s)
	} else {
		c.Uncomputed = append(c.Uncomputed, UncomputedSensor{s.Name, s.Source, tag, s.Address, s.Size})
	}
	a.within(c.SensorValues, maxSensorValues, "sensor values")
	return true
}

// readObjects reports whether the sensor can be computed: not if it is delayed, or rides a tracking camera.
func (c *compiler) readObjects(a *attributes, s *Sensor, kind sensorKind) bool {
	if kind.object != "objname" {
		s.Object = c.object(a, kind.object, kind.object)
	} else if s.Object = c.frame(a, "obj"); a.text("reftype")+a.text("refname") != "" {
		s.Reference = c.frame(a, "ref")
	}
	if kind.object == "joint" && a.err == nil {
		if joint := c.Joints[s.Object.Index]; strings.HasPrefix(s.Type, "jointlimit") {
			if !joint.Limit.Limited {
				a.fail("the joint has no limit")
			}
		} else if ball := strings.HasPrefix(s.Type, "ball"); joint.Type == Free || ball != (joint.Type == Ball) {
			a.fail("the joint is of the wrong type")
		}
	}
	a.nonNegative("cutoff", &s.Cutoff)
	a.ignore("noise", "user", "nsample", "interp") // MuJoCo only stores noise
	a.leaf()
	delay, _ := a.list("delay")
	interval, _ := a.list("interval")
	tracks := func(o Object) bool { return a.err == nil && o.Type == "camera" && c.cameras[o.Index].Mode != Fixed }
	return !slices.ContainsFunc(append(delay, interval...), nonZero) && !tracks(s.Object) && !tracks(s.Reference)
}

func (c *compiler) frame(a *attributes, role string) Object {
	kind := 0
	kinds := []string{"body", "xbody", "geom", "site", "camera"}
	a.require(role + "type")
	keyword(a, role+"type", &kind, kinds...)
	return c.object(a, role+"name", kinds[kind])
}

func (c *compiler) object(a *attributes, attribute, kind string) Object {
	o := Object{Type: ObjectType(kind), Index: c.reference(a, attribute, strings.TrimPrefix(kind, "x")), Pose: Identity()}
	if a.err != nil {
		return o
	}
	switch kind {
	case "body":
		o.Body, o.Pose = o.Index, c.Bodies[o.Index].Frame
	case "xbody":
		o.Body = o.Index
	case "geom":
		o.Body, o.Pose = c.Geoms[o.Index].Body, c.Geoms[o.Index].Pose
	case "site":
		o.Body, o.Pose = c.Sites[o.Index].Body, c.Sites[o.Index].Pose
	case "camera":
		o.Body, o.Pose = c.cameras[o.Index].Body, c.cameras[o.Index].Pose
	}
	return o
}

func (c *compiler) uncomputedSize(a *attributes) int {
	size, count := uncomputedSizes[a.element.tag], 1.0
	switch a.element.tag {
	case "user":
		a.integer("dim", &size)
	case "contact", "rangefinder":
		for field := range strings.FieldsSeq(a.text("data")) {
			if size++; !slices.Contains([]string{"found", "dist", "depth"}, field) {
				size += 2
			}
		}
		size = max(size, 1)
		a.number("num", &count)
		if camera := c.optional(a, "camera", "camera", -1); camera >= 0 && a.err == nil {
			count = c.cameras[camera].pixels
		}
	}
	return int(min(max(0, float64(size)*count), maxSensorValues+1))
}
