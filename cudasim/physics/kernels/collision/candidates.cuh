// The broad phase. It gathers the pairs that may touch, so that the narrow phase keeps its lanes busy.
#pragma once
#include "trace.cuh"
#include "world.cuh"

namespace collision {
FN bool spheresOverlap(const World& w, int pair) {
  const Shape &a = w.setup.collision.shapes[pairs.first[pair]], &b = w.setup.collision.shapes[pairs.second[pair]];
  Vec3 between = b.centre - a.centre;
  return dot(between, between) < square(a.bound + b.bound);
}

// Appends what the lanes want to the candidates, of which there are `count`.
FN void addCandidate(World& w, int& count, bool wanted, unsigned candidate) {
  int place = team::append(count, wanted);
  if (wanted) w.setup.collision.candidates[place] = candidate;
}

template <int BATCH = TEAM, class Work>
FN void takeCandidates(World& w, int count, Work work) {
  team::sync();
  inBatches<BATCH>(count, [&](int place, bool busy) { work(w.setup.collision.candidates[place], busy); });
  team::sync();
}

// Has all lanes call work(pair, busy) on those of a range of at most MOST pairs that are near.
template <int MOST, class Near, class Work>
FN void eachCandidate(World& w, int first, int last, Near near, Work work) {
  if constexpr (MOST > 0) {
    // A list that cannot hold all pairs is emptied when another stretch of them might not fit.
    constexpr bool ALL_FIT = MOST <= CANDIDATES;
    constexpr int STRETCH = ALL_FIT ? MOST : CANDIDATES / 2;
    do {
      int count = 0;
      do {
        TRACE(collision, nxn_broadphase);
        UNROLL_ON_GPU(8) for (int slot = 0; slot < SLOTS<STRETCH>; slot++) {
          bool busy = first + itemInSlot(slot) < last;
          int pair = busy ? first + itemInSlot(slot) : last - 1;
          addCandidate(w, count, busy & near(pair), pair);
        }
        first += STRETCH;
      } while (!ALL_FIT && first < last && count + STRETCH <= CANDIDATES);
      takeCandidates(w, count, work);
    } while (!ALL_FIT && first < last);
  }
}
}  // namespace collision
