// A quad's lines where depth decides pixel by pixel: solids, x-ray, translucent lines and fades.
#ifndef STACK_BY_PIXEL_GLSL
#define STACK_BY_PIXEL_GLSL

#include "sorted_layers.glsl"

layout(set = 1, binding = 8, std430) readonly buffer Boxes { vec4 boxes[]; };
layout(set = 1, binding = 9) uniform sampler2D fadingArt;

Pile piles[4];
// The nearest and the farthest sample of the view's depth.
vec4 sceneNear, sceneFar;
// The frontmost silhouette that hides the lines behind it, and how far away.
uvec4 hiders;
vec4 hiderFar;
vec4 blockerFar;
// What the fading characters so far would let through, if they were opaque.
vec4 pastVeils;

// What a silhouette's mask holds on each pixel of the quad.
struct Footing {
    bvec4 inside;
    bvec4 visible;
    vec4 far;
    uvec4 opaqueSamples;
};

void noteHider(int k, uint id, float surfaceFar, bool visible) {
    if (id == NO_LINE) return;
    uint flags = lines[id].flags;
    float far = lineHas(flags, SHAPE_FOLLOWED) ? surfaceFar : farness(lines[id].depth);
    if (FULL_SEARCH && lineHas(flags, SHAPE_BLOCKS_XRAY)) blockerFar[k] = min(blockerFar[k], far);
    if (!visible || !lineHas(flags, SHAPE_HIDES) || far > hiderFar[k] || far == hiderFar[k] && id > hiders[k]) return;
    hiders[k] = id;
    hiderFar[k] = far;
}

void beginQuad(ivec2 local) {
    hiders = uvec4(NO_LINE);
    pastVeils = vec4(1.0);
    if (FULL_SEARCH && lane == 0u) veilOpacity = 0u;
    sceneNear = sceneFar = hiderFar = blockerFar = vec4(NOTHING);
    for (int k = 0; k < 4; k++) {
        ivec2 pixel = quadPixel(tile * TILE + local, k);
        piles[k] = EMPTY_PILE;
        if (roundHas(ROUND_SEES_SCENE)) {
            vec2 span = sceneSpan(pixel - round_.guard * TILE);
            sceneNear[k] = span.x;
            sceneFar[k] = span.y;
        }
        for (int index = 0; index < round_.blockingEnd; index++) {
            Mask mask = round_.masks[index];
            if (!isWithin(mask.area, pixel)) continue;
            if (FULL_SEARCH && index < round_.flatEnd) {
                noteHider(k, ownerOf(flatKey(mask, pixel)), NOTHING, true);
                continue;
            }
            uvec2 words = surfaceWords(mask, pixel);
            uint key = surfaceKey(words.x);
            float far = farness(surfaceDepth(words.y));
            // The depth test shares out a pixel that is only partly covered.
            if (index < round_.castingEnd) noteHider(k, ownerOf(key), far, !isCovered(words.y) && coverageOf(key) == 1.0);
            else if (ownerOf(key) != NO_LINE) blockerFar[k] = min(blockerFar[k], far);
        }
    }
}

// Ids are in the order of `frontDepth`, so a pixel that is closed to one is closed to all that follow.
bvec4 areOpenTo(float far) {
    if (roundHas(ROUND_HAS_XRAY)) return bvec4(true);
    vec4 closed = vec4(closedAt(piles[0]), closedAt(piles[1]), closedAt(piles[2]), closedAt(piles[3]));
    return lessThanEqual(vec4(far), min(closed, hiderFar));
}

uvec4 idLimits(uint firstId) {
    return firstId < uint(lines.length()) ? NO_LINE * uvec4(areOpenTo(farness(lines[firstId].frontDepth))) : uvec4(0u);
}

Footing footingOf(uint id, int index, ivec2 corner) {
    Mask mask = round_.masks[index];
    Footing footing = Footing(bvec4(false), bvec4(false), vec4(NOTHING), uvec4(0u));
    if (FULL_SEARCH && index < round_.flatEnd) {
        footing.inside = footing.visible = equal(flatOwners(mask, corner), uvec4(id));
        return footing;
    }
    for (int k = 0; k < 4; k++) {
        uvec2 words = surfaceWords(mask, quadPixel(corner, k));
        if (!isWithin(mask.area, quadPixel(corner, k)) || ownerOf(surfaceKey(words.x)) != id) continue;
        footing.inside[k] = true;
        footing.visible[k] = !isCovered(words.y);
        footing.far[k] = farness(surfaceDepth(words.y));
        footing.opaqueSamples[k] = surfaceSamples(words.x);
    }
    return footing;
}

