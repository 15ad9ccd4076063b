package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// Variable lists the fields that Options.Vary may name, beside single settings such as
// env.decimation. Presets covers all of those.
func Variable() []string {
	return slices.Concat([]string{
		"task", "task_hash", "robot", "model", "num_envs", "warmup_steps", "window", "measurement_mode", "presets", "rl_library", "device",
		"cache", "keyframe", "noise_std", "noise_rate", "replay", "override", "function", "solver", "peer_flags", "launch", "shape_checks",
	}, output.RenderingFields(), output.ComponentFields())
}

func isSetting(field string) bool {
	return strings.HasPrefix(field, "env.") || strings.HasPrefix(field, "agent.")
}

func checkVary(fields []string) error {
	for _, field := range fields {
		if !CanVary(field) {
			return fmt.Errorf("--vary %s: the fields are %s, env.KEY and agent.KEY", field, strings.Join(Variable(), ", "))
		}
	}
	return nil
}

// Backend names a run's backend. It falls back on the overrides, since Isaac Lab's flat files have no field for it.
func Backend(r *output.Record) string {
	backend := r.Backend
	for _, name := range r.Presets {
		if r.Backend == "" && presets.IsBackend(name) {
			backend = name
		}
	}
	return strings.TrimPrefix(backend, "isaacsim_")
}

// Settings lists what a run chose beyond its subject and size, for a person to tell runs apart.
func Settings(r *output.Record) []string {
	chosen := append([]string{}, r.Presets...)
	for _, field := range []string{"function", "override"} {
		if text := r.Work[field]; text != "step" && text != "none" {
			chosen = append(chosen, strings.Fields(text)...)
		}
	}
	if r.Workflow == "testspeed" && r.Work["resolution"] != "" {
		chosen = append(chosen, r.Work["image"], r.Work["resolution"])
	}
	if robot := r.Work["robot"]; robot != "" && !strings.HasPrefix(robot, "built-in") {
		chosen = append(chosen, "robot="+robot)
	}
	if r.Work["launch"] == "eager" {
		chosen = append(chosen, "--disable_graph")
	}
	if r.Work["shape_checks"] == "off" {
		chosen = append(chosen, "--no_shape_checks")
	}
	return chosen
}

// workOf adds the presets, without those that only name a backend, a renderer or a size.
func workOf(r *output.Record) map[string]string {
	work := maps.Clone(r.Work)
	names := slices.DeleteFunc(slices.Clone(r.Presets), func(name string) bool {
		if presets.IsRenderer(name) && r.Work["renderer"] == "" { // Isaac Lab's flat files have no field for it
			work["renderer"] = strings.TrimSuffix(name, "_renderer")
		}
		return presets.IsBackend(name) || presets.IsRenderer(name) || strings.HasPrefix(name, "env.scene.num_envs=")
	})
	slices.Sort(names)
	work["presets"] = cmp.Or(strings.Join(names, ","), "none")
	if r.Workflow == "testspeed" {
		work["peer_flags"] = cmp.Or(work["peer_flags"], "none")
	}
	return work
}

// settingsBehind holds the fields that a camera task's presets choose, with the settings that say the same.
var settingsBehind = map[string][]string{
	"image": {}, "resolution": {"env.camera.width", "env.camera.height"}, "shadows": {"env.camera.shadows"},
}

func varies(vary []string, field string) bool {
	switch {
	case slices.Contains(vary, field):
		return true
	case slices.ContainsFunc(vary, func(other string) bool { return slices.Contains(settingsBehind[other], field) }):
		return true
	case isSetting(field):
		return slices.Contains(vary, "presets") || slices.Contains(vary, "rl_library") && strings.HasPrefix(field, "agent.")
	case settingsBehind[field] != nil:
		return slices.Contains(vary, "presets") || slices.ContainsFunc(vary, func(other string) bool { return slices.Contains(settingsBehind[field], other) })
	case field == "task_hash":
		return slices.Contains(vary, "task")
	case field == "model":
		return slices.Contains(vary, "robot")
	case field == "presets":
		return slices.ContainsFunc(vary, isSetting)
	case field == "steps_per_iteration":
		return slices.Contains(vary, "num_envs") || varies(vary, "agent.num_steps_per_env")
	}
	return false
}

