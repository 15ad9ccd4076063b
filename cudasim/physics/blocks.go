package physics

import (
	"cmp"

	"github.com/simbench/simbench/cudasim/device"
)

// block is the dofs of some whole trees, which share a matrix.
type block struct{ First, Count int }

// In place of a block, for what no dof moves and for what several blocks do.
const (
	noBlock  = -1
	spanning = -2
)

// MaxTreeDofs limits the degrees of freedom of one tree, whose matrix is dense.
const MaxTreeDofs = 256

// Up to this many dofs, one matrix is quicker than iterating over the contacts between several.
const mostInOneBlock = 48

// blockRoom is how many dofs of trees share a block: a squad has lanes to fill, and the CPU has none.
func (p *Plan) blockRoom(onGPU bool, largestTree int) int {
	switch {
	case len(p.dofs) <= mostInOneBlock:
		return mostInOneBlock
	case onGPU:
		return min(device.WarpSize, powerOfTwoFrom(largestTree))
	default:
		return 1
	}
}

// addBlocks packs the trees in order, into blocks with the wanted room or the largest tree's.
func (p *Plan) addBlocks(onGPU bool, wanted int) error {
	var trees []block
	largest := 0
	for first := 0; first < len(p.dofs); first = p.dofs[first].SubtreeEnd {
		trees = append(trees, block{first, p.dofs[first].SubtreeEnd - first})
		if largest = max(largest, trees[len(trees)-1].Count); largest > MaxTreeDofs {
			return p.jointOf(first).Source.Errorf("the tree under this joint has %d degrees of freedom, more than the limit of %d", largest, MaxTreeDofs)
		}
	}
	room := cmp.Or(wanted, p.blockRoom(onGPU, largest))
	for _, t := range trees {
		if last := len(p.blocks) - 1; last >= 0 && p.blocks[last].Count+t.Count <= max(room, largest) {
			p.blocks[last].Count += t.Count
		} else {
			p.blocks = append(p.blocks, t)
		}
		for _, d := range p.dofs[t.First:][:t.Count] {
			p.links[d.Link].Block = len(p.blocks) - 1
		}
	}
	return nil
}

func (p *Plan) blockDofs() (most int) {
	for _, b := range p.blocks {
		most = max(most, b.Count)
	}
	return most
}

func (p *Plan) blockOf(dofs []int) int {
	found := noBlock
	for _, dof := range dofs {
		own := p.links[p.dofs[dof].Link].Block
		if found != noBlock && found != own {
			return spanning
		}
		found = own
	}
	return found
}
