package physics

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

type tendonPlan struct {
	tendons     []tendon
	tendonTerms []tendonTerm
	tendonSpans []tendonSpan
}

type tendon struct {
	FirstTerm, EndTerm int
	FirstSpan, EndSpan int
	Stiffness, Damping float64
	SlackFrom, SlackTo float64
	MinForce, MaxForce float64 // of all its actuators together
}

type tendonTerm struct {
	Qpos, Dof   int
	Coefficient float64
}

type tendonSpan struct {
	FirstLink, SecondLink   int
	FirstPoint, SecondPoint mgl64.Vec3
	Scale                   float64
}

// mountOn returns where a frame of a body sits on the body's link.
func (p *Plan) mountOn(body int, pose mjcf.Pose) Mount {
	return Mount{p.mounts[body].Link, p.mounts[body].Pose.Then(pose)}
}

func (p *Plan) siteMount(site int) Mount {
	return p.mountOn(p.model.Sites[site].Body, p.model.Sites[site].Pose)
}

func (p *Plan) addTendons() {
	m := p.model
	for _, t := range m.Tendons {
		added := tendon{FirstTerm: len(p.tendonTerms), FirstSpan: len(p.tendonSpans), SlackFrom: t.SpringLength[0], SlackTo: t.SpringLength[1]}
		added.Stiffness, added.Damping = unless(m.Option.Disabled.Spring, t.Stiffness), unless(m.Option.Disabled.Damper, t.Damping)
		added.MinForce, added.MaxForce = bounds(t.ActuatorForce)
		for _, term := range t.Joints {
			joint := &m.Joints[term.Joint]
			p.tendonTerms = append(p.tendonTerms, tendonTerm{joint.FirstQpos, joint.FirstDof, term.Coefficient})
		}
		for _, span := range t.Spans {
			first, second := p.siteMount(span.Sites[0]), p.siteMount(span.Sites[1])
			p.tendonSpans = append(p.tendonSpans, tendonSpan{first.Link, second.Link, first.Pose.Pos, second.Pose.Pos, span.Scale})
		}
		added.EndTerm, added.EndSpan = len(p.tendonTerms), len(p.tendonSpans)
		p.tendons = append(p.tendons, added)
	}
}

// tendonDofs lists, in order, the dofs that change a tendon's length.
func (p *Plan) tendonDofs(id int) []int {
	var dofs []int
	t := p.tendons[id]
	for _, term := range p.tendonTerms[t.FirstTerm:t.EndTerm] {
		dofs = append(dofs, term.Dof)
	}
	for _, span := range p.tendonSpans[t.FirstSpan:t.EndSpan] {
		dofs = append(dofs, p.dofsBetween(span.FirstLink, span.SecondLink)...)
	}
	slices.Sort(dofs)
	return slices.Compact(dofs)
}

// dofsBetween lists the dofs that move one of two links and not the other.
func (p *Plan) dofsBetween(a, b int) (dofs []int) {
	for a != b {
		l := &p.links[max(a, b)]
		for k := range l.DofCount {
			dofs = append(dofs, l.FirstDof+k)
		}
		a, b = min(a, b), l.Parent
	}
	return dofs
}

// unless returns zero for what a flag has switched off.
func unless[T any](disabled bool, value T) (zero T) {
	if disabled {
		return zero
	}
	return value
}

func (p *Plan) writeTendons(h *device.Header) {
	h.Constant("NTENDON", len(p.tendons))
	h.Constant("TENDON_TERMS", len(p.tendonTerms))
	h.Constant("TENDON_SPANS", len(p.tendonSpans))
	device.Table(h, "tendons", p.tendons)
	device.Table(h, "tendonTerms", p.tendonTerms)
	device.Table(h, "tendonSpans", p.tendonSpans)
}
