// Which samples make up a minibatch.
#pragma once
#include "policy.cuh"

// A keyed permutation of 0..count-1 that needs no table: a Feistel network over the next even
// power of two, applied again until it lands in range.
FN int shuffled(unsigned place, unsigned count, unsigned long long key) {
  int half = 1;
  while (1u << 2 * half < count) half++;
  unsigned mask = (1u << half) - 1;
  do {
    unsigned left = place >> half, right = place & mask;
    UNROLL for (int round = 0; round < 4; round++) {
      unsigned mixed = left ^ (scramble(key + 4ull * right + round) & mask);
      left = right, right = mixed;
    }
    place = left << half | right;
  } while (place >= count);
  return place;
}

KERNEL(chooseSamples, Args, NoWorkspace) {
  Random random(args.seed, SHUFFLES, args.progress->iteration, MINIBATCH_ORDER_SHUFFLE_EACH_EPOCH ? args.epoch : 0);
  eachOfGroup(item, ROLLOUT * args.envs, [&](Item, int place) {
    args.order[place] = MINIBATCH_ORDER_BY_TIME          ? place
                        : MINIBATCH_ORDER_BY_ENVIRONMENT ? place % ROLLOUT * args.envs + place / ROLLOUT
                                                         : shuffled(place, ROLLOUT * args.envs, random.key);
  });
}

FN Index sampleOf(const Args& args, Index row) { return args.order[args.minibatch * args.rows + row]; }

// Calls feed(i, column, input) on a group of the minibatch.
template <class Feed>
FN void gather(const Args& args, int group, Feed feed) {
  moveCellsOfGroup<OBSERVATIONS>(
      group, args.rows,
      [&](int, Index row, int column) { return normalizeObservation(args, args.observations[sampleOf(args, row) * OBSERVATIONS + column], column); },
      [&](int i, Index, int column, float input) { feed(i, column, input); });
}
