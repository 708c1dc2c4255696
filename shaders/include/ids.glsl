// The host's id image.
#ifndef IDS_GLSL
#define IDS_GLSL

#include "depth.glsl"
#include "keys.glsl"

// What its texels are. `ids.rs` has the same.
const uint ID_INTEGERS = 0u, ID_DEPTHS = 1u, ID_BYTES = 2u, ID_COVERAGE = 3u, ID_KEYS = 4u;

// Only a depth with a stencil has both. The other is a blank.
#ifdef MULTISAMPLED_IDS
layout(set = 2, binding = 0) uniform usampler2DMS idIntegers;
layout(set = 2, binding = 6) uniform sampler2DMS idFloats;
#else
layout(set = 2, binding = 0) uniform usampler2D idIntegers;
layout(set = 2, binding = 6) uniform sampler2D idFloats;
#endif
// The ids' own depth, or else the view's.
#ifdef MULTISAMPLED_ID_DEPTH
layout(set = 2, binding = 1) uniform sampler2DMS idDepth;
#else
layout(set = 2, binding = 1) uniform sampler2D idDepth;
#endif

// The host's ids and their first lines, as the hash table of `plan/entities.rs`. A free slot has NO_LINE.
layout(set = 2, binding = 4, std430) readonly buffer Entities { uvec2 entities[]; };

// Returns its line, and with it its slot.
uint lineOf(uint id, out uint slot) {
    uint last = uint(entities.length()) - 1u;
    slot = (id ^ id >> 16) * 0x9e3779b1u >> 31 - findMSB(last);
    uvec2 entity = entities[slot];
    while (entity.x != id && entity.y != NO_LINE) entity = entities[slot = slot + 1u & last];
    return entity.y;
}

uint lineOf(uint id) {
    uint slot;
    return lineOf(id, slot);
}

ivec2 keptOnIds(ivec2 texel) { return clamp(texel, view.idArea.xy, view.idArea.zw); }

// A blank has one texel.
uint integerAt(ivec2 texel, int index) { return texelFetch(idIntegers, keptOnIds(texel) & -int(view.idBits != 0u), index).x; }

float floatAt(ivec2 texel, int index) { return texelFetch(idFloats, keptOnIds(texel), index).x; }

uint idAt(ivec2 texel, int index) {
    uint id = view.idBits == 0u ? 1u : (integerAt(texel, index) & view.idBits) >> findLSB(view.idBits);
    if (view.idTexels == ID_INTEGERS) return id;
    float value = floatAt(texel, index);
    // No stencil has this id, so it is never listed.
    if (view.idTexels == ID_DEPTHS) return forwardZ(value) < farthestZ() ? id : ~0u;
    uint byte = uint(255.0 * value + 0.5);
    return view.idTexels == ID_KEYS ? keyId(keyOfTexel(value)) : view.idTexels == ID_BYTES ? byte : min(byte, 1u);
}

uint lineAt(ivec2 texel, int index) {
    texel = clamp(texel, view.idViewport.xy, view.idViewport.zw);
    return isWithin(view.idArea, texel) ? lineOf(idAt(texel, index)) : NO_LINE;
}

float idZ(ivec2 texel, int index) {
    return viewHas(VIEW_IDS_LACK_DEPTH) ? farthestZ() : forwardZ(texelFetch(idDepth, keptOnIds(texel), index).x);
}

#endif
