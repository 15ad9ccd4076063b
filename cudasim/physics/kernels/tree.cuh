// Sums along the trees of links. Lanes share the work by component.
#pragma once
#include "sizes.cuh"

// A small tree is walked by unrolled code, whose sums stay in registers. Large scenes follow the
// tables, with lanes for each tree.
constexpr bool UNROLLED_TREES = NLINK <= 72 && BLOCKS <= 4;

template <int COMPONENTS, class Work>
FN void eachTreeComponent(Work work) {
  each<COMPONENTS*(NTREE - 1)>([&](Item item) {
    int root = trees.root[1 + item / COMPONENTS];
    work(item % COMPONENTS, root, root + links.subtreeSize[root]);
  });
}

// Sets each at(link, k) to add(link, k, the parent's), from the world down.
template <int COMPONENTS, class At, class Add>
FN void sumDown(At at, Add add) {
  each<COMPONENTS>([&](Item k) {
    constexpr int WALKED = UNROLLED_TREES ? NLINK : 1;
    real sums[WALKED];
    UNROLL for (int link = 0; link < WALKED; link++) sums[link] = add(link, k, link == 0 ? 0 : sums[links.parent[link]]);
    UNROLL for (int link = 0; link < WALKED; link++) at(link, k) = sums[link];
  });
  team::sync();
  if constexpr (!UNROLLED_TREES) {
    // Few lanes walk a deep tree, so all of them first work out what each link adds.
    constexpr bool PREPARED = ON_GPU && JUMP_ROUNDS > 2;
    if constexpr (PREPARED) {
      each<COMPONENTS*(NLINK - 1)>([&](Item item) {
        int link = 1 + item / COMPONENTS, k = item % COMPONENTS;
        at(link, k) = add(link, k, 0);
      });
      team::sync();
    }
    eachTreeComponent<COMPONENTS>([&](int k, int root, int end) {
      for (int link = root; link < end; link++) {
        real above = at(links.parent[link], k);
        at(link, k) = PREPARED ? at(link, k) + above : add(link, k, above);
      }
    });
    team::sync();
  }
}

// Turns each at(link, k) into the sum over the link's subtree. The world's stays.
template <int COMPONENTS, class At>
FN void sumUp(At at) {
  if constexpr (UNROLLED_TREES) {
    each<COMPONENTS>([&](Item k) {
      real sums[NLINK];
      UNROLL for (int link = 1; link < NLINK; link++) sums[link] = at(link, k);
      UNROLL for (int link = NLINK - 1; link > 0; link--) {
        if (links.parent[link] != 0) sums[links.parent[link]] += sums[link];
        if (links.subtreeSize[link] > 1) at(link, k) = sums[link];
      }
    });
  } else {
    eachTreeComponent<COMPONENTS>([&](int k, int root, int end) {
      for (int link = end - 1; link > root; link--) at(links.parent[link], k) += at(link, k);
    });
  }
  team::sync();
}
