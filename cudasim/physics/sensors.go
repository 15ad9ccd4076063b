package physics

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// sensorFamily is the sensors that one loop of the kernel reads.
type sensorFamily int

const (
	ofState sensorFamily = iota
	ofFrame
	ofSubtree
	ofWrench
	ofTouch
	ofRange
	sensorFamilies
)

// sensorTags lists each family's sensors. The kernels know each by its tag in capitals.
var sensorTags = [sensorFamilies][]string{
	ofState: {
		"jointpos", "jointvel", "ballquat", "ballangvel", "jointactuatorfrc", "jointlimitpos", "jointlimitvel", "jointlimitfrc",
		"tendonpos", "tendonvel", "tendonactuatorfrc", "actuatorpos", "actuatorvel", "actuatorfrc",
	},
	ofFrame: {
		"framepos", "framequat", "framexaxis", "frameyaxis", "framezaxis", "framelinvel", "frameangvel", "framelinacc", "frameangacc",
		"accelerometer", "velocimeter", "gyro", "magnetometer",
	},
	ofSubtree: {"subtreecom", "subtreelinvel", "subtreeangmom"},
	ofWrench:  {"force", "torque"},
	ofTouch:   {"touch"},
	ofRange:   {"rangefinder"},
}

// sensorKinds numbers the tags.
var sensorKinds = slices.Concat(sensorTags[:]...)

type sensorPlan struct {
	sensors [sensorFamilies][]sensor
	// These have a row for each sensor of a frame, of a subtree and of a wrench.
	references                  []reference
	subtreeParts, wrenchedParts []bodySubtree
	rayGeoms                    []rayGeom
}

// sensor holds what any family needs. The columns that one has no use for cost nothing.
type sensor struct {
	Kind, Address int
	Cutoff        float64

	Index        int     // a dof, a tendon or a general actuator
	Lower, Upper float64 // where a joint's limit starts to act

	Link, Body  int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
	Shape       mjcf.GeomType // of a touch sensor's site
	Size        mgl64.Vec3
}

// reference is the frame that a sensor reads relative to.
type reference struct {
	Link        int
	Position    mgl64.Vec3
	Orientation mgl64.Quat
}

// bodySubtree is a body with all that it carries: whole links, and a part of the body's own link
// if it shares that with its parent.
type bodySubtree struct {
	FirstBody, EndBody int
	FirstLink, EndLink int
	TotalMass          float64

	Mass            float64 // of the part
	Centre, Moments mgl64.Vec3
	PrincipalAxes   mgl64.Quat
}

// activeSensors leaves out the sensors that MuJoCo holds at zero.
func (p *Plan) activeSensors() []mjcf.Sensor {
	off := p.model.Option.Disabled
	return slices.DeleteFunc(slices.Clone(p.model.Sensors), func(s mjcf.Sensor) bool {
		accelerates := s.Type == "accelerometer" || strings.HasSuffix(s.Type, "acc")
		return off.Sensor || off.Actuation && s.Type == "actuatorvel" ||
			(off.Limit || off.Constraint) && strings.HasPrefix(s.Type, "jointlimit") ||
			accelerates && p.links[p.mounts[s.Object.Body].Link].DofCount == 0
	})
}

func (p *Plan) addSensors() error {
	for _, s := range p.activeSensors() {
		family := sensorFamily(slices.IndexFunc(sensorTags[:], func(tags []string) bool { return slices.Contains(tags, s.Type) }))
		if family < 0 {
			return s.Source.Errorf("a %s sensor is not supported", s.Type)
		}
		added := p.newSensor(s)
		switch family {
		case ofFrame:
			p.references = append(p.references, p.referenceOf(s))
		case ofSubtree:
			p.subtreeParts = append(p.subtreeParts, p.subtreeOf(s.Object.Body))
		case ofWrench:
			p.wrenchedParts = append(p.wrenchedParts, p.subtreeOf(s.Object.Body))
		case ofTouch:
			added.Shape, added.Size = p.model.Sites[s.Object.Index].Type, p.model.Sites[s.Object.Index].Size
		default:
		}
		p.sensors[family] = append(p.sensors[family], added)
	}
	if len(p.sensors[ofRange]) == 0 {
		return nil
	}
	p.addRayGeoms()
	return nil
}

