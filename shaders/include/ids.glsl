// The host's id image, and what we learn about each of its ids.
#ifndef IDS_GLSL
#define IDS_GLSL

#include "depth.glsl"

#ifndef ID_SET
#define ID_SET 1
#endif

struct Sighting {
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

layout(set = ID_SET, binding = 0, std430) SIGHTING_ACCESS buffer Sightings { Sighting sightings[]; };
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

// An index into the style table, which is past its end for an empty pixel.
uint styleAt(ivec2 pixel, int sampleIndex) { return texelFetch(ids, pixel, sampleIndex).x - 1u; }

float idFarness(ivec2 pixel, int sampleIndex) { return farness(texelFetch(idDepth, pixel, sampleIndex).x); }

ivec2 keptInViewport(ivec2 pixel) { return clamp(pixel, view.origin, view.origin + view.size - 1); }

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
