// What lets one source run on both devices: a team of TEAM lanes works on each item (a world).
// On the GPU a team is part of a warp, a warp or several; on the CPU it is one thread, except in the
// tests that use lanes.cuh.
//
// Every lane of a team must reach each team:: call. Lanes exchange data through the workspace,
// with team::sync() between a write and another lane's access. With a SIZE, a call concerns only
// that many neighbouring lanes: a power of two within a warp.
//
// target.h supplies TEAM, RESIDENT_WARPS, IN_CONVOYS and the type `real`; see Target.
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
constexpr int WARPS = (TEAM + WARP - 1) / WARP;
static_assert(WARP % TEAM == 0 || TEAM % WARP == 0, "a team is a power of two within a warp, or whole warps");
static_assert(!IN_CONVOYS || (TEAM > 1 && WARPS == 1), "a convoy needs its block's barrier to itself");

#if !defined(__CUDACC_RTC__) && defined(SEVERAL_LANES)
#include "lanes.cuh"
#endif

namespace team {
#ifdef __CUDACC_RTC__
template <int SIZE = TEAM>
FN int lane() {
  unsigned thread = threadIdx.x;
  __builtin_assume(IN_CONVOYS || thread < WARPS * WARP);
  return thread % SIZE;
}

template <int SIZE>
FN int firstLane() { return lane<WARP>() - lane<SIZE>(); }

template <int SIZE>
FN unsigned members() { return ~0u >> (WARP - SIZE) << firstLane<SIZE>(); }

// Which of its block's teams this is. The exchange proves to the compiler that a whole warp has one answer.
FN int placeInBlock() { return TEAM < WARP ? threadIdx.x / TEAM : IN_CONVOYS ? __shfl_sync(~0u, threadIdx.x / TEAM, 0) : 0; }

// Waits for the rest of the convoy, so that all go on through the same code. It only affects speed,
// and must not be called with a lock held.
FN void regroup() {
  if constexpr (IN_CONVOYS && TEAM == WARP) __syncthreads();
  else if constexpr (IN_CONVOYS) __barrier_sync(0);  // the teams of a warp may arrive apart
}

template <int SIZE = TEAM>
FN void sync() {
  if constexpr (SIZE > WARP) __syncthreads();
  else if constexpr (SIZE > 1) __syncwarp(members<SIZE>());
}

// One bit for each lane that votes yes.
template <int SIZE>
FN unsigned ballot(bool yes) { return SIZE == 1 ? yes : __ballot_sync(members<SIZE>(), yes) >> firstLane<SIZE>(); }

// The compiler does not know that a barrier gives all lanes one answer.
FN bool anyOfWarps(bool yes) { return ballot<WARP>(__syncthreads_or(yes)); }

FN int countBits(unsigned bits) { return __popc(bits); }
FN int firstBit(unsigned bits) { return __ffs(bits) - 1; }

template <int SIZE, class T>
FN T shuffle(T value, int from) { return SIZE == 1 ? value : __shfl_sync(members<SIZE>(), value, from, SIZE); }

template <int SIZE = TEAM, class T>
FN T exchange(T value, int distance) { return __shfl_xor_sync(members<SIZE>(), value, distance); }

// Where warps leave a value for each other.
FN void* noticeboard() {
  __shared__ unsigned long long notices[WARPS];
  return notices;
}

// Every lane makes the attempt, though only the leader's can succeed: a branch inside a waiting
// loop would cost the compiler its proof of convergence.
FN bool claim(int* lock) { return atomicCAS(lock, lane() == 0 ? 0 : -1, 1) == 0 && lane() == 0; }
FN void surrender(int* lock) { atomicExch(lock, 0); }
FN void fence() { __threadfence(); }

// Adds to a total that only this lane touches. An atomic spares it the wait for the old value.
FN void accumulate(unsigned long long* total, unsigned amount) { atomicAdd(total, (unsigned long long)amount); }

// Adds to a total that other teams add to as well.
FN void contribute(unsigned* total, unsigned amount) { atomicAdd(total, amount); }
#else
#ifndef SEVERAL_LANES
template <int SIZE = TEAM>
FN int lane() { return 0; }

template <int SIZE = TEAM>
FN void sync() {}

template <int SIZE>
FN unsigned ballot(bool yes) { return yes; }

template <int SIZE, class T>
FN T shuffle(T value, int) { return value; }

bool anyOfWarps(bool yes);
void* noticeboard();
#endif

FN int countBits(unsigned bits) { return TEAM == 1 ? bits : __builtin_popcount(bits); }
FN int firstBit(unsigned bits) { return TEAM == 1 ? 0 : __builtin_ctz(bits); }

template <int SIZE = TEAM, class T>
FN T exchange(T value, int distance) { return shuffle<SIZE>(value, lane<SIZE>() ^ distance); }

FN bool claim(int* lock) {
  if (lane() == 0 && __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) == 0) return true;
  if (lane() == 0) sched_yield();
  return false;
}

