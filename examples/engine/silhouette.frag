#version 450
// The same art, as a surface in the outline's mask.

#define ASH_OUTLINE_FRAGMENT
#include "ash_outline_mask.glsl"

layout(push_constant) uniform Constants { layout(offset = 84) uint lineId; };
layout(binding = 0) uniform sampler2D art;
layout(location = 0) in vec2 vUv;
layout(location = 1) in vec4 vColor;
layout(location = 0) out float outKey;

void main() {
    float alpha = texture(art, vUv).a * vColor.a;
    outKey = ashOutlineMaskDepth(lineId, alpha, 0.5);
    if (alpha < 0.5) discard;
}
