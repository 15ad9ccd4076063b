// Counter-based random numbers: a draw is a hash of seed, purpose, world, step and index, so it
// depends on neither the order of work nor the number of worlds.
#pragma once
#include "team.cuh"

enum Purpose { RESETS, RANDOM_ACTIONS, EXPLORATION, SHUFFLES };

// SplitMix64's step.
FN unsigned long long scramble(unsigned long long x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

struct Random {
  unsigned long long key;

  FN Random(unsigned long long seed, Purpose purpose, unsigned world, unsigned step)
      : key(scramble((scramble(seed) + purpose) ^ scramble((unsigned long long)world << 32 | step))) {}

  // The index-th draw, uniform in +-bound.
  FN float within(int index, float bound) const {
    constexpr int BITS = 23;
    int draw = scramble(key + index) >> (64 - BITS);
    return bound * ((2 * draw + 1 - (1 << BITS)) * (1.f / (1 << BITS)));
  }

  // The index-th draw from the standard normal distribution, by Box and Muller's method.
  FN float normal(int index) const {
    return sqrtf(fmaxf(0, -2 * logf(0.5f + within(2 * index, 0.5f)))) * cosf(within(2 * index + 1, 3.14159265f));
  }
};
