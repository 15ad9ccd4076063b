package physics

import (
	"slices"

	"github.com/simbench/simbench/cudasim/mjcf"
)

func unordered(ids [2]int) [2]int { return [2]int{min(ids[0], ids[1]), max(ids[0], ids[1])} }

// listPairs returns the explicit pairs, and the others that pass MuJoCo's filters. The geom of
// the lower type comes first in each.
func listPairs(m *mjcf.Model) ([]mjcf.Pair, error) {
	if m.Option.Disabled.Contact || m.Option.Disabled.Constraint {
		return nil, nil
	}
	listed := slices.Clone(m.Pairs)
	explicit, excluded := map[[2]int]bool{}, map[[2]int]bool{}
	for _, given := range m.Pairs {
		explicit[unordered(given.Geoms)] = true
	}
	for _, bodies := range m.Excludes {
		excluded[unordered(bodies)] = true
	}
	listed = slices.DeleteFunc(listed, func(given mjcf.Pair) bool { return !canPush(m, &m.Geoms[given.Geoms[0]], &m.Geoms[given.Geoms[1]]) })
	for i := range m.Geoms {
		for j := i + 1; j < len(m.Geoms) && len(listed) <= MaxPairs; j++ {
			a, b := &m.Geoms[i], &m.Geoms[j]
			if passesFilters(m, a, b) && canPush(m, a, b) && !explicit[[2]int{i, j}] && !excluded[unordered([2]int{a.Body, b.Body})] {
				listed = append(listed, mixPair(m, i, j))
			}
		}
	}
	if len(listed) > MaxPairs {
		return nil, listed[MaxPairs].Source.Errorf("more than the limit of %d pairs of geoms may collide", MaxPairs)
	}
	for i := range listed {
		if ids := listed[i].Geoms[:]; m.Geoms[ids[0]].Type > m.Geoms[ids[1]].Type {
			slices.Reverse(ids)
		}
	}
	return listed, nil
}

// canPush reports whether contacts between two geoms exist, and would act on any joint.
func canPush(m *mjcf.Model, a, b *mjcf.Geom) bool {
	weldA, weldB := m.Bodies[a.Body].WeldID, m.Bodies[b.Body].WeldID
	return weldA != weldB && m.Bodies[weldA].JointCount+m.Bodies[weldB].JointCount > 0 && max(a.Type, b.Type) > mjcf.HField
}

func passesFilters(m *mjcf.Model, a, b *mjcf.Geom) bool {
	if a.ConType&b.ConAffinity == 0 && b.ConType&a.ConAffinity == 0 {
		return false
	}
	weldA, weldB := m.Bodies[a.Body].WeldID, m.Bodies[b.Body].WeldID
	above := func(weld int) int { return m.Bodies[m.Bodies[weld].Parent].WeldID }
	parentAndChild := weldA != 0 && weldB != 0 && (above(weldA) == weldB || above(weldB) == weldA)
	return !parentAndChild || m.Option.Disabled.FilterParent
}
