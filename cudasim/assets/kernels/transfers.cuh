// Copies between tensors and stored fields. Neighbouring lanes take neighbouring numbers.
#pragma once
#include "selection.cuh"

// Calls work(entry, its number, that number in the tensor) over one row of the tensor.
template <class Work>
FN void eachNumber(const Transfer& t, long long row, int entries, Work work) {
  eachOf(entries * t.count, [&](int i) {
    int entry = i / t.count, k = i % t.count;
    work(entry, t.offset + k, numberOf(t.tensor, (row * entries + entry) * t.width + t.column + k));
  });
}

KERNEL(scatter, ScatterArgs, NoWorkspace) {
  int world = chosenWorld(args.choice, item);
  if (world < 0) return;
  auto write = [&](const Transfer& t) {
    eachNumber(t, item, int(args.choice.entries.count), [&](int given, int k, const float& value) {
      int entry = chosen(args.choice.entries, given);
      if (entry >= 0) entryOf(t.store, world, entry)[k] = t.scale == 0 ? 0 : t.scale * value;
    });
  };
  write(args.first), write(args.second), write(args.third);
}

KERNEL(gather, GatherArgs, NoWorkspace) {
  if (item >= args.worlds) return;
  auto read = [&](const Transfer& t) {
    eachNumber(t, item, args.entries, [&](int entry, int k, float& value) {
      const float* stored = entryOf(t.store, item, entry);
      value = args.blend == 0 ? stored[k] : (1 - args.blend) * stored[k] + args.blend * stored[1 - k];
    });
  };
  read(args.first), read(args.second);
}
