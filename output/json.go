package output

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// object is a JSON object that keeps its keys in order. A repeated key keeps its first place
// and its last value, as in a Python dict.
type object []field

// MarshalJSON implements json.Marshaler.
func (o object) MarshalJSON() ([]byte, error) {
	var members [][]byte
	places := map[string]int{}
	for _, f := range o {
		member, err := json.Marshal(map[string]any{f.name: f.value})
		if err != nil {
			return nil, err
		}
		member = member[1 : len(member)-1]
		if place, repeated := places[f.name]; repeated {
			members[place] = member
		} else {
			places[f.name], members = len(members), append(members, member)
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// jsonPhases is the shape of Isaac Lab's json and summary formatters.
func (f *flat) jsonPhases() []object {
	var phases []object
	for _, p := range f.phases {
		named := func(name string) field {
			return field{"name", strings.Join([]string{f.workflowName, p.name, name}, " ")}
		}
		measurements, metadata := []object{}, []object{}
		for _, m := range p.measurements {
			entry := object{named(m.name), {"value", m.value}, {"unit", m.unit}, {"type", "single"}}
			if s, is := m.value.(statistical); is {
				entry = object{named(m.name), {"mean", s.mean}, {"std", s.std}, {"n", s.n}, {"unit", m.unit}, {"type", "statistical"}}
			} else if m.isList() {
				entry = append(entry[:2], field{"type", "list"})
			}
			measurements = append(measurements, entry)
		}
		for _, m := range p.metadata {
			metadata = append(metadata, object{named(m.name), {"data", m.value}, {"type", metadataType(m.value)}})
		}
		phases = append(phases, object{{"phase_name", p.name}, {"measurements", measurements}, {"metadata", metadata}})
	}
	return phases
}

func metadataType(value any) string {
	switch value.(type) {
	case int:
		return "int"
	case float64:
		return "float"
	case object:
		return "dict"
	default:
		return "string"
	}
}

// values is a phase as osmo and omniperf write it: names and values, without prefixes or units.
func (p *flatPhase) values() object {
	values := object(slices.Clone(p.metadata))
	for _, m := range p.measurements {
		if s, is := m.value.(statistical); is {
			values = append(values, field{m.name + "_mean", s.mean}, field{m.name + "_std", s.std}, field{m.name + "_n", s.n})
		} else if !m.isList() {
			values = append(values, m.field)
		}
	}
	return values
}

func (f *flat) omniperf() object {
	var phases object
	for _, p := range f.phases {
		phases = append(phases, field{p.name, p.values()})
	}
	return phases
}
