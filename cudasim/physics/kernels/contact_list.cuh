// A step's contacts. The first FAST_CONTACTS live in the workspace. A world with more borrows a
// slab of device memory that holds all the contacts the model can have, so none is ever dropped.
#pragma once
#include "world.cuh"

constexpr bool HAS_CONTACTS = MAX_CONTACTS > 0;
constexpr int SLAB_CONTACTS = MAX_CONTACTS - FAST_CONTACTS;

struct ContactList {
  World& w;
  const State& state;
  int world;
  int count = 0;
  int grounded = 0;  // the first contacts are with planes: their first link is the world
  int slab = -1;

  FN Contact* spilled() const { return reinterpret_cast<Contact*>(state.spill) + (long long)slab * SLAB_CONTACTS; }

  // Waits for a slab. Whoever holds one is running and needs no other, so one always comes free.
  FN void borrowSlab() {
    if (team::leader()) {
      slab = world % state.slabs;
      while (!team::tryLock(state.slabLocks + slab)) slab = (slab + 1) % state.slabs;
      team::fence();
    }
    team::sync();
    slab = team::broadcast(slab, 0);
  }

  FN void release() {
    if (SLAB_CONTACTS == 0 || slab < 0) return;
    team::fence();
    team::sync();
    if (team::leader()) team::unlock(state.slabLocks + slab);
  }

  // Has fill write a new contact, in each lane that has found one.
  template <class Fill>
  FN void add(bool found, Fill fill) {
    int place = team::append(count, found);
    if (SLAB_CONTACTS > 0 && UNLIKELY(count > FAST_CONTACTS && slab < 0)) borrowSlab();
    if (!found) return;
    if (SLAB_CONTACTS > 0 && UNLIKELY(place >= FAST_CONTACTS)) {
      fill(spilled()[place - FAST_CONTACTS]);
    } else {
      fill(w.contacts[place]);
    }
  }

  // Two loops, so that the usual one reads shared memory directly.
  template <class Work>
  FN void visit(int first, int last, int stride, Work work) const {
    if constexpr (HAS_CONTACTS) {
      int c = first, lastFast = last < FAST_CONTACTS ? last : FAST_CONTACTS;
      UNROLL_ON_GPU(1) for (; c < lastFast; c += stride) work(w.contacts[c]);
      if (SLAB_CONTACTS > 0 && UNLIKELY(slab >= 0)) {
        UNROLL_ON_GPU(1) for (; c < last; c += stride) work(spilled()[c - FAST_CONTACTS]);
      }
    }
  }

  // Each contact goes to one lane, always the same.
  template <class Work>
  FN void shareOut(Work work) const { visit(team::lane(), count, TEAM, work); }

  // Every lane sees each contact.
  template <class Work>
  FN void inTurn(int first, int last, Work work) const { visit(first, last, 1, work); }
};
