#version 450
// `distance-depths`: the nearest and the farthest depth that each id of the host's image shows.

#define SUMMARY_ACCESS
#include "ids.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void note(uint style, float far) {
    if (style >= view.styleCount) return;
    uint bits = floatBitsToUint(min(abs(far), 1.0));
    // Reading first spares nearly every pixel the atomic.
    if (bits > summaries[style].highest) atomicMax(summaries[style].highest, bits);
    if (~bits > summaries[style].lowestInverse) atomicMax(summaries[style].lowestInverse, ~bits);
}

// Whether depth takes two like steps from here on, which the edges of stacked flat parts hardly ever give.
bool slopesAlong(ivec2 pixel, ivec2 step, uint style) {
    ivec2 next = keptInViewport(pixel + step), last = keptInViewport(pixel + 2 * step);
    vec2 rises = vec2(idFarness(next, 0) - idFarness(pixel, 0), idFarness(last, 0) - idFarness(next, 0));
    return abs(rises.x - rises.y) < abs(rises.x) / 2.0 && styleAt(next, 0) == style && styleAt(last, 0) == style;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + view.renderArea.xy;
    if (any(greaterThan(pixel, view.renderArea.zw))) return;
    uint style = styleAt(pixel, 0);
#ifdef MULTISAMPLED_IDS
    for (int i = 0; i < int(view.samples); i++) note(styleAt(pixel, i), idFarness(pixel, i));
#else
    if (style < view.styleCount) note(style, pixelFarness(pixel, style));
#endif
    if (style >= view.styleCount || summaries[style].slopes != 0u) return;
    if (slopesAlong(pixel, ivec2(1, 0), style) || slopesAlong(pixel, ivec2(0, 1), style)) summaries[style].slopes = 1u;
}
