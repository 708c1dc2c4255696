#version 450

#include "alpha.glsl"

layout(location = 0) out uint outId;

void main() {
    if (artAlpha() < 0.5) discard;
    outId = id;
}
