// Writes a tile's fragments, and its quads for the composite. See `kbuffer.glsl`.
#ifndef RESULTS_GLSL
#define RESULTS_GLSL

#include "kbuffer.glsl"
#include "measure.glsl"

layout(set = 1, binding = 4, r32ui) writeonly uniform uimage2DArray kbuffer;
layout(set = 1, binding = 5, r32ui) writeonly uniform uimage2DArray backSlots;

// Less than this does not change an 8-bit pixel.
const float FAINTEST = 1.0 / 8192.0;

// The columns and rows in use, for each slot.
shared uint spans[3];

void storePlane(ivec2 local, int plane, uvec4 words) {
    for (int k = 0; k < 4; k++) imageStore(kbuffer, ivec3(quadPixel((tile - round_.guard) * TILE + local, k), plane), uvec4(words[k]));
}

// Returns how many slots the tile uses.
uint storeSlots(ivec2 local, uvec4 front, uvec4 back, bvec4 hasTail) {
    uvec3 own = uvec3(quadSpan(notEqual(front, uvec4(NO_FRAGMENT)), local), quadSpan(notEqual(back, uvec4(NO_FRAGMENT)), local), quadSpan(hasTail, local));
    for (int slot = 0; slot < 3; slot++) {
        if (own[slot] != 0u) atomicOr(spans[slot], own[slot]);
    }
    // The spans are complete.
    barrier();
    uint slots = uint(spans[0] != 0u) + uint(spans[1] != 0u) + uint(spans[2] != 0u);
    if (slots == 0u) return 0u;

    ivec2 visible = tile - round_.guard;
    storePlane(local, 0, packFrontWords(front, back));
    if (slots > BACK_SLOT) {
        uvec3 words = packBackWords(back);
        for (int plane = 0; plane < 3; plane++) imageStore(backSlots, ivec3(visible * TILE + local >> 1, plane), uvec4(words[plane]));
    }
    if (lane == 0u) {
        tileWords[round_.slotsWord + visibleIndex(visible)] = slots;
        uint at = round_.quadsWord + atomicAdd(tileWords[DRAW_WORD], 6u * slots) / 3u;
        for (uint slot = slots; slot > 0u; slot--, at += 2u) {
            tileWords[at] = packTile(visible) | slot - 1u << QUAD_SLOT_SHIFT;
            tileWords[at + 1u] = spans[slot - 1u];
        }
    }
    return slots;
}

#endif
