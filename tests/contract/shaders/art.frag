#version 450

#include "alpha.glsl"

layout(location = 0) out vec4 outColor;

void main() {
    if (artAlpha() < 0.5) discard;
    outColor = color;
}
