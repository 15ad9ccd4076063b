// Numbers of 16 bits, for storage. Conversions round to the nearest, alike on both devices.
#pragma once
#include "team.cuh"

struct Half {
  unsigned short bits;
};

#ifdef __CUDACC_RTC__
FN float toFloat(Half h) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h.bits));
  return x;
}

FN Half toHalf(float x) {
  Half h;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h.bits) : "f"(x));
  return h;
}
#else
FN float toFloat(Half h) {
  unsigned sign = (h.bits & 0x8000u) << 16, rest = h.bits & 0x7fffu;
  unsigned normal = (rest << 13) + (rest >= 0x7c00 ? 224 << 23 : 112 << 23);
  return __builtin_bit_cast(float, sign | (rest < 0x400 ? __builtin_bit_cast(unsigned, rest * 0x1p-24f) : normal));
}

FN Half toHalf(float x) {
  unsigned bits = __builtin_bit_cast(unsigned, x), rest = bits & 0x7fffffff;
  // Adding a half leaves a small number's multiples of 2^-24 in the lowest bits.
  unsigned small = __builtin_bit_cast(unsigned, fabsf(x) + 0.5f) - (126 << 23);
  unsigned normal = (rest - (112 << 23) + 0xfff + (rest >> 13 & 1)) >> 13;
  unsigned magnitude = rest > 255 << 23 ? 0x7e00 : rest >= 143 << 23 ? 0x7c00 : rest < 113 << 23 ? small : normal;
  return {(unsigned short)((bits >> 16 & 0x8000) | magnitude)};
}
#endif

// Two neighbours, which a GPU converts with one instruction.
FN void toHalves(Half* pair, float first, float second) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
  asm("{.reg .b32 both; cvt.rn.f16x2.f32 both, %3, %2; mov.b32 {%0, %1}, both;}" : "=h"(pair[0].bits), "=h"(pair[1].bits) : "f"(first), "f"(second));
#else
  pair[0] = toHalf(first), pair[1] = toHalf(second);
#endif
}
