// A convolution's gradients. convolution.cu includes this for training.
//
// Slopes are multiplied by the minibatch's rows and by a margin, which keeps them clear of the
// least numbers of half precision. One that passes the greatest is cut to it.
#pragma once

constexpr float SLOPE_MARGIN = 16, GREATEST_HALF = 65504;

FN float slopeScale(const ConvolutionArgs& args) { return SLOPE_MARGIN * args.rows; }

FN float throughReLU(float slope, float activation) { return activation > 0 ? fminf(fmaxf(slope, -GREATEST_HALF), GREATEST_HALF) : 0; }

#if LAST
// Takes the network's gradient through the last ReLU. An item is a run of one row's octets.
KERNEL(takeSlopes, ConvolutionArgs, NoWorkspace) {
  constexpr int AREA = OUTPUT_HEIGHT * OUTPUT_WIDTH, RUNS = (OUTPUT_PLANES * AREA + RUN - 1) / RUN;
  int row = item / RUNS;
  each<RUN>([&](Item i) {
    int place = item % RUNS * RUN + i, plane = place / AREA, y = place % AREA / OUTPUT_WIDTH, x = place % OUTPUT_WIDTH;
    if (plane >= OUTPUT_PLANES) return;
    Octet octet;
    UNROLL for (int k = 0; k < 8; k++) {
      Index feature = featureOf(row, plane * 8 + k, y, x);
      octet.at[k] = toHalf(throughReLU(slopeScale(args) * args.featureSlopes[feature], args.features[feature]));
    }
    slopesOf(args, row)[plane * CELLS + y * GRID.columns + x] = octet;
  });
}
#endif

#if !FIRST
struct BackwardSpace {
  Backward::Staged slopes;
  Octet activations[BACKWARD.columns * BACKWARD.span];
};

// Takes the slopes back through the filters, and through the ReLU of the layer before.
KERNEL(convolveBack, ConvolutionArgs, BackwardSpace) {
  Backward c(item);
  int firstPlane = c.group * BACKWARD.columns;
  stageCells<BACKWARD.columns, BACKWARD.span>(w.activations, inputsOf(args, c.row) + firstPlane * CELLS, c.first);
  c.add(w.slopes, slopesOf(args, c.row), HALO, args.backwardTiles);

  constexpr int PREVIOUS_CELLS = PREVIOUS.rows * PREVIOUS.columns;
  auto placeOf = [](Pixel p) { return p.channel / 8 * PREVIOUS_CELLS + p.y * PREVIOUS.columns + p.x; };
  Octet* slopes = args.previousSlopes + Index(c.row) * (CHANNELS / 8 * PREVIOUS_CELLS);
  c.sums.eachRow([&](int place, int i, auto pairOf) {
    if (c.first + place >= CELLS) return;
    Pixel corner = pixelOf(c.first + place, 0);
    Octet* cell = slopes + placeOf(corner);
    UNROLL for (int n = 0; n < BACKWARD.columns; n++) {
      Pixel inCell = pixelOf(0, (firstPlane + n) * 8);
      HalfPair activations = reinterpret_cast<HalfPair&>(w.activations[n * BACKWARD.span + place].at[i]);
      auto slope = [&](int k) { return throughReLU(pairOf(n)[k], toFloat(activations.at[k])); };
      if (isOnMap(corner.y + inCell.y, corner.x + inCell.x)) putPair(cell[placeOf(inCell)], i, slope(0), slope(1));
    }
  });
}
#endif

// Where the inputs are followed by 16 octets of ones, which give the biases' gradient.
constexpr int ONES = BY_FILTERS.depth * (BY_FILTERS.span + HALO);

struct FilterSpace {
  Octet inputs[ONES + 16], slopes[BY_FILTERS.columns * BY_FILTERS.span];
};

// The filters' gradient is inputs times slopes, summed over all positions of all rows. An item is
// a block of the filters for one split of those.
KERNEL(differentiateFilters, ConvolutionArgs, FilterSpace) {
  constexpr int SPAN = BY_FILTERS.span, DEPTH = BY_FILTERS.depth, COLUMNS = BY_FILTERS.columns, TAPPED = DEPTH * TAPS;
  constexpr int SPANS = (CELLS - HALO + SPAN - 1) / SPAN, GROUPS = OUTPUT_PLANES / COLUMNS, STAGES = PLANES / DEPTH;
  int group = item % GROUPS, stage = item / GROUPS % STAGES, split = item / GROUPS / STAGES;
  each<128>([&](Item i) { w.inputs[ONES + i / 8].at[i % 8] = toHalf(1); });

  Block<TAPPED / 2 + 1, COLUMNS> sums;
  ROLLED for (int share = split; share < args.rows * SPANS; share += args.splits) {
    int row = share / SPANS, first = share % SPANS * SPAN;
    stageCells<COLUMNS, SPAN>(w.slopes, slopesOf(args, row) + group * COLUMNS * CELLS, first);
    stageCells<DEPTH, SPAN + HALO>(w.inputs, inputsOf(args, row) + stage * DEPTH * CELLS, first);
    tile::awaitStaged();
    UNROLL_ON_GPU(SPAN <= 128 ? SPAN / 16 : 4) for (int k = 0; k < SPAN; k += 16) {
      auto at = [&](int n) { return n < TAPPED ? tapped(n, SPAN + HALO) + k : ONES; };
      sums.add([&](int top) { return tile::byColumns(w.inputs + at(2 * top), at(2 * top + 1) - at(2 * top)); },
               [&](int column) { return tile::byRows(w.slopes + column * SPAN + k); });
    }
    team::sync();
  }

  float* partials = args.partialGradients + Index(split) * SIZE + group * COLUMNS * 8;
  sums.eachRow([&](int inBlock, int i, auto pairOf) {
    int row = inBlock < TAPPED * 8 ? stage * TAPPED * 8 + inBlock : BIAS_ROW;
    if (inBlock < TAPPED * 8 ? !isWeight(row) : inBlock > TAPPED * 8 || stage > 0) return;
    UNROLL for (int n = 0; n < 2 * COLUMNS; n++) partials[row * OUTPUTS + n / 2 * 8 + i + n % 2] = pairOf(n / 2)[n % 2] / slopeScale(args);
  });
}

KERNEL(reduceFilters, ConvolutionArgs, NoWorkspace) {
  float squares = sumSplits<SIZE, SLICE>(args.partialGradients, args.splits, item, args.gradients);
  if (team::leader()) args.squares[item] = squares;
}
