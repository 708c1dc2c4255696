#version 450
// The composite passes: one layer of one pixel, at its line's depth.

#define TILE_SET 1
#include "layers.glsl"

const uint SHOW_HIDDEN = 1u;
const uint SHOW_SOLID = 2u;
const uint SHOW_RIMS = 3u;

layout(push_constant) uniform Selection { uint show; };
layout(location = 0) flat in uint vBackLayer;
layout(location = 0) out vec4 outColor;

void main() {
    Layer layer = readLayer(viewportPixel(), vBackLayer != 0u);
    // A helper invocation may lie in a tile that was never stored, and must not index by what it finds.
    if (gl_HelperInvocation || layer.id == NO_LINE) discard;
    uint flags = lines[layer.id].flags;
    bool ignoresDepth = lineHas(flags, LINE_IGNORES_DEPTH);
    gl_FragDepth = ignoresDepth ? nearestDepth() : lines[layer.id].depth;
    outColor = show == SHOW_HIDDEN ? layerHiddenColor(layer) : layerColor(layer);
    if (show < SHOW_SOLID) return;

    bool solid = outColor.a > 0.999 && !ignoresDepth;
    if (solid != (show == SHOW_SOLID)) discard;
    // Rims come after the host's art, so they cannot reach under it.
    if (!solid && !lineHas(flags, LINE_ON_ART)) outColor *= clamp(1.0 + 2.0 * layerDistance(layer), 0.0, 1.0);
}
