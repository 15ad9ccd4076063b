// How a kernel is launched, and where its workspace lives. team.cuh includes it.
#pragma once

struct NoWorkspace {};

// KERNEL(name, Args, Workspace) { ... } runs its body once for each `item`, with `args` and a
// workspace `w` that the team shares.
#define KERNEL(name, Args, Workspace)                 \
  FN void name##Body(const Args&, Workspace&, int);   \
  KERNEL_ENTRY(name, Args, Workspace)                 \
  FN void name##Body(const Args& args, Workspace& w, int item)

#ifdef __CUDACC_RTC__
// A party is one warp or one team. Without convoys it is a block, so a slow world holds up no other warp.
constexpr int THREADS = WARPS * WARP, ITEMS_PER_PARTY = THREADS / TEAM;

// A multiprocessor holds only so many blocks, and a larger request would be ignored.
constexpr int MOST_BLOCKS = __CUDA_ARCH__ == 800 || (__CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100) ? 32 : __CUDA_ARCH__ >= 890 ? 24 : 16;
constexpr int WANTED_BLOCKS = RESIDENT_WARPS < WARPS ? 1 : RESIDENT_WARPS / WARPS < MOST_BLOCKS ? RESIDENT_WARPS / WARPS : MOST_BLOCKS;

// The driver takes 1 KiB of this for each block.
constexpr int MULTIPROCESSOR_BYTES = (__CUDA_ARCH__ == 800 ? 164 : __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100 ? 228 : __CUDA_ARCH__ < 800 ? 64 : 100) << 10;

// Over 56 KiB a warp would leave the largest multiprocessor under four warps.
constexpr int MOST_SHARED_BYTES = WARPS * (56 << 10) < MULTIPROCESSOR_BYTES - 2048 ? WARPS * (56 << 10) : MULTIPROCESSOR_BYTES - 2048;

template <class Workspace>
constexpr int PARTY_BYTES = TEAM == 1 ? 0 : ITEMS_PER_PARTY * int(sizeof(Workspace));

template <class Workspace>
constexpr bool IS_POOLED = PARTY_BYTES<Workspace> > MOST_SHARED_BYTES;

// Two convoys share a multiprocessor, so that one has work while the other waits for its slowest team.
constexpr int MOST_PARTIES = IN_CONVOYS && WANTED_BLOCKS > 1 ? WANTED_BLOCKS / 2 : 1;

template <class Workspace>
constexpr int longestConvoy() {
  int admitted = (MULTIPROCESSOR_BYTES / 2 - 1024) / (PARTY_BYTES<Workspace> > 0 ? PARTY_BYTES<Workspace> : 1);
  return IS_POOLED<Workspace> || admitted < 1 ? 1 : admitted < MOST_PARTIES ? admitted : MOST_PARTIES;
}

// Registers are not held back for more blocks than shared memory admits.
template <class Workspace>
constexpr int residentBlocks() {
  int wanted = WANTED_BLOCKS / longestConvoy<Workspace>(), admitted = MULTIPROCESSOR_BYTES / (longestConvoy<Workspace>() * PARTY_BYTES<Workspace> + 1024);
  return IS_POOLED<Workspace> || admitted > wanted ? wanted : admitted;
}

template <class Workspace, class Body>
FN void runTeam(int items, Workspace* pool, Body body) {
  int inBlock = team::placeInBlock(), item = blockIdx.x * (IN_CONVOYS ? blockDim.x / TEAM : ITEMS_PER_PARTY) + inBlock;
  if (item >= items) return;
  if constexpr (TEAM == 1) {
    Workspace registers;
    body(registers, item);
  } else if constexpr (!IS_POOLED<Workspace>) {
    extern __shared__ float4 shared[];
    body(reinterpret_cast<Workspace*>(shared)[inBlock], item);
  } else {
    // Only the teams that fit on the GPU at once are launched, and each keeps one workspace of the pool.
    Workspace& own = pool[item];
    ROLLED for (; item < items; item += gridDim.x * ITEMS_PER_PARTY) body(own, item), team::sync();
  }
}

// The shape is read by the host as launchShape.
#define KERNEL_ENTRY(name, Args, Workspace)                                                                                   \
  extern "C" __device__ const int name##Shape[] = {THREADS, ITEMS_PER_PARTY, longestConvoy<Workspace>(),                      \
                                                   residentBlocks<Workspace>(),                                               \
                                                   IS_POOLED<Workspace> ? 0 : PARTY_BYTES<Workspace>,                         \
                                                   IS_POOLED<Workspace> ? PARTY_BYTES<Workspace> : 0};                        \
  extern "C" __global__ void __launch_bounds__(longestConvoy<Workspace>() * THREADS, residentBlocks<Workspace>())             \
      name(const Args args, int items, Workspace* pool) {                                                                     \
    runTeam(items, pool, [&](Workspace& w, int item) __attribute__((always_inline)) { name##Body(args, w, item); });          \
  }
#else
// Denormals count as zero, as on the GPU. A settling world would otherwise crawl through them.
struct FlushDenormals {
#ifdef __SSE__
  unsigned saved = _mm_getcsr();
  FlushDenormals() { _mm_setcsr(saved | 0x8040); }
  ~FlushDenormals() { _mm_setcsr(saved); }
#endif
};

template <class Workspace, class Body>
FN void runItems(int first, int last, Body body) {
  FlushDenormals flush;
  constexpr bool FITS_STACK = sizeof(Workspace) <= 256 << 10;
  alignas(Workspace) char stack[FITS_STACK ? sizeof(Workspace) : 1];
  Workspace& w = *(FITS_STACK ? reinterpret_cast<Workspace*>(stack) : new Workspace);
#ifdef SEVERAL_LANES
  lanes::run(w, first, last, [&](int item) { body(w, item); });
#else
  for (int item = first; item < last; item++) body(w, item);
#endif
  if constexpr (!FITS_STACK) delete &w;
}

#define KERNEL_ENTRY(name, Args, Workspace)                                                       \
  extern "C" __attribute__((flatten)) void name(const Args* shared, int first, int last) {        \
    const Args args = *shared;                                                                    \
    runItems<Workspace>(first, last, [&](Workspace& w, int item) { name##Body(args, w, item); }); \
  }
#endif
