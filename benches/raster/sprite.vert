#version 450
// One instance for each sprite.

layout(location = 0) in vec2 centre;
layout(location = 1) in vec2 halfSide;
layout(location = 2) in float depth;
layout(location = 0) out vec2 vUv;
layout(location = 1) flat out float vReach;

layout(push_constant) uniform Scene {
    vec2 toClip;
    float lineWidth;
};

void main() {
    vUv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vReach = lineWidth / (2.0 * length(halfSide));
    vec2 pixel = centre + mat2(halfSide, -halfSide.y, halfSide.x) * (2.0 * vUv - 1.0);
    gl_Position = vec4(pixel * toClip - 1.0, depth, 1.0);
}
