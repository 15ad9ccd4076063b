package learn

import (
	"fmt"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/divide"
)

// ImageShape is the size of an image, or of a convolution's output.
type ImageShape struct{ Channels, Height, Width int }

func (s ImageShape) size() int { return s.Channels * s.Height * s.Width }

// convolution is the shape of one layer of an encoder; cells.cuh explains the terms.
type convolution struct {
	input                   ImageShape
	outputs, kernel, stride int
	place
}

// grid is the cells of a convolution's input.
type grid struct{ Stride, Rows, Columns int32 }

func (c convolution) output() ImageShape {
	side := func(pixels int) int { return (pixels-c.kernel)/c.stride + 1 }
	return ImageShape{c.outputs, side(c.input.Height), side(c.input.Width)}
}

func (c convolution) grid() grid {
	return grid{int32(c.stride), int32(c.output().Height + c.reach() - 1), int32(c.output().Width + c.reach() - 1)}
}

// reach is a window's side, in cells.
func (c convolution) reach() int  { return divide.Up(c.kernel, c.stride) }
func (c convolution) taps() int   { return c.reach() * c.reach() }
func (c convolution) cells() int  { return int(c.grid().Rows) * int(c.grid().Columns) }
func (c convolution) halo() int   { return (c.reach() - 1) * int(c.grid().Columns+1) }
func (c convolution) planes() int { return divide.Up(c.input.Channels*c.stride*c.stride, 8) }

// mapSize is the octets of one sample's input.
func (c convolution) mapSize() int { return c.planes() * c.cells() }

func (c convolution) biasRow() int { return c.planes() * c.taps() * 8 }
func (c convolution) size() int    { return divide.Up((c.biasRow()+1)*c.outputs, block) * block }

// slice is how many weights an item sums the gradients of: as for a network, few if they are few.
func (c convolution) slice() int {
	if c.size() < 8192 {
		return 8
	}
	return 32
}

// eachWeight pairs a layer's numbers with their places among the device's parameters.
func (c convolution) eachWeight(layer Layer, parameters []float32, visit func(host, onDevice []float32)) {
	filters := parameters[c.start:]
	visit(layer.Bias, filters[c.biasRow()*c.outputs:][:c.outputs])
	for i := range layer.Weight {
		output, channel, y, x := i/layer.Inputs, i%layer.Inputs/(c.kernel*c.kernel), i/c.kernel%c.kernel, i%c.kernel
		depth, tap := (y%c.stride*c.stride+x%c.stride)*c.input.Channels+channel, y/c.stride*c.reach()+x/c.stride
		row := (depth/8*c.taps()+tap)*8 + depth%8
		visit(layer.Weight[i:][:1], filters[row*c.outputs+output:][:1])
	}
}

// Limits on an encoder. A team must be able to stage the rows of cells that a window covers.
const maxConvolutions, maxChannels, maxKernel, maxHalo, maxFeatures = 6, 256, 8, 2048, 1 << 16

// newConvolutions chains a recipe's convolutions, or names the one that does not suit the images.
func newConvolutions(specs [][3]int, image ImageShape) (chain []convolution, err error) {
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("images of %dx%d are %s", image.Width, image.Height, fmt.Sprintf(format, args...))
	}
	least := 1
	for i := len(specs) - 1; i >= 0; i-- {
		least = (least-1)*specs[i][2] + specs[i][1]
	}
	if min(image.Width, image.Height) < least {
		return nil, refuse("too small for the agent's convolutions, which need %dx%d or more", least, least)
	}
	input := image
	for i, spec := range specs {
		c := convolution{input: input, outputs: spec[0], kernel: spec[1], stride: spec[2]}
		if c.halo() > maxHalo {
			return nil, refuse("too wide for the agent's convolution %d; use narrower ones, or a larger stride", i+1)
		}
		chain, input = append(chain, c), c.output()
	}
	if input.size() > maxFeatures {
		return nil, refuse("too large for the agent's convolutions, which would leave %d features, of at most %d", input.size(), maxFeatures)
	}
	return chain, nil
}

// tiling is an item's share of a product: Span positions, Depth planes of inputs at a time, and
// Columns planes of outputs.
type tiling struct{ Span, Depth, Columns int32 }

func (t tiling) spans(positions int) int { return divide.Up(positions, int(t.Span)) }

// budget is what a team may use of a multiprocessor.
type budget struct {
	warps        int // resident together
	tiles        int // of sums, at four registers each
	stagedOctets int
}

// budget gives few channels, which wait on memory, more teams and longer loads. Many channels wait on the
// tensor cores, and get large blocks of sums.
func (c convolution) budget() budget {
	if c.outputs <= 16 {
		return budget{warps: 12, tiles: 28, stagedOctets: 1140}
	}
	return budget{warps: 8, tiles: 40, stagedOctets: 760}
}

