#version 450
// `distance-order`, in two dispatches: places each id's line in depth, then numbers the lines from the front.

#define SIGHTING_ACCESS
#include "ids.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 3, std430) readonly buffer Styles { Line styles[]; };
layout(set = 1, binding = 4, std430) writeonly buffer Lines { Line lines[]; };

layout(push_constant) uniform Step { uint ranking; };

// Beyond any real line, so that an id that is not in the picture displaces none.
const float UNSEEN = 2.0;

float placeLine(uint style) {
    Sighting seen = sightings[style];
    if (seen.lowestInverse == 0u) return UNSEEN;
    float away = farness(1.0);
    uint flags = styles[style].flags;
    if (lineHas(flags, LINE_ON_ART)) away = -away;
    float depth = uintBitsToFloat(away > 0.0 ? seen.highest : ~seen.lowestInverse);
    float w = view.wSlope == 0.0 ? 1.0 : min(abs(view.depthCurve / (depth - view.horizonDepth)), 1e30);
    return farness(clamp(depth + away * depthStepAt(depth) + depthShift(w, styles[style].zBias), 0.0, 1.0));
}

void main() {
    uint style = gl_GlobalInvocationID.x;
    if (style >= view.styleCount) return;
    if (ranking == 0u) {
        sightings[style].lineDepth = placeLine(style);
        return;
    }
    float depth = sightings[style].lineDepth;
    uint rank = 0u, last = view.styleCount - 1u;
    for (uint first = 0u; first <= last; first += 4u) {
        uvec4 others = first + uvec4(0, 1, 2, 3), at = min(others, last);
        vec4 depths = vec4(sightings[at.x].lineDepth, sightings[at.y].lineDepth,
                           sightings[at.z].lineDepth, sightings[at.w].lineDepth);
        uvec4 ahead = uvec4(lessThan(depths, vec4(depth)))
                    | uvec4(equal(depths, vec4(depth))) & uvec4(lessThan(others, uvec4(style)));
        ahead &= uvec4(equal(others, at));
        rank += ahead.x + ahead.y + ahead.z + ahead.w;
    }
    Line line = styles[style];
    line.depth = depth == UNSEEN ? nearestDepth() : abs(depth);
    lines[rank] = line;
    sightings[style].rank = rank;
}