// sameWork refuses two runs that differ in a field that both record. It returns the fields that
// only one of them does.
func sameWork(a, b *output.Record, vary []string) (unchecked []string, err error) {
	workA, workB := workOf(a), workOf(b)
	// Ours list every setting, which says more than the way in which they were typed.
	if a.IsOurs() && b.IsOurs() {
		delete(workA, "presets")
		delete(workB, "presets")
		vary = append(slices.Clip(vary), "solver") // their backends name it
	}
	both := maps.Clone(workA)
	maps.Copy(both, workB)
	for _, field := range append([]string{"workflow", "component"}, append(Variable(), slices.Sorted(maps.Keys(both))...)...) {
		valueA, valueB := workA[field], workB[field]
		switch {
		case valueA == valueB || varies(vary, field):
		case valueA != "" && valueB != "":
			return nil, differs(field, a, valueA, b, valueB)
		case slices.Contains(Variable(), field) && !slices.Contains(unchecked, field):
			unchecked = append(unchecked, field)
		}
	}
	return unchecked, nil
}

// Difference is the refusal of two runs that did different work.
type Difference struct{ Field, message string }

func (d Difference) Error() string { return d.message }

// CanVary reports whether Options.Vary may name the field.
func CanVary(field string) bool { return slices.Contains(Variable(), field) || isSetting(field) }

func differs(field string, a *output.Record, valueA string, b *output.Record, valueB string) error {
	return Difference{field, fmt.Sprintf("%s differs: it is %s in %s, and %s in %s", field, valueA, a.File, valueB, b.File)}
}

// Kind is the same for runs that are repeats of one thing.
func Kind(r *output.Record) string { return fmt.Sprint(workOf(r), Backend(r), r.Revision) }

// oneSide refuses a side whose runs are not repeats of one thing.
func oneSide(records []*output.Record) error {
	// A run that lacks a field would match two that disagree on it, so each distinct kind is kept.
	kinds := map[string]*output.Record{}
	for _, r := range records {
		kind := Kind(r)
		if kinds[kind] != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(kinds)) {
			if err := repeats(kinds[name], r); err != nil {
				return errors.New("the runs of one side must be repeats, but " + err.Error()) // no Difference: it cannot be varied
			}
		}
		kinds[kind] = r
	}
	return nil
}

func repeats(a, b *output.Record) error {
	for _, field := range [][3]string{{"backend", Backend(a), Backend(b)}, {"revision", a.Revision, b.Revision}} {
		if field[1] != field[2] && field[1] != "" && field[2] != "" {
			return differs(field[0], a, field[1], b, field[2])
		}
	}
	_, err := sameWork(a, b, nil)
	return err
}

// namesake says why two runs of one task's or function's name are not the same workload, if they are not.
func namesake(a, b *output.Record) string {
	if a.IsOurs() != b.IsOurs() && strings.Contains(a.Work["task"], "G1") {
		return "simbench's G1 has 29 joints and Isaac Lab's has 37, so the two tasks are not the same work"
	}
	if a.IsOurs() != b.IsOurs() && a.Work["num_bodies"] != "" {
		return "Isaac Lab times its assets against mock views and simbench on a live simulation, so the two are not the same work"
	}
	if a.IsOurs() != b.IsOurs() && cmp.Or(a.Work["function"], b.Work["function"]) == presets.RenderFunction {
		return "simbench draws one camera and MuJoCo Warp's result does not say how many it drew, so the two may not be the same work"
	}
	if function := cmp.Or(a.Work["function"], b.Work["function"], "step"); a.IsOurs() != b.IsOurs() && function != "step" && function != "forward" {
		return "simbench's " + function + " includes the stages before it and MuJoCo Warp's does not, so the two are not the same work"
	}
	return ""
}
