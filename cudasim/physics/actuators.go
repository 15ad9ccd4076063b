package physics

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

type actuatorPlan struct {
	controls         []control
	drives           []drive
	actuators        []actuator
	actuatorRows     map[int]int // of the model's actuators that are general
	grips, gripBases []grip
}

type control struct{ Lower, Upper, HalfRange float64 }

// drive is what a plain motor or servo does to one dof.
type drive struct {
	Actuator           int
	Gear, Gain, Kp, Kv float64
	MinCtrl, MaxCtrl   float64
	MinForce, MaxForce float64
}

// transmission is the kernels' TransmissionType.
type transmission int

const (
	onJoint transmission = iota
	onTendon
	onRotor
	onRotorInParent
	onSite
	betweenSites
)

// actuator is a general actuator.
type actuator struct {
	Control, Activation int
	Transmission        transmission
	Target              int // a dof, a tendon or a grip
	Gear                float64
	Gain, Bias          mgl64.Vec3 // of 1, the length and the velocity
	Period              float64    // of a setpoint that wraps round, or 0

	// The activation's rate is ActGrowth*control - ActDecay*activation, and acts for ActStep.
	ActGrowth, ActDecay, ActStep float64
	ActEarly                     bool

	MinCtrl, MaxCtrl   float64
	MinAct, MaxAct     float64
	MinForce, MaxForce float64
}

// grip is the frame on which an actuator puts a wrench, or the one that it pushes off.
type grip struct {
	Link                int
	Position            mgl64.Vec3
	Orientation, InBody mgl64.Quat
	Gear                spatial
	Fork                int // the last link that carries both frames
}

func (p *Plan) actuated() bool {
	return len(p.model.Actuators) > 0 && !p.model.Option.Disabled.Actuation
}

func (p *Plan) addActuators() {
	m := p.model
	p.actuatorRows = map[int]int{}
	sensed := map[int]bool{}
	for _, s := range p.activeSensors() {
		if s.Object.Type == "actuator" {
			sensed[s.Object.Index] = true
		}
	}
	layers := make([]int, len(p.dofs))
	for id, a := range m.Actuators {
		c := control{HalfRange: 1}
		if c.Lower, c.Upper = bounds(a.Ctrl); a.Ctrl.Limited {
			c.HalfRange = (c.Upper - c.Lower) / 2
		}
		p.controls = append(p.controls, c)

		a.Ctrl = unless(m.Option.Disabled.ClampCtrl, a.Ctrl)
		// An actuator in a disabled group keeps its limits, and one without actuation does not.
		off := !p.actuated() || a.Group >= 0 && m.Option.DisabledGroups>>a.Group&1 != 0
		if !p.actuated() {
			a.Force, a.Activation = mjcf.Limit{}, -1
		}
		if p.isPlain(a) && !off && !sensed[id] {
			if !p.adoptServo(id, a) {
				p.addDrives(id, a, layers)
			}
		} else if p.actuated() || sensed[id] {
			p.addGeneralActuator(id, a, off)
		}
	}
}

// isPlain reports whether each dof's force follows from the control and that dof alone.
func (p *Plan) isPlain(a mjcf.Actuator) bool {
	if a.Transmission > mjcf.OnJointInParent || a.Dynamics != mjcf.Direct ||
		a.Gain != (mjcf.Affine{Constant: a.Gain.Constant}) || a.Bias.Constant != 0 {
		return false
	}
	return p.model.Joints[a.Target].Type.Dofs() == 1 || a.Transmission == mjcf.OnJoint && a.Bias == mjcf.Affine{}
}

// addDrives lays the drives out in layers of one for each dof, so that a lane needs no search.
func (p *Plan) addDrives(id int, a mjcf.Actuator, layers []int) {
	n := len(p.dofs)
	d := drive{Actuator: id, Gain: a.Gain.Constant, Kp: -a.Bias.PerLength, Kv: -a.Bias.PerVelocity}
	d.MinCtrl, d.MaxCtrl = bounds(a.Ctrl)
	d.MinForce, d.MaxForce = bounds(a.Force)
	joint := &p.model.Joints[a.Target]
	for k, gear := range a.Gear[:joint.Type.Dofs()] {
		if gear == 0 {
			continue
		}
		dof := joint.FirstDof + k
		// Idle places are gearless copies, which keeps columns uniform where actuators agree.
		for len(p.drives) < (layers[dof]+1)*n {
			p.drives = append(p.drives, d)
		}
		p.drives[layers[dof]*n+dof] = d
		p.drives[layers[dof]*n+dof].Gear = gear
		layers[dof]++
	}
}

