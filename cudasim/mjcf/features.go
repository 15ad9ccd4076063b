package mjcf

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Feature is one area of the physics, and what a model uses of it.
type Feature struct {
	Area string
	Uses []string
}

// tally counts how often each thing is used.
type tally map[string]int

func (t tally) note(name string, used bool) {
	if used {
		t[name]++
	}
}

func tallied[T any](area string, items []T, note func(tally, *T)) Feature {
	counts, feature := tally{}, Feature{Area: area}
	for i := range items {
		note(counts, &items[i])
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		feature.Uses = append(feature.Uses, fmt.Sprintf("%s (%d)", name, counts[name]))
	}
	return feature
}

// Features lists what the model uses, in MJCF's words. Areas that it does not use are left out.
func (m *Model) Features() []Feature {
	features := []Feature{
		m.Option.feature(),
		tallied("bodies", m.Bodies, func(t tally, b *Body) {
			t.note("mocap", b.Mocap >= 0)
			t.note("gravcomp", b.GravComp != 0)
		}),
		tallied("joints", m.Joints, func(t tally, j *Joint) { t[jointTypeNames[j.Type]]++ }),
		tallied("joint forces", m.Joints, func(t tally, j *Joint) {
			t.notePassive(j.Limit, j.Stiffness, j.Damping, j.FrictionLoss)
			t.note("armature", j.Armature != 0)
		}),
		tallied("colliding geoms", m.Geoms, func(t tally, g *Geom) { t.note(g.Type.String(), g.ConType|g.ConAffinity != 0) }),
		tallied("their condim", m.Geoms, func(t tally, g *Geom) { t.note(strconv.Itoa(g.ConDim), g.ConType|g.ConAffinity != 0) }),
		tallied("explicit pairs", m.Pairs, func(t tally, p *Pair) {
			t[fmt.Sprintf("%s-%s, condim %d", m.Geoms[p.Geoms[0]].Type, m.Geoms[p.Geoms[1]].Type, p.ConDim)]++
		}),
		tallied("tendons", m.Tendons, func(t tally, tendon *Tendon) {
			t.note("fixed", len(tendon.Joints) > 0)
			t.note("spatial", len(tendon.Spans) > 0)
		}),
		tallied("tendon forces", m.Tendons, func(t tally, d *Tendon) { t.notePassive(d.Limit, d.Stiffness, d.Damping, d.FrictionLoss) }),
		tallied("equalities", m.Equalities, func(t tally, q *Equality) { t[equalityTags[q.Type]]++ }),
		tallied("actuators", m.Actuators, func(t tally, a *Actuator) { t[a.tag+" on "+transmissionAttributes[a.Transmission]]++ }),
		tallied("activations", m.Actuators, func(t tally, a *Actuator) { t.note(dynamicsNames[a.Dynamics], a.Dynamics != Direct) }),
		tallied("sensors", m.Sensors, func(t tally, s *Sensor) { t[s.Type]++ }),
	}
	return slices.DeleteFunc(features, func(f Feature) bool { return len(f.Uses) == 0 })
}

func (t tally) notePassive(limit Limit, stiffness, damping, frictionLoss float64) {
	t.note("limit", limit.Limited)
	t.note("stiffness", stiffness != 0)
	t.note("damping", damping != 0)
	t.note("frictionloss", frictionLoss != 0)
}

func (o *Option) feature() Feature {
	uses := []string{
		fmt.Sprint("timestep ", o.Timestep), integratorNames[o.Integrator], solverNames[o.Solver],
		map[bool]string{false: "pyramidal", true: "elliptic"}[o.Elliptic] + " cones",
	}
	if o.Density > 0 || o.Viscosity > 0 {
		uses = append(uses, "fluid drag")
	}
	var off []string
	for _, flag := range o.Disabled.Flags() {
		if *flag.Off {
			off = append(off, flag.Name)
		}
	}
	if len(off) > 0 {
		uses = append(uses, "disabled: "+strings.Join(off, " "))
	}
	return Feature{"options", uses}
}

// Names lists the names of each kind of thing, in the order of its arrays.
func (m *Model) Names() map[string][]string {
	return map[string][]string{
		"body": each(m.Bodies, func(b Body) string { return b.Name }), "joint": each(m.Joints, func(j Joint) string { return j.Name }),
		"geom": each(m.Geoms, func(g Geom) string { return g.Name }), "site": each(m.Sites, func(s Site) string { return s.Name }),
		"tendon": each(m.Tendons, func(t Tendon) string { return t.Name }), "key": each(m.Keyframes, func(k Keyframe) string { return k.Name }),
		"actuator": each(m.Actuators, func(a Actuator) string { return a.Name }),
	}
}

func each[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
