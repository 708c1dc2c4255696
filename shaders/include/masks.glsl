// The masks, as the edge and search kernels read them. A group is one tile, and each of its threads a 2x2
// quad of pixels, in reading order.
#ifndef MASKS_GLSL
#define MASKS_GLSL

#define TILE_SET 1
#define TILE_ACCESS
#ifdef BY_PIXEL
#define SCENE_BINDING 7
#include "depth.glsl"
#endif
#include "mask_planes.glsl"
#include "view.glsl"

// False in the kernel for surfaces alone, with no x-ray, inner line, taper, fade or tail.
#ifdef SOLIDS_ONLY
const bool FULL_SEARCH = false;
#else
const bool FULL_SEARCH = true;
#endif

layout(local_size_x = 8, local_size_y = 8) in;
const int LANES = 64;
const int LANE_SHIFT = 6;

#ifdef MULTISAMPLED
layout(set = 1, binding = 3) uniform sampler2DMSArray flatMasks;
#else
layout(set = 1, binding = 3) uniform sampler2DArray flatMasks;
#endif

const ivec4 QUAD_X = ivec4(0, 1, 0, 1);
const ivec4 QUAD_Y = ivec4(0, 0, 1, 1);

ivec2 quadPixel(ivec2 corner, int k) { return corner + ivec2(k & 1, k >> 1); }

uint flatKey(Mask mask, ivec2 pixel) {
    ivec3 place = placeIn(mask, pixel);
    uint key = keyOfTexel(texelFetch(flatMasks, place, 0).x);
#ifdef MULTISAMPLED
    uint covered = uint(!isFringe(key));
    for (int i = 1; i < int(view.samples); i++) {
        uint other = keyOfTexel(texelFetch(flatMasks, place, i).x);
        if (keyId(other) < keyId(key)) covered = 0u;
        if (keyId(other) <= keyId(key) && !isFringe(other)) covered++;
        key = min(key, other);
    }
    key = withCoverage(key, covered, view.samples);
#endif
    return key;
}

// The silhouette that each pixel of a quad is in.
uvec4 flatOwners(Mask mask, ivec2 corner) {
    uvec4 owners;
    for (int k = 0; k < 4; k++) {
        ivec2 pixel = quadPixel(corner, k);
        owners[k] = isWithin(mask.area, pixel) ? ownerOf(flatKey(mask, pixel)) : NO_LINE;
    }
    return owners;
}

#endif
