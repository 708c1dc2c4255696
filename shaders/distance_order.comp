#version 450
// `distance-order`, in two dispatches: places each id's lines in depth, then numbers them from the front.

#define SUMMARY_ACCESS
#include "ids.glsl"

layout(local_size_x = 64) in;

// Each id's first line, then all further lines. An id's `subject` says where its second one is.
layout(set = 1, binding = 4, std430) readonly buffer Styles { Line styles[]; };
layout(set = 1, binding = 5, std430) writeonly buffer Lines { Line lines[]; };

layout(push_constant) uniform Step { uint ranking; uint firstRank; };

Line placedLine(uint style, uint number) {
    Line line = styles[number == 0u ? style : styles[style].subject + number - 1u];
    IdSummary seen = summaries[style];
    vec2 ends = vec2(farness(uintBitsToFloat(seen.highest)), farness(uintBitsToFloat(~seen.lowestInverse)));
    // An id that is not in the picture goes last, where it displaces none.
    if (seen.lowestInverse == 0u) ends = vec2(farness(1.0 - nearestDepth()));
    float near = min(ends.x, ends.y), far = max(ends.x, ends.y);

    // Flat layers keep a line just behind each edge. One depth alone is flat art, with its flat line.
    if (seen.slopes == 0u && view.wSlope == 0.0) line.allowance = -1e-9;
    if (seen.slopes == 0u) line.flags &= ~SHAPE_HAS_DEPTH;
    if (near == far && lineHas(line.flags, SHAPE_FOLLOWED)) {
        line.flags &= ~SHAPE_FOLLOWED;
        if (!lineHas(line.flags, LINE_IGNORES_SCENERY)) line.flags |= SHAPE_CASTS_COVERED;
    }

    bool onArt = lineHas(line.flags, LINE_ON_ART);
    float depth = farness(onArt ? near : far);
    float w = view.wSlope == 0.0 ? 1.0 : min(abs(view.depthCurve / (depth - view.horizonDepth)), 1e30);
    line.depth = clamp(depth + farness(onArt ? -1.0 : 1.0) * depthStepAt(depth) + depthShift(w, line.zBias), 0.0, 1.0);
    line.artDepth = farness(near);
    line.frontDepth = lineHas(line.flags, SHAPE_FOLLOWED) ? farness(nearer(near, max(line.allowance, 4.0))) : line.depth;
    line.subject = line.family = ~1u - style;
    return line;
}

void main() {
    uint style = gl_GlobalInvocationID.x;
    if (style >= view.styleCount) return;
    uint count = styles[style].lineCount;
    if (ranking == 0u) {
        float front = NOTHING;
        for (uint number = 0u; number < count; number++) front = min(front, farness(placedLine(style, number).frontDepth));
        summaries[style].frontFar = front;
        summaries[style].lineCount = count;
        return;
    }
    float front = summaries[style].frontFar;
    uint rank = firstRank, last = view.styleCount - 1u;
    // Four at a time. Workaround: long loops.
    for (uint first = 0u; first <= last; first += 4u) {
        uvec4 others = first + uvec4(0, 1, 2, 3), at = min(others, last);
        vec4 fronts = vec4(summaries[at.x].frontFar, summaries[at.y].frontFar, summaries[at.z].frontFar, summaries[at.w].frontFar);
        uvec4 counts = uvec4(summaries[at.x].lineCount, summaries[at.y].lineCount, summaries[at.z].lineCount, summaries[at.w].lineCount);
        uvec4 ahead = uvec4(lessThan(fronts, vec4(front))) | uvec4(equal(fronts, vec4(front))) & uvec4(lessThan(others, uvec4(style)));
        ahead = (ahead & uvec4(equal(others, at))) * counts;
        rank += ahead.x + ahead.y + ahead.z + ahead.w;
    }
    for (uint number = 0u; number < count; number++) {
        Line line = placedLine(style, number);
        line.frontDepth = farness(front);
        lines[rank + number] = line;
    }
    summaries[style].rank = rank;
}
