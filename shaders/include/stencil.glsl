// What the stencil method's two stages share.
#ifndef STENCIL_GLSL
#define STENCIL_GLSL

#include "view.glsl"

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

// vTaps: the two tap axes of a grown sprite, or in xy how far this copy was shifted. In pixels, but for a run of
// sprites in texels.
// vTrueDepth: clip z and w before the z-bias.
// The last three are for a run of sprites, which reads them in place of most of a part's varyings.
// vInRegion: the pixel's place in the region, from -1 to 1.
// vRegion: a texel's size on that scale, and the bounds on it within which the art is sure to be drawn.
#define STENCIL_VARYINGS(direction) \
    layout(location = 5) flat direction vec4 vTaps; \
    layout(location = 6) direction vec2 vTrueDepth; \
    layout(location = 7) flat direction vec3 vStyle; \
    layout(location = 8) noperspective direction vec4 vLevelPositions; \
    layout(location = 9) noperspective direction vec2 vInRegion; \
    layout(location = 10) flat direction vec4 vRegion;
#define vDiagonal vStyle.x
#define vWidth vStyle.y
// The part's own, with its character's opacity.
#define vAlpha vStyle.z

// Settles a tap on the region's edge as the rasteriser would: the top and the left are inside.
vec2 edgeNudge(mat2 texelsPerPixel) { return (texelsPerPixel[0] + texelsPerPixel[1] / 2.0) / 256.0; }

// A pixel this near a sprite's edge gets a line, since the rasteriser may not give it any art.
vec2 edgeDoubt(mat2 texelsPerPixel) { return (abs(texelsPerPixel[0]) + abs(texelsPerPixel[1])) * max(view.subPixel, 1.0 / 64.0); }

#endif
