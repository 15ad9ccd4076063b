package learn

import "github.com/simbench/simbench/cudasim/internal/divide"

// network is the shape of an actor, a critic or both on the device; see policy.cuh. Separate ones
// of the same shape are two nets of one network, so that each layer of both is one batched product.
type network struct {
	sizes         []int // the inputs, and then each hidden layer
	actions       int
	actor, critic int // the net of each, or absent
	// encoded says that an encoder gives the inputs, and takes their gradient.
	encoded bool
	// layered gives each layer its own launches. Otherwise the network is fused: one kernel makes a whole pass.
	layered bool
	place
}

const absent = -1

// fusedBytes is the most that a fused pass may keep in shared memory. Tests lower it.
var fusedBytes = 48 << 10

func (n network) fusible() bool {
	// The size of Pass in fused.cu: a net's weights, a group's levels and its head's gradient.
	numbers := n.netSize() + group*n.width(n.layers())
	for _, width := range n.eachLevel(n.width) {
		numbers += group * width
	}
	return !n.encoded && 4*numbers <= fusedBytes
}

func (n network) nets() int   { return max(n.actor, n.critic) + 1 }
func (n network) layers() int { return len(n.sizes) }

func (n network) eachLevel(of func(level int) int) (values []int) {
	for level := range n.layers() + 1 {
		values = append(values, of(level))
	}
	return values
}

// units is the size of a level: the input of that layer or, at the last, the head.
func (n network) units(level int) int {
	if level == n.layers() {
		return n.width(level)
	}
	return n.sizes[level]
}

// width is a level's row: one more, for the constant or the value, rounded up for the tensor cores.
// In device memory a row starts a sector, and a long one a cache line, which speeds the products.
func (n network) width(level int) int {
	size := n.actions
	if level < n.layers() {
		size = n.sizes[level]
	}
	multiple := 4
	switch {
	case n.layered && size >= 1024:
		multiple = 32
	case n.layered:
		multiple = 8
	}
	return divide.Up(size+1, multiple) * multiple
}

// offset is where a layer's weights start within a net.
func (n network) offset(layer int) (offset int) {
	for before := range layer {
		offset += n.units(before+1) * n.width(before)
	}
	return offset
}

func (n network) netSize() int { return divide.Up(n.offset(n.layers()), block) * block }

// slice is how many weights an item sums the gradients of. A fused pass has few weights and many
// splits, so only thin slices fill a GPU.
func (n network) slice() int {
	if !n.layered {
		return 8
	}
	return block
}
