// The tables that the distance kernels hand on, for 16x16 tiles. See `passes/distance/tiles.rs`.
#ifndef TILES_GLSL
#define TILES_GLSL

#include "line.glsl"

// A pixel's place in its tile takes 4 bits each way in the words of `seeds.glsl`.
const int TILE_SHIFT = 4;
const int TILE = 1 << TILE_SHIFT;
const uint MOST_LAYERS = 11u;

// The table starts with the composite's draw arguments. Then each list of tiles has a header: the arguments of a
// dispatch with a group for each, in rows, and their number. First is the search's queue, and then each layer's list.
const uint DRAW_WORD = 0u;
const uint QUEUE_HEADER = 4u;
const uint GROUPS_A_ROW = 32u;

const uint ROUND_HAS_FILL = 1u;
const uint ROUND_HAS_XRAY = 2u;
// The view's depth can hide these lines.
const uint ROUND_SEES_SCENE = 4u;
const uint ROUND_HAS_INNER = 8u;
// Something that is not in the view's depth can cover a silhouette.
const uint ROUND_HAS_OTHER_COVER = 16u;
const uint ROUND_HAS_PIECES = 32u;

// Its mask is ordered by id, and has no depth.
const uint LAYER_FLAT = 1u;
// It has a second image, with pieces or with the host's normals. Those may be stored from 0 to 1.
const uint LAYER_HAS_PIECES = 2u;
const uint LAYER_BIASED_NORMALS = 4u;
// The host has given the art's colours, perhaps sRGB-encoded.
const uint LAYER_HAS_COLORS = 8u;
const uint LAYER_GAMMA_COLORS = 16u;

struct Layer {
    // The pixels that can hold silhouettes.
    ivec4 area;
    uint flags;
    // Per tile: two words for each run of seeds, a word that is 0 if it is in use, and room for the list of those.
    uint runsWord;
    uint useWord;
    uint listWord;
};

layout(set = TILE_SET, binding = 0, std140) uniform Round {
    // Round the areas of all layers.
    ivec4 area;
    // Where the layers start in the viewport. Their first `guard` tiles on each side cast lines, but get none.
    ivec2 origin;
    ivec2 visibleTiles;
    int guard;
    int layerTilesAcross;
    // Where each table starts. Per visible tile: how many tiles away its edges may lie, plus 1.
    uint radiusWord;
    // Per visible tile: how many slots of the k-buffer it uses.
    uint slotsWord;
    uint queueWord;
    // Per slot of a tile, two words: the tile and the slot, then the columns and rows in use.
    uint quadsWord;
    uint runStride;
    uint flags;
    int layerCount;
    // The one with the fading solids, or -1.
    int fadingLayer;
    // Planes of the k-buffer, or 0 where it has none: see `kbuffer.glsl`.
    int depthPlane;
    int detailPlane;
    Layer layers[MOST_LAYERS];
    int tailPlane;
    int lookPlane;
} round_;

layout(set = TILE_SET, binding = 1, std430) TILE_ACCESS buffer Tiles { uint tileWords[]; };
layout(set = TILE_SET, binding = 2, std430) readonly buffer Lines { Line lines[]; };

bool roundHas(uint flag) { return (round_.flags & flag) != 0u; }

bool layerHas(int layer, uint flag) { return (round_.layers[layer].flags & flag) != 0u; }

// Where the visible tiles start in the viewport.
ivec2 windowOrigin() { return round_.origin + round_.guard * TILE; }

uint visibleIndex(ivec2 tile) { return uint(tile.y * round_.visibleTiles.x + tile.x); }

uint layerIndex(ivec2 tile) { return uint(tile.y * round_.layerTilesAcross + tile.x); }

uint packTile(ivec2 tile) { return uint(tile.y << 16 | tile.x); }

ivec2 unpackTile(uint word) { return ivec2(word & 0xffffu, word >> 16 & 0x3fffu); }

// The first and the last pixel, from a bit for each column of a tile, and above them one for each row.
ivec4 spanBox(uint bits) {
    uvec2 axes = uvec2(bits & 0xffffu, bits >> 16);
    return ivec4(findLSB(axes), findMSB(axes));
}

#endif
