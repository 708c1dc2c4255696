#version 450
// `transparent`: a character's finished picture, at its opacity.

#ifdef BEHIND_LINES
#define TILE_SET 2
#include "layers.glsl"
#endif

layout(set = 1, binding = 4) uniform sampler2D pictures;
layout(location = 5) in vec2 vStored;
layout(location = 6) flat in vec4 vStoredLimits;
layout(location = 7) flat in vec2 vOpacityAndDepth;
layout(location = 8) flat in uint vSubject;
layout(location = 0) out vec4 outColor;

void main() {
    // Rounded, so that a picture at its own size is read exactly.
    vec2 position = clamp(round(vStored * 16.0) / 16.0, vStoredLimits.xy, vStoredLimits.zw);
    outColor = textureLod(pictures, position / vec2(textureSize(pictures, 0)), 0.0) * vOpacityAndDepth.x;
#ifdef BEHIND_LINES
    // A helper invocation may lie outside the viewport, where there is no tile to look up.
    if (!gl_HelperInvocation && outColor != vec4(0.0)) outColor = giveWay(outColor, vOpacityAndDepth.y, vSubject, vOpacityAndDepth.x);
#endif
}
