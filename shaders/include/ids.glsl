// The host's id image, and what we learn about each of its ids.
#ifndef IDS_GLSL
#define IDS_GLSL

#include "line.glsl"
#include "view.glsl"

struct Sighting {
    // Bits of depth, which order as the depths do: the highest, and the inverse of the lowest. 0 if unseen.
    uint highest;
    uint lowestInverse;
    float lineDepth;
    // Its line's id in the mask: its place from the front.
    uint rank;
};

layout(set = 1, binding = 0, std430) SIGHTING_ACCESS buffer Sightings { Sighting sightings[]; };
#ifdef MULTISAMPLED_IDS
layout(set = 1, binding = 1) uniform usampler2DMS ids;
#else
layout(set = 1, binding = 1) uniform usampler2D ids;
#endif

// An index into the style table, which is past its end for an empty pixel.
uint styleAt(ivec2 pixel, int sampleIndex) { return texelFetch(ids, pixel, sampleIndex).x - 1u; }

#endif
