#include "half.cuh"
#include "product.cuh"
#include "args.h"

#ifdef __CUDACC_RTC__
FN unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}
#else
#include <time.h>
FN unsigned long long nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ull + now.tv_nsec;
}
#endif

// Adds amount times 0 + 1 + ... + 39 to each value, with the terms shared among the team.
KERNEL(addSeries, SampleArgs, NoWorkspace) {
  float sum = 0;
  each<40>([&](Item term) { sum += args.amount * term; });
  sum = team::sum(sum);
  if (team::leader()) args.values[item] += sum;
}

// Lasts for amount nanoseconds.
KERNEL(spin, SampleArgs, NoWorkspace) {
  unsigned long long start = nanoseconds();
  while (nanoseconds() - start < args.amount) {}
}

// Multiplies two matrices of small whole numbers, which TF32 holds exactly. No size fills its tiles.
KERNEL(multiplySmall, SampleArgs, NoWorkspace) {
  team::multiply<37, 11, 21>([&](int row, int k) { return args.amount * (row - 3 * k); }, [](int k, int column) { return float(k * column % 7); },
                             [&](int row, int column, float sum) { args.values[row * 21 + column] += sum; });
}

// Rounds two neighbours to halves, one way for even pairs and the other for odd ones.
KERNEL(roundToHalves, SampleArgs, NoWorkspace) {
  if (!team::leader()) return;
  float* pair = args.values + 2 * item;
  Half halves[2] = {toHalf(pair[0]), toHalf(pair[1])};
  if (item % 2 == 1) toHalves(halves, pair[0], pair[1]);
  pair[0] = toFloat(halves[0]), pair[1] = toFloat(halves[1]);
}