// The alpha of a fading character's own picture. Its boxes are its rectangle on the screen, and in `fadingArt`.
vec4 fadingAlphas(Line line, ivec2 local) {
    vec4 onScreen = boxes[line.firstBox + 2u], stored = boxes[line.firstBox + 3u], alphas;
    for (int k = 0; k < 4; k++) {
        vec2 share = (vec2(quadPixel((tile - round_.guard) * TILE + local, k)) + 0.5 - onScreen.xy) / onScreen.zw;
        bool within = all(greaterThan(share, vec2(0.0))) && all(lessThan(share, vec2(1.0)));
        alphas[k] = within ? texelFetch(fadingArt, ivec2(stored.xy + share * stored.zw), 0).a : 0.0;
    }
    return clamp(alphas, 0.0, 1.0);
}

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

// Whether another silhouette hides a line this far away. A group has no line across its own members.
bool isBehindHider(int k, uint id, Line line, float far) {
    if (hiders[k] == id || hiders[k] == NO_LINE) return false;
    if (FULL_SEARCH && line.opacity < 1.0 && lines[hiders[k]].family == line.family) return true;
    return hiderFar[k] < far || hiderFar[k] == far && hiders[k] < id;
}

// What share of a pixel something covers, for a line this far away. Nothing shows through a blocker.
float coveredShare(int k, uint id, Line line, float far) {
    if (blockerFar[k] < far) return 0.0;
    return sceneFar[k] < far || isBehindHider(k, id, line, far) ? 1.0 : sceneNear[k] < far ? 0.5 : 0.0;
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
    bool isFree = stroke.coverage == 0.0 || stroke.spared == (1u << min(sampleCount(), 8)) - 1u;
    if (isFree && sceneFar[k] > far) stroke = Stroke(inner.coverage, 0.0, far, KIND_ORDINARY, 0u, 0.0);
}

