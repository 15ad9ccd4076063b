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
}

func newNetwork(observations int, hidden []int, actions, nets int) network {
	return network{slices.Concat([]int{observations}, hidden), actions, nets}
}

func (n network) layers() int { return len(n.sizes) }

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

// pass is the memory for running the networks over some rows.
type pass struct {
	network
	scope      *device.Scope
	module     device.Module
	parameters floats
	rows       int
	levels     []floats
}

func (p *pass) allocateLevels(from int) []floats {
	levels := make([]floats, p.layers()+1)
	for level := from; level < len(levels); level++ {
		levels[level] = device.Alloc[float32](p.scope, p.nets*p.rows*p.width(level)).Pointer()
	}
	return levels
}

// prepare allocates the activations, and returns the calls that must run once before their use.
func (p *pass) prepare() (calls []device.Call) {
	p.levels = p.allocateLevels(0)
	for level, size := range p.sizes {
		column := &columnArgs{p.levels[level].Add(size), int32(p.nets * p.rows), int32(p.width(level))}
		calls = append(calls, device.Bind(p.module, "setConstantColumn", column, itemsFor(p.nets*p.rows, group)))
	}
	return calls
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
func (p *pass) backward(gradients []floats, partials floats, splits int) (calls []device.Call) {
	for layer := p.layers() - 1; layer >= 0; layer-- {
		calls = append(calls, p.scope.Multiply(device.Product{
			A: transposed(p.rowsOf(gradients, layer+1, p.rows/splits)), B: p.rowsOf(p.levels, layer, p.rows/splits), C: p.layerOf(partials, layer),
			Rows: p.units(layer + 1), Inner: p.rows / splits, Columns: p.width(layer), Batch: p.nets * splits,
		}))
		if layer > 0 {
			calls = append(calls, p.scope.Multiply(device.Product{
				A: p.rowsOf(gradients, layer+1, p.rows), B: p.layerOf(p.parameters, layer), C: p.rowsOf(gradients, layer, p.rows),
				Rows: p.rows, Inner: p.units(layer + 1), Columns: p.units(layer), Batch: p.nets,
			}), p.elementwise("backpropagate", gradients[layer], layer))
		}
	}
	return calls
}

// splits is the largest divisor of the rows that leaves each split worth a product, and all the
// partial gradients within a GPU's cache.
func (p *pass) splits() int {
	const most, leastRows, mostPartials = 64, 256, 5 << 20
	splits := max(1, min(most, p.rows/leastRows, mostPartials/(p.nets*p.netSize())))
	for p.rows%splits != 0 {
		splits--
	}
	return splits
}
