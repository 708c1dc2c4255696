#version 450
// The engine's own picture.

layout(binding = 0) uniform sampler2D art;
layout(location = 0) in vec2 vUv;
layout(location = 1) in vec4 vColor;
layout(location = 0) out vec4 outColor;

void main() { outColor = texture(art, vUv) * vColor; }
