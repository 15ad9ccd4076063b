package output

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/simbench/simbench/profiles/span"
)

// Inspection is what a saved run holds beyond its Record.
type Inspection struct {
	Rewards, EpisodeLengths []float64
	// Spans has a tree for each start-up phase. A file without trees gives its functions, flat.
	Spans       []*span.Node
	Whitelist   string
	Trace       EventTrace
	Diagnostics Diagnostics
	// Keys holds simbench's own values, without their prefix.
	Keys map[string]string
}

// Inspect reads a run's files again.
func Inspect(files []string) Inspection {
	flat, bundle, keys := flatDocument{}, node{}, node{}
	for _, file := range files {
		if doc, _ := readDocument(file); isBundle(doc) { // a damaged file is listed apart
			bundle = doc
		} else if !flat.add(doc) {
			keys = firstPresent(keys, doc)
		}
	}
	phases := node{map[string]any(flat)}
	keys = firstPresent(bundle.at("extra"), phases.at("benchmark_info"), keys)
	found := Inspection{
		Rewards:        firstPresent(bundle.at("learning", "reward", "series_per_iter"), phases.at("train", "Rewards")).numbers(),
		EpisodeLengths: firstPresent(bundle.at("learning", "ep_length", "series_per_iter"), phases.at("train", "Episode Lengths")).numbers(),
		Whitelist:      bundle.at("config", "whitelist").text(), Keys: map[string]string{}, Trace: readTrace(keys),
	}
	if text, err := json.Marshal(keys.value); err == nil {
		_ = json.Unmarshal(text, &found.Diagnostics) // keeps the reports that are whole
	}
	for _, name := range keys.names() {
		if key, isOurs := strings.CutPrefix(name, extraPrefix); isOurs && key != "span_tree" && len(keys.at(name).names())+len(keys.at(name).items()) == 0 {
			found.Keys[key] = keys.at(name).brief()
		}
	}
	if json.Unmarshal([]byte(keys.at(extraPrefix+"span_tree").text()), &found.Spans) != nil || !whole(found.Spans) {
		found.Spans = listedSpans(bundle.at("phases"), phases)
	}
	return found
}

// brief writes a value for a person.
func (n node) brief() string {
	if number, is := n.value.(float64); is {
		return fmt.Sprintf("%.7g", number)
	}
	return fmt.Sprint(n.value)
}

func (n node) names() []string {
	members, _ := n.value.(map[string]any)
	return slices.Sorted(maps.Keys(members))
}

func (n node) numbers() (numbers []float64) {
	for _, item := range n.items() {
		numbers = append(numbers, item.number())
	}
	return numbers
}

func whole(nodes []*span.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *span.Node) bool { return n == nil || !whole(n.Children) })
}

func listedSpans(bundled, flat node) (trees []*span.Node) {
	seconds := func(n node) time.Duration {
		if x := n.number(); x > 0 && x < 1e9 {
			return time.Duration(x * float64(time.Second))
		}
		return 0
	}
	for _, name := range PhaseNames() {
		total := firstPresent(bundled.at(name, "total_time_s"), flat.at(name, "Wall Clock Time"))
		phase := &span.Node{Label: name, Cumulative: seconds(total), Own: seconds(total), Calls: 1}
		add := func(label string, own, cumulative, calls node) {
			if calls.number() > 0 { // else it stands for a pattern that matched nothing
				phase.Children = append(phase.Children, &span.Node{Label: label, Own: seconds(own), Cumulative: seconds(cumulative), Calls: int(calls.number())})
				phase.Own = max(0, phase.Own-seconds(own))
			}
		}
		for _, f := range bundled.at(name, "top_functions").items() {
			add(f.at("name").text(), f.at("own_time_s"), f.at("cum_time_s"), f.at("calls"))
		}
		for _, key := range flat.at(name).names() {
			if label, is := strings.CutSuffix(key, " Own Time"); is && !bundled.present() {
				add(label, flat.at(name, key), flat.at(name, label+" Cumulative Time"), flat.at(name, label+" Calls"))
			}
		}
		if total.present() {
			trees = append(trees, phase)
		}
	}
	return trees
}
