// An order of the contacts in which squads can relax them side by side. No block has two contacts
// in one wave, so the result is that of taking them one after another.
#pragma once
#include "contacts.cuh"

constexpr bool HAS_WAVES = HAS_CONTACTS && BLOCKS > 1 && SQUADS > 1;

// The order takes the place of the blocks' lists of contacts.
FN int& contactInTurn(const ContactList& contacts, int turn) { return contacts.items[turn].next(0); }
FN int& endOfWaveFrom(const ContactList& contacts, int turn) { return contacts.items[turn].next(1); }

// Each wave takes the remaining contacts whose blocks it has not yet used.
FN void orderInWaves(World& w, const ContactList& contacts) {
  if constexpr (HAS_WAVES) {
    BlockNotes* notes = w.solver.notes;
    each<BLOCKS>([&](Item block) { notes[block].wave = -1; });
    ROLLED for (int turn = team::lane(); turn < contacts.count; turn += TEAM) contactInTurn(contacts, turn) = turn;
    team::sync();
    ROLLED for (int wave = 0, placed = 0; team::leader() && placed < contacts.count; wave = placed) {
      ROLLED for (int turn = placed; turn < contacts.count; turn++) {
        int index = contactInTurn(contacts, turn);
        Sides sides = sidesOf(contacts.items[index]);
        auto isUsed = [&](int block) { return block >= 0 && notes[block].wave == wave; };
        if (isUsed(sides.block[0]) || isUsed(sides.block[1])) continue;
        UNROLL for (int block : sides.block) {
          if (block >= 0) notes[block].wave = wave;
        }
        contactInTurn(contacts, turn) = contactInTurn(contacts, placed), contactInTurn(contacts, placed++) = index;
      }
      endOfWaveFrom(contacts, wave) = placed;
    }
    team::sync();
  }
}

// One squad sees each contact, and may change what belongs to the blocks that move it.
template <class Work>
FN void eachContactInWaves(const ContactList& contacts, Work work) {
  team::sync();
  if constexpr (HAS_WAVES) {
    ROLLED for (int first = 0; first < contacts.count;) {
      int end = endOfWaveFrom(contacts, first);
      ROLLED for (int turn = first + squad::index(); turn < end; turn += SQUADS) work(contacts.items[contactInTurn(contacts, turn)]);
      team::sync(), first = end;
    }
  } else {
    if (squad::index() == 0) contacts.inTurn(0, contacts.count, work);
    team::sync();
  }
}
