// One ray through the middle of each pixel.
//
// A team draws a tile of a world's image, a patch at a time, with a lane for each pixel of the patch.
// Its rays are tried only on the geoms whose footprints touch the patch.
#include "shading.cuh"
#include "stack.cuh"

constexpr int PATCH_WIDTH = 8, PATCH_HEIGHT = 4, PATCH_PIXELS = PATCH_WIDTH * PATCH_HEIGHT;
constexpr int PATCHES_ACROSS = TILE_WIDTH / PATCH_WIDTH, PATCHES_DOWN = TILE_HEIGHT / PATCH_HEIGHT;
constexpr int TILES_ACROSS = (WIDTH + TILE_WIDTH - 1) / TILE_WIDTH, TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT;
constexpr int PATCHES = PATCHES_ACROSS * PATCHES_DOWN;

struct alignas(4) Candidate {
  unsigned short geom, patches;  // a bit for each, by rows
};
static_assert(PATCHES <= 16, "a candidate has a bit for each patch");

struct Tile {
  // Colours gather here, so that they reach device memory in long runs.
  alignas(16) unsigned char colours[CHANNELS > 0 ? CHANNELS : 1][TILE_PIXELS];
  Candidate candidates[GEOMS > 0 ? GEOMS : 1];
};

struct Pixel {
  int column, row;
  FN Pixel operator+(Pixel other) const { return {column + other.column, row + other.row}; }
  FN bool inImage() const { return (WIDTH % TILE_WIDTH == 0 || column < WIDTH) && (HEIGHT % TILE_HEIGHT == 0 || row < HEIGHT); }
  FN int index() const { return row * WIDTH + column; }
};

template <int ACROSS>
FN Pixel byRows(unsigned index, int width = 1, int height = 1) { return {int(index % ACROSS) * width, int(index / ACROSS) * height}; }

// It starts on the near plane, and its distances are depths from there.
FN Ray rayThrough(Pixel pixel) {
  Vec3 direction = {FIRST_X + PIXEL_X * pixel.column, FIRST_Y + PIXEL_Y * pixel.row, -1};
  return ORTHOGRAPHIC ? Ray{{direction.x, direction.y, -NEAR}, {0, 0, -1}} : Ray{NEAR * direction, direction};
}

FN unsigned patchesUnder(Footprint f, Pixel corner) {
  unsigned columns = 0, patches = 0;
  UNROLL for (int i = 0; i < PATCHES_ACROSS; i++) columns |= (f.left - corner.column < (i + 1) * PATCH_WIDTH && f.right - corner.column > i * PATCH_WIDTH) << i;
  UNROLL for (int i = 0; i < PATCHES_DOWN; i++) {
    if (f.top - corner.row < (i + 1) * PATCH_HEIGHT && f.bottom - corner.row > i * PATCH_HEIGHT) patches |= columns << i * PATCHES_ACROSS;
  }
  return f.left < f.right && f.top < f.bottom ? patches : 0;
}

// Lists the geoms that touch the tile, and returns their number.
FN int cull(Tile& tile, const Scene& scene, Pixel corner, unsigned& touched) {
  int count = 0;
  inBatches(GEOMS, [&](int geom, bool busy) {
    unsigned patches = busy ? patchesUnder(scene.geoms[geom].footprint, corner) : 0;
    int place = team::append(count, patches != 0);
    if (patches != 0) tile.candidates[place] = {(unsigned short)geom, (unsigned short)patches};
    touched |= patches;
  });
  UNROLL for (int distance = TEAM / 2; distance > 0; distance /= 2) touched |= team::exchange<TEAM>(touched, distance);
  return count;
}

