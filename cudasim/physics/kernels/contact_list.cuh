// A step's contacts. Up to FAST_CONTACTS live in the workspace. A world with more borrows as many
// neighbouring slabs of device memory as it needs, so none is ever dropped.
#pragma once
#include "world.cuh"

constexpr bool HAS_CONTACTS = MAX_CONTACTS > 0;
constexpr bool CAN_OVERFLOW = MAX_CONTACTS > FAST_CONTACTS;

struct ContactList {
  Contact* items;
  int count = 0;
  int grounded = 0;  // the first contacts, whose first link is the world, take a shorter way
  int touching = 0;  // after these, between geoms, come the limits of ball joints
  int firstSlab = 0, slabs = 0;

  FN bool holds(int contacts) const { return !CAN_OVERFLOW || contacts <= FAST_CONTACTS || slabs > 0; }

  // Starts the list again in slabs. Whoever holds one waits only for later ones, so each comes free.
  FN void moveToSlabs(const State& state, int world) {
    int needed = (count + SLAB_CONTACTS - 1) / SLAB_CONTACTS;
    firstSlab = world % (state.slabs / needed) * needed;
    ROLLED while (slabs < needed) {
      if (team::tryLock(state.slabLocks + firstSlab + slabs)) slabs++;
      else if (slabs == 0) firstSlab = firstSlab + 2 * needed <= state.slabs ? firstSlab + needed : 0;
    }
    items = reinterpret_cast<Contact*>(state.spill) + (long long)firstSlab * SLAB_CONTACTS;
    count = 0;
  }

  // The convoy may be waiting for these slabs, so their holder catches up once it has released them.
  FN void regroup() const {
    if (!CAN_OVERFLOW || slabs == 0) team::regroup();
  }

  FN void release(const State& state) const {
    if (CAN_OVERFLOW && UNLIKELY(slabs > 0)) {
      ROLLED for (int k = 0; k < slabs; k++) team::unlock(state.slabLocks + firstSlab + k);
      team::regroup();
    }
  }

  // Counts a new contact in each lane that has found one, and has fill write those that fit.
  template <class Fill>
  FN void add(bool found, Fill fill) {
    int place = team::append(count, found);
    if (found && holds(place + 1)) fill(items[place]);
  }

  template <class Work>
  FN void visit(int first, int last, int stride, Work work) const {
    if constexpr (HAS_CONTACTS) {
      UNROLL_ON_GPU(1) for (int c = first; c < last; c += stride) work(items[c]);
    }
  }

  // Each contact goes to one lane, always the same.
  template <class Work>
  FN void shareOut(Work work) const { visit(team::lane(), count, TEAM, work); }

  // Every lane sees each contact.
  template <class Work>
  FN void inTurn(int first, int last, Work work) const { visit(first, last, 1, work); }
};

struct Touch {
  real distance;
  Vec3 position, normal;  // in collision coordinates, from the pair's first geom to its second
};

// Every lane must make the call. The tangent is only a hint until the contact is prepared; zero
// asks for the default.
FN void addTouch(ContactList& contacts, bool wanted, int pair, Touch touch, Vec3 tangent) {
  contacts.add(wanted && touch.distance < couplings.margin[pair], [&](Contact& contact) {
    contact.position = touch.position, contact.normal = touch.normal, contact.tangent = tangent;
    contact.residual.at[0] = touch.distance, contact.pair = pair;
  });
}
