// What the two distance kernels share: the mask, and the edge lists that one writes and the other reads.
// A group is one tile, and each of its 64 threads a 2x2 quad of pixels, in reading order.
#ifndef EDGES_GLSL
#define EDGES_GLSL

#define TILE_SET 1
#define TILE_ACCESS
#include "ash_outline_mask.glsl"
#include "line.glsl"
#include "tiles.glsl"
#include "view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#ifdef MULTISAMPLED
layout(set = 1, binding = 3) uniform sampler2DMS mask;
#else
layout(set = 1, binding = 3) uniform sampler2D mask;
#endif
// A tile's seeds, in reading order from its top left. There is room for every pixel to be one.
layout(set = 1, binding = 4, r32ui) uniform uimage2D seeds;

const ivec4 QUAD_X = ivec4(0, 1, 0, 1);
const ivec4 QUAD_Y = ivec4(0, 0, 1, 1);

uint maskSample(ivec2 pixel, int index) {
    return min(uint(texelFetch(mask, pixel, index).x * 16777216.0), 0xffffffu);
}

bool knowsEdge(uint key) { return (key & 0x7fu) > ASH_OUTLINE_NO_EDGE + 1u; }

// Clamped to the area, so that no edge appears where the mask ends.
uint maskKey(ivec2 pixel) {
    pixel = clamp(pixel, round_.area.xy, round_.area.zw);
    uint key = maskSample(pixel, 0);
#ifdef MULTISAMPLED
    uint covered = 1u;
    for (int i = 1; i < int(view.samples); i++) {
        uint other = maskSample(pixel, i);
        if (other >> 8 < key >> 8) covered = 0u;
        if (other >> 8 <= key >> 8) covered++;
        key = min(key, other);
    }
    if (covered < view.samples && !knowsEdge(key)) {
        key = key & ~0x7fu | ashOutlineEncodeInset(float(covered) / float(view.samples) - 0.5);
    }
#endif
    return key;
}

uvec4 maskQuad(ivec2 corner) {
    return uvec4(maskKey(corner), maskKey(corner + ivec2(1, 0)), maskKey(corner + ivec2(0, 1)), maskKey(corner + 1));
}

// All bits set for each pixel of the quad that lies outside the area.
uvec4 outsideArea(ivec2 corner) {
    ivec4 x = corner.x + QUAD_X, y = corner.y + QUAD_Y, area = round_.area;
    return uvec4(((x - area.x) | (y - area.y) | (area.z - x) | (area.w - y)) >> 31);
}

// A seed is an edge pixel, and stands for the largest disc round its centre that fits the silhouette.
// From the top: 16 bits of id, SEED_CUT, 7 bits of radius, and 4 each of y and x in the tile.
// A cut seed borders only on nearer silhouettes, so the true edge is elsewhere.
const uint SEED_CUT = 0x8000u;

ivec2 seedPixel(uint seed) { return ivec2(seed & 15u, seed >> 4 & 15u); }

// A tile's seeds lie in runs, one for each line from front to back. The last run holds all further lines too,
// in the same order.
const uint RUNS = 4u;
const uint RUN_NO_WITNESS = 0x100u;
// Another line follows: in the next run, or within the last.
const uint RUN_MORE = 0x200u;

// Two words. The id and its box, or all ones for a tile with nothing. Then, from the bottom: one seed's pixel,
// the flags, 9 bits for the number of seeds, and the line's spread.
uint runWord(ivec2 tile, uint run) {
    return round_.runsWord + run * round_.runStride + 2u * uint(tile.y * round_.maskTilesAcross + tile.x);
}

void storeRun(ivec2 tile, uint run, uint frontSeed, uint span, uint count, uint spread, bool more) {
    uvec4 box = uvec4(spanBox(span)) << uvec4(0, 4, 8, 12);
    uint at = runWord(tile, run), witness = (frontSeed & 0xffffu) == 0xffffu ? RUN_NO_WITNESS : frontSeed & 0xffu;
    tileWords[at] = frontSeed & 0xffff0000u | box.x | box.y | box.z | box.w;
    tileWords[at + 1u] = witness | (more ? RUN_MORE : 0u) | count << 10 | spread << 19;
}

uvec2 loadRun(ivec2 tile, uint run) { return uvec2(tileWords[runWord(tile, run)], tileWords[runWord(tile, run) + 1u]); }

uint runId(uvec2 run) { return run.x >> 16; }

ivec4 runBox(ivec2 tile, uvec2 run) { return tile.xyxy * 16 + ivec4(uvec4(run.x) >> uvec4(0, 4, 8, 12) & 15u); }

uint runCount(uvec2 run) { return run.y >> 10 & 0x1ffu; }

int runSpread(uvec2 run) { return int(run.y >> 19); }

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

ivec4 boxOf(ivec2 tile) { return tile.xyxy * 16 + ivec4(0, 0, 15, 15); }

#endif
