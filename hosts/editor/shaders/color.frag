#version 450
#include "entity.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 radiance;

const vec3 TO_SUN = normalize(vec3(-0.5, 0.8, 0.6));

void main() {
    vec3 facing = normalize(normal);
    vec3 light = vec3(0.25, 0.28, 0.4) + vec3(1.5, 1.35, 1.1) * max(dot(facing, TO_SUN), 0.0);
    // The editor's grid, on the ground.
    bool isGrid = position.y < 1e-3 && any(greaterThan(abs(fract(position.xz) - 0.5), vec2(0.48)));
    radiance = vec4(color * (light * (isGrid ? 1.8 : 1.0) + glow), 1.0);
}
