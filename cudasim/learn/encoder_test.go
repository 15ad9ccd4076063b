package learn

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

const cameraTask = "Isaac-Cartpole-Camera-Direct"

// eachTerm visits the definition of a convolution: output[o] is a bias and the sum of weight[w] input[i].
func (c convolution) eachTerm(visit func(o, w, i int)) {
	in, out, window := c.input, c.output(), c.kernel*c.kernel
	for o := range out.size() {
		filter, top, left := o/out.Width/out.Height, o/out.Width%out.Height*c.stride, o%out.Width*c.stride
		for k := range in.Channels * window {
			visit(o, filter*in.Channels*window+k, (k/window*in.Height+top+k%window/c.kernel)*in.Width+left+k%c.kernel)
		}
	}
}

// byDefinition returns the features of an image, and adds the gradient that follows from theirs.
func byDefinition(chain []convolution, layers, gradients []Layer, input, featureSlopes []float32) (features, inputSlopes []float32) {
	if len(chain) == 0 {
		return input, slices.Clone(featureSlopes)
	}
	c, layer := chain[0], layers[0]
	output, area := make([]float32, c.output().size()), c.output().Height*c.output().Width
	c.eachTerm(func(o, w, i int) { output[o] += layer.Weight[w] * input[i] })
	for o := range output {
		output[o] = max(0, output[o]+layer.Bias[o/area])
	}
	features, slopes := byDefinition(chain[1:], layers[1:], gradients[1:], output, featureSlopes)
	for o := range output {
		if output[o] == 0 {
			slopes[o] = 0
		}
		gradients[0].Bias[o/area] += slopes[o]
	}
	inputSlopes = make([]float32, len(input))
	c.eachTerm(func(o, w, i int) {
		gradients[0].Weight[w] += slopes[o] * input[i]
		inputSlopes[i] += slopes[o] * layer.Weight[w]
	})
	return features, inputSlopes
}

func halves(values []float32) (narrow []device.Half) {
	for _, value := range values {
		narrow = append(narrow, device.HalfOf(value))
	}
	return narrow
}

var encoderCases = []struct {
	library, settings string
	image             ImageShape
}{
	{"rsl_rl", "", ImageShape{6, 96, 96}},
	{"rl_games", "clip_observations=1", ImageShape{6, 96, 96}},
	{"skrl", "convolutions=[[40,3,1],[8,5,3]]", ImageShape{3, 22, 37}},
}

// Small whole numbers are exact in half precision, so a single misplaced term shows.
func TestEncodersFollowTheDefinitionOfAConvolution(t *testing.T) {
	for _, c := range encoderCases {
		t.Run(c.library, func(t *testing.T) {
			simtest.EachDevice(t, func(t *testing.T, d *device.Device) {
				checkEncoder(t, d, recipeWith(t, c.library, cameraTask, "num_steps_per_env=1 "+c.settings), c.image)
			})
		})
	}
}

func checkEncoder(t *testing.T, d *device.Device, recipe Recipe, image ImageShape) {
	order := []int32{2, 0, 1}
	rows, random, scope := len(order), rand.New(rand.NewPCG(1, 2)), d.NewScope()
	simtest.Close(t, scope)
	draw := func(n, most int, unit float32) (values []float32) {
		for range n {
			values = append(values, unit*float32(random.IntN(2*most+1)-most))
		}
		return values
	}
	m, err := newModel(recipe, Shape{4, 1, image}, true)
	simtest.Must(t, err)
	weights, width := m.zeroWeights(), m.networks[0].width(0)
	for i, layer := range weights.Encoder {
		weights.Encoder[i].Weight, weights.Encoder[i].Bias = draw(len(layer.Weight), 1, 1), draw(len(layer.Bias), 3, 1)
	}
	images, slopes := draw(rows*image.size(), 2, 1), draw(rows*width, 1, 1.0/64)
	features, gradients := device.Alloc[float32](scope, rows*width), device.Alloc[float32](scope, m.size())
	p := pass{scope: scope, rows: rows, levels: []floats{features.Pointer()}, slopes: []floats{device.Upload(scope, slopes).Pointer()}}
	a := agent{model: m, scope: scope, recipe: recipe, passes: []pass{p}, args: args{Parameters: device.Upload(scope, m.pack(weights)).Pointer()}}
	env := Environment{Rewards: device.Alloc[float32](scope, rows), Images: device.Upload(scope, halves(images))}
	simtest.Must(t, a.buildEncoder(t.Context(), d, env, true))
	e := a.encoder.on(a.stored, 0, device.Upload(scope, order).Pointer())
	e.prepareGradients(p, gradients.Pointer(), device.Alloc[float32](scope, m.end.firstSlice).Pointer())
	for i := range e {
		e[i].args.Splits = 2 // so that each takes several turns, as in a large minibatch
	}
	graph := scope.Capture(slices.Concat(e.packing(), a.encoder.on(a.stored, 0, device.Pointer[int32]{}).looking(a.images), e.encoding(), e.differentiating())...)
	simtest.Must(t, scope.Err())
	simtest.Must(t, errors.Join(graph.Run(), graph.Run()))

	if limit := float32(recipe.ClipObservations); limit > 0 {
		for i, pixel := range images {
			images[i] = max(-limit, min(pixel, limit))
		}
	}
	want, size := m.zeroWeights(), m.networks[0].sizes[0]
	for row, sample := range order {
		wanted, _ := byDefinition(m.convolutions, weights.Encoder, want.Encoder, simtest.Rows(images, rows)[sample], slopes[row*width:][:size])
		nearly(t, fmt.Sprint("features of row ", row), widen(read(t, features)[row*width:][:size]), widen(wanted), 0)
	}
	// The comparison is in the device's layout, where the places that hold no weight must be 0.
	nearly(t, "gradients", widen(read(t, gradients)), widen(m.pack(want)), 1e-6)
}

func TestConvolutionsCompileForEveryGPU(t *testing.T) {
	for _, c := range encoderCases[:2] {
		recipe := recipeWith(t, c.library, cameraTask, "")
		m, err := newModel(recipe, Shape{4, 1, c.image}, true)
		simtest.Must(t, err)
		for layer, architecture := range simtest.Architectures {
			program, err := newConvolutionProgram(m, layer, recipe, true, true)
			simtest.Must(t, err)
			simtest.CompileFor(t, architecture, program)
		}
	}
}
