package learn

import (
	"slices"

	"github.com/simbench/simbench/cudasim/device"
)

// network is the shape of the actor and the critic on the device; see policy.cuh. Separate ones
// have the same shape, so that each layer of both is one batched product.
type network struct {
	sizes   []int // the observations, and then each hidden layer
	actions int
	nets    int
	// fused says that one kernel makes a whole pass. Otherwise each layer has its own launches.
	fused bool
}

// fusedBytes is the most that a fused pass may keep in shared memory. Tests lower it.
var fusedBytes = 48 << 10

func newNetwork(observations int, hidden []int, actions, nets int) network {
	n := network{sizes: slices.Concat([]int{observations}, hidden), actions: actions, nets: nets}
	// The size of Pass in fused.cu: a net's weights, a group's levels and its head's gradient.
	numbers := n.netSize() + group*n.width(n.layers())
	for _, width := range n.eachLevel(n.width) {
		numbers += group * width
	}
	n.fused = 4*numbers <= fusedBytes
	return n
}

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
func (n network) width(level int) int {
	size := n.actions
	if level < n.layers() {
		size = n.sizes[level]
	}
	return itemsFor(size+1, 4) * 4
}

// offset is where a layer's weights start within a net.
func (n network) offset(layer int) (offset int) {
	for before := range layer {
		offset += n.units(before+1) * n.width(before)
	}
	return offset
}

func (n network) netSize() int { return itemsFor(n.offset(n.layers()), block) * block }

// size counts all the parameters, with the deviations' after the nets.
func (n network) size() int { return n.nets*n.netSize() + itemsFor(n.actions, block)*block }

// slice is how many weights an item sums the gradients of. A fused pass has few weights and many
// splits, so only thin slices fill a GPU.
func (n network) slice() int {
	if n.fused {
		return 8
	}
	return block
}

// pass runs the networks over some rows.
type pass struct {
	network
	scope      *device.Scope
	module     device.Module
	parameters floats
	rows       int
	// The activations and their gradients, unless the pass is fused.
	levels, slopes []floats
}

func (p *pass) allocateLevels(from int) []floats {
	levels := make([]floats, p.layers()+1)
	for level := from; level < len(levels); level++ {
		levels[level] = device.Alloc[float32](p.scope, p.nets*p.rows*p.width(level)).Pointer()
	}
	return levels
}

// prepare allocates the activations, and points the arguments at the pass.
func (p *pass) prepare(a *args) error {
	a.Rows = int32(p.rows)
	if p.fused {
		return p.scope.Err()
	}
	p.levels = p.allocateLevels(0)
	a.Inputs, a.Heads = p.levels[0], p.levels[p.layers()]
	for level, size := range p.sizes {
		column := &columnArgs{p.levels[level].Add(size), int32(p.nets * p.rows), int32(p.width(level))}
		call := device.Bind(p.module, "setConstantColumn", column, itemsFor(p.nets*p.rows, group))
		if err := p.scope.Err(); err != nil {
			return err
		}
		if err := call.Run(); err != nil {
			return err
		}
	}
	return nil
}

// overGroups binds a kernel that has so many items for each group of rows.
func (p *pass) overGroups(kernel string, a args, each int) device.Call {
	return device.Bind(p.module, kernel, &a, each*itemsFor(p.rows, group))
}

// acting returns the calls that turn the environments' observations into their actions.
func (p *pass) acting(a args) []device.Call {
	if p.fused {
		return []device.Call{p.overGroups("act", a, p.nets)}
	}
	return slices.Concat([]device.Call{p.overGroups("feedObservations", a, 1)}, p.forward(), []device.Call{p.overGroups("actOnHeads", a, p.nets)})
}

// prepareGradients is prepare for the way back.
func (p *pass) prepareGradients(a *args) {
	splits := p.splits()
	a.Splits, a.PartialGradients = int32(splits), device.Alloc[float32](p.scope, p.nets*splits*p.netSize()).Pointer()
	if !p.fused {
		p.slopes = p.allocateLevels(1)
		a.HeadGradients = p.slopes[p.layers()]
	}
}

// differentiating returns the calls that find a minibatch's gradient, in a part for each split.
func (p *pass) differentiating(a args) []device.Call {
	if p.fused {
		return []device.Call{p.overGroups("differentiate", a, p.nets)}
	}
	return slices.Concat([]device.Call{p.overGroups("feedMinibatch", a, 1)}, p.forward(),
		[]device.Call{p.overGroups("differentiateHeads", a, p.nets)}, p.backward(a.PartialGradients))
}

// rowsOf views a level as matrices of so many rows.
func (p *pass) rowsOf(levels []floats, level, rows int) device.Matrix {
	return device.Matrix{At: levels[level], Stride: p.width(level), Step: rows * p.width(level)}
}

func (p *pass) layerOf(parameters floats, layer int) device.Matrix {
	return device.Matrix{At: parameters.Add(p.offset(layer)), Stride: p.width(layer), Step: p.netSize()}
}

func transposed(m device.Matrix) device.Matrix {
	m.Transposed = true
	return m
}

func (p *pass) elementwise(kernel string, values floats, level int) device.Call {
	quads := p.nets * p.rows * p.width(level) / 4
	return device.Bind(p.module, kernel, &layerArgs{values, p.levels[level], int64(quads)}, itemsFor(quads, layerQuads))
}

func (p *pass) forward() (calls []device.Call) {
	for layer := range p.layers() {
		calls = append(calls, p.scope.Multiply(device.Product{
			A: p.rowsOf(p.levels, layer, p.rows), B: transposed(p.layerOf(p.parameters, layer)), C: p.rowsOf(p.levels, layer+1, p.rows),
			Rows: p.rows, Inner: p.width(layer), Columns: p.units(layer + 1), Batch: p.nets,
		}))
		if layer+1 < p.layers() {
			calls = append(calls, p.elementwise("activate", p.levels[layer+1], layer+1))
		}
	}
	return calls
}

// backward takes the head's gradient, at the last of the levels, down to the weights. A weight's
// gradient is a small matrix summed over many rows, so the rows are split to fill the device.
func (p *pass) backward(partials floats) (calls []device.Call) {
	splits := p.splits()
	for layer := p.layers() - 1; layer >= 0; layer-- {
		calls = append(calls, p.scope.Multiply(device.Product{
			A: transposed(p.rowsOf(p.slopes, layer+1, p.rows/splits)), B: p.rowsOf(p.levels, layer, p.rows/splits), C: p.layerOf(partials, layer),
			Rows: p.units(layer + 1), Inner: p.rows / splits, Columns: p.width(layer), Batch: p.nets * splits,
		}))
		if layer > 0 {
			calls = append(calls, p.scope.Multiply(device.Product{
				A: p.rowsOf(p.slopes, layer+1, p.rows), B: p.layerOf(p.parameters, layer), C: p.rowsOf(p.slopes, layer, p.rows),
				Rows: p.rows, Inner: p.units(layer + 1), Columns: p.units(layer), Batch: p.nets,
			}), p.elementwise("backpropagate", p.slopes[layer], layer))
		}
	}
	return calls
}

// splits is a fused pass's groups. Otherwise it is the largest divisor of the rows that leaves each
// split worth a product, and all the partial gradients within a GPU's cache.
func (p *pass) splits() int {
	if p.fused {
		return itemsFor(p.rows, group)
	}
	const most, leastRows, mostPartials = 64, 256, 5 << 20
	splits := max(1, min(most, p.rows/leastRows, mostPartials/(p.nets*p.netSize())))
	for p.rows%splits != 0 {
		splits--
	}
	return splits
}
