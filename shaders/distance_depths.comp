#version 450
// `distance-depths`: the nearest and the farthest depth that each id of the host's image shows.

#define SIGHTING_ACCESS
#include "ids.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

#ifdef MULTISAMPLED
layout(set = 1, binding = 2) uniform sampler2DMS sceneDepth;
#else
layout(set = 1, binding = 2) uniform sampler2D sceneDepth;
#endif

void note(uint style, float depth) {
    if (style >= view.styleCount) return;
    uint bits = floatBitsToUint(clamp(depth, 0.0, 1.0)) & 0x7fffffffu;
    // Reading first spares nearly every pixel the atomic.
    if (bits > sightings[style].highest) atomicMax(sightings[style].highest, bits);
    if (~bits > sightings[style].lowestInverse) atomicMax(sightings[style].lowestInverse, ~bits);
}

void main() {
    if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), view.size))) return;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + view.origin;
#ifdef MULTISAMPLED_IDS
    for (int i = 0; i < int(view.samples); i++) note(styleAt(pixel, i), texelFetch(sceneDepth, pixel, i).x);
#else
    uint style = styleAt(pixel, 0);
    float depth = texelFetch(sceneDepth, pixel, 0).x;
#ifdef MULTISAMPLED
    // At the id's edge some samples belong to what is behind it, so only the nearest counts there.
    ivec2 low = max(pixel - 1, view.origin), high = min(pixel + 1, view.origin + view.size - 1);
    uvec4 around = uvec4(styleAt(ivec2(low.x, pixel.y), 0), styleAt(ivec2(high.x, pixel.y), 0),
                         styleAt(ivec2(pixel.x, low.y), 0), styleAt(ivec2(pixel.x, high.y), 0));
    bool atEdge = around != uvec4(style);
    for (int i = 1; i < int(view.samples); i++) {
        float other = texelFetch(sceneDepth, pixel, i).x;
        if (farness(other) < farness(depth) == atEdge) depth = other;
    }
    if (atEdge && farness(depth) >= farness(1.0 - nearestDepth())) return;
#endif
    note(style, depth);
#endif
}