func (p *Plan) newSensor(s mjcf.Sensor) sensor {
	added := sensor{Kind: slices.Index(sensorKinds, s.Type), Address: s.Address, Cutoff: cmp.Or(s.Cutoff, math.Inf(1))}
	switch s.Object.Type {
	case "joint":
		joint := &p.model.Joints[s.Object.Index]
		added.Index = joint.FirstDof
		if strings.HasPrefix(s.Type, "jointlimit") {
			added.Lower, added.Upper = joint.Limit.Range[0]+joint.Margin, joint.Limit.Range[1]-joint.Margin
		}
	case "tendon":
		added.Index = s.Object.Index
	case "actuator":
		added.Index = p.actuatorRows[s.Object.Index]
	default:
		mount := p.mountOn(s.Object.Body, s.Object.Pose)
		added.Link, added.Body, added.Position, added.Orientation = mount.Link, s.Object.Body, mount.Pose.Pos, mount.Pose.Quat
	}
	return added
}

// referenceOf is the world by default, and its own site for an inertial sensor.
func (p *Plan) referenceOf(s mjcf.Sensor) reference {
	mount := p.mounts[0]
	if !strings.HasPrefix(s.Type, "frame") {
		mount = p.mountOn(s.Object.Body, s.Object.Pose)
	} else if s.Reference.Type != "" {
		mount = p.mountOn(s.Reference.Body, s.Reference.Pose)
	}
	return reference{mount.Link, mount.Pose.Pos, mount.Pose.Quat}
}

func (p *Plan) subtreeOf(root int) bodySubtree {
	bodies := p.model.Bodies
	// What touches the world body acts on nothing.
	s := bodySubtree{FirstBody: max(1, root), EndBody: root + 1}
	for s.EndBody < len(bodies) && bodies[s.EndBody].Parent >= root {
		s.EndBody++
	}
	shared := p.mounts[bodies[root].Parent].Link
	var parts []mjcf.Inertial
	for id := s.FirstBody; id < s.EndBody; id++ {
		inertial, mount := bodies[id].Inertial, p.mountOn(id, bodies[id].Frame)
		s.TotalMass += inertial.Mass
		if inertial.Frame = mount.Pose; mount.Link == shared {
			parts = append(parts, inertial)
		} else {
			// A body with several joints has a link for each, and its mass is on the last.
			s.FirstLink, s.EndLink = cmp.Or(s.FirstLink, mount.Link), max(s.EndLink, mount.Link+1)
		}
	}
	part := mjcf.Combine(parts)
	s.Mass, s.Centre, s.Moments, s.PrincipalAxes = part.Mass, part.Frame.Pos, part.Moments, part.Frame.Quat
	return s
}

// maskOf has a bit for each value that a column of the rows takes.
func maskOf[Row any, Value ~int](rows []Row, column func(Row) Value) (mask uint64) {
	for _, row := range rows {
		mask |= 1 << column(row)
	}
	return mask
}

func (p *Plan) writeSensors(h *device.Header) {
	for kind, tag := range sensorKinds {
		h.Constant(strings.ToUpper(tag)+"_SENSOR", kind)
	}
	for family, name := range [sensorFamilies]string{"state", "frame", "subtree", "wrench", "touch", "range"} {
		h.Constant(strings.ToUpper(name)+"_SENSORS", len(p.sensors[family]))
		device.Table(h, name+"Sensors", p.sensors[family])
	}
	h.Constant("SENSOR_KINDS", maskOf(slices.Concat(p.sensors[:]...), func(s sensor) int { return s.Kind }))
	h.Constant("SENSOR_VALUES", p.model.SensorValues)
	h.Constant("MAGNETIC_FLUX", p.model.Option.Magnetic)
	h.Constant("TOUCH_SHAPES", maskOf(p.sensors[ofTouch], func(s sensor) mjcf.GeomType { return s.Shape }))
	h.Constant("RAY_SHAPES", maskOf(p.rayGeoms, func(g rayGeom) mjcf.GeomType { return g.Shape }))
	h.Constant("RAY_GEOMS", len(p.rayGeoms))
	device.Table(h, "references", p.references)
	device.Table(h, "subtreeParts", p.subtreeParts)
	device.Table(h, "wrenchedParts", p.wrenchedParts)
	device.Table(h, "rayGeoms", p.rayGeoms)
}
