// The tables that the distance kernels hand on, for 16x16 tiles of the mask. See `passes/distance/mod.rs`.
#ifndef TILES_GLSL
#define TILES_GLSL

// A pixel's place in its tile takes 4 bits each way in the words of `seeds.glsl`.
const int TILE_SHIFT = 4;
const int TILE = 1 << TILE_SHIFT;
// A dispatch takes 65,535 groups at most, so the queue has a band for each run of this many tiles.
const uint BAND_TILES = 65535u;
// The table starts with the composite's draw arguments, then each band's dispatch arguments.
const uint DRAW_WORD = 0u;
const uint FIRST_BAND_WORD = 4u;
const uint MOST_MASKS = 16u;

const uint ROUND_HAS_FILL = 1u;
const uint ROUND_HAS_XRAY = 2u;
// The view's depth can be read, and counts.
const uint ROUND_SEES_SCENE = 4u;
const uint ROUND_HAS_FOLDS = 8u;
// See `veils.glsl`. Their masks are the last that casts lines, and the next.
const uint ROUND_HAS_VEILS = 16u;
const uint ROUND_HAS_BARE_VEILS = 32u;

struct Mask {
    // The pixels that hold silhouettes: first, and last.
    ivec4 area;
    // A flat mask's slice of `flatMasks`. For any other, its plane of keys, which its depths follow.
    int source;
    // Per tile, two words for each run of seeds: see `seeds.glsl`.
    uint runsWord;
};

layout(set = TILE_SET, binding = 0, std140) uniform Round {
    // Round the areas of all masks that cast lines.
    ivec4 area;
    // The viewport in tiles, which starts `guard` tiles into the masks.
    ivec2 visibleTiles;
    int guard;
    int maskTilesAcross;
    // Where each table starts. Per visible tile: how many tiles away its edges may lie, plus 1.
    uint radiusWord;
    // Per visible tile: how many layers of lines it has.
    uint layersWord;
    uint queueWord;
    // Per layer of a tile, two words: the tile and the layer, then the columns and rows in use.
    uint quadsWord;
    uint runStride;
    uint flags;
    // Masks come in this order: flat ones, surfaces, and those of bare veils and x-ray blockers, which cast no line.
    int flatEnd;
    int castingEnd;
    int blockingEnd;
    // Planes of the result, or 0 where it has none: see `layer_words.glsl`.
    int depthPlane;
    int detailPlane;
    int tailPlane;
    Mask masks[MOST_MASKS];
} round_;

layout(set = TILE_SET, binding = 1, std430) TILE_ACCESS buffer Tiles { uint tileWords[]; };
layout(set = TILE_SET, binding = 2, std430) readonly buffer Lines { Line lines[]; };

bool roundHas(uint flag) { return (round_.flags & flag) != 0u; }

int veilPlane() { return round_.detailPlane + 2; }

uint visibleIndex(ivec2 tile) { return uint(tile.y * round_.visibleTiles.x + tile.x); }

uint packTile(ivec2 tile) { return uint(tile.y << 16 | tile.x); }

// The first and the last pixel, from a bit for each column of a tile, and above them one for each row.
ivec4 spanBox(uint bits) {
    uvec2 axes = uvec2(bits & 0xffffu, bits >> 16);
    return ivec4(findLSB(axes), findMSB(axes));
}

#endif