FN void surrender(int* lock) { __atomic_store_n(lock, 0, __ATOMIC_RELEASE); }
FN void fence() {}
FN void regroup() {}

FN void accumulate(unsigned long long* total, unsigned amount) { *total += amount; }
FN void contribute(unsigned* total, unsigned amount) { __atomic_fetch_add(total, amount, __ATOMIC_RELAXED); }
#endif

FN bool leader() { return lane() == 0; }

// The lanes of the team that share a warp.
template <int SIZE>
constexpr int ABREAST_OF = SIZE < WARP ? SIZE : WARP;
constexpr int ABREAST = ABREAST_OF<TEAM>;

// Calls work(warp, its first lane's value) for each of the team's warps, in order.
template <class T, class Work>
FN void eachWarp(T value, Work work) {
  if constexpr (WARPS == 1) {
    work(0, value);
  } else {
    T* notices = static_cast<T*>(noticeboard());
    sync();
    if (lane<WARP>() == 0) notices[lane() / WARP] = value;
    sync();
    UNROLL for (int warp = 0; warp < WARPS; warp++) work(warp, notices[warp]);
  }
}

// One of a run of broadcasts that follows a sync, with turns that go up or down by one. Warps meet only once for each.
template <int SIZE = TEAM, class T>
FN T relay(T value, int from, unsigned turn) {
  if constexpr (SIZE <= WARP) {
    return shuffle<SIZE>(value, from);
  } else {
    T& notice = static_cast<T*>(noticeboard())[turn % 2];
    if (lane() == from) notice = value;
    sync();
    return notice;
  }
}

template <int SIZE = TEAM, class T>
FN T broadcast(T value, int from) {
  if constexpr (SIZE > WARP) sync();
  return relay<SIZE>(value, from, 0);
}

// The order of additions is fixed, and every lane gets the same bits. With a STRIDE, a team of one
// warp has a separate sum for each remainder of the lane by it.
template <int STRIDE = 1, int SIZE = TEAM, class T>
FN T sum(T value) {
  UNROLL for (int distance = ABREAST_OF<SIZE> / 2; distance >= STRIDE; distance /= 2) value += exchange<ABREAST_OF<SIZE>>(value, distance);
  if constexpr (SIZE > WARP) eachWarp(value, [&](int warp, T part) { value = warp == 0 ? part : value + part; });
  return value;
}

// Also use it on conditions that all lanes already agree on: a vote proves that to the compiler,
// which otherwise guards each later exchange against divergence.
template <int SIZE = TEAM>
FN bool any(bool yes) {
  if constexpr (SIZE <= WARP) return ballot<SIZE>(yes) != 0;
  else return anyOfWarps(yes);
}

// Every lane calls work(lane) for each lane that votes yes, in order.
template <int SIZE = TEAM, class Work>
FN void eachVoter(bool yes, Work work) {
  ROLLED for (int first = 0; first < SIZE; first += WARP) {
    unsigned votes = ballot<ABREAST_OF<SIZE>>(yes);
    if constexpr (SIZE > WARP) votes = broadcast(votes, first);
    ROLLED for (; votes != 0; votes &= votes - 1) work(first + firstBit(votes));
  }
}

// Gives each lane that wants one the next place in a list of `length`, in lane order.
FN int append(int& length, bool wanted) {
  unsigned votes = ballot<ABREAST>(wanted);
  int place = length + countBits(votes & ((1u << lane<ABREAST>()) - 1));
  eachWarp(countBits(votes), [&](int warp, int count) { length += count, place += warp < lane() / WARP ? count : 0; });
  return place;
}

// Takes a lock for the whole team. A failure skips the sync, which racecheck would record for every waiting team.
FN bool tryLock(int* lock) {
  bool taken = any(claim(lock));
  if (taken) fence(), sync();
  return taken;
}

FN void unlock(int* lock) {
  fence(), sync();
  if (leader()) surrender(lock);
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

// Calls work on a batch of a list at a time. Idle lanes repeat entry 0, and are told so.
template <int BATCH = TEAM, class Work>
FN void inBatches(int count, Work work) {
  UNROLL_ON_GPU(1) for (int first = 0; first < count; first += BATCH) {
    bool busy = team::lane() < BATCH && first + team::lane() < count;
    work(busy ? first + team::lane() : 0, busy);
  }
}

#include "entry.cuh"
