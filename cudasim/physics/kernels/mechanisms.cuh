// What tendons and actuators keep in a world's workspace, through a whole step.
#pragma once
#include "sizes.cuh"

// An array that takes no memory in a model that has no use for it.
template <class T, int N>
struct Room {
  T items[N];
  FN T& operator[](int i) { return items[i]; }
  FN const T& operator[](int i) const { return items[i]; }
};

template <class T>
struct Room<T, 0> {
  FN T& operator[](int) const { __builtin_unreachable(); }
};

// Deals items round the team as each does, but keeps one copy of the code.
template <int N, class Work>
FN void eachRolled(Work work) {
  if constexpr (N > 0) {
    ROLLED for (int i = team::lane(); i < N; i += TEAM) work(i);
  }
}

// A straight stretch of a spatial tendon. Its pulley's ratio is in all but the ends.
struct Span {
  Vec3 ends[2];  // from their trees' origins
  Vec3 direction;
  real length, velocity;
};

struct Mechanisms {
  Room<Span, TENDON_SPANS> spans;
};
