package physics

import (
	"cmp"
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// MaxPairs limits the pairs of geoms that may collide.
const MaxPairs = 1 << 17

type collisionPlan struct {
	shapeTables
	pairs       []pair
	groups      [pairGroups]int // the pairs in each
	pairsByType map[[2]mjcf.GeomType]int
	// maxContacts is the most that the model can have, and usualContacts what shared memory should hold.
	maxContacts, usualContacts int
}

// pairGroup orders the pairs. Those with the world come first, as their contacts are cheaper to solve.
type pairGroup int

const (
	roundOnPlanes pairGroup = iota // spheres and capsules, on the world's planes
	groundedFields
	groundedSolids
	movingFields
	movingSolids
	roundPairs // two spheres or capsules
	pairGroups
)

// pair is two geoms that may touch. Its contacts are worked out in the frame of the first.
type pair struct {
	First, Second uint16
	Method        method
	Reversed      bool    // its coupling starts from the second
	Lift          float64 // of a height field
}

// plannedPair is a pair before it has a row.
type plannedPair struct {
	mjcf.Pair
	group  pairGroup
	method method
}

// addCollisions lists the pairs that may touch, and works out how many contacts they can have.
func (p *Plan) addCollisions() error {
	listed, err := listPairs(p.model)
	if err != nil {
		return err
	}
	planned := make([]plannedPair, len(listed))
	p.pairsByType = map[[2]mjcf.GeomType]int{}
	for i, touching := range listed {
		p.pairsByType[[2]mjcf.GeomType{p.model.Geoms[touching.Geoms[0]].Type, p.model.Geoms[touching.Geoms[1]].Type}]++
		planned[i] = p.planPair(touching)
	}
	// Neighbouring lanes should take the same path.
	slices.SortStableFunc(planned, func(a, b plannedPair) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.method, b.method))
	})
	usual := map[int]int{} // by geom
	for _, touching := range planned {
		if err := p.addPair(touching); err != nil {
			return err
		}
		most, resting := p.touches(touching)
		p.maxContacts += most
		for _, id := range touching.Geoms {
			if p.mounts[p.model.Geoms[id].Body].Link != 0 {
				usual[id] = max(usual[id], resting)
			}
		}
	}
	p.usualContacts = p.expectContacts(usual)
	return nil
}

// expectContacts allows about one contact for each geom. Each tree gets more for the few geoms that
// it stands on, or for those on which it can be piled.
func (p *Plan) expectContacts(resting map[int]int) int {
	const feet, piled = 4, 3
	extra := make([][]int, len(p.trees))
	for id, contacts := range resting {
		tree := p.links[p.mounts[p.model.Geoms[id].Body].Link].Tree
		extra[tree] = append(extra[tree], max(0, contacts-1))
	}
	expected := max(8, len(resting)+4) - piled
	for _, counts := range extra[1:] {
		slices.Sort(counts)
		standing := 0
		for _, count := range counts[max(0, len(counts)-feet):] {
			standing += count
		}
		expected += max(piled, standing)
	}
	return expected
}

// planPair puts the geom first in whose frame the pair is best worked out.
func (p *Plan) planPair(touching mjcf.Pair) plannedPair {
	a, b := &p.model.Geoms[touching.Geoms[0]], &p.model.Geoms[touching.Geoms[1]]
	if isRound(a.Type) && !isRound(b.Type) {
		a, b = b, a
		slices.Reverse(touching.Geoms[:])
	}
	planned := plannedPair{touching, movingSolids, chooseMethod(a.Type, b.Type, touching.Margin+touching.Gap > 0, p.model.Option)}
	grounded := p.mounts[a.Body].Link == 0 || p.mounts[b.Body].Link == 0
	switch {
	case isRound(a.Type):
		planned.group = roundPairs
	case a.Type == mjcf.Plane && isRound(b.Type) && p.mounts[a.Body].Link == 0:
		planned.group = roundOnPlanes
	case a.Type == mjcf.HField && grounded:
		planned.group = groundedFields
	case a.Type == mjcf.HField:
		planned.group = movingFields
	case grounded:
		planned.group = groundedSolids
	}
	return planned
}

func (p *Plan) addPair(touching plannedPair) (err error) {
	first, second := touching.Geoms[0], touching.Geoms[1]
	added := pair{Method: touching.method}
	if added.Second, err = p.geomRow(second, touching.Margin); err != nil {
		return err
	}
	if touching.group == roundOnPlanes {
		added.First = p.planeRow(first)
	} else if added.First, err = p.geomRow(first, touching.Margin); err != nil {
		return err
	}
	if p.model.Geoms[first].Type == mjcf.HField {
		added.Lift = touching.Margin + touching.Gap
	}
	if added.Reversed = touching.group < movingFields && p.mounts[p.model.Geoms[first].Body].Link != 0; added.Reversed {
		slices.Reverse(touching.Geoms[:])
	}
	p.pairs = append(p.pairs, added)
	p.groups[touching.group]++
	p.couple(touching.Pair)
	return nil
}

// PairsByType counts the pairs that may collide, with the lesser type first.
func (p *Plan) PairsByType() map[[2]mjcf.GeomType]int { return p.pairsByType }

func (p *Plan) writeCollisions(h *device.Header) {
	g := p.groups
	firstRound, solidPairs := len(p.pairs)-g[roundPairs], max(g[groundedSolids], g[movingSolids])
	candidates, methods, touches := max(1, solidPairs, g[roundPairs]), 0, 1
	for _, row := range p.pairs[g[roundOnPlanes]:firstRound] {
		methods, touches = methods|1<<row.Method, max(touches, mostTouches[row.Method])
	}
	// The longest list of near pairs that a world keeps. Half of it is whole teams.
	mostCandidates := 256
	if p.tuning.Team > device.WarpSize {
		mostCandidates = 4 * p.tuning.Team
	}
	if g[groundedFields]+g[movingFields] > 0 {
		candidates = mostCandidates
	}
	h.Constant("NPAIR", len(p.pairs))
	h.Constant("PLANE_PAIRS", g[roundOnPlanes])
	h.Constant("GROUNDED_FIELDS", g[groundedFields])
	h.Constant("GROUNDED_PAIRS", g[roundOnPlanes]+g[groundedFields]+g[groundedSolids])
	h.Constant("MOVING_FIELDS", g[movingFields])
	h.Constant("FIRST_ROUND_PAIR", firstRound)
	h.Constant("SOLID_PAIRS", solidPairs) // in the larger of their two groups
	h.Constant("CANDIDATES", min(candidates, mostCandidates))
	h.Constant("METHODS", methods)
	h.Constant("MOST_TOUCHES", touches)
	h.Constant("FIELD_TOUCHES", fieldTouches)
	h.Constant("CCD_ITERATIONS", max(1, p.model.Option.CcdIterations))
	h.Constant("CCD_TOLERANCE", p.model.Option.CcdTolerance)
	device.Table(h, "pairs", p.pairs)
	p.writeShapes(h, methods != 0)
}
