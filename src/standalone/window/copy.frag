#version 450
// A finished picture as a desktop wants it: multiplied by alpha after encoding, or on a chequerboard.

#include "srgb.glsl"

layout(constant_id = 0) const bool SEE_THROUGH = false;
layout(constant_id = 1) const bool STRAIGHT_ALPHA = false;
layout(constant_id = 2) const bool LINEAR_WINDOW = false;

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Source { uint isLinear; };
layout(location = 0) in vec2 vPlace;
layout(location = 0) out vec4 outColor;

void main() {
    vec4 color = textureLod(picture, vPlace, 0.0);
    color.rgb = min(color.rgb / max(color.a, 1e-6), 1.0);
    if (isLinear != 0u) color.rgb = encodeSrgb(color.rgb);
    if (!SEE_THROUGH) {
        ivec2 cell = ivec2(gl_FragCoord.xy) >> 4;
        color = vec4(mix(vec3(((cell.x ^ cell.y) & 1) == 0 ? 0.2 : 0.24), color.rgb, color.a), 1.0);
    }
    if (!STRAIGHT_ALPHA) color.rgb *= color.a;
    outColor = vec4(LINEAR_WINDOW ? decodeSrgb(color.rgb) : color.rgb, color.a);
}
