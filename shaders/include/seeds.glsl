// The edge lists that one kernel writes and the other reads.
#ifndef SEEDS_GLSL
#define SEEDS_GLSL

#include "layers.glsl"

// A seed is an edge pixel, and stands for the largest disc round its centre that fits the silhouette. That of a
// pixel just outside has a negative radius. From the top: 16 bits of id, a bit, 7 of radius, and 4 each of y and x.
// A cut seed borders only on nearer silhouettes, so the true edge is elsewhere.
const uint SEED_CUT = 0x8000u;

// Where lines sort by depth, a seed also has a word of traits at its pixel. The low bits say which lines it casts.
const uint CASTS_OUTER = 1u;
// The outer line, but only in the frame without the fading solid that covers the seed.
const uint CASTS_UNDER_FADE = 2u;
const uint CASTS_HIDDEN = 4u;
const uint CASTS_INNER = 8u;
// Its lines come forward by the allowance.
const uint SEED_NEARER = 16u;
// It is covered, and casts the hidden line alone.
const uint SEED_BURIED = 32u;

// Above them: a caster from `packCaster`, the step of a fold in pixels' worth of distance, and the opacity of that fading solid.
uint packTraits(uint bits, uint caster, float step, float fade) {
    return bits | caster << 6 | (packHalf2x16(vec2(min(step, 6e4), 0.0)) + 4u >> 3) << 12 | packUnorm4x8(vec4(vec3(0.0), fade));
}

uint seedCaster(uint traits) { return traits >> 6 & 63u; }

float seedStep(uint traits) { return unpackHalf2x16(traits >> 9 & 0x7ff8u).x; }

float seedFade(uint traits) { return unpackUnorm4x8(traits).w; }

const float RADIUS_STEPS = 48.0;
const float LEAST_RADIUS = -1.6;

uint encodeRadius(float radius) { return uint(RADIUS_STEPS * (1.0 - clamp(radius, LEAST_RADIUS, 1.0)) + 0.5); }

float decodeRadius(uint bits) { return 1.0 - float(bits) / RADIUS_STEPS; }

uint packSeed(uint id, uint bits, uint radius, ivec2 pixel) { return id << 16 | bits | radius << 8 | uint(pixel.y << 4 | pixel.x); }

uint seedId(uint seed) { return seed >> 16; }

uvec4 seedIds(uvec4 seeds) { return seeds >> 16; }

uint seedRadius(uint seed) { return seed >> 8 & 0x7fu; }

ivec2 seedPixel(uint seed) { return ivec2(seed & 15u, seed >> 4 & 15u); }

// A tile here has its layer's number as z. Its slots fill it in reading order, one for every pixel.
ivec3 slotPlace(ivec3 tile, uint slot) { return ivec3(tile.xy * TILE + seedPixel(slot), tile.z); }

uint loadSeed(ivec3 tile, uint slot) { return imageLoad(planes, slotPlace(tile, slot)).x; }

// A tile's seeds lie in runs, one for each silhouette from front to back. The last run holds all further ones
// too, in the same order. A run's anchor is a pixel that its silhouette surely reaches, which bounds distances.
const uint RUNS = 4u;
const uint NO_ANCHOR = 0xffffu;
const uint RUN_NO_ANCHOR = 0x100u;
// Another silhouette follows: in the next run, or within the last.
const uint RUN_MORE = 0x200u;

uint withoutAnchor(uint id) { return id << 16 | NO_ANCHOR; }

// Two words. The id and its box, or all ones for a tile with nothing. Then, from the bottom: the anchor, the
// flags, 9 bits for the number of seeds, and the spread of the lines.
uint runWord(ivec3 tile, uint run) {
    return round_.layers[tile.z].runsWord + run * round_.runStride + 2u * layerIndex(tile.xy);
}

void storeRun(ivec3 tile, uint run, uint anchor, uint span, uint count, uint spread, bool more) {
    uvec4 box = uvec4(spanBox(span)) << uvec4(0, 4, 8, 12);
    uint at = runWord(tile, run), pixel = (anchor & 0xffffu) == NO_ANCHOR ? RUN_NO_ANCHOR : anchor & 0xffu;
    tileWords[at] = anchor & 0xffff0000u | box.x | box.y | box.z | box.w;
    tileWords[at + 1u] = pixel | (more ? RUN_MORE : 0u) | count << 10 | spread << 19;
}

uvec2 loadRun(ivec3 tile, uint run) { return uvec2(tileWords[runWord(tile, run)], tileWords[runWord(tile, run) + 1u]); }

uint runId(uvec2 run) { return run.x >> 16; }

ivec4 runBox(ivec2 tile, uvec2 run) { return tile.xyxy * TILE + ivec4(uvec4(run.x) >> uvec4(0, 4, 8, 12) & 15u); }

uint runCount(uvec2 run) { return run.y >> 10 & 0x1ffu; }

int runSpread(uvec2 run) { return int(run.y >> 19); }

uint pixelSpan(ivec2 pixel) { return 1u << pixel.x | 0x10000u << pixel.y; }

// `spanBox` of this is the box round the chosen pixels of a quad.
uint quadSpan(bvec4 chosen, ivec2 local) {
    uvec4 bits = uvec4(chosen) * uvec4(0x10001u, 0x10002u, 0x20001u, 0x20002u);
    uint all = bits.x | bits.y | bits.z | bits.w;
    return (all & 3u) << local.x | (all & 0x30000u) << local.y;
}

// A rectangle of tiles that the threads of a group share out among themselves.
struct TileRange {
    ivec2 first;
    int across;
    int count;
    float perColumn;
};

TileRange tileRange(ivec2 first, ivec2 last) {
    ivec2 size = max(last - first + 1, 0);
    return TileRange(first, size.x, size.x * size.y, 1.0 / float(max(size.x, 1)));
}

ivec2 tileOf(TileRange window, int index) {
    int row = int((float(index) + 0.5) * window.perColumn);
    return window.first + ivec2(index - row * window.across, row);
}

// The squared distance between the nearest pixels of two boxes.
int gapSquared(ivec4 a, ivec4 b) {
    ivec2 gap = max(max(a.xy - b.zw, b.xy - a.zw), 0);
    return gap.x * gap.x + gap.y * gap.y;
}

ivec4 boxOf(ivec2 tile) { return tile.xyxy * TILE + ivec4(0, 0, TILE - 1, TILE - 1); }

#endif
