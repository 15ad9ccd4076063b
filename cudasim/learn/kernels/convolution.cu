// One convolution with its ReLU, forward and back. Maps and factors are in half precision, and sums are floats.
#include "cells.cuh"

// Passes filters over a map of FROM planes, to give INTO planes. An item is SPAN positions of
// COLUMNS of those; it stages DEPTH planes at a time, and takes two taps in each step.
template <int FROM, int INTO, int POSITIONS, int SPAN, int DEPTH, int COLUMNS>
struct Correlation {
  static constexpr int STAGES = FROM / DEPTH, TAPPED = DEPTH * TAPS, STEPS = (TAPPED + 1) / 2;
  static constexpr int GROUPS = INTO / COLUMNS, SPANS = (POSITIONS + SPAN - 1) / SPAN, TILES = GROUPS * STAGES * STEPS * COLUMNS;
  using Staged = Octet[DEPTH * (SPAN + HALO)];

  unsigned row, first, group;
  Block<SPAN / 16, COLUMNS> sums;

  FN Correlation(unsigned item) : row(item / GROUPS / SPANS), first(item / GROUPS % SPANS * SPAN), group(item % GROUPS) {}

  // The filters' tiles are [group][stage][step][column]. Fills one with weight(depth, tap, output).
  template <class Weight>
  FN static void pack(PackedTile* tiles, int index, Weight weight) {
    int column = index % COLUMNS, step = index / COLUMNS % STEPS, stage = index / COLUMNS / STEPS % STAGES, group = index / COLUMNS / STEPS / STAGES;
    each<128>([&](Item i) {
      int k = i / 8, n = 2 * step + k / 8;
      float value = n < TAPPED ? weight((stage * DEPTH + n / TAPS) * 8 + k % 8, n % TAPS, (group * COLUMNS + column) * 8 + i % 8) : 0;
      tiles[index].at[tile::place(k, i % 8)] = toHalf(value);
    });
  }

  // A position's window starts so many cells before it.
  FN void add(Staged& staged, const Octet* map, int before, const PackedTile* filters) {
    ROLLED for (int stage = 0; stage < STAGES; stage++) {
      stageCells<DEPTH, SPAN + HALO>(staged, map + stage * DEPTH * CELLS, first - before);
      tile::awaitStaged();
      const PackedTile* tiles = filters + (group * STAGES + stage) * STEPS * COLUMNS;
      UNROLL_ON_GPU(STEPS) for (int step = 0; step < STEPS; step++) {
        int a = tapped(2 * step, SPAN + HALO), b = 2 * step + 1 < TAPPED ? tapped(2 * step + 1, SPAN + HALO) : a;
        sums.add([&](int top) { return tile::byRows(staged + a + 16 * top, b - a); }, [&](int column) { return tile::unpack(tiles[step * COLUMNS + column]); });
      }
      team::sync();
    }
  }
};

using Forward = Correlation<PLANES, OUTPUT_PLANES, CELLS - HALO, FORWARD.span, FORWARD.depth, FORWARD.columns>;
using Backward = Correlation<OUTPUT_PLANES, PLANES, CELLS, BACKWARD.span, BACKWARD.depth, BACKWARD.columns>;

// An item is a tile. The way back has the filters turned round, with inputs and outputs exchanged.
KERNEL(packFilters, ConvolutionArgs, NoWorkspace) {
  auto weight = [&](int depth, int tap, int output) { return args.filters[filterRow(depth, tap) * OUTPUTS + output]; };
  if (item < Forward::TILES) return Forward::pack(args.forwardTiles, item, weight);
  Backward::pack(args.backwardTiles, item - Forward::TILES, [&](int output, int tap, int depth) { return weight(depth, TAPS - 1 - tap, output); });
}

// The last layer's outputs are a network's inputs, in the order of channel, row and column.
FN Index featureOf(int row, int channel, int y, int x) { return Index(row) * FEATURE_WIDTH + ((channel * OUTPUT_HEIGHT + y) * OUTPUT_WIDTH + x); }

