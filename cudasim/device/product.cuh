// A product of small matrices inside a kernel, shared among a team.
#pragma once
#include "team.cuh"

namespace team {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800 && !defined(EXACT_PRODUCTS)
constexpr bool TENSOR_CORES = TEAM == WARP;

// An element in TF32, or zero beyond the matrix's edges.
template <int ROWS, int COLUMNS, class Factor>
FN unsigned rounded(Factor factor, int row, int column) {
  float element = row < ROWS && column < COLUMNS ? factor(row, column) : 0;
  unsigned bits;
#if __CUDA_ARCH__ >= 900
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(element));  // one instruction, where rna is two
#else
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(element));
#endif
  return bits;
}

// The warp multiplies tiles of 16 x 8 by 8 x 8. PTX's mma.m16n8k8 fixes which lane holds which element.
template <int ROWS, int INNER, int COLUMNS, class A, class B, class Store>
FN void multiplyTiles(A a, B b, Store store) {
  constexpr int TILES = (COLUMNS + 7) / 8;
  int major = lane() / 4, minor = lane() % 4;
  UNROLL_ON_GPU(2) for (int top = 0; top < ROWS; top += 16) {
    float sums[TILES][4] = {};
    UNROLL for (int k = 0; k < INNER; k += 8) {
      unsigned left[4], right[2];
      UNROLL for (int i = 0; i < 4; i++) left[i] = rounded<ROWS, INNER>(a, top + major + i % 2 * 8, k + minor + i / 2 * 4);
      UNROLL for (int tile = 0; tile < TILES; tile++) {
        UNROLL for (int i = 0; i < 2; i++) right[i] = rounded<INNER, COLUMNS>(b, k + minor + i * 4, tile * 8 + major);
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : "+f"(sums[tile][0]), "+f"(sums[tile][1]), "+f"(sums[tile][2]), "+f"(sums[tile][3])
                     : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
      }
    }
    UNROLL for (int tile = 0; tile < TILES; tile++) {
      UNROLL for (int i = 0; i < 4; i++) {
        int row = top + major + i / 2 * 8, column = tile * 8 + minor * 2 + i % 2;
        if (row < ROWS && column < COLUMNS) store(row, column, sums[tile][i]);
      }
    }
  }
}
#else
constexpr bool TENSOR_CORES = false;

template <int ROWS, int INNER, int COLUMNS, class A, class B, class Store>
void multiplyTiles(A a, B b, Store store);
#endif

// Calls store(row, column, sum) once for each element of A B, where a(row, k) and b(k, column) give
// the factors, and then syncs the team. The factors are rounded to TF32 where those of a Product are.
template <int ROWS, int INNER, int COLUMNS, class A, class B, class Store>
FN void multiply(A a, B b, Store store) {
  if constexpr (TENSOR_CORES) {
    multiplyTiles<ROWS, INNER, COLUMNS>(a, b, store);
  } else {
    for (int row = lane(); row < ROWS; row += TEAM) {
      float sums[COLUMNS] = {};
      UNROLL_ON_GPU(1) for (int k = 0; k < INNER; k++) {
        VECTORIZE for (int column = 0; column < COLUMNS; column++) sums[column] += a(row, k) * b(k, column);
      }
      VECTORIZE for (int column = 0; column < COLUMNS; column++) store(row, column, sums[column]);
    }
  }
  sync();
}
}  // namespace team
