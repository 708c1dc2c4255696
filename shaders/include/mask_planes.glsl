// The image that the distance kernels keep their masks in.
#ifndef MASK_PLANES_GLSL
#define MASK_PLANES_GLSL

#include "keys.glsl"
#include "line.glsl"
#include "tiles.glsl"

// A plane of seeds for each mask that casts lines, and then two planes for each surface.
layout(set = 1, binding = 4, r32ui) uniform uimage2DArray maskPlanes;

// Left, right, up and down.
ivec2 sideStep(int side) { return ivec2(ivec4(-1, 1, 0, 0)[side], ivec4(0, 0, -1, 1)[side]); }

bool isWithin(ivec4 area, ivec2 pixel) { return pixel == clamp(pixel, area.xy, area.zw); }

// Clamped to the area, so that no edge appears where the mask ends.
ivec3 placeIn(Mask mask, ivec2 pixel) { return ivec3(clamp(pixel, mask.area.xy, mask.area.zw), mask.source); }

// See `keys.glsl` for the two words.
uvec2 surfaceWords(Mask mask, ivec2 pixel) {
    ivec3 place = placeIn(mask, pixel);
    return uvec2(imageLoad(maskPlanes, place).x, imageLoad(maskPlanes, place + ivec3(0, 0, 1)).x);
}

#endif
