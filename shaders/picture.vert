#version 450
// `transparent`: the quad of a character's finished picture, with an instance for each sample.
// `write_words` in `plan/pictures.rs` has its words.

#include "part.glsl"
#include "view.glsl"

layout(location = 5) out vec2 vStored;
layout(location = 6) flat out vec4 vStoredLimits;
// The bits of its opacity, of the depths of its middle and of its farthest point, and its subject.
layout(location = 7) flat out uvec4 vPicture;
// The step to where the slices in front of it are stored, which is 0 if there are none.
layout(location = 8) flat out ivec3 vFrontAndSample;
// The words of earlier pictures that may be in front of some of it.
layout(location = 9) flat out uvec4 vCrossing;
layout(location = 10) out vec2 vOnScreen;

void main() {
    // Each item has six vertices, and its second word says where its own words are.
    uint at = frameWords[batch.itemWord + 2u * (uint(gl_VertexIndex) / 6u) + 1u];
    vec4 onScreen = frameVec4(at), stored = frameVec4(at + 4u), rest = frameVec4(at + 8u);
    vec2 corner = vec2(uvec2(0x1cu, 0x2au) >> uint(gl_VertexIndex) % 6u & 1u);
    vStored = stored.xy + corner * stored.zw;
    vStoredLimits = vec4(stored.xy + 0.5, stored.xy + stored.zw - 0.5);
    vPicture = uvec4(floatBitsToUint(rest.xzw), frameWords[at + 12u]);
    vFrontAndSample = ivec3(frameWords[at + 13u], frameWords[at + 14u], gl_InstanceIndex);
    vCrossing = frameUvec4(at + 15u);
    vOnScreen = onScreen.xy + corner * onScreen.zw;
    gl_Position = vec4(vOnScreen / vec2(view.size) * 2.0 - 1.0, rest.y, 1.0);
}
