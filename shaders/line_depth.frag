#version 450
// `line-depth`: the depth of each pixel that is mostly line, into the host's depth at its own size and jitter.

#define TILE_SET 1
#include "layers.glsl"

// Lines that scenery cannot hide have a draw of their own, with no depth test.
layout(push_constant) uniform Selection { int firstRow; uint ignoresScenery; };
layout(location = 0) flat in uint vLayer;
layout(location = 1) flat in ivec4 vBox;

void main() {
    ivec2 pixel = ivec2(floor((gl_FragCoord.xy - view.jitter) / view.renderScale)) - view.origin;
    // Rounding must not take it into a tile that was never stored.
    Paint paint = readPaint(clamp(pixel, vBox.xy, vBox.zw), vLayer);
    gl_FragDepth = paint.depth;
#ifdef MULTISAMPLED
    gl_SampleMask[0] = int(~paint.sparedSamples);
#endif
    bool isDue = lineHas(paint.flags, LINE_IGNORES_SCENERY) == (ignoresScenery != 0u);
    if (paint.color.a < 0.5 || paint.kind == KIND_COVERED || !isDue) discard;
}
