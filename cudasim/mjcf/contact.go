package mjcf

import (
	"cmp"
	"slices"
)

func defaultPair() Pair {
	return Pair{ConDim: 3, Friction: [5]float64{1, 1, 0.005, 0.0001, 0.0001}, Softness: defaultSoftness()}
}

func (p *Pair) read(a *attributes) {
	a.integer("condim", &p.ConDim)
	a.prefix("friction", p.Friction[:])
	a.softness("solref", "solimp", &p.Softness)
	a.prefix("solreffriction", p.FrictionRef[:])
	a.number("margin", &p.Margin)
	a.nonNegative("gap", &p.Gap)
	a.onlyZero("adhesion")
}

func (c *compiler) readContact(a *attributes) bool {
	switch a.element.tag {
	case "exclude":
		a.ignore("name")
		first, second := c.reference(a, "body1", "body"), c.reference(a, "body2", "body")
		c.Excludes = append(c.Excludes, [2]int{min(first, second), max(first, second)})
	case "pair":
		p := a.ownClass().pair
		p.read(a)
		p.Name, p.Source = c.register(a, "pair", len(c.Pairs)), a.element.source
		checkConDim(a, p.ConDim)
		p.Softness.check(a, "solref")
		first, second := c.reference(a, "geom1", "geom"), c.reference(a, "geom2", "geom")
		if a.err != nil {
			return true
		}
		if p.Geoms = [2]int{first, second}; c.Geoms[first].Body > c.Geoms[second].Body {
			p.Geoms = [2]int{second, first}
		}
		c.Pairs = append(c.Pairs, p)
	default:
		return false
	}
	a.leaf()
	return true
}

// sortContacts orders pairs and excludes by their bodies, as MuJoCo does.
func (m *Model) sortContacts() {
	slices.SortFunc(m.Excludes, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	slices.SortStableFunc(m.Pairs, func(a, b Pair) int {
		return cmp.Or(m.Geoms[a.Geoms[0]].Body-m.Geoms[b.Geoms[0]].Body, m.Geoms[a.Geoms[1]].Body-m.Geoms[b.Geoms[1]].Body)
	})
}
