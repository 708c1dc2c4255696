#version 450
// The composite passes: one layer of one pixel, at its line's depth. With TESTS_DEPTH, the shader holds that
// against the host's depth itself.

#define TILE_SET 1
#ifdef TESTS_DEPTH
#define SCENE_BINDING 5
#include "depth.glsl"
#endif
#include "layers.glsl"

const uint SHOW_HIDDEN = 1u;
const uint SHOW_SOLID = 2u;
const uint SHOW_RIMS = 3u;

layout(push_constant) uniform Selection {
    int firstRow;
    uint show;
    // For TESTS_DEPTH: whether there is a depth that can hide these lines.
    uint hasDepth;
};
layout(location = 0) flat in uint vLayer;
layout(location = 0) out vec4 outColor;

void main() {
    // A helper invocation may lie in a tile that was never stored, and must not index by what it finds.
    Paint paint = NO_PAINT;
    if (!gl_HelperInvocation) paint = readPaint(viewportPixel() - ivec2(0, firstRow), vLayer);
    outColor = show == SHOW_HIDDEN ? paint.hiddenColor : paint.color;
    bool isEmpty = outColor == vec4(0.0);
    if (isEmpty) discard;

    bool untested = lineHas(paint.flags, LINE_IGNORES_SCENERY) || paint.kind == KIND_COVERED;
#ifdef TESTS_DEPTH
    // Workaround: discard.
    bool readsScene = !isEmpty && !untested && hasDepth != 0u;
    for (int i = 0; i < sampleCount() && readsScene; i++) {
        if (sceneSample(viewportPixel(), i) < farness(paint.depth)) paint.sparedSamples |= 1u << i;
    }
    if (sampleCount() == 1 && paint.sparedSamples != 0u) discard;
#else
    gl_FragDepth = untested ? nearestDepth() : paint.depth;
#endif
#ifdef MULTISAMPLED
    gl_SampleMask[0] = int(~paint.sparedSamples);
#endif
    bool solid = outColor.a > 0.999 && !untested;
    if (show >= SHOW_SOLID && solid != (show == SHOW_SOLID)) discard;
}
