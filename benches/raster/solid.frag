#version 450
// Unlit and white.

layout(location = 0) out vec4 outColor;

void main() { outColor = vec4(1.0); }
