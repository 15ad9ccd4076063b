// The ring of a world's latest frames, and the observation that is stacked from it.
#pragma once
#include "placed.cuh"
#include "looks.h"

constexpr bool STACKS_COLOURS = FRAMES > 0 && CHANNELS > 0;

struct Frame {
  unsigned char* colours;  // a plane for each channel
  unsigned* totals;        // of each plane
  float* depths;
  int* geoms;
};

FN Frame frameIn(const Film& film, long long world, int slot) {
  long long frame = world * RING + slot;
  return {film.colours + frame * CHANNELS * PIXELS, film.totals + frame * MOST_CHANNELS, film.depths + frame * PIXELS, film.segments + frame * PIXELS};
}

// N bytes, which are held in whole words if they fill them.
template <int N, bool IN_WORDS = N % 4 == 0>
struct Bytes : Run<unsigned char, N> {
  FN int operator[](int i) const { return this->at[i]; }
  FN unsigned sum() const { return this->at[0] + (N > 1 ? this->at[N - 1] : 0); }
};

template <int N>
struct Bytes<N, true> : Run<unsigned, N / 4> {
  FN unsigned operator[](int i) const { return this->at[i / 4] >> i % 4 * 8 & 255; }
  FN unsigned sum() const {
    unsigned halves = 0;
    UNROLL for (int i = 0; i < N / 4; i++) halves += (this->at[i] & 0xff00ff) + (this->at[i] >> 8 & 0xff00ff);
    return (halves & 0xffff) + (halves >> 16);
  }
};

constexpr int RUN = TEAM == 1 ? 1 : alignmentOf(PIXELS, 8), SPAN_RUNS = SPAN_PIXELS / RUN;

struct Depths : Run<Run<float, (RUN + 1) / 2>, (RUN > 1 ? 2 : 1)> {
  FN float operator[](int i) const { return at[i / ((RUN + 1) / 2)].at[i % ((RUN + 1) / 2)]; }
};

// Writes scale x value - offset for one span of a plane. A lane asks for all of its values before it writes any.
template <class Values>
FN void convertSpan(Half* to, const Values* from, int span, float scale, float offset) {
  constexpr int BATCH = TEAM * 8;
  int end = (span + 1) * SPAN_RUNS < PIXELS / RUN ? (span + 1) * SPAN_RUNS : PIXELS / RUN;
  if constexpr (TEAM == 1) {
    VECTORIZE for (int i = span * SPAN_RUNS; i < end; i++) to[i].bits = toHalf(scale * from[i][0] - offset).bits;
    return;
  }
  ROLLED for (int first = span * SPAN_RUNS; first < end; first += BATCH) {
    Owned<Values, BATCH> values;
    each<BATCH>([&](Item i) {
      if (first + i < end) values[i] = from[first + i];
    });
    each<BATCH>([&](Item i) {
      if (first + i >= end) return;
      Run<Half, RUN> halves;
      auto value = [&](int k) { return scale * values[i][k] - offset; };
      if constexpr (RUN == 1) halves.at[0] = toHalf(value(0));
      UNROLL for (int k = 0; k + 1 < RUN; k += 2) toHalves(halves.at + k, value(k), value(k + 1));
      reinterpret_cast<Run<Half, RUN>*>(to)[first + i] = halves;
    });
  }
}

// Colours become their level over 255, less the mean of their plane. Frames from before the episode give way to its first.
KERNEL(stackFrames, CastArgs, NoWorkspace) {
  constexpr unsigned PLANES = CHANNELS > 0 ? CHANNELS : 1;
  unsigned plane = unsigned(item) / SPANS, span = unsigned(item) % SPANS, channel = plane % PLANES, world = plane / PLANES / RING;
  const PlacedView& view = args.film.views[world];
  int older = RING - 1 - plane / PLANES % RING;
  Frame frame = frameIn(args.film, world, unsigned(view.slot + RING - (older < view.age ? older : view.age)) % RING);
  Half* to = args.stack + (long long)plane * PIXELS;
  if constexpr (CHANNELS == 0) {
    convertSpan(to, reinterpret_cast<const Depths*>(frame.depths), span, 1, 0);
  } else {
    float mean = frame.totals[channel] * float(1. / 255 / PIXELS);
    convertSpan(to, reinterpret_cast<const Bytes<RUN>*>(frame.colours + channel * PIXELS), span, 1.f / 255, mean);
  }
}
