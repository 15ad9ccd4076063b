// Training and play for small networks, whose layers take less time than their launches would.
// A team takes a group of rows through one net and back, without leaving its workspace.
#include "moments.cuh"
#include "optimizer.cuh"
#include "product.cuh"
#include "rollout.cuh"

template <int WIDTH>
FN auto transposed(Matrix<WIDTH> m) {
  return [m](int row, int column) { return m(column, row); };
}

constexpr int startOf(int level) { return level == 0 ? 0 : startOf(level - 1) + GROUP * WIDTHS[level - 1]; }

struct Pass {
  alignas(Quad) float weights[NET_SIZE];
  float levels[startOf(LAYERS + 1)];  // [level][row][column]
  float headGradients[GROUP * WIDTHS[LAYERS]];
};

// A layer within a pass. It takes a row of WIDTH, of which INPUTS are not constant, to OUTPUTS.
template <int L>
struct Layer {
  static constexpr int WIDTH = WIDTHS[L], INPUTS = UNITS[L], OUTPUTS = UNITS[L + 1], OFFSET = OFFSETS[L], FIRST = startOf(L);
  Matrix<WIDTH> weights, inputs;
  Matrix<WIDTHS[L + 1]> outputs;

  FN Layer(Pass& w) : weights{w.weights + OFFSET}, inputs{w.levels + FIRST}, outputs{inputs.first + GROUP * WIDTH} {}
};

FN Head headOf(Pass& w) { return Layer<LAYERS - 1>(w).outputs; }

// Sets the constant columns and the padding, and clears the first level for a group that is not full.
template <int L = 0>
FN void prepareLevels(Pass& w) {
  Layer<L> layer(w);
  each<GROUP>([&](Item row) {
    UNROLL for (int column = L == 0 ? 0 : layer.INPUTS; column < layer.WIDTH; column++) layer.inputs(row, column) = column == layer.INPUTS;
  });
  if constexpr (L + 1 < LAYERS) prepareLevels<L + 1>(w);
}

template <int L = 0>
FN void forward(Pass& w) {
  using This = Layer<L>;
  This layer(w);
  team::multiply<GROUP, This::WIDTH, This::OUTPUTS>(layer.inputs, transposed(layer.weights), [&](int row, int unit, float z) {
    layer.outputs(row, unit) = L + 1 < LAYERS ? activation(z) : z;
  });
  if constexpr (L + 1 < LAYERS) forward<L + 1>(w);
}

// Runs a net on the inputs that fill(feed) gives.
template <class Fill>
FN void evaluate(const Args& args, Pass& w, int net, Fill fill) {
  // The weights wait in registers, so that their loads overlap those of the inputs.
  Owned<Quad, NET_SIZE / 4> weights;
  each<NET_SIZE / 4>([&](Item i) { weights[i] = reinterpret_cast<const Quad*>(args.parameters + START + net * NET_SIZE)[i]; });
  prepareLevels(w);
  team::sync();
  fill([&](int row, int column, float input) { Layer<0>(w).inputs(row, column) = input; });
  each<NET_SIZE / 4>([&](Item i) { reinterpret_cast<Quad*>(w.weights)[i] = weights[i]; });
  team::sync();
  forward(w);
}

// Takes the gradient by a layer's outputs down to the weights. A level's gradient replaces its activations.
template <int L>
FN void backward(Pass& w, Matrix<WIDTHS[L + 1]> gradients, float* partials) {
  using This = Layer<L>;
  This layer(w);
  Matrix<This::WIDTH> byWeights{partials + This::OFFSET};
  team::multiply<This::OUTPUTS, GROUP, This::WIDTH>(transposed(gradients), layer.inputs, [&](int unit, int column, float sum) {
    byWeights(unit, column) = sum;
  });
  if constexpr (L > 0) {
    team::multiply<GROUP, This::OUTPUTS, This::INPUTS>(gradients, layer.weights, [&](int row, int column, float sum) {
      layer.inputs(row, column) = throughActivation(sum, layer.inputs(row, column));
    });
    backward<L - 1>(w, layer.inputs, partials);
  }
}

KERNEL(act, Args, Pass) {
  Share s = shareOf(item);
  evaluate(args, w, s.net, [&](auto feed) { observe(args, s.group, s.net == 0, feed); });
  respond(args, s.net, s.group, headOf(w));
}

// Each group is one split of the minibatch.
KERNEL(differentiate, Args, Pass) {
  Share s = shareOf(item);
  each<sizeof w.headGradients / sizeof(float)>([&](Item i) { w.headGradients[i] = 0; });
  evaluate(args, w, s.net, [&](auto feed) { gather(args, s.group, feed); });
  differentiateLoss(args, s.net, s.group, headOf(w), {w.headGradients});
  team::sync();
  backward<LAYERS - 1>(w, {w.headGradients}, args.partialGradients + (s.net * (Index)args.splits + s.group) * NET_SIZE);
}
