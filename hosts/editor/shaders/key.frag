#version 450
// A silhouette for ash-outline, from a pass of the engine's own.
#include "ash_outline_mask.glsl"
#include "entity.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out float key;

void main() { key = ashOutlineMaskDepth(id & 0xffffu); }
