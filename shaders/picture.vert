#version 450
// `transparent`: the quad of a character's finished picture, with an instance for each sample.

#include "picture.glsl"

PICTURE_VARYINGS(out)

void main() {
    // Each item has six vertices, and its second word says where its own words are.
    uint at = frameWords[batch.itemWord + 2u * (uint(gl_VertexIndex) / 6u) + 1u];
    ivec4 area = pictureArea(at);
    vSteps = pictureSteps(at);
    vPicture = frameUvec4(at + 8u);
    vCrossing = uvec2(frameWords[at + 12u], frameWords[at + 13u]);
    vSampleAndSubject = uvec2(gl_InstanceIndex, frameWords[at + 14u]);
    ivec2 corner = mix(area.xy, area.zw + 1, bvec2(uvec2(0x1cu, 0x2au) >> uint(gl_VertexIndex) % 6u & 1u));
    gl_Position = vec4(vec2(corner) / vec2(view.size) * 2.0 - 1.0, 0.0, 1.0);
}
