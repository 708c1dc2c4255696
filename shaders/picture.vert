#version 450
// `transparent`: the quad of a character's finished picture. `write_words` in `plan/pictures.rs` has its words.

#include "geometry.glsl"

layout(location = 5) out vec2 vStored;
layout(location = 6) flat out vec4 vStoredLimits;
// Its opacity, and the depths of its middle and of its farthest point.
layout(location = 7) flat out vec3 vOpacityAndDepths;
layout(location = 8) flat out uint vSubject;

void main() {
    Item item = findItem();
    vec4 onScreen = frameVec4(item.part), stored = frameVec4(item.part + 4u), rest = frameVec4(item.part + 8u);
    vec2 corner = vec2(uvec2(0x1cu, 0x2au) >> item.vertex & 1u);
    vStored = stored.xy + corner * stored.zw;
    vStoredLimits = vec4(stored.xy + 0.5, stored.xy + stored.zw - 0.5);
    vOpacityAndDepths = rest.xzw;
    vSubject = frameWords[item.part + 12u];
    gl_Position = vec4((onScreen.xy + corner * onScreen.zw) / vec2(view.size) * 2.0 - 1.0, rest.y, 1.0);
}
