#version 450
// The engine's one vertex shader, for its own picture and for the outline's mask.

#include "ash_outline_mask.glsl"

layout(push_constant) uniform Constants {
    mat4 viewProjection;
    // (1, 1, 0, 0), which changes nothing, outside the mask.
    vec4 clipTransform;
    float wind;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in float sway;
layout(location = 0) out vec2 vUv;
layout(location = 1) out vec4 vColor;
// The mask's depth is held against the picture's.
invariant gl_Position;

void main() {
    vec3 bent = position + sway * vec3(wind, -0.2 * wind * wind, 0.0);
    gl_Position = ashOutlineMaskPosition(viewProjection * vec4(bent, 1.0), clipTransform);
    vUv = uv;
    vColor = color;
}
