package profiles

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/simbench/simbench/profiles/disk"
	"github.com/simbench/simbench/profiles/span"
)

const maxWhitelistBytes = 1 << 20

// Whitelist holds shell-style patterns of span labels, by start-up phase.
type Whitelist map[string][]string

// LoadWhitelist reads Isaac Lab's YAML. An empty file is no whitelist.
func LoadWhitelist(path string) (Whitelist, error) {
	document, err := readYAML(path)
	if err != nil {
		return nil, err
	}
	return whitelistOf(path, document)
}

func readYAML(path string) (*yaml.Node, error) {
	text, err := disk.Read(path, "a whitelist", maxWhitelistBytes)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &document, nil
}

func whitelistOf(path string, document *yaml.Node) (Whitelist, error) {
	whitelist := Whitelist{}
	if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
		return whitelist, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: a whitelist maps phases to lists of patterns", path, root.Line)
	}
	for entry := range slices.Chunk(root.Content, 2) {
		phase := entry[0].Value
		var values []any
		valid := entry[1].ShortTag() == "!!seq" && entry[1].Decode(&values) == nil
		if _, repeated := whitelist[phase]; repeated {
			return nil, fmt.Errorf("%s:%d: the phase %s is listed twice", path, entry[0].Line, phase)
		}
		whitelist[phase] = []string{}
		for _, value := range values {
			pattern, isText := value.(string)
			whitelist[phase], valid = append(whitelist[phase], pattern), valid && isText
		}
		if !valid {
			return nil, fmt.Errorf("%s:%d: the value of %s must be a list of strings", path, entry[0].Line, phase)
		}
	}
	return whitelist, nil
}

// Select picks a phase's rows from its functions. A listed phase gets all matches, and a row of
// zeros for each pattern that has none. Any other phase gets its first topN.
func (w Whitelist) Select(phase string, functions []*span.Node, topN int) (rows []*span.Node, unmatched []string) {
	patterns, listed := w[phase]
	if !listed {
		return functions[:min(topN, len(functions))], nil
	}
	chosen := map[*span.Node]bool{}
	for _, pattern := range patterns {
		matcher, found := CompilePattern(pattern), false
		for _, function := range functions {
			if matcher.MatchString(function.Label) {
				chosen[function], found = true, true
			}
		}
		if !found {
			unmatched = append(unmatched, pattern)
		}
	}
	rows = slices.DeleteFunc(slices.Clone(functions), func(function *span.Node) bool { return !chosen[function] })
	for _, pattern := range unmatched {
		rows = append(rows, &span.Node{Label: pattern})
	}
	return rows, unmatched
}

// Encode writes Isaac Lab's YAML, with the phases in the given order. It keeps the comments that
// the file at the path, if it is a whitelist, has on the same phases and patterns.
func (w Whitelist) Encode(path string, order []string) ([]byte, error) {
	document, known := &yaml.Node{Kind: yaml.DocumentNode}, map[[2]string]*yaml.Node{}
	if old, err := readYAML(path); err == nil && len(old.Content) > 0 && old.Content[0].Kind == yaml.MappingNode {
		document = old
		for entry := range slices.Chunk(old.Content[0].Content, 2) {
			known[[2]string{"", entry[0].Value}] = entry[0]
			for _, item := range entry[1].Content {
				known[[2]string{entry[0].Value, item.Value}] = item
			}
		}
	}
	scalar := func(under, text string, style yaml.Style) *yaml.Node {
		n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: style}
		if old := known[[2]string{under, text}]; old != nil {
			n.HeadComment, n.LineComment, n.FootComment = old.HeadComment, old.LineComment, old.FootComment
		}
		return n
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, phase := range w.Phases(order) {
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, pattern := range w[phase] {
			list.Content = append(list.Content, scalar(phase, pattern, yaml.DoubleQuotedStyle))
		}
		root.Content = append(root.Content, scalar("", phase, 0), list)
	}
	document.Content = []*yaml.Node{root}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(document)
	return text.Bytes(), err
}

// Phases lists the whitelist's phases in the given order, after any that are not in it.
func (w Whitelist) Phases(order []string) []string {
	phases := slices.Sorted(maps.Keys(w))
	slices.SortStableFunc(phases, func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) })
	return phases
}
