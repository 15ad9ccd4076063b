// What all the learning kernels share.
//
// A program has one net, or two of one shape. ACTOR and CRITIC number them: alike for a shared
// trunk, and -1 for one that is another program's. Each row of a level of activations ends
// in a constant 1, so a bias is a column of the weights and the matrix products add it and find its
// gradient. The last level, the head, has the action means in its first ACTIONS columns of the
// ACTOR, and the value in the next column of the CRITIC.
#pragma once
#include "numbers.cuh"
#include "random.cuh"
#include "learn.h"

FN float standardize(float x, const Moments& moments) { return (x - moments.centre) * moments.inverseScale; }

FN float normalizeObservation(const Args& args, float x, int column) {
  return OBS_NORMALIZATION ? clip(standardize(x, args.observationMoments[column]), NORMALIZED_CLIP) : x;
}

constexpr int VALUE = ACTIONS;

template <int WIDTH>
struct Matrix {
  float* first;
  FN float& operator()(int row, int column) const { return first[row * WIDTH + column]; }
};

// One net's head, or its gradient, for a group of rows.
using Head = Matrix<WIDTHS[LAYERS]>;

// Both activations keep 0 and 1 as they are.
FN float activation(float z) { return z > 0 ? z : ACTIVATION_ELU ? expf(z) - 1 : z * 0; }

// Turns the gradient by an activation into that by its argument.
FN float throughActivation(float gradient, float a) { return a > 0 ? gradient : ACTIVATION_ELU ? gradient * (a + 1) : 0; }

struct Deviation {
  float sigma;
  float logSlope;  // of log sigma by the parameter
};

FN Deviation deviation(const Args& args, int action) {
  float parameter = args.parameters[DEVIATIONS + action];
  if (STD_PARAMETER_STD) return {fmaxf(parameter, 1e-6f), 1 / fmaxf(parameter, 1e-6f)};
  float clamped = STD_PARAMETER_CLAMPED_LOG_STD ? fminf(fmaxf(parameter, -20), 2) : parameter;
  return {expf(clamped), float(clamped == parameter)};
}

constexpr float LOG_ROOT_TWO_PI = 0.918938533f;

// Of a draw z deviations from the mean.
FN float logDensity(float z, float sigma) { return -z * z / 2 - logf(sigma) - LOG_ROOT_TWO_PI; }

FN int groupsOf(const Args& args) { return (args.rows + GROUP - 1) / GROUP; }

// In a kernel with an item for each group of each net.
struct Share {
  int net, group;
};

FN Share shareOf(int item) { return {item % NETS, item / NETS}; }

// Calls work(i, row) on the lane's rows of a group, where i is the row's place in it.
template <class Work>
FN void eachOfGroup(int group, int rows, Work work) {
  each<GROUP>([&](Item i) {
    if (group * GROUP + i < rows) work(i, group * GROUP + i);
  });
}

// Calls write(i, row, column, read(i, row, column)) on a group, with neighbouring lanes on
// neighbouring numbers. It reads a batch before it writes any, so that the loads overlap.
template <int COLUMNS, class Read, class Write>
FN void moveCellsOfGroup(int group, int rows, Read read, Write write) {
  constexpr int BATCH = TEAM * (COLUMNS < 8 ? COLUMNS : 8);
  int top = group * GROUP, cells = (rows - top < GROUP ? rows - top : GROUP) * COLUMNS;
  UNROLL_ON_GPU(1) for (int first = 0; first < GROUP * COLUMNS; first += BATCH) {
    Owned<float, BATCH> values;
    each<BATCH>([&](Item k) {
      int cell = first + k < cells ? first + k : 0;
      values[k] = read(cell / COLUMNS, top + cell / COLUMNS, cell % COLUMNS);
    });
    each<BATCH>([&](Item k) {
      if (int cell = first + k; cell < cells) write(cell / COLUMNS, top + cell / COLUMNS, cell % COLUMNS, values[k]);
    });
  }
}
