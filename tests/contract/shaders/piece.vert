#version 450
// Triangles that are already in the world, for the host's own images and for the masks.

#include "ash_outline_mask.glsl"
#include "constants.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec2 vUv;

void main() {
    gl_Position = ashOutlineMaskPosition(viewProjection * vec4(position, 1.0), clipTransform);
    vUv = uv;
}
