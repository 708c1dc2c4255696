// The layers, as the kernels read them. A group is one tile, and each of its threads a 2x2 quad, in reading order.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL

#define TILE_SET 1
#define TILE_ACCESS
#ifdef BY_DEPTH
#define SCENE_BINDING 6
#endif
#include "depth.glsl"
#include "keys.glsl"
#include "tiles.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
const int LANES = 64;
const int LANE_SHIFT = 6;

// A plane of seeds for each layer. Where lines sort by depth, more planes follow for each.
layout(set = 1, binding = 3, r32ui) uniform uimage2DArray planes;

ivec2 quadPixel(ivec2 corner, int k) { return corner + ivec2(k & 1, k >> 1); }

// Left, right, up and down.
ivec2 sideStep(int side) { return ivec2(ivec4(-1, 1, 0, 0)[side], ivec4(0, 0, -1, 1)[side]); }

// So that no edge appears where a layer ends.
ivec2 keptIn(int layer, ivec2 pixel) { return clamp(pixel, round_.layers[layer].area.xy, round_.layers[layer].area.zw); }

// A bit for each. Workaround: uniform branches.
uint allLayers() { return (1u << round_.layerCount) - 1u; }

uint listHeader(int layer) { return QUEUE_HEADER + 4u * uint(layer + 1); }

void addTile(uint header, uint list, ivec2 tile) {
    uint slot = atomicAdd(tileWords[header + 3u], 1u);
    if (slot % GROUPS_A_ROW == 0u) atomicAdd(tileWords[header + 1u], 1u);
    tileWords[list + slot] = packTile(tile);
}

// False for the groups that fill up the last row.
bool takeTile(uint header, uint list, out ivec2 tile) {
    uint slot = gl_WorkGroupID.y * GROUPS_A_ROW + gl_WorkGroupID.x, count = tileWords[header + 3u];
    tile = unpackTile(tileWords[list + min(slot, count - 1u)]);
    return slot < count;
}

#ifdef BY_DEPTH
// The lowest two bits are each kernel's own. `kernels.rs` has the same.
layout(constant_id = 1) const uint VARIANT = 1u;
const bool HAS_ROOM_FOR_ART = (VARIANT & 4u) != 0u;

// Workaround: derived constants.
bool hasVariant(uint bits) { return (VARIANT & bits) != 0u; }
#define LINE_ART hasVariant(4u)

// Line art adds two planes, and pieces the three of `pieces.glsl`.
const int KEYS = 1, DEPTHS = 2, TRAITS = 3, EDGELS = 4, RANGES = 5, NORMALS = 6, REGION_WORDS = 7, LOOKS = 8;
// A key's word has a bit above it for each sample where the silhouette's own opaque art shows.
const int OPAQUE_SAMPLES_SHIFT = 24;
// Depth is at most 1, which leaves these two bits of its float free: the scene is in front, and no line from behind shows.
const uint COVERED = 0x80000000u;
const uint HIDES = 0x40000000u;

ivec3 planePlace(int layer, int plane, ivec2 pixel) { return ivec3(pixel, round_.layerCount * plane + layer); }

uint loadPlane(int layer, int plane, ivec2 pixel) { return imageLoad(planes, planePlace(layer, plane, pixel)).x; }

uint packZ(float z, uint bits) { return floatBitsToUint(clamp(forwardZ(z), 0.0, 1.0)) & ~(COVERED | HIDES) | bits; }

vec4 unpackZ(uvec4 words) { return forwardZ(uintBitsToFloat(words & ~(COVERED | HIDES))); }

float unpackZ(uint word) { return unpackZ(uvec4(word)).x; }

bool isCovered(uint word) { return (word & COVERED) != 0u; }

// Only tiles in use are ever written.
bool isInUse(int layer, ivec2 pixel) {
    return isWithin(round_.layers[layer].area, pixel) && tileWords[round_.layers[layer].useWord + layerIndex(pixel >> TILE_SHIFT)] == 0u;
}

// A pixel's key and depth.
uvec2 loadPixel(int layer, ivec2 pixel) {
    return isInUse(layer, pixel) ? uvec2(loadPlane(layer, KEYS, pixel), loadPlane(layer, DEPTHS, pixel)) : uvec2(EMPTY_KEY, COVERED);
}
#else
#ifdef MULTISAMPLED
// There is only one. Workaround: multisampled arrays.
layout(set = 1, binding = 6) uniform sampler2DMS masks;
#define MASK_PLACE(place) place.xy
#else
layout(set = 1, binding = 6) uniform sampler2DArray masks;
#define MASK_PLACE(place) place
#endif

// Where lines sort by id, a layer is its mask as it was drawn.
uint flatKey(int layer, ivec2 pixel) {
    ivec3 place = ivec3(keptIn(layer, pixel), layer);
    uint key = keyOfTexel(texelFetch(masks, MASK_PLACE(place), 0).x), covered = uint(!isFringe(key));
    for (int i = 1; i < SAMPLES; i++) {
        uint other = keyOfTexel(texelFetch(masks, MASK_PLACE(place), i).x);
        if (keyId(other) < keyId(key)) covered = 0u;
        if (keyId(other) <= keyId(key) && !isFringe(other)) covered++;
        key = min(key, other);
    }
    return SAMPLES == 1 ? key : withCoverage(key, covered, uint(SAMPLES));
}
#endif

#endif
