package learn

import (
	"slices"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
)

// encoder runs the convolutions over some rows. Without images it has no layers, and no calls.
type encoder []encoderLayer

type encoderLayer struct {
	convolution
	module device.Module
	args   convolutionArgs
}

func (l encoderLayer) bind(kernel string, items int) device.Call {
	return device.Bind(l.module, kernel, new(l.args), items)
}

// filterTiles counts the tiles for the way forward and the way back, which the first layer lacks.
func (e encoder) filterTiles(layer int) (forward, backward int) {
	c := e[layer].convolution
	if layer > 0 {
		backward = c.packedTiles(c.backward(), c.outputs/8, c.planes())
	}
	return c.packedTiles(c.forward(), c.planes(), c.outputs/8), backward
}

func (e encoder) allocateFilters(scope *device.Scope, parameters floats) {
	for i := range e {
		a := &e[i].args
		forward, backward := e.filterTiles(i)
		a.Filters = parameters.Add(e[i].start)
		a.ForwardTiles, a.BackwardTiles = device.Alloc[packedTile](scope, forward).Pointer(), device.Alloc[packedTile](scope, backward).Pointer()
	}
}

// feeding returns an encoder with maps of its own, whose last layer writes a pass's inputs.
func (e encoder) feeding(p pass) encoder {
	e = slices.Clone(e)
	for i := range e {
		e[i].args.Rows, e[i].args.Features = int32(p.rows), p.levels[0]
		if i > 0 {
			e[i].args.Inputs = device.Alloc[octet](p.scope, p.rows*e[i].mapSize()).Pointer()
			e[i-1].args.Outputs = e[i].args.Inputs
		}
	}
	return e
}

// on returns an encoder that reads the stored images from a sample on, in an order or else as they lie.
func (e encoder) on(stored device.Pointer[octet], sample int, order device.Pointer[int32]) encoder {
	if e = slices.Clone(e); len(e) > 0 {
		e[0].args.Inputs, e[0].args.Order = stored.Add(sample*e[0].mapSize()), order
	}
	return e
}

// packing returns the calls that must come between a change of the parameters and a pass.
func (e encoder) packing() (calls []device.Call) {
	for i, l := range e {
		forward, backward := e.filterTiles(i)
		calls = append(calls, l.bind("packFilters", forward+backward))
	}
	return calls
}

// looking returns the calls that store the environments' images and encode them.
func (e encoder) looking(images device.Pointer[device.Half]) []device.Call {
	if len(e) == 0 {
		return nil
	}
	first := e[0]
	first.args.Images = images
	return append([]device.Call{first.bind("takeImages", int(first.args.Rows)*divide.Up(first.cells(), run))}, e.encoding()...)
}

func (e encoder) encoding() (calls []device.Call) {
	for _, l := range e {
		t := l.forward()
		calls = append(calls, l.bind("convolve", int(l.args.Rows)*t.spans(l.positions())*l.outputs/8/int(t.Columns)))
	}
	return calls
}

// filterBlocks counts the items of the filters' gradient for each split.
func (c convolution) filterBlocks() int {
	t := c.byFilters()
	return c.planes() / int(t.Depth) * c.outputs / 8 / int(t.Columns)
}

// prepareGradients allocates for the way back from the pass that the encoder feeds.
func (e encoder) prepareGradients(p pass, gradients, squares floats) {
	// The splits fill a large GPU once. They do not follow the device, so neither does the order of the sums.
	const multiprocessors = 132
	for i := range e {
		c, a := e[i].convolution, &e[i].args
		splits := max(1, min(p.rows*c.byFilters().spans(c.positions()), multiprocessors*c.budget().warps/c.filterBlocks()))
		a.Splits, a.PartialGradients = int32(splits), device.Alloc[float32](p.scope, splits*c.size()).Pointer()
		a.Slopes = device.Alloc[octet](p.scope, p.rows*c.outputs/8*c.cells()).Pointer()
		a.FeatureSlopes, a.Gradients, a.Squares = p.slopes[0], gradients.Add(c.start), squares.Add(c.firstSlice)
		if i > 0 {
			a.PreviousSlopes = e[i-1].args.Slopes
		}
	}
}

// differentiating returns the calls that take the features' gradient down to the filters'.
func (e encoder) differentiating() (calls []device.Call) {
	for i, l := range slices.Backward(e) {
		rows := int(l.args.Rows)
		if i == len(e)-1 {
			calls = append(calls, l.bind("takeSlopes", rows*divide.Up(l.output().size()/8, run)))
		}
		calls = append(calls, l.bind("differentiateFilters", int(l.args.Splits)*l.filterBlocks()), l.bind("reduceFilters", l.size()/l.slice()))
		if t := l.backward(); i > 0 {
			calls = append(calls, l.bind("convolveBack", rows*t.spans(l.cells())*l.planes()/int(t.Columns)))
		}
	}
	return calls
}
