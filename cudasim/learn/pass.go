package learn

import (
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
)

// pass runs a network over some rows.
type pass struct {
	network
	scope      *device.Scope
	module     device.Module
	parameters floats // the network's own
	rows       int
	partials   floats // a gradient for each split
	// The activations and their gradients, unless the pass is fused.
	levels, slopes []floats
}

func (p *pass) allocateLevels(from int) []floats {
	levels := make([]floats, p.layers()+1)
	for level := from; level < len(levels); level++ {
		levels[level] = device.Alloc[float32](p.scope, p.nets()*p.rows*p.width(level)).Pointer()
	}
	return levels
}

// prepare allocates the activations for so many rows.
func (p *pass) prepare(rows int) error {
	if p.rows = rows; !p.layered {
		return p.scope.Err()
	}
	p.levels = p.allocateLevels(0)
	for level, size := range p.sizes {
		column := &columnArgs{p.levels[level].Add(size), int32(p.nets() * p.rows), int32(p.width(level))}
		call := device.Bind(p.module, "setConstantColumn", column, divide.Up(p.nets()*p.rows, group))
		if err := p.scope.Err(); err != nil {
			return err
		}
		if err := call.Run(); err != nil {
			return err
		}
	}
	return nil
}

// bind points the arguments at the pass.
func (p *pass) bind(kernel string, a args, items int) device.Call {
	a.Rows, a.Splits, a.PartialGradients = int32(p.rows), int32(p.splits()), p.partials
	if p.levels != nil {
		a.Inputs, a.Heads = p.levels[0], p.levels[p.layers()]
	}
	if p.slopes != nil {
		a.HeadGradients = p.slopes[p.layers()]
	}
	return device.Bind(p.module, kernel, &a, items)
}

// overGroups binds a kernel that has so many items for each group of rows.
func (p *pass) overGroups(kernel string, a args, each int) device.Call {
	return p.bind(kernel, a, each*divide.Up(p.rows, group))
}

// feeding is the kernel that writes the inputs, unless an encoder has.
func (p *pass) feeding(kernel string, a args) []device.Call {
	if p.encoded {
		return nil
	}
	return []device.Call{p.overGroups(kernel, a, 1)}
}

// acting returns the calls that turn the environments' observations into their actions and values.
func (p *pass) acting(a args) []device.Call {
	if !p.layered {
		return []device.Call{p.overGroups("act", a, p.nets())}
	}
	return slices.Concat(p.feeding("feedObservations", a), p.forward(), []device.Call{p.overGroups("actOnHeads", a, p.nets())})
}

// prepareGradients is prepare for the way back.
func (p *pass) prepareGradients() {
	p.partials = device.Alloc[float32](p.scope, p.nets()*p.splits()*p.netSize()).Pointer()
	switch {
	case p.encoded:
		p.slopes = p.allocateLevels(0)
	case p.layered:
		p.slopes = p.allocateLevels(1)
	}
}

// differentiating returns the calls that find a minibatch's gradient, in a part for each split.
func (p *pass) differentiating(a args) []device.Call {
	if !p.layered {
		return []device.Call{p.overGroups("differentiate", a, p.nets())}
	}
	return slices.Concat(p.feeding("feedMinibatch", a), p.forward(), []device.Call{p.overGroups("differentiateHeads", a, p.nets())}, p.backward())
}

// reducing sums the splits. The actor's network also keeps the books, and sums the deviations' gradients.
func (p *pass) reducing(a args) device.Call {
	const bookkeepers = 2
	items := p.nets() * p.netSize() / p.slice()
	if p.actor != absent {
		items += bookkeepers + p.actions
	}
	return p.bind("reduceGradients", a, items)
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
	quads := p.nets() * p.rows * p.width(level) / 4
	return device.Bind(p.module, kernel, &layerArgs{values, p.levels[level], int64(quads)}, divide.Up(quads, layerQuads))
}

func (p *pass) forward() (calls []device.Call) {
	for layer := range p.layers() {
		calls = append(calls, p.scope.Multiply(device.Product{
			A: p.rowsOf(p.levels, layer, p.rows), B: transposed(p.layerOf(p.parameters, layer)), C: p.rowsOf(p.levels, layer+1, p.rows),
			Rows: p.rows, Inner: p.width(layer), Columns: p.units(layer + 1), Batch: p.nets(),
		}))
		if layer+1 < p.layers() {
			calls = append(calls, p.elementwise("activate", p.levels[layer+1], layer+1))
		}
	}
	return calls
}

// backward takes the head's gradient, at the last of the levels, down to the weights. A weight's
// gradient is a small matrix summed over many rows, so the rows are split to fill the device.
func (p *pass) backward() (calls []device.Call) {
	splits := p.splits()
	for layer := p.layers() - 1; layer >= 0; layer-- {
		calls = append(calls, p.scope.Multiply(device.Product{
			A: transposed(p.rowsOf(p.slopes, layer+1, p.rows/splits)), B: p.rowsOf(p.levels, layer, p.rows/splits), C: p.layerOf(p.partials, layer),
			Rows: p.units(layer + 1), Inner: p.rows / splits, Columns: p.width(layer), Batch: p.nets() * splits,
		}))
		if layer > 0 || p.encoded {
			calls = append(calls, p.scope.Multiply(device.Product{
				A: p.rowsOf(p.slopes, layer+1, p.rows), B: p.layerOf(p.parameters, layer), C: p.rowsOf(p.slopes, layer, p.rows),
				Rows: p.rows, Inner: p.units(layer + 1), Columns: p.units(layer), Batch: p.nets(),
			}))
		}
		if layer > 0 {
			calls = append(calls, p.elementwise("backpropagate", p.slopes[layer], layer))
		}
	}
	return calls
}

// splits is a fused pass's groups. Otherwise it is the largest divisor of the rows that leaves each
// split worth a product, and all the partial gradients within a GPU's cache.
func (p *pass) splits() int {
	if !p.layered {
		return divide.Up(p.rows, group)
	}
	const most, leastRows, mostPartials = 64, 256, 5 << 20
	splits := max(1, min(most, p.rows/leastRows, mostPartials/(p.nets()*p.netSize())))
	for p.rows%splits != 0 {
		splits--
	}
	return splits
}
