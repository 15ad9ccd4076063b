// Contacts with height fields. Each cell of the grid is two prisms, and each prism gives one contact.
#pragma once
#include "candidates.cuh"
#include "epa.cuh"
#include "prism.cuh"

namespace collision {
// The cells under a geom.
struct Patch {
  int column, row, columns, prisms;
  real lowest;  // of the geom
};

FN int fieldOf(int pair) { return solids.asset[pairs.first[pair]]; }

FN Patch patchUnder(const World& w, const State& state, int pair) {
  int field = fieldOf(pair);
  Placed b = placeSecond(w, state, pair);
  Vec3 size = fields.size[field], spread = {b.extent(unitAxis(0)), b.extent(unitAxis(1)), b.extent(unitAxis(2))};
  spread = spread + Vec3{b.radius, b.radius, b.radius};
  Vec3 low = b.centre - spread, high = b.centre + spread;
  bool over = low.x <= size.x && high.x >= -size.x && low.y <= size.y && high.y >= -size.y &&
              low.z <= size.z + pairs.lift[pair] && high.z >= fields.base[field];
  if (!over) return {};
  if (uses(SOLID_ON_FIELD)) low.z = b.support({0, 0, -1}).z - b.radius;
  auto cell = [](real x, real width, int cells) { return int(lesser(greater(x / width, 0), cells - 1)); };
  auto column = [&](real x) { return cell(x + size.x, fields.cell[field].x, fields.columns[field] - 1); };
  auto row = [&](real y) { return cell(y + size.y, fields.cell[field].y, fields.rows[field] - 1); };
  int columns = column(high.x) - column(low.x) + 1;
  return {column(low.x), row(low.y), columns, 2 * columns * (row(high.y) - row(low.y) + 1), low.z};
}

// Prism 2 k is on the left of the diagonal from the grid's point k, and prism 2 k + 1 on its
// right. They are placed about that point.
FN Prism prismAt(const State& state, int pair, int index) {
  int field = fieldOf(pair), columns = fields.columns[field];
  const float* heights = state.bulkFloats + fields.heights[field] + index / 2;
  auto top = [&](int x, int y) { return eachTimes(fields.cell[field], {real(x), real(y), heights[y * columns + x]}) + Vec3{0, 0, pairs.lift[pair]}; };
  int right = index % 2;
  return {top(0, 0), top(1, 1 - right), top(right, 1), fields.base[field]};
}

// As in MuJoCo, margin and gap lift the field, and half of them swells the geom.
FN Touch touchPrism(const World& w, const State& state, int pair, int index) {
  int field = fieldOf(pair), columns = fields.columns[field];
  Prism prism = prismAt(state, pair, index);
  Vec3 cell = fields.cell[field], size = fields.size[field];
  Vec3 corner = {index / 2 % columns * cell.x - size.x, index / 2 / columns * cell.y - size.y, 0};
  Placed b = placeSecond(w, state, pair);
  b.centre = b.centre - corner, b.radius += pairs.lift[pair] / 2;
  Touch touch = NO_TOUCH;
  if (takes(pair, ROUND_ON_FIELD)) touch = roundOnPrism(prism, b.axis(), b.radius);
  if (takes(pair, SOLID_ON_FIELD)) touch = touchConvex(prism, length(prism.q) - prism.base, b, 0);
  touch.position = touch.position + corner;
  return touch;
}

// The lanes that collide with fields. A team's other warps follow along, but add nothing.
constexpr int CREW = team::ABREAST;

// Lets through the first FIELD_TOUCHES touches of each pair. They come in order, and a batch is
// shorter than that, so only the pair that the last batch ended with can have too many.
struct Quota {
  int pair = -1, used = 0;

  FN bool grants(int asking, bool touches) {
    bool continues = asking == pair;
    bool granted = team::append(used, touches && continues) < FIELD_TOUCHES || !continues;
    int latest = team::shuffle<CREW>(asking, team::countBits(team::ballot<CREW>(asking >= 0)) - 1);
    int ofLatest = team::countBits(team::ballot<CREW>(touches && asking == latest));
    if (latest != pair) pair = latest, used = ofLatest;
    return touches && granted;
  }
};
static_assert(CREW <= FIELD_TOUCHES, "see Quota");

// Each lane finds the patch of one pair. They then share out the prisms of each patch, and list
// those that reach up to the geom.
FN void collideWithFields(World& w, const State& state, ContactList& contacts, int first, int last) {
  TRACE(collision, hfield_narrowphase);
  Quota quota;
  int lane = team::lane<CREW>();
  ROLLED for (; first < last; first += CREW) {
    Patch own = first + lane < last ? patchUnder(w, state, first + lane) : Patch{};
    unsigned waiting = team::ballot<CREW>(own.prisms > 0);
    int done = 0;  // prisms of the first waiting patch
    ROLLED while (waiting != 0) {
      int count = 0;
      ROLLED while (waiting != 0 && count + CREW <= CANDIDATES) {
        int owner = team::firstBit(waiting), pair = first + owner;
        auto shared = [&](auto value) { return team::shuffle<CREW>(value, owner); };
        Patch patch = {shared(own.column), shared(own.row), shared(own.columns), shared(own.prisms), shared(own.lowest)};
        bool busy = team::lane() < CREW && done + lane < patch.prisms;
        int k = busy ? done + lane : 0, cell = k / 2;
        int index = 2 * ((patch.row + cell / patch.columns) * fields.columns[fieldOf(pair)] + patch.column + cell % patch.columns) + k % 2;
        Prism prism = prismAt(state, pair, index);
        addCandidate(w, count, busy && greater(prism.p.z, greater(prism.q.z, prism.r.z)) >= patch.lowest, unsigned(index) * WARP + owner);
        done += CREW;
        if (team::any<CREW>(done >= patch.prisms)) waiting &= waiting - 1, done = 0;
      }
      takeCandidates<CREW>(w, count, [&](unsigned candidate, bool busy) {
        int pair = first + candidate % WARP;
        Touch touch = busy ? touchPrism(w, state, pair, candidate / WARP) : NO_TOUCH;
        addLocalTouch(w, contacts, quota.grants(busy ? pair : -1, touch.distance < 0), pair, touch);
      });
    }
  }
}
}  // namespace collision