func (p *Plan) addGeneralActuator(id int, a mjcf.Actuator, off bool) {
	terms := func(f mjcf.Affine) mgl64.Vec3 { return unless(off, mgl64.Vec3{f.Constant, f.PerLength, f.PerVelocity}) }
	step := p.model.Option.Timestep
	added := actuator{
		Control: id, Activation: a.Activation, Gear: a.Gear[0], Gain: terms(a.Gain), Bias: terms(a.Bias),
		ActGrowth: unless(off, 1.0), ActStep: step, ActEarly: a.ActEarly,
	}
	added.MinCtrl, added.MaxCtrl = bounds(a.Ctrl)
	added.MinAct, added.MaxAct = bounds(a.Act)
	added.MinForce, added.MaxForce = bounds(a.Force)
	if lag := max(a.TimeConstant, mjcf.MinValue); a.Dynamics >= mjcf.Filtered && !off {
		added.ActGrowth, added.ActDecay = 1/lag, 1/lag
		if a.Dynamics == mjcf.FilteredExactly {
			added.ActStep = -lag * math.Expm1(-step/lag)
		}
	}
	var turn float64
	added.Transmission, added.Target, turn = p.addTransmission(a)
	if a.Gain == (mjcf.Affine{Constant: -a.Bias.PerLength}) && a.Dynamics <= mjcf.Integrated {
		added.Period = turn
	}
	p.actuatorRows[id] = len(p.actuators)
	p.actuators = append(p.actuators, added)
}

// addTransmission also returns the length of a full turn, if the length wraps round after it.
func (p *Plan) addTransmission(a mjcf.Actuator) (kind transmission, target int, turn float64) {
	gear := spatial{Linear: mgl64.Vec3(a.Gear[:3]), Angular: mgl64.Vec3(a.Gear[3:])}
	at := func(link int) grip {
		return grip{Link: link, Orientation: mgl64.QuatIdent(), InBody: mgl64.QuatIdent()}
	}
	atSite := func(site int) grip {
		mount := p.siteMount(site)
		return grip{Link: mount.Link, Position: mount.Pose.Pos, Orientation: mount.Pose.Quat, InBody: p.model.Sites[site].Pose.Quat}
	}
	var held, base grip
	switch {
	case a.Transmission == mjcf.OnTendon:
		return onTendon, a.Target, 0
	case a.Transmission == mjcf.OnSite && a.RefSite < 0:
		kind, held, base = onSite, atSite(a.Target), at(0)
	case a.Transmission == mjcf.OnSite:
		kind, held, base = betweenSites, atSite(a.Target), atSite(a.RefSite)
		turn = unless(gear.Linear != mgl64.Vec3{}, 2*math.Pi*gear.Angular.Len())
	case p.model.Joints[a.Target].Type.Dofs() == 1:
		return onJoint, p.model.Joints[a.Target].FirstDof, 0
	default:
		link := p.jointLinks[a.Target]
		kind, held, base = onRotor+transmission(a.Transmission-mjcf.OnJoint), at(link), at(p.links[link].Parent)
		if p.links[link].Type == mjcf.Ball {
			gear, turn = spatial{Angular: gear.Linear}, 2*math.Pi*gear.Linear.Len()
		}
	}
	held.Gear, held.Fork = gear, held.Link
	for held.Fork > base.Link || held.Fork+p.links[held.Fork].SubtreeSize <= base.Link && held.Fork != 0 {
		held.Fork = p.links[held.Fork].Parent
	}
	p.grips, p.gripBases = append(p.grips, held), append(p.gripBases, base)
	return kind, len(p.grips) - 1, turn
}

// actuatorDofs lists, in order, the dofs that a general actuator drives.
func (p *Plan) actuatorDofs(a actuator) []int {
	switch a.Transmission {
	case onJoint:
		return []int{a.Target}
	case onTendon:
		return p.tendonDofs(a.Target)
	default:
		return slices.Sorted(slices.Values(p.dofsBetween(p.grips[a.Target].Link, p.gripBases[a.Target].Link)))
	}
}

func (p *Plan) writeActuators(h *device.Header) {
	h.Constant("ACTUATED", p.actuated())
	h.Constant("DRIVES_PER_DOF", len(p.drives)/len(p.dofs))
	h.Constant("HAS_SERVO", slices.ContainsFunc(p.drives, func(d drive) bool { return d.Kp != 0 || d.Kv != 0 }))
	h.Constant("GENERAL_ACTUATORS", len(p.actuators))
	h.Constant("TRANSMISSIONS", maskOf(p.actuators, func(a actuator) transmission { return a.Transmission }))
	h.Constant("GRIPS", len(p.grips))
	h.Constant("HAS_TENDON_FORCE_LIMIT", slices.ContainsFunc(p.model.Tendons, func(t mjcf.Tendon) bool { return t.ActuatorForce.Limited }))
	device.Table(h, "controls", p.controls)
	device.Table(h, "drives", p.drives)
	device.Table(h, "actuators", p.actuators)
	device.Table(h, "grips", p.grips)
	device.Table(h, "gripBases", p.gripBases)
}
