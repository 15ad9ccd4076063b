package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/simbench/simbench/cudasim/render"
	"github.com/simbench/simbench/profiles/spelling"
)

// Limits on a custom task's rows.
const maxObservations, maxMemory = 4096, 4096

var (
	// definitionKeys are those of a custom task. It must have the first four.
	definitionKeys = []string{
		"id", "robot", "kernel", "observations", "summary", "memory", "image", "wrench_bodies", "contact_bodies",
		"pass_mark", "constants", "settings", "ranges", "presets", "agent",
	}
	// These are the settings that Go reads, each with a value of its type.
	commonSettings   = map[string]any{"scene.num_envs": int64(0), "sim.dt": 0.0, "sim.substeps": int64(0), "decimation": int64(0), "episode_length_s": 0.0}
	cameraSettings   = map[string]any{"camera.width": int64(0), "camera.height": int64(0), "camera.shadows": false, "frame_stack": int64(0)}
	optionalSettings = map[string]any{"armature": 0.0, "self_collision": false, "sensors.contact_threshold": 0.0}

	// settingName can become the name of a constant.
	settingName = regexp.MustCompile(`^[A-Za-z]\w*(\.\w+)*$`)
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// define reads and checks the text of a task.toml.
func (f *folder) define(text string) (Task, error) {
	t := Task{folder: f}
	err := checkKeys(text)
	if err == nil {
		_, err = toml.Decode(text, &t)
	}
	if err == nil {
		t.Settings, t.Agent = flatten(t.Settings), flatten(t.Agent)
		err = cmp.Or(t.checkEntries(), t.adoptSettings())
	}
	if err == nil {
		err = t.adoptPresets()
	}
	if fault, is := errors.AsType[toml.ParseError](err); is {
		return Task{}, fmt.Errorf("%s:%d: %s", f.file(definitionFile), fault.Position.Line, fault.Message)
	}
	if err != nil {
		return Task{}, fmt.Errorf("%s: %s", f.file(definitionFile), strings.TrimPrefix(err.Error(), "toml: "))
	}
	return t, nil
}

// refusal fails to decode, which makes the TOML reader say at which line.
type refusal string

func (r *refusal) UnmarshalTOML(any) error { return errors.New(string(*r)) }

func checkKeys(text string) error {
	var entries map[string]toml.Primitive
	meta, err := toml.Decode(text, &entries)
	if err != nil {
		return err
	}
	for _, key := range sortedKeys(entries) {
		if !slices.Contains(definitionKeys, key) {
			hint := cmp.Or(spelling.Suggest(key, definitionKeys), "; the keys are "+strings.Join(definitionKeys, ", "))
			return meta.PrimitiveDecode(entries[key], new(refusal(fmt.Sprintf("unknown key %q%s", key, hint))))
		}
	}
	for _, key := range definitionKeys[:4] {
		if !meta.IsDefined(key) {
			return fmt.Errorf("a task needs the key %s, above its first [table]", key)
		}
	}
	return nil
}

// flatten joins the keys of nested tables, so that sim.dt needs no quotes.
func flatten(table map[string]any) map[string]any {
	flat := map[string]any{}
	for key, value := range table {
		inner, nested := value.(map[string]any)
		if !nested {
			flat[key] = value
			continue
		}
		for rest, value := range flatten(inner) {
			flat[key+"."+rest] = value
		}
	}
	return flat
}

func (t *Task) checkEntries() error {
	for _, key := range slices.Concat(sortedKeys(t.Settings), sortedKeys(t.Constants)) {
		if !settingName.MatchString(key) {
			return fmt.Errorf("%q names a constant, so it must be a letter followed by letters, digits, '_' and '.'", key)
		}
	}
	_, hasKernel := t.folder.kernels[t.Kernel]
	switch {
	case !plainName.MatchString(t.ID):
		return fmt.Errorf("the id goes into file names, so %q must be at most 64 letters, digits, '_', '.' and '-'", t.ID)
	case slices.ContainsFunc(registry(), func(builtin Task) bool { return builtin.ID == t.ID }):
		return fmt.Errorf("%s is a built-in task's id; give yours another", t.ID)
	case !hasKernel:
		return fmt.Errorf("the kernel %q is no .cuh file in the task's folder%s", t.Kernel, spelling.Suggest(t.Kernel, sortedKeys(t.folder.kernels)))
	case !plainName.MatchString(t.Kernel):
		return fmt.Errorf("the kernel's name %q must be at most 64 letters, digits, '_', '.' and '-'", t.Kernel)
	case t.Observations < 1 || t.Observations > maxObservations:
		return fmt.Errorf("observations must be from 1 to %d, not %d", maxObservations, t.Observations)
	case t.Memory < 0 || t.Memory > maxMemory:
		return fmt.Errorf("memory must be from 0 to %d, not %d", maxMemory, t.Memory)
	case slices.ContainsFunc(append(slices.Collect(maps.Values(t.Constants)), t.PassMark), func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat32) }):
		return errors.New("pass_mark and the constants must be finite numbers")
	case t.HasCamera() && !slices.Contains(render.Presets(), t.Image):
		return fmt.Errorf("image must be one of %v, not %q", render.Presets(), t.Image)
	}
	return nil
}

