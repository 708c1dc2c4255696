// Reads the search's result, which `kbuffer.glsl` describes.
#ifndef PAINT_GLSL
#define PAINT_GLSL

#define TILE_ACCESS readonly
#include "kbuffer.glsl"
#include "line_color.glsl"
#include "looks.glsl"
#include "tiles.glsl"

// Plane 0: the front fragment, above the top 4 bits of the back one's coverage.
layout(set = TILE_SET, binding = 3) uniform usampler2DArray kbuffer;
// Per 2x2 quad: the upper two ids, the lower two ids, and the low 8 bits of the four coverages.
layout(set = TILE_SET, binding = 4) uniform usampler2DArray backSlots;

// Each bit is a variant. Without this one, a fragment is only an id and a coverage.
layout(constant_id = 1) const uint VARIANT = 1u;
const bool MAY_SORT_BY_DEPTH = (VARIANT & 1u) != 0u;
// For a blend that tints what is there, and so has nothing to show through it.
const bool HIDES_NOTHING = (VARIANT & 2u) != 0u;

// One slot of one pixel.
struct Paint {
    // Both premultiplied by coverage. Nothing is there if both are zero.
    vec4 color;
    vec4 hiddenColor;
    float depth;
    uint kind;
    uint flags;
    uint detail;
    uint subject;
    uint place;
    // What its picture will be faded by.
    float opacity;
};

const Paint NO_PAINT = Paint(vec4(0.0), vec4(0.0), 0.0, KIND_ORDINARY, 0u, 0u, ~1u, 0u, 1.0);

uint planeWord(ivec2 pixel, int plane) { return texelFetch(kbuffer, ivec3(pixel, plane), 0).x; }

uint readFragment(ivec2 pixel, uint slot) {
    uint front = planeWord(pixel, 0);
    if (slot == FRONT_SLOT) return front >> 4;
    ivec2 quad = pixel >> 1, odd = pixel & 1;
    uint id = texelFetch(backSlots, ivec3(quad, odd.y), 0).x >> 16 * odd.x & 0xffffu;
    uint low = texelFetch(backSlots, ivec3(quad, 2), 0).x >> 8 * (odd.x + 2 * odd.y) & 0xffu;
    return id << 12 | (front & 15u) << 8 | low;
}

// The pixel counts from `windowOrigin`.
Paint readPaint(ivec2 pixel, uint slot) {
    Paint paint = NO_PAINT;
    if (MAY_SORT_BY_DEPTH && slot == TAIL_SLOT) {
        int plane = round_.tailPlane;
        paint.color = vec4(unpackHalf2x16(planeWord(pixel, plane)), unpackHalf2x16(planeWord(pixel, plane + 1)));
        uint word = planeWord(pixel, plane + 2);
        paint.depth = unpackDepth(word);
        if (unpackKind(word) == KIND_HIDDEN) paint.flags = LINE_IGNORES_SCENERY;
        return paint;
    }
    uint fragment = readFragment(pixel, slot), id = fragmentId(fragment);
    if (id == NO_LINE) return paint;
    paint.flags = lines[id].flags;
    paint.depth = lines[id].depth;
    paint.color = lines[id].color;
    if (MAY_SORT_BY_DEPTH && round_.depthPlane != 0) {
        uint word = planeWord(pixel, round_.depthPlane + int(slot));
        if (round_.detailPlane != 0) paint.detail = planeWord(pixel, round_.detailPlane + int(slot));
        paint.depth = unpackDepth(word);
        paint.kind = unpackKind(word);
        paint.subject = lines[id].subject;
        paint.place = lines[id].place;
        if (lineHas(paint.detail, DETAIL_IN_PICTURE)) paint.opacity = lines[id].opacity;
        if (round_.lookPlane != 0) paint.color = colorWithLook(id, planeWord(pixel, round_.lookPlane + int(slot)));
        paint.color = shadeLine(paint.color, lines[id].effect, unpackDistance(paint.detail), lines[id].width);
        if (paint.kind == KIND_HIDDEN) paint.color = lines[id].hiddenColor;
        if (paint.kind == KIND_MAY_BE_HIDDEN || paint.kind == KIND_ON_ART) paint.hiddenColor = lines[id].hiddenColor * (fragmentCoverage(fragment) * paint.opacity);
    }
    paint.color *= fragmentCoverage(fragment);
    return paint;
}

// Whether a line is in front of a blended part.
bool isInFront(Paint paint, float depth, uint place, uint subject) {
    if (MAY_SORT_BY_DEPTH) {
        bool isOwn = paint.subject == subject;
        if (paint.kind == KIND_HIDDEN || isOwn && paint.kind == KIND_ON_ART) return true;
        if (lineHas(paint.flags, SHAPE_PLANAR)) return paint.place > place;
        if (isOwn && lineHas(paint.flags, SHAPE_FOLLOWED)) return false;
    }
    return forwardZ(paint.depth) < forwardZ(depth);
}

// For a blended part that is drawn after `distance-composite`. Where it belongs behind a line, it gives way:
// this is the colour that leaves the pixel as if the line had been drawn later. It covers those with any of `ignoredDetails`.
vec4 giveWay(vec4 color, float depth, uint place, uint subject, uint samples, uint ignoredDetails) {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - view.origin - windowOrigin(), tile = pixel >> TILE_SHIFT;
    bool isInWindow = all(lessThan(uvec2(tile), uvec2(round_.visibleTiles)));
    for (uint slots = isInWindow ? tileWords[round_.slotsWord + visibleIndex(tile)] : 0u; slots > 0u; slots--) {
        Paint paint = readPaint(pixel, slots - 1u);
        vec4 line = paint.subject == subject || HIDES_NOTHING ? vec4(0.0) : paint.hiddenColor;
        bool isBehind = isInFront(paint, depth, place, subject);
        if (isBehind) line = lineHas(paint.detail, ignoredDetails | DETAIL_IN_PICTURE) ? vec4(0.0) : paint.color;
        // On the samples that it spares, its art covers this part.
        if (MAY_SORT_BY_DEPTH && (samples & ~unpackSpared(paint.detail)) == 0u) continue;
        // Behind an opaque line it must also leave alone what has been drawn over that.
        color = HIDES_NOTHING || MAY_SORT_BY_DEPTH && isBehind && line.a == 1.0 ? color * (1.0 - line.a) : vec4(color.rgb * (1.0 - line.a) + line.rgb * color.a, color.a);
    }
    return color;
}

#endif
