// Which entries of a tensor go to which worlds, bodies and joints.
#pragma once
#include "parameters.cuh"
// After the physics, whose types it uses.
#include "assets.h"

// Deals a number of items that is known only at run time round the team.
template <class Work>
FN void eachOf(int count, Work work) {
  ROLLED for (int i = team::lane(); i < count; i += TEAM) work(i);
}

FN float& numberOf(const View& view, long long i) { return view.data[view.run == view.pitch ? i : i / view.run * view.pitch + i % view.run]; }

FN float* entryOf(const Store& store, long long world, int entry) { return store.rows + world * store.rowLength + store.places[entry]; }

FN long long indexAt(const Selection& s, int k) { return s.narrow ? s.narrow[k] : s.wide ? s.wide[k] : k; }

// What the input's entry k is for, or -1.
FN int chosen(const Selection& s, int k) { return k >= s.count || (s.mask && !s.mask[k]) ? -1 : int(indexAt(s, k)); }

// The world that the input's row is for, or -1, as it is for every row of a write with a bad index.
FN int chosenWorld(const Choice& choice, int row) {
  bool dropped = choice.ticket != 0 && (choice.faults[0].ticket == choice.ticket || choice.faults[1].ticket == choice.ticket);
  return dropped ? -1 : chosen(choice.worlds, row);
}

// A lane for each index. Those that find a fault write the same ticket and limit, and any of their indices will do.
KERNEL(checkIndices, Choice, NoWorkspace) {
  int k = item * TEAM + team::lane();
  auto check = [&](const Selection& s, Fault& fault) {
    if (k >= s.count) return;
    long long index = indexAt(s, k);
    if (index < 0 || index >= s.limit) fault = {args.ticket, index, s.limit};
  };
  check(args.worlds, args.faults[0]), check(args.entries, args.faults[1]);
}
