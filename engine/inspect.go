package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/simbench/simbench/cudasim/mjcf"
	"github.com/simbench/simbench/cudasim/physics"
	"github.com/simbench/simbench/output"
)

// Inspection describes a model, whether or not it can be simulated.
type Inspection struct {
	path        string
	model       *mjcf.Model // nil if a fault followed from what is unsupported
	fault       error
	Unsupported []string // each with its file and line
}

// Inspect compiles a model without a device. It fails only if there is nothing to tell but a fault.
func Inspect(path string) (*Inspection, error) {
	found := mjcf.Survey(path)
	if found.Fault != nil && len(found.Unsupported) == 0 {
		return nil, InputError{found.Fault}
	}
	in := &Inspection{path: path, model: found.Model, fault: found.Fault, Unsupported: []string{}}
	for _, refusal := range found.Unsupported {
		in.Unsupported = append(in.Unsupported, refusal.Error())
	}
	if in.model != nil {
		if _, err := physics.NewPlan(in.model, false, physics.Tuning{}); err != nil {
			in.Unsupported = append(in.Unsupported, err.Error())
		}
	}
	return in, nil
}

// Err says why the model cannot be simulated, if so.
func (in *Inspection) Err() error {
	if len(in.Unsupported) == 0 {
		return nil
	}
	return InputError{errors.Join(fmt.Errorf("%s uses what is not supported", in.path), in.fault)}
}

func (in *Inspection) uncomputed() []string {
	sensors := []string{}
	for _, s := range in.model.Uncomputed {
		sensors = append(sensors, s.Source.Errorf("<%s> %s", s.Type, s.Name).Error())
	}
	return sensors
}

// Text lists sizes, features and whatever is unsupported, safe for a terminal.
func (in *Inspection) Text() string {
	rows := [][]string{{"file", in.path}}
	list := func(heading string, lines []string) {
		for _, line := range lines {
			rows, heading = append(rows, []string{heading, line}), ""
		}
	}
	if m := in.model; m != nil {
		rows = append(rows, []string{"model", m.Name}, []string{"hash", m.Hash})
		arrays := m.Arrays()
		var sizes []string
		for _, line := range []string{
			"nq nv nu na nbody njnt nmocap nkey", "ngeom nsite nmesh nhfield npair nexclude", "ntendon neq nsensor nsensordata",
		} {
			var counts []string
			for name := range strings.FieldsSeq(line) {
				counts = append(counts, fmt.Sprintf("%s %.0f", name, arrays[name]))
			}
			sizes = append(sizes, strings.Join(counts, ", "))
		}
		list("sizes", sizes)
		for _, feature := range m.Features() {
			list(feature.Area, []string{strings.Join(feature.Uses, ", ")})
		}
		list("sensors left at 0", in.uncomputed())
	}
	if list("unsupported", in.Unsupported); len(in.Unsupported) == 0 {
		list("unsupported", []string{"nothing"})
	}
	return output.Columns(rows)
}

// WriteJSON writes one object with the compiled arrays under mjModel's names. A model that is not supported
// has none, since they would not be MuJoCo's.
func (in *Inspection) WriteJSON(to io.Writer) error {
	object := map[string]any{"file": in.path, "unsupported": in.Unsupported}
	if m := in.model; m != nil {
		features := map[string][]string{}
		for _, feature := range m.Features() {
			features[feature.Area] = feature.Uses
		}
		object["model"], object["hash"], object["features"], object["uncomputed_sensors"] = m.Name, m.Hash, features, in.uncomputed()
	}
	if len(in.Unsupported) == 0 {
		nested := map[string]map[string]any{"opt": {}, "stat": {}}
		for name, value := range in.model.Arrays() {
			if group, member, within := strings.Cut(name, "."); within {
				nested[group][member] = value
				name, value = group, nested[group]
			}
			object[name] = value
		}
		object["names"] = in.model.Names()
	}
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}
