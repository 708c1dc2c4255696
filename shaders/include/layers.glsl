// Reads the search's result, which `layer_words.glsl` describes.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL

#define TILE_ACCESS readonly
#include "line.glsl"
#include "layer_words.glsl"
#include "line_color.glsl"
#include "tiles.glsl"

// Plane 0: the front layer, above the top 4 bits of the back layer's coverage.
layout(set = TILE_SET, binding = 3) uniform usampler2DArray layerPlanes;
// Per 2x2 quad: the upper two ids, the lower two ids, and the low 8 bits of the four coverages.
layout(set = TILE_SET, binding = 4) uniform usampler2DArray backLayer;

#ifdef PLAIN_LINES
const bool MAY_SORT_BY_PIXEL = false;
#else
const bool MAY_SORT_BY_PIXEL = true;
#endif

// One layer of one pixel.
struct Paint {
    // Both premultiplied by coverage. Nothing is there if both are zero.
    vec4 color;
    vec4 hiddenColor;
    float depth;
    uint kind;
    uint flags;
    uint subject;
    uint sparedSamples;
};

const Paint NO_PAINT = Paint(vec4(0.0), vec4(0.0), 0.0, KIND_ORDINARY, 0u, ~1u, 0u);

ivec2 viewportPixel() { return ivec2(gl_FragCoord.xy) - view.origin; }

uint planeWord(ivec2 pixel, int plane) { return texelFetch(layerPlanes, ivec3(pixel, plane), 0).x; }

uint readLayer(ivec2 pixel, uint index) {
    uint front = planeWord(pixel, 0);
    if (index == FRONT_LAYER) return front >> 4;
    ivec2 quad = pixel >> 1, odd = pixel & 1;
    uint id = texelFetch(backLayer, ivec3(quad, odd.y), 0).x >> 16 * odd.x & 0xffffu;
    uint low = texelFetch(backLayer, ivec3(quad, 2), 0).x >> 8 * (odd.x + 2 * odd.y) & 0xffu;
    return packLayer(id, (front & 15u) << 8 | low);
}

Paint readPaint(ivec2 pixel, uint index) {
    Paint paint = NO_PAINT;
    if (MAY_SORT_BY_PIXEL && index == TAIL_LAYER) {
        int plane = round_.tailPlane;
        paint.color = vec4(unpackHalf2x16(planeWord(pixel, plane)), unpackHalf2x16(planeWord(pixel, plane + 1)));
        uint word = planeWord(pixel, plane + 2);
        paint.depth = unpackDepth(word);
        if (unpackKind(word) == KIND_COVERED) paint.flags = LINE_IGNORES_SCENERY;
        return paint;
    }
    uint layer = readLayer(pixel, index), id = layerId(layer);
    if (id == NO_LINE) return paint;
    paint.flags = lines[id].flags;
    paint.depth = lines[id].depth;
    paint.color = lines[id].color;
    if (MAY_SORT_BY_PIXEL && round_.depthPlane != 0) {
        uint word = planeWord(pixel, round_.depthPlane + int(index));
        uint detail = round_.detailPlane != 0 ? planeWord(pixel, round_.detailPlane + int(index)) : 0u;
        paint.depth = unpackDepth(word);
        paint.kind = unpackKind(word);
        paint.subject = lines[id].subject;
        paint.sparedSamples = unpackSpared(detail);
        paint.color = shadeLine(paint.color, lines[id].effect, unpackDistance(detail), lines[id].width);
        if (paint.kind == KIND_COVERED) paint.color = lines[id].hiddenColor;
        if (paint.kind == KIND_XRAYED) paint.hiddenColor = lines[id].hiddenColor * layerCoverage(layer);
    }
    paint.color *= layerCoverage(layer);
    return paint;
}

// For a blended part that is drawn after `distance-composite`. Where it belongs behind a line, it gives way:
// this is the colour that leaves the pixel as if the line had been drawn later. `opacity` is that of a whole
// fading picture, whose lines on the art fade with it and so hide it in full.
vec4 giveWay(vec4 color, float depth, uint subject, float opacity) {
    ivec2 pixel = viewportPixel();
    for (uint layers = tileWords[round_.layersWord + visibleIndex(pixel >> TILE_SHIFT)]; layers > 0u; layers--) {
        Paint paint = readPaint(pixel, layers - 1u);
        bool isOwn = MAY_SORT_BY_PIXEL && paint.subject == subject, inFront = farness(paint.depth) < farness(depth);
        if (isOwn && lineHas(paint.flags, SHAPE_FOLLOWED)) inFront = paint.kind == KIND_COVERED;
        if (isOwn && paint.kind == KIND_ON_ART) {
            inFront = true;
            if (opacity < 1.0) color *= max(1.0 - paint.color.a / opacity, 0.0) / (1.0 - paint.color.a);
        }
        vec4 line = inFront ? paint.color : isOwn ? vec4(0.0) : paint.hiddenColor;
        color.rgb = color.rgb * (1.0 - line.a) + line.rgb * color.a;
    }
    return color;
}

#endif
