package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Layer is a linear layer or a convolution, as PyTorch keeps it.
type Layer struct {
	Inputs int       // of each output: for a convolution, channels x Kernel x Kernel
	Weight []float32 // [len(Bias)][Inputs]
	Bias   []float32
	Kernel int // 0 for a linear layer
}

func newLayer(inputs, outputs, kernel int) Layer {
	return Layer{inputs, make([]float32, inputs*outputs), make([]float32, outputs), kernel}
}

// shape is that of PyTorch's weight.
func (l Layer) shape() []int {
	if l.Kernel == 0 {
		return []int{len(l.Bias), l.Inputs}
	}
	return []int{len(l.Bias), l.Inputs / (l.Kernel * l.Kernel), l.Kernel, l.Kernel}
}

// Weights is one number for each parameter: its value, or one of Adam's moments. A shared trunk
// appears in both networks, and the Encoder then serves both.
type Weights struct {
	Encoder, Actor, Critic []Layer
	Std                    []float32 // the deviations, or their logarithms
}

// hidden lists the sizes of a network's hidden layers.
func hidden(layers []Layer) (sizes []int) {
	for _, layer := range layers[1:] {
		sizes = append(sizes, layer.Inputs)
	}
	return sizes
}

func (n network) zeroLayers(outputs int) (layers []Layer) {
	for i, size := range append(slices.Clone(n.sizes[1:]), outputs) {
		layers = append(layers, newLayer(n.sizes[i], size, 0))
	}
	return layers
}

func (m model) zeroWeights() Weights {
	w := Weights{Actor: m.networks[0].zeroLayers(m.actions), Critic: m.valuer().zeroLayers(1), Std: make([]float32, m.actions)}
	for _, c := range m.convolutions {
		w.Encoder = append(w.Encoder, newLayer(c.input.Channels*c.kernel*c.kernel, c.outputs, c.kernel))
	}
	return w
}

// eachRow pairs the rows of a net's layers with their places among the device's parameters.
func (n network) eachRow(layers []Layer, net, headRow int, parameters []float32, visit func(host, onDevice []float32)) {
	for index, layer := range layers {
		start := n.start + net*n.netSize() + n.offset(index)
		if index == n.layers()-1 {
			start += headRow * n.width(index)
		}
		for row := range layer.Bias {
			place := parameters[start+row*n.width(index):]
			visit(layer.Weight[row*layer.Inputs:][:layer.Inputs], place[:layer.Inputs])
			visit(layer.Bias[row:][:1], place[layer.Inputs:][:1])
		}
	}
}

// eachRun pairs all the weights with their places. The actor comes last, so a shared trunk is its.
func (m model) eachRun(w Weights, parameters []float32, visit func(host, onDevice []float32)) {
	visit(w.Std, parameters[m.end.start:][:len(w.Std)])
	for i, layer := range w.Encoder {
		m.convolutions[i].eachWeight(layer, parameters, visit)
	}
	m.valuer().eachRow(w.Critic, m.valuer().critic, m.actions, parameters, visit)
	m.networks[0].eachRow(w.Actor, 0, 0, parameters, visit)
}

func (m model) pack(w Weights) []float32 {
	parameters := make([]float32, m.size())
	m.eachRun(w, parameters, func(host, onDevice []float32) { copy(onDevice, host) })
	return parameters
}

func (m model) unpack(parameters []float32) Weights {
	w := m.zeroWeights()
	m.eachRun(w, parameters, func(host, onDevice []float32) { copy(host, onDevice) })
	return w
}

func (m model) initialWeights(r Recipe, seed uint64) Weights {
	w, random := m.zeroWeights(), rand.New(rand.NewPCG(seed, 1))
	for i := range w.Std {
		if w.Std[i] = float32(r.InitStd); r.StdParameter != "std" {
			w.Std[i] = float32(math.Log(r.InitStd))
		}
	}
	const actorHeadGain, criticHeadGain = 0.01, 1
	initialize(slices.Concat(w.Encoder, w.Actor), r.Init, actorHeadGain, random)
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
