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
    // Its character's.
    float opacity;
};

const Paint NO_PAINT = Paint(vec4(0.0), vec4(0.0), 0.0, KIND_ORDINARY, 0u, ~1u, 0u, 1.0);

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
        paint.opacity = lines[id].opacity;
        paint.sparedSamples = unpackSpared(detail);
        paint.color = shadeLine(paint.color, lines[id].effect, unpackDistance(detail), lines[id].width);
        if (paint.kind == KIND_COVERED) paint.color = lines[id].hiddenColor;
        if (paint.kind == KIND_XRAYED) paint.hiddenColor = lines[id].hiddenColor * layerCoverage(layer);
    }
    paint.color *= layerCoverage(layer);
    return paint;
}

uint layersAt(ivec2 pixel) { return tileWords[round_.layersWord + visibleIndex(pixel >> TILE_SHIFT)]; }

bool isOwnLine(Paint paint, uint subject) { return MAY_SORT_BY_PIXEL && paint.subject == subject; }

bool isInFront(Paint paint, float depth, uint subject) {
    if (isOwnLine(paint, subject) && paint.kind == KIND_ON_ART) return true;
    if (isOwnLine(paint, subject) && lineHas(paint.flags, SHAPE_FOLLOWED)) return paint.kind == KIND_COVERED;
    return farness(paint.depth) < farness(depth);
}

// Its share of what these samples will show of a part behind it. On those that it spares, its art covers that part.
float unsparedShare(Paint paint, uint samples) {
    float unspared = float(bitCount(samples & ~paint.sparedSamples)), spared = float(bitCount(samples & paint.sparedSamples));
    return MAY_SORT_BY_PIXEL ? unspared / max(unspared + spared * (1.0 - paint.opacity), 1e-4) : 1.0;
}

// For a blended part that is drawn after `distance-composite`. Where it belongs behind a line, it gives way:
// this is the colour that leaves the pixel as if the line had been drawn later.
vec4 giveWay(vec4 color, float depth, uint subject, uint samples) {
    ivec2 pixel = viewportPixel();
    for (uint layers = layersAt(pixel); layers > 0u; layers--) {
        Paint paint = readPaint(pixel, layers - 1u);
        vec4 line = isInFront(paint, depth, subject) ? paint.color : isOwnLine(paint, subject) ? vec4(0.0) : paint.hiddenColor;
        line *= unsparedShare(paint, samples);
        color.rgb = color.rgb * (1.0 - line.a) + line.rgb * color.a;
    }
    return color;
}

// A line that comes and goes with a fading picture hides more of it than of the scene: its own lines on the art,
// and those of other solids along it. This is the opacity that is left for the picture behind them.
float opacityBehindLines(float opacity, float depth, uint subject, uint samples) {
    ivec2 pixel = viewportPixel();
    uint layers = min(layersAt(pixel), TAIL_LAYER);
    uint word = layers > 0u && roundHas(ROUND_HAS_VEILS) ? planeWord(pixel, veilPlane()) : NO_VEIL_WORD;
    if (word != NO_VEIL_WORD && lines[unpackVeil(word)].subject != subject) return opacity;
    for (uint layer = 0u; layer < layers && opacity < 1.0; layer++) {
        Paint paint = readPaint(pixel, layer);
        if (paint.color.a == 0.0 || (paint.sparedSamples & samples) != 0u || !isInFront(paint, depth, subject)) continue;
        if (word != NO_VEIL_WORD) opacity = unpackOpacitiesLeft(word)[layer];
        else if (isOwnLine(paint, subject) && paint.kind == KIND_ON_ART) opacity = max(opacity - paint.color.a, 0.0) / max(1.0 - paint.color.a, 1e-4);
    }
    return opacity;
}

#endif
