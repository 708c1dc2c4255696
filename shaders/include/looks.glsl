// The colour that a stretch of line takes from the piece that casts it.
#ifndef LOOKS_GLSL
#define LOOKS_GLSL

#include "pieces.glsl"
#include "srgb.glsl"
#include "tiles.glsl"
#include "view.glsl"

// Premultiplied, in the target's encoding.
vec4 colorWithLook(uint id, uint look) {
    uint style = lines[id].firstStyle + lookStyle(look);
    vec4 color = lines[lineHas(lines[id].flags & lines[style].flags, LINE_STYLE_COLOR) ? style : id].color;
    vec3 art = unpackUnorm4x8(look).rgb;
    return vec4(color.rgb * mix(vec3(1.0), viewHas(VIEW_GAMMA) ? art : decodeSrgb(art), unpackUnorm2x16(lines[id].artColorAndCrease).x), color.a);
}

#endif
