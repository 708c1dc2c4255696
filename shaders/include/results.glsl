// Writes a tile's layers, and its quads for the composite. See `layer_words.glsl`.
#ifndef RESULTS_GLSL
#define RESULTS_GLSL

#include "measure.glsl"
#include "layer_words.glsl"

layout(set = 1, binding = 5, r32ui) writeonly uniform uimage2DArray layerPlanes;
layout(set = 1, binding = 6, r32ui) writeonly uniform uimage2DArray backLayer;

// Less than this does not change an 8-bit pixel.
const float FAINTEST = 1.0 / 8192.0;
const uint NO_LAYER = NO_LINE << 12;

// The columns and rows in use, for each layer.
shared uint spans[3];

void storePlane(ivec2 corner, int plane, uvec4 words) {
    for (int k = 0; k < 4; k++) imageStore(layerPlanes, ivec3(quadPixel(corner, k), plane), uvec4(words[k]));
}

// Returns how many layers the tile has.
uint storeLayers(ivec2 local, uvec4 front, uvec4 back, bvec4 hasTail) {
    uvec3 own = uvec3(quadSpan(notEqual(front, uvec4(NO_LAYER)), local), quadSpan(notEqual(back, uvec4(NO_LAYER)), local), quadSpan(hasTail, local));
    for (int layer = 0; layer < 3; layer++) {
        if (own[layer] != 0u) atomicOr(spans[layer], own[layer]);
    }
    // The spans are complete.
    barrier();
    uint layers = uint(spans[0] != 0u) + uint(spans[1] != 0u) + uint(spans[2] != 0u);
    if (layers == 0u) return 0u;

    ivec2 visible = tile - round_.guard, corner = visible * TILE + local;
    storePlane(corner, 0, front << 4 | back >> 8 & 15u);
    if (layers > BACK_LAYER) {
        uvec4 ids = back >> 12, low = (back & 0xffu) << uvec4(0, 8, 16, 24);
        imageStore(backLayer, ivec3(corner >> 1, 0), uvec4(ids.x | ids.y << 16));
        imageStore(backLayer, ivec3(corner >> 1, 1), uvec4(ids.z | ids.w << 16));
        imageStore(backLayer, ivec3(corner >> 1, 2), uvec4(low.x | low.y | low.z | low.w));
    }
    if (lane == 0u) {
        tileWords[round_.layersWord + visibleIndex(visible)] = layers;
        uint at = round_.quadsWord + atomicAdd(tileWords[DRAW_WORD], 6u * layers) / 3u;
        for (uint layer = layers; layer > 0u; layer--, at += 2u) {
            tileWords[at] = packPlace(visible, layer - 1u);
            tileWords[at + 1u] = spans[layer - 1u];
        }
    }
    return layers;
}

#endif
