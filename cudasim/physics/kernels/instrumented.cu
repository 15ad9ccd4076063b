// physics.cu with its marks brought to life, to time its stages or to stop after one of them.
//
// marks.h numbers the marks, stages first and in their order, and sets TRACING and LAST_STAGE.
#include "marks.h"
#include "team.cuh"

using Ticks = unsigned long long;

#ifdef __CUDACC_RTC__
#define GLOBAL __device__
FN Ticks now() {
  Ticks ticks;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(ticks) : : "memory");
  return ticks;
}
FN Ticks* ticksOfTeam() {
  __shared__ Ticks ticks[MOST_PARTIES * ITEMS_PER_PARTY][MARKS];
  return ticks[threadIdx.x / TEAM];
}
FN void addShared(Ticks* total, Ticks amount) { atomicAdd(total, amount); }
#else
#include <string.h>
#include <time.h>
#define GLOBAL static
FN Ticks now() {
  asm volatile("" : : : "memory");
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ull + time.tv_nsec;
#endif
}
static thread_local Ticks ticksOfThread[MARKS];
FN Ticks* ticksOfTeam() { return ticksOfThread; }
FN void addShared(Ticks* total, Ticks amount) { __atomic_fetch_add(total, amount, __ATOMIC_RELAXED); }
#endif

// Subtracts its start from the mark's ticks and adds its end, and so holds no register.
template <int MARK>
struct Timer {
  FN Timer() {
    if constexpr (TRACING) add(0 - now());
  }
  FN ~Timer() {
    if constexpr (TRACING) add(now());
  }
  FN void add(Ticks ticks) {
    if (team::leader()) ticksOfTeam()[MARK] += ticks;
  }
};

// Worlds add to one of many rows, so that few wait for the same address.
constexpr int TOTAL_ROWS = 64;
GLOBAL Ticks totalTicks[TOTAL_ROWS][MARKS];

struct WorldTicks {
  int row;
  FN explicit WorldTicks(int world) : row(world % TOTAL_ROWS) {
    if (TRACING && team::leader()) {
      UNROLL for (int mark = 0; mark < MARKS; mark++) ticksOfTeam()[mark] = 0;
    }
  }
  FN ~WorldTicks() {
    if (TRACING && team::leader()) {
      UNROLL for (int mark = 0; mark < MARKS; mark++) addShared(&totalTicks[row][mark], ticksOfTeam()[mark]);
    }
  }
};

// Moves each mark's ticks to the host's buffer.
KERNEL(collectTicks, TicksArgs, NoWorkspace) {
  if (!team::leader()) return;
  Ticks sum = 0;
  ROLLED for (int row = 0; row < TOTAL_ROWS; row++) sum += totalTicks[row][item], totalTicks[row][item] = 0;
  args.ticks[item] = sum;
}

// A step that stops early stores nothing, and a compiler would drop it. So each word of its results
// may be the one that is compared with a key that the compiler cannot know. The key is a NaN.
GLOBAL volatile unsigned unknownKey = 0x7fc5a5a5, sink;

template <bool MAY_BE_IN_REGISTERS, class T>
FN void keep(const T& results, unsigned key) {
  constexpr int WORDS = sizeof(T) / sizeof(unsigned);
  const unsigned char* bytes = reinterpret_cast<const unsigned char*>(&results);
  auto compare = [&](unsigned index) {
    unsigned word;
    memcpy(&word, bytes + index * sizeof(word), sizeof(word));
    if (word == key) sink = index;
  };
  if constexpr (MAY_BE_IN_REGISTERS && WORDS <= 256) {
    UNROLL for (int index = 0; index < WORDS; index++) compare(index);
  } else {
    compare(key % WORDS);
  }
}

template <class Workspace, class... Locals>
FN void keepAll(const Workspace& w, const Locals&... locals) {
  unsigned key = unknownKey;
  team::sync();
  keep<ON_GPU && TEAM == 1>(w, key);
  (keep<ON_GPU>(locals, key), ...);
}

#define TRACE(parent, name) Timer<mark::parent##_##name> timer_##name
#define TRACE_WORLD(world) \
  WorldTicks worldTicks(world); \
  TRACE(whole, step)
#define STAGE(parent, name) \
  if constexpr (mark::parent##_##name <= LAST_STAGE) \
    if (TRACE(parent, name); true)
#define STOP_EARLY(...) \
  if constexpr (LAST_STAGE < mark::step_integrate) return keepAll(__VA_ARGS__)

#include "physics.cu"
