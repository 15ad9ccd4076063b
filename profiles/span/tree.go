package span

import (
	"cmp"
	"slices"
	"time"
)

// Node is all the spans with one label under one parent.
type Node struct {
	Label      string        `json:"name"`
	Own        time.Duration `json:"own_ns"` // outside its children
	Cumulative time.Duration `json:"cum_ns"`
	Calls      int           `json:"calls"`
	Children   []*Node       `json:"children,omitempty"` // in order of first call
}

// Tree merges marks into trees. Spans that have not ended are there, with no time yet.
func Tree(marks []Mark) []*Node {
	type open struct {
		node  *Node
		since time.Duration
	}
	stack := []open{{node: &Node{}}}
	for _, mark := range marks {
		top := stack[len(stack)-1]
		if mark.Label != "" {
			stack = append(stack, open{child(&top.node.Children, mark.Label), mark.At})
			stack[len(stack)-1].node.Calls++
		} else if len(stack) > 1 {
			stack = stack[:len(stack)-1]
			top.node.Cumulative += mark.At - top.since
			top.node.Own = top.node.Cumulative
			for _, inner := range top.node.Children {
				top.node.Own -= inner.Cumulative
			}
		}
	}
	return stack[0].node.Children
}

func child(nodes *[]*Node, label string) *Node {
	index := slices.IndexFunc(*nodes, func(n *Node) bool { return n.Label == label })
	if index < 0 {
		index, *nodes = len(*nodes), append(*nodes, &Node{Label: label})
	}
	return (*nodes)[index]
}

// Functions sums the spans below the node by label, most own time first.
func (n *Node) Functions() []*Node {
	var functions []*Node
	byLabel := map[string]*Node{}
	var visit func(node *Node, callers []string)
	visit = func(node *Node, callers []string) {
		for _, inner := range node.Children {
			total := byLabel[inner.Label]
			if total == nil {
				total = &Node{Label: inner.Label}
				byLabel[inner.Label], functions = total, append(functions, total)
			}
			total.Own += inner.Own
			total.Calls += inner.Calls
			if !slices.Contains(callers, inner.Label) { // a recursive call is already in its caller's time
				total.Cumulative += inner.Cumulative
			}
			visit(inner, append(callers, inner.Label))
		}
	}
	visit(n, nil)
	slices.SortStableFunc(functions, func(a, b *Node) int { return cmp.Compare(b.Own, a.Own) })
	return functions
}
