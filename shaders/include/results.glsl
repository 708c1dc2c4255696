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
    storePlane(corner, 0, packFrontWords(front, back));
    if (layers > BACK_LAYER) {
        uvec3 words = packBackWords(back);
        for (int plane = 0; plane < 3; plane++) imageStore(backLayer, ivec3(corner >> 1, plane), uvec4(words[plane]));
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