// adoptSettings holds each value to the rules of With. A whole number will do where Go reads any number.
func (t *Task) adoptSettings() error {
	given, needed := t.Settings, maps.Clone(commonSettings)
	if t.HasCamera() {
		maps.Copy(needed, cameraSettings)
	}
	for _, key := range sortedKeys(given) {
		hint := spelling.Suggest(key, slices.DeleteFunc(sortedKeys(needed), func(name string) bool { return given[name] != nil }))
		if needed[key] == nil && hint != "" {
			return fmt.Errorf("unknown setting %q%s", key, hint)
		}
		switch given[key].(type) {
		case bool, int64, float64:
		default:
			return fmt.Errorf("the setting %s must be a number, true or false", key)
		}
	}
	for _, key := range sortedKeys(needed) {
		if given[key] == nil {
			return fmt.Errorf("[settings] needs %s", key)
		}
	}
	for _, key := range sortedKeys(t.Ranges) {
		if given[key] == nil || needed[key] != nil {
			return fmt.Errorf("[ranges] bounds the task's own settings, and %q is none%s", key, spelling.Suggest(key, sortedKeys(given)))
		}
	}
	t.Settings = map[string]any{}
	for key, value := range given {
		t.Settings[key] = cmp.Or(needed[key], optionalSettings[key], value)
		if _, whole := t.Settings[key].(int64); whole && needed[key] == nil && t.Ranges[key] == [2]float64{} {
			t.bound(key, -maxCount, maxCount) // it need not count anything
		}
	}
	return t.withAll(given)
}

func (t *Task) bound(key string, low, high float64) {
	if t.Ranges == nil {
		t.Ranges = map[string][2]float64{}
	}
	t.Ranges[key] = [2]float64{low, high}
}

func (t *Task) withAll(settings map[string]any) (err error) {
	for _, key := range sortedKeys(settings) {
		text := fmt.Sprint(settings[key])
		if number, is := settings[key].(float64); is {
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if *t, err = t.With(key, text); err != nil {
			return err
		}
	}
	return nil
}

// adoptPresets gives each preset's values the types of the settings.
func (t *Task) adoptPresets() error {
	for _, name := range sortedKeys(t.Presets) {
		preset, changed := flatten(t.Presets[name]), *t
		if !plainName.MatchString(name) || slices.Contains(render.Presets(), render.Output(name)) {
			return fmt.Errorf("a preset's name is letters, digits, '_', '.' and '-', and no kind of image, unlike %q", name)
		}
		if err := changed.withAll(preset); err != nil {
			return fmt.Errorf("preset %s: %w", name, err)
		}
		for key := range preset {
			preset[key] = changed.Settings[key]
		}
		t.Presets[name] = preset
	}
	if t.HasCamera() {
		t.addImagePresets()
	}
	return nil
}
