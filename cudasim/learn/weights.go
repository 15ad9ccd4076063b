package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Layer is a linear layer as PyTorch keeps it.
type Layer struct {
	Inputs int
	Weight []float32 // [len(Bias)][Inputs]
	Bias   []float32
}

func newLayer(inputs, outputs int) Layer {
	return Layer{inputs, make([]float32, inputs*outputs), make([]float32, outputs)}
}

// Weights is one number for each parameter: its value, or one of Adam's moments. A shared trunk
// appears in both networks.
type Weights struct {
	Actor, Critic []Layer
	Std           []float32 // the deviations, or their logarithms
}

// hidden lists the sizes of a network's hidden layers.
func hidden(layers []Layer) (sizes []int) {
	for _, layer := range layers[1:] {
		sizes = append(sizes, layer.Inputs)
	}
	return sizes
}

func (n network) zeroWeights() Weights {
	chain := func(outputs int) (layers []Layer) {
		for i, size := range append(slices.Clone(n.sizes[1:]), outputs) {
			layers = append(layers, newLayer(n.sizes[i], size))
		}
		return layers
	}
	return Weights{chain(n.actions), chain(1), make([]float32, n.actions)}
}

// eachRow pairs the rows of the weights with their places among the device's parameters. The
// actor comes last, so a shared trunk is its.
func (n network) eachRow(w Weights, parameters []float32, visit func(host, onDevice []float32)) {
	visit(w.Std, parameters[n.nets*n.netSize():][:len(w.Std)])
	for _, part := range []struct {
		layers       []Layer
		net, headRow int
	}{{w.Critic, n.nets - 1, n.actions}, {w.Actor, 0, 0}} {
		for index, layer := range part.layers {
			start := part.net*n.netSize() + n.offset(index)
			if index == n.layers()-1 {
				start += part.headRow * n.width(index)
			}
			for row := range layer.Bias {
				place := parameters[start+row*n.width(index):]
				visit(layer.Weight[row*layer.Inputs:][:layer.Inputs], place[:layer.Inputs])
				visit(layer.Bias[row:][:1], place[layer.Inputs:][:1])
			}
		}
	}
}

func (n network) pack(w Weights) []float32 {
	parameters := make([]float32, n.size())
	n.eachRow(w, parameters, func(host, onDevice []float32) { copy(onDevice, host) })
	return parameters
}

func (n network) unpack(parameters []float32) Weights {
	w := n.zeroWeights()
	n.eachRow(w, parameters, func(host, onDevice []float32) { copy(host, onDevice) })
	return w
}

func (n network) initialWeights(r Recipe, seed uint64) Weights {
	w, random := n.zeroWeights(), rand.New(rand.NewPCG(seed, 1))
	for i := range w.Std {
		if w.Std[i] = float32(r.InitStd); r.StdParameter != "std" {
			w.Std[i] = float32(math.Log(r.InitStd))
		}
	}
	const actorHeadGain, criticHeadGain = 0.01, 1
	initialize(w.Actor, r.Init, actorHeadGain, random)
	initialize(w.Critic, r.Init, criticHeadGain, random)
	return w
}

func initialize(layers []Layer, method string, headGain float64, random *rand.Rand) {
	for index, layer := range layers {
		uniform := func(values []float32) {
			for i := range values {
				values[i] = float32((2*random.Float64() - 1) / math.Sqrt(float64(layer.Inputs)))
			}
		}
		switch {
		case method == "default":
			uniform(layer.Weight)
			uniform(layer.Bias)
		case method == "zero_biases":
			uniform(layer.Weight)
		case index == len(layers)-1:
			orthogonal(layer, headGain, random)
		default:
			orthogonal(layer, math.Sqrt2, random)
		}
	}
}

// orthogonal draws a uniformly random matrix with orthonormal rows or columns, times the gain.
func orthogonal(layer Layer, gain float64, random *rand.Rand) {
	outputs := len(layer.Bias)
	normal := mat.NewDense(max(outputs, layer.Inputs), min(outputs, layer.Inputs), nil)
	normal.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, normal)
	var qr mat.QR
	var q, r mat.Dense
	qr.Factorize(normal)
	qr.QTo(&q)
	qr.RTo(&r)
	for i := range layer.Weight {
		long, short := i/layer.Inputs, i%layer.Inputs
		if outputs < layer.Inputs {
			long, short = short, long
		}
		layer.Weight[i] = float32(q.At(long, short) * math.Copysign(gain, r.At(short, short)))
	}
}
