// The host's id image, and what we learn about each of its ids.
#ifndef IDS_GLSL
#define IDS_GLSL

#include "depth.glsl"

#ifndef ID_SET
#define ID_SET 1
#endif

struct IdSummary {
    // Bits of depth, which order as the depths do: the highest, and the inverse of the lowest. 0 if unseen.
    uint highest;
    uint lowestInverse;
    // Whether its depth changes smoothly anywhere, as that of flat layers never does.
    uint slopes;
    float frontFar;
    uint lineCount;
    // Its id in the mask: how many lines are in front of its first.
    uint rank;
};

layout(set = ID_SET, binding = 0, std430) SUMMARY_ACCESS buffer IdSummaries { IdSummary summaries[]; };
#ifdef MULTISAMPLED_IDS
layout(set = ID_SET, binding = 1) uniform usampler2DMS ids;
#else
layout(set = ID_SET, binding = 1) uniform usampler2D ids;
#endif
// The ids' own depth, or else the view's.
#ifdef MULTISAMPLED_ID_DEPTH
layout(set = ID_SET, binding = 2) uniform sampler2DMS idDepth;
#else
layout(set = ID_SET, binding = 2) uniform sampler2D idDepth;
#endif

// Ids and their styles, as the hash table of `plan/entities.rs`. A free slot has a style past the table's end.
layout(set = ID_SET, binding = 3, std430) readonly buffer Entities { uvec2 entities[]; };

uint styleOfEntity(uint id) {
    uint last = uint(entities.length()) - 1u, slot = (id ^ id >> 16) * 0x9e3779b1u >> 31 - findMSB(last);
    uvec2 entity = entities[slot];
    while (entity.x != id && entity.y < view.styleCount) entity = entities[++slot & last];
    return entity.y;
}

// An index into the style table, which is its length for an empty pixel.
uint styleAt(ivec2 pixel, int sampleIndex) {
    uint id = texelFetch(ids, pixel, sampleIndex).x;
    return min(viewHas(VIEW_HAS_ENTITIES) ? styleOfEntity(id) : id - 1u, view.styleCount);
}

float idFarness(ivec2 pixel, int sampleIndex) {
    if (viewHas(VIEW_IDS_LACK_DEPTH)) return farness(1.0 - nearestDepth());
    return farness(texelFetch(idDepth, pixel, sampleIndex).x);
}

ivec2 keptInViewport(ivec2 pixel) { return clamp(pixel, view.renderArea.xy, view.renderArea.zw); }

// For ids with one sample. At an id's edge, some samples of the depth belong to what is behind it or in front.
// So there it takes the sample most like its depth a little way inside.
float pixelFarness(ivec2 pixel, uint style) {
    float far = idFarness(pixel, 0);
#ifdef MULTISAMPLED_ID_DEPTH
    ivec2 inward = ivec2(0);
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        if (styleAt(keptInViewport(pixel + step), 0) != style) inward -= step;
    }
    ivec2 inner = keptInViewport(pixel + 2 * sign(inward));
    float like = inner != pixel && styleAt(inner, 0) == style ? idFarness(inner, 0) : -NOTHING;
    for (int i = 1; i < int(view.samples); i++) {
        float other = idFarness(pixel, i);
        if (like == -NOTHING ? other < far : abs(other - like) < abs(far - like)) far = other;
    }
#endif
    return far;
}

#endif
