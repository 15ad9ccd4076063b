package physics

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// WholeStep is the function that advances the worlds.
const WholeStep = "step"

// Instruments asks for a build of the same kernels that shows their stages. The zero value is the
// normal build.
type Instruments struct {
	// Function is a stage, or a group of stages, after which each step stops. It then stores
	// nothing but the counters. Empty means WholeStep.
	Function string
	// Trace counts the processor's ticks in each stage, which slows the step.
	Trace bool
}

// mark is a TRACE or a STAGE in the kernels.
type mark struct {
	parent, name string
	isStage      bool
}

// groups holds the parents of the names that only gather stages, as in MuJoCo Warp.
var groups = map[string]string{"forward": WholeStep, "fwd_position": "forward", "fwd_velocity": "forward", "fwd_kinematics": "fwd_position"}

// marks lists the stages in their order, then the finer marks, and last the whole.
var marks = sync.OnceValue(func() (found []mark) {
	sources, _ := device.NewProgram("", "", kernels) // they are part of the binary
	for _, kind := range []string{"STAGE", "TRACE"} {
		pattern := regexp.MustCompile(`\b` + kind + `\((\w+), (\w+)\)`)
		for _, file := range append([]string{"step.cuh"}, slices.Sorted(maps.Keys(sources.Files))...) {
			for _, match := range pattern.FindAllStringSubmatch(sources.Files[file], -1) {
				m := mark{match[1], match[2], kind == "STAGE"}
				if m.parent != "parent" && m.name != WholeStep && !slices.Contains(found, m) {
					found = append(found, m)
				}
			}
		}
	}
	return append(found, mark{parent: "whole", name: WholeStep})
})

// path lists the names from the whole step down to the mark.
func (m mark) path() []string {
	if m.name == WholeStep {
		return []string{WholeStep}
	}
	above := mark{parent: groups[m.parent], name: m.parent}
	if i := slices.IndexFunc(marks(), func(other mark) bool { return other.name == m.parent }); i >= 0 {
		above = marks()[i]
	} else if above.parent == "" {
		panic("the kernels have no mark or group " + m.parent)
	}
	return append(above.path(), m.name)
}

// Stages lists, in order, the stages that a function runs: its own, and all before them, since
// stages pass on their results within one kernel. It is empty if there is no such function.
func Stages(function string) (names []string) {
	end := 0
	for i, m := range marks() {
		path := m.path()
		if m.isStage && slices.Contains(path, function) && (function == WholeStep || path[1] == "forward") {
			end = i + 1
		}
	}
	for _, m := range marks()[:end] {
		names = append(names, m.name)
	}
	return names
}

func (i Instruments) function() string { return cmp.Or(i.Function, WholeStep) }

type ticksArgs struct{ Ticks device.Pointer[uint64] }

// InstrumentedProgram returns the program that a Sim with these instruments runs.
func (p *Plan) InstrumentedProgram(i Instruments) (device.Program, error) {
	if i.function() == WholeStep && !i.Trace {
		return p.SimProgram()
	}
	stages := Stages(i.function())
	if len(stages) == 0 {
		return device.Program{}, fmt.Errorf("a step has no stage %q", i.Function)
	}
	program, err := p.Program("instrumented physics", "instrumented.cu")
	if err != nil {
		return program, err
	}
	var h device.Header
	h.Constant("TRACING", i.Trace)
	h.Constant("LAST_STAGE", len(stages)-1)
	h.Constant("MARKS", len(marks()))
	device.Declare[ticksArgs](&h)
	var names []string
	for _, m := range marks() {
		names = append(names, m.parent+"_"+m.name)
	}
	program.Files["marks.h"] = fmt.Sprintf("%snamespace mark {\nenum { %s };\n}\n", h.String(), strings.Join(names, ", "))
	return program, nil
}

// Tracer reads the ticks of a Sim that was built to trace.
type Tracer struct {
	sim     *Sim
	buffer  device.Buffer[uint64]
	collect device.Call
	ticks   []float64 // of each mark, so far
}

// NewTracer counts from now on.
func (s *Sim) NewTracer() (*Tracer, error) {
	t := &Tracer{sim: s, buffer: device.Alloc[uint64](s.scope, len(marks())), ticks: make([]float64, len(marks()))}
	t.collect = device.Bind(s.module, "collectTicks", &ticksArgs{t.buffer.Pointer()}, len(marks()))
	if err := s.scope.Err(); err != nil {
		return nil, err
	}
	return t, t.collect.Run()
}

// Shares returns each stage's share of all ticks so far, by its path, such as
// step.forward.fwd_position.collision. A step that stops early is all under forward.
func (t *Tracer) Shares() (map[string]float64, error) {
	if err := t.collect.Run(); err != nil {
		return nil, err
	}
	latest, err := t.buffer.ReadAll()
	for i, ticks := range latest {
		t.ticks[i] += float64(ticks)
	}
	shares := map[string]float64{}
	for i, m := range marks() {
		if t.ticks[i] == 0 {
			continue
		}
		path, share := m.path(), t.ticks[i]/t.ticks[len(t.ticks)-1]
		shares[t.key(path)] = share
		for depth := 1; m.isStage && depth < len(path)-1; depth++ {
			if key := t.key(path[:depth+1]); groups[path[depth]] != "" && strings.Contains(key, ".") {
				shares[key] += share
			}
		}
	}
	return shares, err
}

func (t *Tracer) key(path []string) string {
	key := strings.Join(path, ".")
	if t.sim.instruments.function() != WholeStep {
		return "forward" + strings.TrimPrefix(strings.TrimPrefix(key, WholeStep), ".forward")
	}
	integrator := map[mjcf.Integrator]string{mjcf.Euler: "euler", mjcf.ImplicitFast: "implicit", mjcf.RK4: "rungekutta4"}
	return strings.Replace(key, "step.integrate", "step."+integrator[t.sim.Model.Option.Integrator], 1)
}
