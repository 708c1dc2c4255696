#version 450
// A box whose faces are grids, blown up toward an ellipsoid.
#include "entity.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;

// As in engine.cpp.
const int CELLS = 12;
const ivec2 CORNERS[6] = {{0, 0}, {1, 0}, {1, 1}, {1, 1}, {0, 1}, {0, 0}};

void main() {
    int cell = gl_VertexIndex / 6, face = cell / (CELLS * CELLS);
    vec2 across = vec2(ivec2(cell, cell / CELLS) % CELLS + CORNERS[gl_VertexIndex % 6]) * 2.0 / CELLS - 1.0;
    mat3 axes = mat3(face < 3 ? 1.0 : -1.0);
    vec3 outward = axes[face % 3];
    vec3 onBox = outward + across.x * axes[(face + 1) % 3] + across.y * axes[(face + 2) % 3];
    position = center + halfSize * mix(onBox, normalize(onBox), roundness);
    normal = mix(outward, normalize(onBox), roundness) / halfSize;
    gl_Position = viewProjection * vec4(position, 1.0);
}
