#version 450
// The stencil recipe as it is usually written, for art that has a margin for its line.

layout(binding = 0) uniform sampler2D art;
layout(location = 0) in vec2 vUv;
layout(location = 1) flat in float vReach;
layout(location = 0) out vec4 outColor;

float pair(float x, float y) { return texture(art, vUv + vec2(x, y) * vReach).a + texture(art, vUv - vec2(x, y) * vReach).a; }

void main() {
    float centre = texture(art, vUv).a;
    float sum = centre + pair(1.0, 0.0) + pair(0.0, 1.0) + pair(0.7, 0.7) + pair(0.7, -0.7);
    if (centre > 0.5 || sum < 0.02) discard;
    outColor = vec4(1.0);
}
