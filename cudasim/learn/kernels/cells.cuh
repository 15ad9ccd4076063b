// How a convolution's maps are laid out, so that it is a product of matrices that are never written.
//
// The input is cut into cells of STRIDE x STRIDE pixels. A cell's depth runs over its pixels and,
// within each, the channels; eight of depth make a plane. A map is [sample][plane][cell] octets.
// Over cells the stride is 1, so the output at a cell's position reads the cells at TAPS fixed
// distances after it, and the inputs of 16 neighbouring outputs are 16 neighbouring octets.
// Positions whose window would pass the right edge are computed and dropped.
#pragma once
#include "numbers.cuh"
#include "product_half.cuh"
#include "convolution.h"

constexpr int TAPS = REACH * REACH, CELLS = GRID.rows * GRID.columns, CELL_DEPTH = CHANNELS * GRID.stride * GRID.stride, OUTPUT_PLANES = OUTPUTS / 8;

constexpr int distanceOf(int tap) { return tap / REACH * GRID.columns + tap % REACH; }

// The cells that follow the last position.
constexpr int HALO = distanceOf(TAPS - 1);

struct Pixel {
  int y, x, channel;
};

FN Pixel pixelOf(unsigned cell, unsigned depth) {
  unsigned inCell = depth / CHANNELS;
  return {int(cell / GRID.columns * GRID.stride + inCell / GRID.stride), int(cell % GRID.columns * GRID.stride + inCell % GRID.stride), int(depth % CHANNELS)};
}

// Of a pixel in a cell. The last cells can overhang the input.
FN bool isOnMap(int y, int x) { return (GRID.rows * GRID.stride <= HEIGHT || y < HEIGHT) && (GRID.columns * GRID.stride <= WIDTH || x < WIDTH); }

// The filters are a matrix with a column for each output channel. Its rows go by plane, tap and
// depth within the plane, and the last has the biases.
constexpr int BIAS_ROW = PLANES * TAPS * 8;

FN int filterRow(int depth, int tap) { return (depth / 8 * TAPS + tap) * 8 + depth % 8; }

// A window of whole cells can be larger than the kernel. Its other weights stay 0.
FN bool isWeight(int row) {
  int depth = row / 8 / TAPS * 8 + row % 8;
  Pixel p = pixelOf(distanceOf(row / 8 % TAPS), depth);
  return depth < CELL_DEPTH && p.y < KERNEL_SIZE && p.x < KERNEL_SIZE;
}

FN const Octet* inputsOf(const ConvolutionArgs& args, int row) { return args.inputs + Index(args.order ? args.order[row] : row) * (PLANES * CELLS); }

// The gradient by the sums, before ReLU, has this grid too, with zeros where there is no output.
FN Octet* slopesOf(const ConvolutionArgs& args, int row) { return args.slopes + Index(row) * (OUTPUT_PLANES * CELLS); }

FN void putPair(Octet& octet, int i, float first, float second) {
  HalfPair pair;
  toHalves(pair.at, first, second);
  reinterpret_cast<HalfPair&>(octet.at[i]) = pair;
}

// Starts to copy a run of cells from each of some planes. Cells off the map are zeros.
template <int DEPTH, int LENGTH>
FN void stageCells(Octet* to, const Octet* planes, int first) {
  UNROLL_ON_GPU(SLOTS<LENGTH>) for (int slot = 0; slot < SLOTS<LENGTH>; slot++) {
    int i = itemInSlot(slot);
    bool exists = unsigned(first + i) < CELLS;
    const Octet* from = planes + (exists ? first + i : 0);
    if (i >= LENGTH) continue;
    UNROLL for (int plane = 0; plane < DEPTH; plane++) tile::stage(to + plane * LENGTH + i, from + plane * CELLS, exists);
  }
}

// Among staged planes of some length, where the octets start that the filters' n-th eight rows meet.
constexpr int tapped(int n, int length) { return n / TAPS * length + distanceOf(n % TAPS); }

// A team's sums, which stay in its registers.
template <int ROWS, int COLUMNS>
struct Block {
  tile::Sums tiles[ROWS][COLUMNS] = {};

  // Adds the product of 16 more columns, in the tiles left(row), and 16 more rows, in right(column).
  template <class Left, class Right>
  FN void add(Left left, Right right) {
    tile::Right rights[COLUMNS];
    UNROLL_ON_GPU(COLUMNS) for (int column = 0; column < COLUMNS; column++) rights[column] = right(column);
    UNROLL_ON_GPU(ROWS) for (int row = 0; row < ROWS; row++) {
      tile::Left factor = left(row);
      UNROLL_ON_GPU(COLUMNS) for (int column = 0; column < COLUMNS; column++) tile::addProduct(tiles[row][column], factor, rights[column]);
    }
  }

  // Calls work(row, i, pairOf) on the lane's rows. It has the pair pairOf(column) at place i of each column of tiles.
  template <class Work>
  FN void eachRow(Work work) {
    UNROLL_ON_GPU(ROWS) for (int top = 0; top < ROWS; top++) {
      tile::eachPair([&](int row, int i, auto pairIn) { work(top * 16 + row, i, [&](int column) { return pairIn(tiles[top][column]); }); });
    }
  }
};