FN float rectified(float z) { return z < 0 ? 0 : z; }

struct ForwardSpace {
  Forward::Staged inputs;
};

KERNEL(convolve, ConvolutionArgs, ForwardSpace) {
  Forward c(item);
  int firstPlane = c.group * FORWARD.columns;
  const float* biases = args.filters + BIAS_ROW * OUTPUTS + firstPlane * 8;
  c.sums.eachRow([&](int, int i, auto pairOf) {
    UNROLL for (int n = 0; n < 2 * FORWARD.columns; n++) pairOf(n / 2)[n % 2] = biases[n / 2 * 8 + i + n % 2];
  });
  c.add(w.inputs, inputsOf(args, c.row), 0, args.forwardTiles);

  constexpr unsigned STRIDE = NEXT.stride, NEXT_CELLS = NEXT.rows * NEXT.columns;
  Octet* outputs = args.outputs + Index(c.row) * (STRIDE * STRIDE * OUTPUT_PLANES * NEXT_CELLS) + firstPlane * NEXT_CELLS;
  c.sums.eachRow([&](int place, int i, auto pairOf) {
    unsigned y = (c.first + place) / GRID.columns, x = (c.first + place) % GRID.columns;
    if (y >= OUTPUT_HEIGHT || x >= OUTPUT_WIDTH) return;
    if (LAST) {
      float* features = args.features + featureOf(c.row, firstPlane * 8 + i, y, x);
      UNROLL for (int n = 0; n < 2 * FORWARD.columns; n++) features[featureOf(0, n / 2 * 8 + n % 2, 0, 0)] = rectified(pairOf(n / 2)[n % 2]);
    } else if (y < NEXT.rows * STRIDE && x < NEXT.columns * STRIDE) {
      Octet* cell = outputs + ((y % STRIDE * STRIDE + x % STRIDE) * OUTPUT_PLANES * NEXT_CELLS + y / STRIDE * NEXT.columns + x / STRIDE);
      UNROLL for (int n = 0; n < FORWARD.columns; n++) putPair(cell[n * NEXT_CELLS], i, rectified(pairOf(n)[0]), rectified(pairOf(n)[1]));
    }
  });
}

#if FIRST
// Cuts the environments' images into cells. An item is a run of one image's cells.
KERNEL(takeImages, ConvolutionArgs, NoWorkspace) {
  constexpr int RUNS = (CELLS + RUN - 1) / RUN;
  const Half* image = args.images + Index(item / RUNS) * (CHANNELS * HEIGHT * WIDTH);
  Octet* map = args.inputs + Index(item / RUNS) * (PLANES * CELLS);
  each<RUN>([&](Item i) {
    int cell = item % RUNS * RUN + i;
    if (cell >= CELLS) return;
    // Several planes are read before any is written, so that the loads overlap.
    UNROLL_ON_GPU(PLANES <= 16 ? PLANES : 1) for (int first = 0; first < PLANES; first += FORWARD.depth) {
      Octet octets[FORWARD.depth];
      UNROLL for (int k = 0; k < 8 * FORWARD.depth; k++) {
        Pixel p = pixelOf(cell, 8 * first + k);
        Half seen = 8 * first + k < CELL_DEPTH && isOnMap(p.y, p.x) ? image[(p.channel * HEIGHT + p.y) * WIDTH + p.x] : Half{};
        octets[k / 8].at[k % 8] = CLIP_OBSERVATIONS == 0 ? seen : toHalf(clip(toFloat(seen), CLIP_OBSERVATIONS));
      }
      UNROLL for (int n = 0; n < FORWARD.depth; n++) map[(first + n) * CELLS + cell] = octets[n];
    }
  });
}
#endif

#if TRAINING
#include "convolution_back.cuh"
#endif
