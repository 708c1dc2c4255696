#version 450
// The composite, and `line-depth`: one slot of one pixel, at its line's depth. With TESTS_DEPTH, the shader holds that
// against the host's depth itself.

#define TILE_SET 1
#define LINE_POSITION (gl_FragCoord.xy - vec2(selection.origin))
#ifdef TESTS_DEPTH
#define SCENE_BINDING 5
#endif
#include "composite.glsl"
#include "depth.glsl"
#include "paint.glsl"

#ifdef LINE_DEPTH
// Draws to the host's depth alone, at its own size and jitter.
const bool WRITES_LINE_DEPTH = true;
vec4 outColor;
#else
const bool WRITES_LINE_DEPTH = false;
layout(location = 0) out vec4 outColor;
#endif

// A fragment has one of each pair. `passes/distance/composite.rs` has the same.
const uint CORE = 1u, RIM = 2u;
const uint ON_ART = 4u, OFF_ART = 8u;
const uint OVER_SCENERY = 16u, AMONG_SCENERY = 32u;
const bool ONTO_ONE_SAMPLE = (VARIANT & 8u) != 0u;

COMPOSITE_VARYINGS(in)

void main() {
    vec2 position = WRITES_LINE_DEPTH ? (gl_FragCoord.xy - view.jitter) / view.renderScale : gl_FragCoord.xy;
    ivec2 pixel = ivec2(floor(position)) - selection.origin;
    // Rounding, or being a helper invocation, must not take it into a tile that was never stored.
    Paint paint = readPaint(clamp(pixel - windowOrigin(), vBox.xy, vBox.zw), vSlot);
    outColor = paint.color;

    bool isUntested = lineHas(paint.flags, LINE_IGNORES_SCENERY) || paint.kind == KIND_HIDDEN;
    uint spared = unpackSpared(paint.detail), subject = lineHas(paint.detail, DETAIL_IN_PICTURE) ? paint.subject : ~0u;
    uint traits = (outColor.a > 0.999 && !isUntested ? CORE : RIM) | (paint.kind == KIND_ON_ART ? ON_ART : OFF_ART) | (isUntested ? OVER_SCENERY : AMONG_SCENERY);
    bool isDue = outColor != vec4(0.0) && subject == selection.subject && paint.place >= selection.firstPlace;
    if (WRITES_LINE_DEPTH) isDue = outColor.a * paint.opacity >= 0.5 && paint.kind != KIND_HIDDEN;
#ifdef TESTS_DEPTH
    for (int i = 0; i < SAMPLES; i++) {
        if (selection.testsDepth != 0u && !isUntested && sceneSample(pixel, i) < forwardZ(paint.depth)) spared |= 1u << i;
    }
#else
    gl_FragDepth = isUntested && !WRITES_LINE_DEPTH ? nearestDepth() : paint.depth;
#endif
    // A resolved pixel takes the share of its samples that would have had the line.
    if (ONTO_ONE_SAMPLE) outColor *= float(bitCount(~spared << 32 - SAMPLES)) / float(SAMPLES);
    gl_SampleMask[0] = ONTO_ONE_SAMPLE ? 1 : int(~spared);
    if (!isDue || (traits & selection.refused) != 0u || (~spared << 32 - SAMPLES) == 0u) discard;
}
