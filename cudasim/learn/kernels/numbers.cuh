// What the networks' kernels share with the convolutions'.
#pragma once
#include "team.cuh"

using Index = long long;

struct alignas(16) Quad {
  float at[4];
};

// A limit of 0 is none. NaN passes, so that it ends in a diverged world.
FN float clip(float x, float limit) { return limit == 0 ? x : x < -limit ? -limit : x > limit ? limit : x; }

// A backward pass leaves SIZE gradients for each split of the minibatch's rows. Sums a slice of them, and
// returns its squares. Where it has fewer quads than the team has lanes, several lanes share each.
template <int SIZE, int LENGTH>
FN float sumSplits(const float* partials, int splits, int slice, float* gradients) {
  constexpr int QUADS = LENGTH / 4, WAYS = TEAM > QUADS ? TEAM / QUADS : 1;
  float squares = 0;
  each<QUADS * WAYS>([&](Item i) {
    int quad = slice * QUADS + i % QUADS, way = i / QUADS;
    Quad sum = {};
    UNROLL_ON_GPU(16) for (int split = way; split < splits; split += WAYS) {
      Quad part = reinterpret_cast<const Quad*>(partials)[(Index)split * (SIZE / 4) + quad];
      UNROLL for (int k = 0; k < 4; k++) sum.at[k] += part.at[k];
    }
    UNROLL for (float& g : sum.at) g = team::sum<QUADS>(g);
    if (way > 0) return;
    reinterpret_cast<Quad*>(gradients)[quad] = sum;
    UNROLL for (float g : sum.at) squares += g * g;
  });
  return team::sum(squares);
}
