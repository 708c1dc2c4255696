#version 450
// The art, by the sampler's own trilinear filter.

layout(binding = 0) uniform sampler2D art;
layout(location = 0) in vec2 vUv;
layout(location = 0) out vec4 outColor;

void main() { outColor = texture(art, vUv); }
