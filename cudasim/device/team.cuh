// What lets one source run on both devices: a team of TEAM lanes works on each item (a world).
// On the GPU a team is 1 to 32 lanes of a warp; on the CPU it is one thread, except in the tests
// that use lanes.cuh.
//
// Every lane of a team must reach each team:: call. Lanes exchange data through the workspace,
// with team::sync() between a write and another lane's access.
//
// target.h supplies TEAM, RESIDENT_WARPS and the type `real`; see Target.
#pragma once
#include "target.h"

#define PRAGMA(text) _Pragma(#text)

#ifdef __CUDACC_RTC__
constexpr bool ON_GPU = true;
#define FN __device__ __forceinline__
#define TABLE static __device__ const
// UNROLL lets tables fold into the code. UNROLL_ON_GPU keeps arrays in registers.
#define UNROLL PRAGMA(unroll)
#define UNROLL_ON_GPU(times) PRAGMA(unroll(times))
#define VECTORIZE UNROLL
#define ROLLED PRAGMA(unroll(1))
#else
#include <math.h>
#include <sched.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif
constexpr bool ON_GPU = TEAM > 1;
#define FN inline __attribute__((always_inline))
#define TABLE static constexpr
#define UNROLL PRAGMA(GCC unroll 64)
#define UNROLL_ON_GPU(times)
#define VECTORIZE PRAGMA(omp simd)
#define ROLLED
#endif

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

constexpr int WARP = 32;
static_assert(WARP % TEAM == 0, "a team is a power of two within a warp");

#if !defined(__CUDACC_RTC__) && defined(SEVERAL_LANES)
#include "lanes.cuh"
#endif

namespace team {
#ifdef __CUDACC_RTC__
FN int lane() {
  unsigned thread = threadIdx.x;
  __builtin_assume(thread < WARP);
  return thread % TEAM;
}

FN int firstLane() { return TEAM == WARP ? 0 : threadIdx.x % WARP - lane(); }
FN unsigned members() { return ~0u >> (WARP - TEAM) << firstLane(); }

FN void sync() {
  if (TEAM > 1) __syncwarp(members());
}

// One bit for each lane of the team that votes yes.
FN unsigned ballot(bool yes) { return TEAM == 1 ? yes : __ballot_sync(members(), yes) >> firstLane(); }
FN int countBits(unsigned bits) { return __popc(bits); }
FN int firstBit(unsigned bits) { return __ffs(bits) - 1; }

template <class T>
FN T broadcast(T value, int from) {
  return TEAM == 1 ? value : __shfl_sync(members(), value, from, TEAM);
}

template <class T>
FN T exchange(T value, int distance) { return __shfl_xor_sync(members(), value, distance); }

// Takes a lock for the whole team. Every lane makes the attempt, though only the leader's can
// succeed: a branch inside a waiting loop would cost the compiler its proof of convergence.
FN bool tryLock(int* lock) {
  bool taken = ballot(atomicCAS(lock, lane() == 0 ? 0 : -1, 1) == 0) & 1;
  __threadfence();
  sync();
  return taken;
}

FN void unlock(int* lock) {
  __threadfence();
  sync();
  if (lane() == 0) atomicExch(lock, 0);
}

// Adds to a total that only this lane touches. An atomic spares it the wait for the old value.
FN void accumulate(unsigned long long* total, unsigned amount) { atomicAdd(total, (unsigned long long)amount); }

// Adds to a total that other teams add to as well.
FN void contribute(unsigned* total, unsigned amount) { atomicAdd(total, amount); }
#else
#ifndef SEVERAL_LANES
FN int lane() { return 0; }
FN void sync() {}
FN unsigned ballot(bool yes) { return yes; }

template <class T>
FN T broadcast(T value, int) { return value; }
#endif

FN int countBits(unsigned bits) { return TEAM == 1 ? bits : __builtin_popcount(bits); }
FN int firstBit(unsigned bits) { return TEAM == 1 ? 0 : __builtin_ctz(bits); }

template <class T>
FN T exchange(T value, int distance) { return broadcast(value, lane() ^ distance); }

FN bool tryLock(int* lock) {
  if (ballot(lane() == 0 && __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) == 0)) return true;
  sched_yield();
  return false;
}

FN void unlock(int* lock) {
  sync();
  if (lane() == 0) __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

FN void accumulate(unsigned long long* total, unsigned amount) { *total += amount; }
FN void contribute(unsigned* total, unsigned amount) { __atomic_fetch_add(total, amount, __ATOMIC_RELAXED); }
#endif

FN bool leader() { return lane() == 0; }

// The order of additions is fixed, and every lane gets the same bits. With a STRIDE, there is a
// separate sum for each remainder of the lane by it.
template <int STRIDE = 1, class T>
FN T sum(T value) {
  UNROLL for (int distance = TEAM / 2; distance >= STRIDE; distance /= 2) value += exchange(value, distance);
  return value;
}

// Also use it on conditions that all lanes already agree on: a vote proves that to the compiler,
// which otherwise guards each later exchange against divergence.
FN bool any(bool yes) { return ballot(yes) != 0; }

// Every lane calls work(lane) for each lane that votes yes, in order.
template <class Work>
FN void eachVoter(bool yes, Work work) {
  ROLLED for (unsigned votes = ballot(yes); votes != 0; votes &= votes - 1) work(firstBit(votes));
}

// Gives each lane that wants one the next place in a list of `length`, in lane order.
FN int append(int& length, bool wanted) {
  unsigned votes = ballot(wanted);
  int place = length + countBits(votes & ((1u << lane()) - 1));
  length += countBits(votes);
  return place;
}
}  // namespace team

// Items 0..N-1 are dealt round the team: item i is in slot i / TEAM of lane i % TEAM.
struct Item {
  int index, slot;
  FN operator int() const { return index; }
};

FN Item itemInSlot(int slot) { return {slot * TEAM + team::lane(), slot}; }

template <int N>
constexpr int SLOTS = N > 0 ? (N + TEAM - 1) / TEAM : 1;

// One value for each item, in the registers of the lane that it is dealt to.
template <class T, int N>
struct Owned {
  T slots[SLOTS<N>];
  FN T& operator[](Item item) { return slots[item.slot]; }
  FN const T& operator[](Item item) const { return slots[item.slot]; }
};

// Calls work on each of the lane's items.
template <int N, class Work>
FN void each(Work work) {
  // Unrolling keeps Owned values in registers, where long arrays would not fit anyway.
  UNROLL_ON_GPU(TEAM == 1 || SLOTS<N> <= 8 ? SLOTS<N> : 1) for (int slot = 0; slot < SLOTS<N>; slot++) {
    Item item = itemInSlot(slot);
    if (item < N) work(item);
  }
}

// Calls work on a team's worth of a list at a time. Idle lanes repeat entry 0, and are told so.
template <class Work>
FN void inBatches(int count, Work work) {
  UNROLL_ON_GPU(1) for (int first = 0; first < count; first += TEAM) {
    bool busy = first + team::lane() < count;
    work(busy ? first + team::lane() : 0, busy);
  }
}

#include "entry.cuh"
