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
    // As an entry's.
    float sway;
};

// The ordinary line: that of a flat silhouette, or that which a surface's visible edges cast.
Stroke outerStroke(int k, uint id, Line line, Footing own, Nearest nearest, bool inside) {
    Stroke stroke = Stroke(0.0, nearest.distance[k], farness(line.depth), KIND_XRAYED, 0u, 0.0, 0.0);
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
void backFold(int k, uint id, ivec2 pixel, Footing own, Stroke inner, inout Stroke stroke) {
    Stroke backing = Stroke(inner.coverage, 0.0, nearer(own.far[k], -2.0), KIND_ORDINARY, 0u, 0.0, 0.0);
    // The depth test does not see art that fades.
    if (lines[id].opacity < 1.0) {
        ivec2 place = placeInPicture(id, pixel);
        for (int i = 0; i < min(sampleCount(), 8); i++) backing.spared |= uint(place.x < 0 || pictureSample(place, i) <= backing.far) << i;
        backing.kind = KIND_ON_ART;
    }
    bool isFree = stroke.coverage == 0.0 || stroke.spared == allSamples();
    if (isFree && sceneFar[k] > backing.far) stroke = backing;
}

// Its coverage, unless something hides it on every sample.
float shownCoverage(int k, uint id, Line line, Stroke stroke) {
    bool behindScenery = !lineHas(line.flags, LINE_IGNORES_SCENERY) && stroke.far > sceneFar[k];
    return behindScenery || stroke.spared == allSamples() || isBehindHider(k, id, line, stroke.far) ? 0.0 : stroke.coverage;
}

void addStroke(int k, uint id, uint index, Line line, Stroke stroke, float gain) {
    for (int hidden = 0; hidden < (FULL_SEARCH ? 2 : 1); hidden++) {
        Entry entry = Entry(0u, KIND_COVERED, 0u, -NOTHING, line.hiddenColor.a, 0.0);
        float coverage = stroke.hiddenCoverage * line.opacity;
        if (hidden == 0) {
            bool blocked = blockerFar[k] < stroke.far || line.hiddenColor.a == 0.0;
            uint kind = stroke.kind == KIND_XRAYED && blocked ? KIND_ORDINARY : stroke.kind;
            // A line function may give any alpha, and spared samples stay open.
            float alpha = line.effect != 0u || stroke.spared != 0u ? 0.5 : line.color.a;
            entry = Entry(0u, kind, packDetail(stroke.distance, stroke.spared), stroke.far, alpha, stroke.sway * gain);
            coverage = stroke.coverage * gain;
        }
        if (coverage <= FAINTEST) continue;
        entry.layer = packLayer(index, encodeCoverage(vec4(coverage)).x);
        entry.alpha *= coverage;
        insert(piles[k], entry);
    }
}

// Mixes a line as it is without the veils, and as it would be if they were opaque.
Stroke mixStrokes(int k, uint id, uint index, Line line, Stroke without, Stroke with, uint veilInReach) {
    uint veil = veils[k] != id && (veilFar[k] != NOTHING || veilInReach == NO_LINE) ? veils[k] : veilInReach;
    if (veil == NO_LINE) {
        if (line.opacity < 1.0) return with;
        return without;
    }
    vec2 shown = vec2(shownCoverage(k, id, line, without), shownCoverage(k, id, line, with));
    // The veil's picture will cover this one.
    if (shown.y == 0.0 && veil == veils[k] && without.far > veilFar[k]) return without;
    if (shown.y == 0.0) with = without;
    if (veils[k] == NO_LINE && shown.x != shown.y) veils[k] = veil;
    // A stroke has one set of samples, so on the edge of art that the veil covers, each frame's line is an entry.
    if (sampleCount() > 1 && shown.x > 0.0 && with.spared != without.spared && veil == veils[k] && line.opacity == 1.0) {
        without.coverage = shown.x * (1.0 - lines[veil].opacity);
        without.sway = -shown.x;
        without.far = max(without.far, nearer(with.far, -0.01));
        addStroke(k, id, index, line, without, 1.0);
        shown.x = 0.0;
    }
    with.coverage = mix(shown.x, shown.y, lines[veil].opacity);
    with.sway = veil == veils[k] ? shown.y - shown.x : 0.0;
    return with;
}

#endif
