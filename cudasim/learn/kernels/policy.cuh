// What all the learning kernels share.
//
// Activations are [net][row][column], with one net for a shared trunk and two otherwise. Each
// hidden row ends in a constant 1, so a bias is a column of the weights and the matrix products
// add it and find its gradient. The last layer has the action means in its first ACTIONS columns
// of the first net, and the value in the next column of the last net.
#pragma once
#include "random.cuh"
#include "learn.h"

using Index = long long;

struct alignas(16) Quad {
  float at[4];
};

// A limit of 0 is none. NaN passes, so that it ends in a diverged world.
FN float clip(float x, float limit) { return limit == 0 ? x : x < -limit ? -limit : x > limit ? limit : x; }

FN float standardize(float x, const Moments& moments) { return (x - moments.centre) * moments.inverseScale; }

FN float normalizeObservation(const Args& args, float x, int column) {
  return OBS_NORMALIZATION ? clip(standardize(x, args.observationMoments[column]), NORMALIZED_CLIP) : x;
}

// Writes an input to each net's copy.
FN void feed(const Args& args, Index row, int column, float value) {
  for (int net = 0; net < NETS; net++) args.inputs[(net * (Index)args.rows + row) * INPUT_WIDTH + column] = value;
}

FN Index meanAt(Index row, int action) { return row * HEAD_WIDTH + action; }
FN Index valueAt(const Args& args, Index row) { return ((NETS - 1) * (Index)args.rows + row) * HEAD_WIDTH + ACTIONS; }

struct Deviation {
  float sigma;
  float logSlope;  // of log sigma by the parameter
};

FN Deviation deviation(const Args& args, int action) {
  float parameter = args.parameters[NETS * NET_SIZE + action];
  if (STD_PARAMETER_STD) return {fmaxf(parameter, 1e-6f), 1 / fmaxf(parameter, 1e-6f)};
  float clamped = STD_PARAMETER_CLAMPED_LOG_STD ? fminf(fmaxf(parameter, -20), 2) : parameter;
  return {expf(clamped), float(clamped == parameter)};
}

constexpr float LOG_ROOT_TWO_PI = 0.918938533f;

// Of a draw z deviations from the mean.
FN float logDensity(float z, float sigma) { return -z * z / 2 - logf(sigma) - LOG_ROOT_TWO_PI; }

// Calls work(row) on the lane's rows of the item's group.
template <class Work>
FN void eachOfGroup(int item, int rows, Work work) {
  each<GROUP>([&](Item i) {
    if (item * GROUP + i < rows) work(i, item * GROUP + i);
  });
}

// Calls work(row, column) on the item's group of rows, with neighbouring lanes on neighbouring numbers.
template <int COLUMNS, class Work>
FN void eachCellOfGroup(int item, int rows, Work work) {
  int cells = (rows - item * GROUP < GROUP ? rows - item * GROUP : GROUP) * COLUMNS;
  UNROLL_ON_GPU(4) for (int cell = team::lane(); cell < cells; cell += TEAM) work(item * GROUP + cell / COLUMNS, cell % COLUMNS);
}
