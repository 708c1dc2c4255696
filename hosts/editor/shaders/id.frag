#version 450
#include "entity.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out uint entity;

void main() { entity = id; }