func largestDivisor(n int, fits func(divisor int) bool) int {
	for divisor := n; divisor > 1; divisor-- {
		if n%divisor == 0 && fits(divisor) {
			return divisor
		}
	}
	return 1
}

// evenSpan cuts the positions into the fewest equal spans of at most so many tiles.
func evenSpan(positions, mostTiles int) int {
	return 16 * divide.Evenly(divide.Up(positions, 16), max(1, mostTiles))
}

// correlation is the tiling of a pass of the filters from some planes into others.
func (c convolution) correlation(from, into, positions int) tiling {
	b := c.budget()
	columns := largestDivisor(into, func(columns int) bool { return columns <= 4 })
	span := evenSpan(positions, min(b.tiles/2, b.tiles*4/5/columns))
	depth := largestDivisor(from, func(depth int) bool { return depth*(span+c.halo()) <= b.stagedOctets })
	return tiling{int32(span), int32(depth), int32(columns)}
}

func (c convolution) positions() int   { return c.cells() - c.halo() }
func (c convolution) forward() tiling  { return c.correlation(c.planes(), c.outputs/8, c.positions()) }
func (c convolution) backward() tiling { return c.correlation(c.outputs/8, c.planes(), c.cells()) }

// byFilters is the tiling of the filters' gradient.
func (c convolution) byFilters() tiling {
	b := c.budget()
	fits := func(depth, columns int) bool {
		const leastSpan = 64
		return (depth*c.taps()/2+1)*columns <= b.tiles && depth*c.halo()+(depth+columns)*leastSpan <= b.stagedOctets
	}
	columns := largestDivisor(c.outputs/8, func(columns int) bool { return fits(1, columns) })
	depth := largestDivisor(c.planes(), func(depth int) bool { return fits(depth, columns) })
	span := evenSpan(c.positions(), max(4, (b.stagedOctets-16-depth*c.halo())/(depth+columns)/16))
	return tiling{int32(span), int32(depth), int32(columns)}
}

// packedTiles counts the tiles of the filters for a correlation.
func (c convolution) packedTiles(t tiling, from, into int) int {
	return from / int(t.Depth) * divide.Up(int(t.Depth)*c.taps(), 2) * into
}

type (
	octet      [8]device.Half
	packedTile [128]device.Half
)

type convolutionArgs struct {
	Images                      device.Pointer[device.Half]
	Order                       device.Pointer[int32] // of the inputs' rows; null for all
	Inputs, Outputs             device.Pointer[octet]
	Slopes, PreviousSlopes      device.Pointer[octet]
	ForwardTiles, BackwardTiles device.Pointer[packedTile]

	Features, FeatureSlopes                       floats
	Filters, PartialGradients, Gradients, Squares floats
	Rows, Splits                                  int32
}

// run is the octets or cells in an item of the kernels that only rearrange them.
const run = 128

func newConvolutionProgram(m model, layer int, r Recipe, training, withLanes bool) (device.Program, error) {
	program, err := device.NewProgram(fmt.Sprint("convolution ", layer+1), "convolution.cu", files)
	if err != nil {
		return program, err
	}
	c, last := m.convolutions[layer], len(m.convolutions)-1
	var h device.Header
	device.Declare[grid](&h)
	device.Declare[tiling](&h)
	device.Declare[convolutionArgs](&h)
	declareConstants(&h, []constant{
		{"CHANNELS", c.input.Channels}, {"HEIGHT", c.input.Height}, {"WIDTH", c.input.Width},
		{"OUTPUTS", c.outputs}, {"OUTPUT_HEIGHT", c.output().Height}, {"OUTPUT_WIDTH", c.output().Width},
		{"KERNEL_SIZE", c.kernel}, {"REACH", c.reach()}, {"PLANES", c.planes()}, {"SIZE", c.size()}, {"SLICE", c.slice()}, {"RUN", run},
		{"GRID", c.grid()}, {"PREVIOUS", m.convolutions[max(0, layer-1)].grid()}, {"NEXT", m.convolutions[min(last, layer+1)].grid()},
		{"FORWARD", c.forward()}, {"BACKWARD", c.backward()}, {"BY_FILTERS", c.byFilters()},
		{"FEATURE_WIDTH", m.networks[0].width(0)}, {"CLIP_OBSERVATIONS", r.ClipObservations},
	})
	program.Files["convolution.h"] = h.String() + fmt.Sprintf("#define FIRST %v\n#define LAST %v\n#define TRAINING %v\n", layer == 0, layer == last, training)
	return program, program.SetTarget(targetOf(withLanes, c.budget().warps))
}
