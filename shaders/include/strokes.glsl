// From the distances that were measured on a pixel to a line's coverage and depth there.
#ifndef STROKES_GLSL
#define STROKES_GLSL

#include "quad_scene.glsl"

// Turns what `measure` found into true distance, and gives the line's coverage there.
float taperedCoverage(Line line, float edgeFar, inout float distance) {
    vec4 band = line.band;
    if (FULL_SEARCH && lineHas(line.flags, LINE_TAPERS) && edgeFar != NOTHING) {
        float taper = taperAt(line.flags, line.worldWidth, line.width, edgeFar);
        vec2 shift = taperShift(line, taper);
        distance = distance < 0.0 ? distance + shift.y : distance - shift.x;
        band.z -= shift.x;
        band.x += band.x > -0.5 ? (taper - 1.0) * (band.x + 0.5) : shift.y;
        band.yw = mix(band.yw, min(band.yw / taper, 1.0), lessThan(band.yw, vec2(1.0)));
    }
    return lineCoverage(band, line.flags, vec4(distance)).x;
}

// One line on one pixel, as its measurements come in.
struct Stroke {
    float coverage;
    float distance;
    float far;
    uint kind;
    uint spared;
    float hiddenCoverage;
};

// The ordinary line: that of a flat silhouette, or that which a surface's visible edges cast.
Stroke outerStroke(int k, uint id, Line line, Footing own, Nearest nearest, bool inside) {
    Stroke stroke = Stroke(0.0, nearest.distance[k], farness(line.depth), KIND_XRAYED, 0u, 0.0);
    stroke.coverage = taperedCoverage(line, nearest.edgeFar[k], stroke.distance);
    bool onArt = lineHas(line.flags, LINE_ON_ART), follows = lineHas(line.flags, SHAPE_FOLLOWED);
    if (follows) {
        stroke.far = min(nearest.frontFar[k], nearest.lineFar[k]);
        if (stroke.far == NOTHING && inside) stroke.far = farness(line.artDepth);
    }
    if (own.visible[k] && lineHas(line.flags, LINE_UNDER_ART)) {
        stroke.spared = own.opaqueSamples[k];
        if (follows && stroke.spared == 0u && stroke.distance < -1.0) stroke.far = nearer(own.far[k], -1.0);
    } else if (own.visible[k] && follows) {
        stroke.far = min(stroke.far, nearer(own.far[k], 4.0));
    }
    if (own.inside[k] && lineHas(line.flags, LINE_SPARES_ART)) stroke.coverage = 0.0;
    if (own.inside[k] && !onArt) stroke.kind = KIND_ORDINARY;
    if (onArt && (follows || line.opacity < 1.0)) stroke.kind = KIND_ON_ART;
    return stroke;
}

// A fold's own pixel may have samples of the farther surface. Just behind the nearer one, the line gets only those.
void backFold(int k, Footing own, Stroke inner, inout Stroke stroke) {
    float far = nearer(own.far[k], -2.0);
    bool isFree = stroke.coverage == 0.0 || stroke.spared == allSamples();
    if (isFree && sceneFar[k] > far) stroke = Stroke(inner.coverage, 0.0, far, KIND_ORDINARY, 0u, 0.0);
}

// Mixes a line as it is without the fading solids, and as it would be if they were opaque. What only the first has
// goes back to `rear`, behind them.
Stroke mixStrokes(Stroke without, Stroke with, Veil veil, float pastVeil, float rear) {
    float opacity = veil.far != NOTHING ? veil.opacity : uintBitsToFloat(veilOpacity);
    vec2 shown = vec2(without.spared == allSamples() ? 0.0 : without.coverage, with.spared == allSamples() ? 0.0 : with.coverage);
    if (shown.y >= shown.x) {
        with.coverage = mix(shown.x, shown.y, opacity);
        return with;
    }
    if (veil.far != NOTHING) pastVeil = 0.0;
    without.coverage = mix(shown.y, shown.x, (1.0 - opacity) / (1.0 - opacity * (1.0 - pastVeil)));
    without.far = shown.y > shown.x / 2.0 ? with.far : max(without.far, rear);
    return without;
}

void addStroke(int k, uint id, uint index, Line line, Stroke stroke, float gain) {
    for (int hidden = 0; hidden < (FULL_SEARCH ? 2 : 1); hidden++) {
        Entry entry = Entry(0u, KIND_COVERED, 0u, -NOTHING, line.hiddenColor.a);
        float coverage = stroke.hiddenCoverage * line.opacity;
        if (hidden == 0) {
            bool blocked = blockerFar[k] < stroke.far || line.hiddenColor.a == 0.0;
            uint kind = stroke.kind == KIND_XRAYED && blocked ? KIND_ORDINARY : stroke.kind;
            // A line function may give any alpha, and spared samples stay open.
            float alpha = line.effect != 0u || stroke.spared != 0u ? 0.5 : line.color.a;
            entry = Entry(0u, kind, packDetail(stroke.distance, stroke.spared), stroke.far, alpha);
            coverage = stroke.coverage * gain;
        }
        if (coverage <= FAINTEST) continue;
        entry.layer = packLayer(index, encodeCoverage(vec4(coverage)).x);
        entry.alpha *= coverage;
        insert(piles[k], entry);
    }
}

#endif
