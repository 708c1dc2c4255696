// Reads the search's result: for each pixel, a front and a back layer, each a line's id and its distance.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL

#define TILE_ACCESS readonly
#include "line.glsl"
#include "line_color.glsl"
#include "tiles.glsl"

// 16 bits of id, 12 of distance, and the top 4 of the back layer's distance.
layout(set = TILE_SET, binding = 3) uniform usampler2D frontLayer;
// Per 2x2 quad: the upper two ids, the lower two ids, and the low 8 bits of the four distances.
layout(set = TILE_SET, binding = 4) uniform usampler2DArray backLayer;

struct Layer {
    uint id;
    uint code;
};

ivec2 viewportPixel() { return ivec2(gl_FragCoord.xy) - view.origin; }

Layer readLayer(ivec2 pixel, bool back) {
    uint front = texelFetch(frontLayer, pixel, 0).x;
    if (!back) return Layer(front >> 16, front >> 4 & 0xfffu);
    ivec2 quad = pixel >> 1, odd = pixel & 1;
    uint id = texelFetch(backLayer, ivec3(quad, odd.y), 0).x >> 16 * odd.x & 0xffffu;
    uint low = texelFetch(backLayer, ivec3(quad, 2), 0).x >> 8 * (odd.x + 2 * odd.y) & 0xffu;
    return Layer(id, (front & 15u) << 8 | low);
}

float layerDistance(Layer layer) { return decodeDistance(lines[layer.id].reach, layer.code); }

float layerCoverage(Layer layer) {
    // A hard line is stored only where it covers, and the rounded distance must not overturn that.
    uint flags = lines[layer.id].flags;
    return lineHas(flags, LINE_HARD) ? 1.0 : lineCoverage(lines[layer.id].band, flags, vec4(layerDistance(layer))).x;
}

vec4 layerColor(Layer layer) {
    uint id = layer.id;
    return shadeLine(lines[id].color, lines[id].effect, layerDistance(layer), lines[id].width) * layerCoverage(layer);
}

// The part of a line under its own art is covered too, but is not meant.
vec4 layerHiddenColor(Layer layer) {
    bool underArt = !lineHas(lines[layer.id].flags, LINE_ON_ART) && layerDistance(layer) < 0.0;
    return underArt ? vec4(0.0) : lines[layer.id].hiddenColor * layerCoverage(layer);
}

#endif
