#include "team.cuh"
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