FN void drawPatch(Tile& tile, int candidates, const Scene& scene, const Frame& frame, Pixel corner, int patch) {
  auto inTile = [&](int i) { return byRows<PATCHES_ACROSS>(patch, PATCH_WIDTH, PATCH_HEIGHT) + byRows<PATCH_WIDTH>(i); };
  Owned<Hit, PATCH_PIXELS> hits;
  each<PATCH_PIXELS>([&](Item i) { hits[i] = {FAR - NEAR, NOTHING}; });
  inBatches(candidates, [&](int place, bool busy) {
    Candidate own = tile.candidates[place];
    team::eachVoter(busy && (own.patches >> patch & 1), [&](int voter) {
      int geom = team::broadcast(int(own.geom), voter);
      each<PATCH_PIXELS>([&](Item i) { intersect(scene, geom, rayThrough(corner + inTile(i)), hits[i]); });
    });
  });
  each<PATCH_PIXELS>([&](Item i) {
    Pixel local = inTile(i), pixel = corner + local;
    if (!pixel.inImage()) return;
    const Hit& hit = hits[i];
    if (WANTS_DEPTH) frame.depths[pixel.index()] = hit.geom == NOTHING ? 0 : NEAR + hit.distance;
    if (WANTS_GEOMS) frame.geoms[pixel.index()] = hit.geom == NOTHING ? NOTHING : geoms.number[hit.geom];
    if constexpr (CHANNELS > 0) {
      unsigned colour = shade(scene, rayThrough(pixel), hit);
      UNROLL for (int c = 0; c < CHANNELS; c++) tile.colours[c][local.row * TILE_WIDTH + local.column] = colour >> 8 * c;
    }
  });
}

FN void paintBackground(Tile& tile) {
  UNROLL for (int c = 0; c < CHANNELS; c++) {
    unsigned word = (BACKGROUND >> 8 * c & 255) * 0x01010101;
    each<TILE_PIXELS / 16>([&](Item i) { reinterpret_cast<Run<unsigned, 4>*>(tile.colours[c])[i] = {word, word, word, word}; });
  }
}

// Also adds each channel to the frame's totals, from which the stack takes its mean.
FN void storeColours(const Tile& tile, const Frame& frame, Pixel corner) {
  using Levels = Bytes<alignmentOf(WIDTH, 16)>;
  constexpr int LENGTH = sizeof(Levels);
  UNROLL for (int c = 0; c < CHANNELS; c++) {
    unsigned total = 0;
    each<TILE_PIXELS / LENGTH>([&](Item i) {
      Pixel pixel = corner + byRows<TILE_WIDTH / LENGTH>(i, LENGTH);
      if (!pixel.inImage()) return;
      Levels levels = reinterpret_cast<const Levels*>(tile.colours[c])[i];
      *reinterpret_cast<Levels*>(frame.colours + c * PIXELS + pixel.index()) = levels;
      total += levels.sum();
    });
    if constexpr (STACKS_COLOURS) {
      total = team::sum(total);
      if (team::leader()) team::contribute(frame.totals + c, total);
    }
  }
}

KERNEL(castTiles, CastArgs, Tile) {
  long long world = unsigned(item) / TILES;
  Pixel corner = byRows<TILES_ACROSS>(unsigned(item) % TILES, TILE_WIDTH, TILE_HEIGHT);
  Scene scene = {args.film.geoms + world * GEOMS, args.film.lights + world * LIGHTS, args.film.views[world], args.shapes, args.texels};
  Frame frame = frameIn(args.film, world, RING > 1 ? scene.view.slot : 0);
  // With only colours to draw, and one colour behind them, a patch without geoms needs no rays.
  constexpr bool PLAIN_PATCHES = SKY_WIDTH == 0 && !WANTS_DEPTH && !WANTS_GEOMS;
  if (PLAIN_PATCHES) paintBackground(w);
  unsigned patches = PLAIN_PATCHES ? 0 : ~0u;
  int candidates = cull(w, scene, corner, patches);
  team::sync();
  inBatches(PATCHES, [&](int own, bool busy) {
    team::eachVoter(busy && (patches >> own & 1), [&](int voter) { drawPatch(w, candidates, scene, frame, corner, team::broadcast(own, voter)); });
  });
  team::sync();
  storeColours(w, frame, corner);
}
