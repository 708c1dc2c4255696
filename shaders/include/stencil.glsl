// What the stencil method's two stages share.
#ifndef STENCIL_GLSL
#define STENCIL_GLSL

// A stencil line's style, as words of the frame: its colour, then these.
const uint STYLE_DIAGONAL = 4u;
const uint STYLE_WIDTH = 5u;
const uint STYLE_EFFECT = 6u;

// The nine taps, from the centre outward, for a width of 1.
vec2 tapDirection(uint tap, float diagonal) {
    const vec2 DIRECTIONS[9] = vec2[](vec2(0, 0), vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1),
                                      vec2(1, 1), vec2(-1, 1), vec2(1, -1), vec2(-1, -1));
    return DIRECTIONS[tap] * (tap > 4u ? diagonal : 1.0);
}

// vTaps: in pixels, the two tap axes of a grown sprite, or in xy how far this copy was shifted.
// vTrueDepth: clip z and w before the z-bias.
#define STENCIL_VARYINGS(direction) \
    layout(location = 5) flat direction vec4 vTaps; \
    layout(location = 6) direction vec2 vTrueDepth; \
    layout(location = 7) flat direction float vDiagonal;

#endif
