// What the stencil method's two stages share.
#ifndef STENCIL_GLSL
#define STENCIL_GLSL

// A stencil line's style, as words of the frame: its colour, then these.
const uint STYLE_DIAGONAL = 4u;
// In pixels. With STYLE_SHRINKS, that is where clip w is 1.
const uint STYLE_WIDTH = 5u;
const uint STYLE_LEAST_WIDTH = 6u;
const uint STYLE_MOST_WIDTH = 7u;
const uint STYLE_SHRINKS = 8u;
const uint STYLE_EFFECT = 9u;

// The nine taps for a width of 1, in opposite pairs and then the centre. Each has two signed bits for each axis.
vec2 tapDirection(uint tap, float diagonal) {
    ivec2 direction = ivec2(0xdd0d, 0x7dd0) << 30u - 2u * tap >> 30;
    return vec2(direction) * (tap < 4u ? 1.0 : diagonal);
}

// vTaps: in pixels, the two tap axes of a grown sprite, or in xy how far this copy was shifted.
// vTrueDepth: clip z and w before the z-bias.
#define STENCIL_VARYINGS(direction) \
    layout(location = 5) flat direction vec4 vTaps; \
    layout(location = 6) direction vec2 vTrueDepth; \
    layout(location = 7) flat direction vec2 vDiagonalAndWidth;

#endif
