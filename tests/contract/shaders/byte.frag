#version 450

#include "alpha.glsl"

layout(location = 0) out float outByte;

void main() {
    if (artAlpha() < 0.5) discard;
    outByte = float(id) / 255.0;
}
