// Colours a line: flat, or by the user's function.
#ifndef LINE_COLOR_GLSL
#define LINE_COLOR_GLSL

#include "srgb.glsl"
#include "view.glsl"

#ifndef LINE_POSITION
#define LINE_POSITION (gl_FragCoord.xy - vec2(view.origin))
#endif

struct LinePoint {
    // In pixels from the viewport's top left, and the viewport's size.
    vec2 position;
    vec2 size;
    float time;
    // In pixels from the silhouette, negative inside it. 0 for the stencil and key-colour methods.
    float distance;
    float width;
    // The outline's own colour, sRGB-encoded with straight alpha.
    vec4 color;
    uint effect;
};

#include "line_function.glsl"

// Takes and returns premultiplied colour in the target's encoding.
vec4 shadeLine(vec4 color, uint effect, float distance, float width) {
#ifdef LINE_FUNCTION
    if (effect != 0u) {
        vec3 straight = color.rgb / max(color.a, 1e-6);
        if (!viewHas(VIEW_GAMMA)) straight = encodeSrgb(straight);
        vec2 position = LINE_POSITION;
        color = lineColor(LinePoint(position, vec2(view.size), view.time, distance, width, vec4(straight, color.a), effect));
        if (!viewHas(VIEW_GAMMA)) color.rgb = decodeSrgb(color.rgb);
        color = vec4(color.rgb, 1.0) * clamp(color.a, 0.0, 1.0);
    }
#endif
    return color;
}

#endif
