package presets

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/simbench/simbench/profiles/spelling"
)

// fileVersion is the newest version of the preset format.
const fileVersion = 1

// The keys of a preset that are no flags.
const (
	versionKey   = "version"
	workflowKey  = "workflow"
	overridesKey = "overrides"
)

// Encode writes the spec as a preset: a key for each flag that is not at its default.
func (s *Spec) Encode() ([]byte, error) {
	var text bytes.Buffer
	var err error
	write := func(key string, value any) {
		err = errors.Join(err, toml.NewEncoder(&text).Encode(map[string]any{key: value}))
	}
	write(versionKey, fileVersion)
	write(workflowKey, s.Workflow)
	defaults := New(s.Workflow)
	for _, option := range Options(s.Workflow) {
		switch texts := option.changed(s, &defaults); {
		case len(texts) == 0:
		case option.words != nil:
			write(option.Name, texts)
		case option.Spelling == Switch:
			write(option.Name, texts[0] == "true")
		default:
			write(option.Name, texts[0])
		}
	}
	for _, list := range []struct {
		key   string
		words []string
	}{{"peer_flags", s.PeerFlags}, {overridesKey, s.Overrides}} {
		if len(list.words) > 0 {
			write(list.key, list.words)
		}
	}
	return text.Bytes(), err
}

// Anchored returns the spec with the files that it reads named from the root, so that it runs from
// any folder.
func (s *Spec) Anchored() Spec {
	anchored := *s
	if absolute, err := filepath.Abs(s.Task); err == nil && s.HasTaskFolder() {
		anchored.Task = absolute
	}
	for _, option := range Options(s.Workflow) {
		if len(option.Browse) == 0 || option.Browse[0] == Folder {
			continue
		}
		file := option.Text(s)
		if absolute, err := filepath.Abs(file); err == nil && file != Latest {
			if info, err := os.Stat(absolute); err == nil && !info.IsDir() {
				_ = option.Set(&anchored, absolute) // any path is valid
			}
		}
	}
	return anchored
}

// Decode reads a preset. The name is for its errors.
func Decode(name string, text []byte) (Spec, error) {
	var values map[string]any
	meta, err := toml.Decode(string(text), &values)
	if syntax, is := errors.AsType[toml.ParseError](err); is {
		return Spec{}, fmt.Errorf("%s:%d: %s", name, syntax.Position.Line, syntax.Message)
	}
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", name, err)
	}
	at := func(key string, err error) error { return fmt.Errorf("%s%s: %w", name, lineOf(text, key), err) }
	if version, given := values[versionKey]; given && version != int64(fileVersion) {
		return Spec{}, at(versionKey, fmt.Errorf("this simbench reads presets of version %d, not %v", fileVersion, version))
	}
	workflow := Workflow(fmt.Sprint(values[workflowKey]))
	if !slices.Contains(Workflows(), workflow) {
		for _, key := range meta.Keys() {
			if hint := spelling.Suggest(key[0], []string{workflowKey}); hint != "" && key[0] != workflowKey {
				return Spec{}, at(key[0], fmt.Errorf("a preset has no key %s%s", key[0], hint))
			}
		}
		return Spec{}, at(workflowKey, fmt.Errorf("a preset needs a workflow, one of %v", Workflows()))
	}
	spec := New(workflow)
	for _, key := range meta.Keys() { // in the file's order, which decides between overrides
		value := values[key[0]]
		for _, inner := range key[1:] {
			table, _ := value.(map[string]any)
			value = table[inner]
		}
		if err := spec.takeKey(strings.Join(key, "."), value); err != nil {
			return Spec{}, at(key[len(key)-1], err)
		}
	}
	return spec, nil
}

func (s *Spec) takeKey(key string, value any) error {
	var texts []string
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		texts = append(texts, fmt.Sprint(item))
	}
	joined := strings.Join(texts, ",")
	_, isTable := value.(map[string]any)
	section, _, nested := strings.Cut(key, ".")
	isSetting := section == "env" || section == "agent" || section == "opt"
	option, found := s.option(key)
	switch {
	case key == versionKey || key == workflowKey || isSetting && isTable:
		return nil
	case isSetting && nested && isList:
		return s.Override(key + "=[" + joined + "]")
	case isSetting && nested:
		return s.Override(key + "=" + joined)
	case key == overridesKey:
		option.Set = (*Spec).Override
	case !found:
		return fmt.Errorf("%s has no option %s%s", s.Workflow, key, s.suggest(key))
	case isTable:
		return fmt.Errorf("%s takes a value, not a table", key)
	case option.words == nil:
		texts = []string{joined}
	}
	for _, text := range texts {
		if err := option.Set(s, text); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (s *Spec) suggest(key string) string {
	names := []string{overridesKey, versionKey}
	for _, option := range Options(s.Workflow) {
		names = append(names, option.Name)
	}
	return spelling.Suggest(key, names)
}

// lineOf finds a key's line, as ":N". The TOML reader gives positions only for its own errors.
func lineOf(text []byte, key string) string {
	for i, line := range strings.Split(string(text), "\n") {
		if before, _, _ := strings.Cut(line, "="); strings.Trim(before, "\ufeff \t\r\"'[]") == key {
			return fmt.Sprint(":", i+1)
		}
	}
	return ""
}
