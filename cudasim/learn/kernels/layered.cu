// Training and play for networks of any size: what goes before, between and after the matrix
// products, which the host launches. A level is [net][row][column] in device memory.
#include "moments.cuh"
#include "optimizer.cuh"
#include "rollout.cuh"

template <int LEVEL>
FN Matrix<WIDTHS[LEVEL]> rowsOf(const Args& args, float* level, int net, int group) {
  constexpr int WIDTH = WIDTHS[LEVEL];
  return {level + (net * (Index)args.rows + group * GROUP) * WIDTH};
}

// Writes an input to each net's copy.
FN auto feeder(const Args& args, int group) {
  return [&args, group](int i, int column, float input) {
    for (int net = 0; net < NETS; net++) rowsOf<0>(args, args.inputs, net, group)(i, column) = input;
  };
}

KERNEL(feedObservations, Args, NoWorkspace) { observe(args, item, true, feeder(args, item)); }

KERNEL(feedMinibatch, Args, NoWorkspace) { gather(args, item, feeder(args, item)); }

KERNEL(actOnHeads, Args, NoWorkspace) {
  auto [net, group] = shareOf(item);
  respond(args, net, group, rowsOf<LAYERS>(args, args.heads, net, group));
}

KERNEL(differentiateHeads, Args, NoWorkspace) {
  auto [net, group] = shareOf(item);
  differentiateLoss(args, net, group, rowsOf<LAYERS>(args, args.heads, net, group), rowsOf<LAYERS>(args, args.headGradients, net, group));
}

// Replaces each number of the item's share of values with change(value, other), reading all of
// them first so that the loads overlap. Items go from the end, which the product before has left in
// the cache, to the start, which the next product reads first.
template <class Change>
FN void rewrite(const LayerArgs& args, int item, const float* others, Change change) {
  Quad* values = reinterpret_cast<Quad*>(args.values);
  Index first = ((args.quads - 1) / LAYER_QUADS - item) * LAYER_QUADS;
  Owned<Quad, LAYER_QUADS> own, other;
  each<LAYER_QUADS>([&](Item i) {
    if (first + i < args.quads) own[i] = values[first + i], other[i] = reinterpret_cast<const Quad*>(others)[first + i];
  });
  each<LAYER_QUADS>([&](Item i) {
    if (first + i >= args.quads) return;
    UNROLL for (int k = 0; k < 4; k++) own[i].at[k] = change(own[i].at[k], other[i].at[k]);
    values[first + i] = own[i];
  });
}

// These two run straight over the padding and the constant column.
KERNEL(activate, LayerArgs, NoWorkspace) {
  rewrite(args, item, args.values, [](float z, float) { return activation(z); });
}

KERNEL(backpropagate, LayerArgs, NoWorkspace) {
  rewrite(args, item, args.activations, [](float gradient, float a) { return throughActivation(gradient, a); });
}

KERNEL(setConstantColumn, ColumnArgs, NoWorkspace) {
  eachOfGroup(item, args.rows, [&](Item, Index row) { args.first[row * args.width] = 1; });
}
