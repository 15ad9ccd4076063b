// The model's sizes, and how its dofs are dealt round a team.
//
// Dofs come in blocks of whole trees, and each block has a matrix of its own. Most models are one block.
#pragma once
#include "algebra.cuh"
#include "model.h"

constexpr int atLeastOne(int n) { return n > 0 ? n : 1; }

// In place of the block of a constraint that several blocks move. What none moves has -1.
constexpr int SPANNING = -2;

struct Block {
  int index, first, count;
};

// Where a block has more rows than the team has lanes, the idle places are in the first slot. In a
// triangular matrix that slot's rows are the short ones, so a few dofs too many cost little.
constexpr int IDLE_PLACES = BLOCK_DOFS > TEAM ? SLOTS<BLOCK_DOFS> * TEAM - BLOCK_DOFS : 0;

FN Item rowInSlot(int slot) { return {itemInSlot(slot).index - IDLE_PLACES, slot}; }
FN int slotOfRow(int row) { return (row + IDLE_PLACES) / TEAM; }
FN int laneOfRow(int row) { return (row + IDLE_PLACES) % TEAM; }
FN bool isRowOf(Block block, int row) { return unsigned(row) < unsigned(block.count); }

template <class Work>
FN void eachRow(Work work) {
  each<BLOCK_DOFS + IDLE_PLACES>([&](Item place) {
    if (place >= IDLE_PLACES) work(rowInSlot(place.slot));
  });
}

struct Dof : Item {
  Item row;  // of its block's matrix
};

FN Dof dofAt(Block block, Item row) { return {{block.first + row.index, block.index * SLOTS<BLOCK_DOFS> + row.slot}, row}; }

// One value for each dof, with the lane that the dof is dealt to.
template <class T>
struct PerDof {
  T slots[BLOCKS * SLOTS<BLOCK_DOFS>];
  FN T& operator[](Dof dof) { return slots[dof.slot]; }
  FN const T& operator[](Dof dof) const { return slots[dof.slot]; }
};

// Every lane sees each block.
template <class Work>
FN void eachBlock(Work work) {
  if constexpr (BLOCKS == 1) {
    work(Block{0, 0, NV});
  } else {
    ROLLED for (int b = 0; b < BLOCKS; b++) work(Block{b, blocks.first[b], blocks.count[b]});
  }
}

template <class Work>
FN void eachDofOf(Block block, Work work) {
  eachRow([&](Item row) {
    if (BLOCKS == 1 || row < block.count) work(dofAt(block, row));
  });
}

template <class Work>
FN void eachDof(Work work) {
  eachBlock([&](Block block) { eachDofOf(block, work); });
}
