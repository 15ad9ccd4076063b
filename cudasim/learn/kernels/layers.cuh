// What goes between the matrix products. Both activations keep 0 and 1 as they are, so these
// kernels run straight over the padding and the constant column.
#pragma once
#include "policy.cuh"

// Replaces each number of the item's share of values with change(value, other), reading all of
// them first so that the loads overlap.
template <class Change>
FN void rewrite(const LayerArgs& args, int item, const float* others, Change change) {
  Quad* values = reinterpret_cast<Quad*>(args.values);
  Index first = (Index)item * LAYER_QUADS;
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

KERNEL(activate, LayerArgs, NoWorkspace) {
  rewrite(args, item, args.values, [](float z, float) { return z > 0 ? z : ACTIVATION_ELU ? expf(z) - 1 : z * 0; });
}

// Turns the gradient by an activation into that by its argument.
KERNEL(backpropagate, LayerArgs, NoWorkspace) {
  rewrite(args, item, args.activations, [](float gradient, float a) { return a > 0 ? gradient : ACTIVATION_ELU ? gradient * (a + 1) : 0; });
}

KERNEL(setConstantColumn, ColumnArgs, NoWorkspace) {
  eachOfGroup(item, args.rows, [&](Item, Index row) { args.first[row * args.width] = 1; });
}
