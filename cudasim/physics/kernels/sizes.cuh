// The model's sizes, and how its dofs are dealt round a team.
//
// Dofs come in blocks of whole trees, and each block has a matrix of its own. Most models are one block.
// A team splits into squads, which work on their blocks side by side, in rounds.
#pragma once
#include "algebra.cuh"
#include "model.h"

constexpr int atLeastOne(int n) { return n > 0 ? n : 1; }

// An array that may be empty. It then takes a byte as a member, and nothing as a base.
template <class T, int N>
struct Room {
  T items[N];
  FN T& operator[](int i) { return items[i]; }
  FN const T& operator[](int i) const { return items[i]; }
};

template <class T>
struct Room<T, 0> {
  FN T& operator[](int) const { __builtin_unreachable(); }
};

// In place of the block of a constraint that several blocks move. What none moves has -1.
constexpr int SPANNING = -2;

// Programs that only read the worlds may have a smaller team than the step.
constexpr int SQUAD = PLANNED_SQUAD < TEAM ? PLANNED_SQUAD : TEAM;
constexpr int SQUADS = TEAM / SQUAD, ROUNDS = (BLOCKS + SQUADS - 1) / SQUADS, ROW_SLOTS = (BLOCK_DOFS + SQUAD - 1) / SQUAD;

namespace squad {
FN int lane() { return team::lane<SQUAD>(); }
FN void sync() { team::sync<SQUAD>(); }
FN bool any(bool yes) { return team::any<SQUAD>(yes); }
FN real sum(real value) { return team::sum<1, SQUAD>(value); }

// The exchange proves to the compiler that a whole warp has one index.
FN int index() { return SQUADS == 1 ? 0 : SQUAD == WARP ? team::shuffle<team::ABREAST>(team::lane() / SQUAD, 0) : team::lane() / SQUAD; }
}  // namespace squad

struct Block {
  int index, first, count, round;
};

// Where a block has more rows than a squad has lanes, the idle places are in the first slot. In a
// triangular matrix that slot's rows are the short ones, so a few dofs too many cost little.
constexpr int IDLE_PLACES = ROW_SLOTS > 1 ? ROW_SLOTS * SQUAD - BLOCK_DOFS : 0;

FN Item rowInSlot(int slot) { return {slot * SQUAD + squad::lane() - IDLE_PLACES, slot}; }
FN int slotOfRow(int row) { return ROW_SLOTS == 1 ? 0 : (row + IDLE_PLACES) / SQUAD; }
FN int laneOfRow(int row) { return (row + IDLE_PLACES) % SQUAD; }
FN bool isRowOf(Block block, int row) { return unsigned(row) < unsigned(block.count); }

// One value for each row of a block.
template <class T>
using PerRow = Owned<T, ROW_SLOTS * TEAM>;

template <class Work>
FN void eachRow(Work work) {
  each<ROW_SLOTS * TEAM>([&](Item place) {
    Item row = rowInSlot(place.slot);
    if (row >= 0 && row < BLOCK_DOFS) work(row);
  });
}

struct Dof : Item {
  Item row;  // of its block's matrix
};

FN Dof dofAt(Block block, Item row) { return {{block.first + row.index, block.round * ROW_SLOTS + row.slot}, row}; }

// One value for each dof, with the lane that the dof is dealt to.
template <class T>
struct PerDof {
  T slots[ROUNDS * ROW_SLOTS];
  FN T& operator[](Dof dof) { return slots[dof.slot]; }
  FN const T& operator[](Dof dof) const { return slots[dof.slot]; }
};

// Every lane sees each round, with its squad's block or an empty one.
template <class Work>
FN void eachRound(Work work) {
  if constexpr (BLOCKS == 1) {
    work(Block{0, 0, squad::index() == 0 ? NV : 0, 0});
  } else {
    // Unrolling keeps values in registers, and small blocks have little code.
    UNROLL_ON_GPU(ROUNDS * BLOCK_DOFS <= WARP ? ROUNDS : 1) for (int round = 0; round < ROUNDS; round++) {
      int b = round * SQUADS + squad::index();
      work(BLOCKS % SQUADS == 0 || b < BLOCKS ? Block{b, blocks.first[b], blocks.count[b], round} : Block{b, 0, 0, round});
    }
  }
}

// Each squad sees its own blocks, so the work can make squad:: calls but no team:: calls.
template <class Work>
FN void eachBlock(Work work) {
  eachRound([&](Block block) {
    if (BLOCKS % SQUADS == 0 || block.count > 0) work(block);
  });
}

template <class Work>
FN void eachDofOf(Block block, Work work) {
  eachRow([&](Item row) {
    if (EQUAL_BLOCKS || row < block.count) work(dofAt(block, row));
  });
}

template <class Work>
FN void eachDof(Work work) {
  eachBlock([&](Block block) { eachDofOf(block, work); });
}
