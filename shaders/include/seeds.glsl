// The edge lists that one kernel writes and the other reads.
#ifndef SEEDS_GLSL
#define SEEDS_GLSL

#include "masks.glsl"

// A seed is an edge pixel, and stands for the largest disc round its centre that fits the silhouette. That of a
// pixel just outside has a negative radius. From the top: 16 bits of id, a bit, 7 of radius, and 4 each of y and x.
// A cut seed borders only on nearer silhouettes, so the true edge is elsewhere.
const uint SEED_CUT = 0x8000u;
// A surface's seed gives up two bits of its radius, and says with three what it is an edge of.
const uint SEED_OF_VISIBLE = 0x8000u;
const uint SEED_OF_WHOLE = 0x200u;
// Within the visible art, for an inner line.
const uint SEED_OF_FOLD = 0x100u;

const float RADIUS_STEPS = 48.0;
const float LEAST_RADIUS = -1.6;

uint encodeRadius(float radius) { return uint(RADIUS_STEPS * (1.0 - clamp(radius, LEAST_RADIUS, 1.0)) + 0.5); }

float decodeRadius(uint bits) { return 1.0 - float(bits) / RADIUS_STEPS; }

uint packSeed(uint id, uint bits, uint radius, ivec2 pixel) { return id << 16 | bits | radius << 8 | uint(pixel.y << 4 | pixel.x); }

uint packSurfaceSeed(uint id, uint bits, uint radius, ivec2 pixel) { return packSeed(id, bits, min(radius + 2u, 0x7fu) & ~3u, pixel); }

uint seedId(uint seed) { return seed >> 16; }

uvec4 seedIds(uvec4 seeds) { return seeds >> 16; }

uint seedRadius(uint seed) { return seed >> 8 & 0x7fu; }

uint surfaceSeedRadius(uint seed) { return seedRadius(seed) & ~3u; }

ivec2 seedPixel(uint seed) { return ivec2(seed & 15u, seed >> 4 & 15u); }

// A tile here has its mask's number as z. Its seeds lie in reading order, and there is room for every pixel.
ivec3 slotPlace(ivec3 tile, uint slot) { return ivec3(tile.xy * TILE + seedPixel(slot), tile.z); }

uint loadSeed(ivec3 tile, uint slot) { return imageLoad(maskPlanes, slotPlace(tile, slot)).x; }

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
    return round_.masks[tile.z].runsWord + run * round_.runStride + 2u * uint(tile.y * round_.maskTilesAcross + tile.x);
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
struct Window {
    ivec2 first;
    int across;
    int count;
    float perColumn;
};

Window windowOf(ivec2 first, ivec2 last) {
    ivec2 size = max(last - first + 1, 0);
    return Window(first, size.x, size.x * size.y, 1.0 / float(max(size.x, 1)));
}

ivec2 tileOf(Window window, int index) {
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
