package physics

// block is the dofs of some whole trees, which share a matrix.
type block struct{ First, Count int }

func (p *Plan) blockDofs() (most int) {
	for _, b := range p.blocks {
		most = max(most, b.Count)
	}
	return most
}