// Mixes a line as it is without the fading solids, and as it would be if they were opaque. What only the first has
// goes back to `rear`, behind them.
Stroke mixStrokes(Stroke without, Stroke with, Veil veil, float pastVeil, float rear) {
    uint allSamples = (1u << min(sampleCount(), 8)) - 1u;
    float opacity = veil.far != NOTHING ? veil.opacity : uintBitsToFloat(veilOpacity);
    vec2 shown = vec2(without.spared == allSamples ? 0.0 : without.coverage, with.spared == allSamples ? 0.0 : with.coverage);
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

// A surface's line takes up to four measurements, each from its own kind of edge.
const int OUTER = 0, AMONG_VEILS = 1, INNER = 2, WHOLE = 3;

// Which seeds a measurement takes, or 0 if the line has no use for it.
uint seedBitOf(Line line, int step) {
    bool isFill = lineHas(line.flags, LINE_HIDDEN_FILL);
    if (step == OUTER) return isFill ? 0u : SEED_OF_VISIBLE;
    if (step == AMONG_VEILS) return roundHas(ROUND_HAS_FADES) && lineHas(line.flags, SHAPE_FOLLOWED) && !isFill ? SEEDS_AMONG_VEILS : 0u;
    if (step == INNER) return line.inner > 0.0 ? SEED_OF_FOLD : 0u;
    return line.hiddenColor.a > 0.0 ? SEED_OF_WHOLE : 0u;
}

void addSilhouette(uint id, float bound, ivec2 local, inout uint turn) {
    Query query;
    query.id = id;
    query.mask = int(lines[id].mask);
    bool isSurface = !FULL_SEARCH || query.mask >= round_.flatEnd;
    Footing own = footingOf(id, query.mask, tile * TILE + local);
    uint allSamples = (1u << min(sampleCount(), 8)) - 1u;
    // A stack keeps its order, and fades as one picture with its art.
    vec4 stackFar = vec4(-NOTHING), ownThrough = vec4(1.0);
    bool passedArt = false;
    // On the rim of a hidden fill, a line behind it takes what the fill leaves of the pixel.
    vec4 besideFill = vec4(0.0);

    for (uint index = id; index < id + lines[id].lineCount; index++) {
        Line line = lines[index];
        bool follows = lineHas(line.flags, SHAPE_FOLLOWED), ignoresScenery = lineHas(line.flags, LINE_IGNORES_SCENERY);
        bool isFill = lineHas(line.flags, LINE_HIDDEN_FILL);
        Footing moved = line.offset == ivec2(0) ? own : footingOf(id, query.mask, tile * TILE + local - line.offset);
        bvec4 open = areOpenTo(farness(line.frontDepth));
        Stroke strokes[4];
        // As far back as each can go, and still show.
        vec4 rear;
        for (int k = 0; k < 4; k++) strokes[k] = Stroke(0.0, 0.0, NOTHING, KIND_ORDINARY, 0u, 0.0);

        for (int step = 0; step < (FULL_SEARCH && isSurface ? WHOLE + 1 : 1); step++) {
            query.seedBit = isSurface ? seedBitOf(line, step) : 0u;
            if (isSurface && query.seedBit == 0u) continue;
            bvec4 inside = step == WHOLE || lineHas(line.flags, SHAPE_CASTS_COVERED) ? moved.inside : moved.visible;
            bvec4 wanted = open;
            query.limit = vec4(NOTHING);
            Footing seen = own;
            Veil veils[4];
            if (step <= AMONG_VEILS) {
                query.limit = min(mix(hiderFar, query.limit, equal(hiders, uvec4(id))), ignoresScenery ? query.limit : sceneFar);
                for (int k = 0; k < 4 && step == AMONG_VEILS; k++) {
                    veils[k] = veilAt(query.mask, quadPixel(tile * TILE + local, k));
                    query.limit[k] = min(query.limit[k], veils[k].far);
                    if (veils[k].far < own.far[k]) inside[k] = seen.inside[k] = seen.visible[k] = false;
                }
                query.limit = mix(query.limit, vec4(NOTHING), inside);
            } else if (step == INNER) {
                query.limit = sampleCount() > 1 && roundHas(ROUND_SEES_SCENE) ? max(own.far, sceneFar) : own.far;
                wanted = own.visible;
                inside = bvec4(false);
            }
            Nearest nearest = signedDistances(query, line, isSurface ? FAR : bound, local, inside, wanted, ++turn);

            for (int k = 0; k < 4; k++) {
                if (!wanted[k]) continue;
                Stroke stroke = outerStroke(k, id, line, seen, nearest, inside[k]);
                if (step == OUTER) strokes[k] = stroke;
                if (step == OUTER) rear[k] = nearer(min(nearest.edgeFar[k], sceneNear[k]), 0.25);
                if (step == AMONG_VEILS) strokes[k] = mixStrokes(strokes[k], stroke, veils[k], pastVeils[k], rear[k]);
                bool isOnFold = stroke.distance <= 0.0 || nearest.lineFar[k] > own.far[k];
                if (step == INNER && stroke.coverage > 0.0 && !isOnFold) {
                    // Where it meets the outer line under the art, it takes over only what it covers in full.
                    if (strokes[k].kind == KIND_ON_ART) stroke.coverage = max(stroke.coverage, strokes[k].coverage);
                    strokes[k] = Stroke(stroke.coverage, stroke.distance, nearer(own.far[k], 4.0), KIND_ON_ART, 0u, 0.0);
                }
                if (step == INNER && stroke.coverage > 0.0 && isOnFold && sampleCount() > 1) backFold(k, own, stroke, strokes[k]);
                if (isSurface && step != WHOLE || line.hiddenColor.a == 0.0) continue;

                bool underArt = own.inside[k] && !lineHas(line.flags, LINE_ON_ART);
                float far = stroke.far;
                if (isFill && own.far[k] != NOTHING) far = own.visible[k] ? nearer(own.far[k], slackOf(line.flags)) : own.far[k];
                float shown = ignoresScenery || strokes[k].far <= sceneNear[k] ? strokes[k].coverage : 0.0;
                if (!isSurface || isBehindHider(k, id, line, strokes[k].far)) shown = 0.0;
                float share = underArt ? besideFill[k] : 1.0;
                strokes[k].hiddenCoverage = max(stroke.coverage - shown, 0.0) * share * coveredShare(k, id, line, far);
                if (isFill) besideFill[k] = (1.0 - stroke.coverage) / max(1.0 - stroke.coverage * line.hiddenColor.a, FAINTEST);
                // Blended parts may yet cover what nothing opaque does.
                if (isFill && isSurface) strokes[k] = Stroke(stroke.coverage, 0.0, far, KIND_XRAYED, 0u, strokes[k].hiddenCoverage);
            }
        }

        if (FULL_SEARCH && line.opacity < 1.0 && !passedArt && !lineHas(line.flags, LINE_ON_ART)) {
            ownThrough *= 1.0 - fadingAlphas(line, local);
            passedArt = true;
        }
        for (int k = 0; k < 4; k++) {
            Stroke stroke = strokes[k];
            bool behindScenery = !ignoresScenery && stroke.far > sceneFar[k];
            if (behindScenery || stroke.spared == allSamples || isBehindHider(k, id, line, stroke.far)) stroke.coverage = 0.0;
            if (follows && stroke.coverage > 0.0 && !isFill) stackFar[k] = stroke.far = max(stroke.far, stackFar[k]);
            // Drawn behind the rest of its character at `opacity`, this leaves its share of the whole picture.
            float gain = !FULL_SEARCH || line.opacity == 1.0 ? 1.0 : line.opacity * ownThrough[k] / (1.0 - line.opacity * (1.0 - ownThrough[k]));
            if (line.effect == 0u) ownThrough[k] *= 1.0 - stroke.coverage * line.color.a;
            addStroke(k, id, index, line, stroke, gain);
        }
    }
    if (FULL_SEARCH && lines[id].opacity < 1.0) pastVeils *= ownThrough;
}

void storeQuad(ivec2 local) { storePiles(local, piles); }

#endif
