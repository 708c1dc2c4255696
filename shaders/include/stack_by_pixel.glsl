// A quad's lines where depth decides pixel by pixel: solids, x-ray, translucent lines and fades.
#ifndef STACK_BY_PIXEL_GLSL
#define STACK_BY_PIXEL_GLSL

#include "strokes.glsl"

// A surface's line takes up to four measurements, each from its own kind of edge.
const int OUTER = 0, AMONG_VEILS = 1, INNER = 2, WHOLE = 3;

// Which seeds a measurement takes, or 0 if the line has no use for it.
uint seedBitOf(Line line, int step) {
    bool isFill = lineHas(line.flags, LINE_HIDDEN_FILL);
    if (step == OUTER) return isFill ? 0u : SEED_OF_VISIBLE;
    if (step == AMONG_VEILS) return lineHas(line.flags, SHAPE_AMONG_VEILS) && !isFill ? SEED_OF_VISIBLE : 0u;
    if (step == INNER) return line.inner > 0.0 ? SEED_OF_FOLD : 0u;
    return line.hiddenColor.a > 0.0 ? SEED_OF_WHOLE : 0u;
}

void addSilhouette(uint id, float bound, ivec2 local, inout uint turn) {
    Query query;
    query.id = id;
    int ownMask = int(lines[id].mask);
    bool isSurface = !FULL_SEARCH || ownMask >= round_.flatEnd;
    Footing own = footingOf(id, ownMask, tile * TILE + local);
    // A stack keeps its order, and fades as one picture with its art.
    vec4 stackFar = vec4(-NOTHING), ownThrough = vec4(1.0);
    bool passedArt = false;
    uvec4 artSamples = uvec4(0u);
    // On the rim of a hidden fill, a line behind it takes what the fill leaves of the pixel.
    vec4 besideFill = vec4(0.0);

    for (uint index = id; index < id + lines[id].lineCount; index++) {
        Line line = lines[index];
        bool follows = lineHas(line.flags, SHAPE_FOLLOWED), ignoresScenery = lineHas(line.flags, LINE_IGNORES_SCENERY);
        bool isFill = lineHas(line.flags, LINE_HIDDEN_FILL);
        Footing moved = line.offset == ivec2(0) ? own : footingOf(id, ownMask, tile * TILE + local - line.offset);
        bvec4 open = areOpenTo(farness(line.frontDepth));
        if (FULL_SEARCH && line.opacity < 1.0 && !passedArt && !lineHas(line.flags, LINE_ON_ART)) {
            ownThrough *= 1.0 - fadingAlphas(id, tile * TILE + local, artSamples);
            passedArt = true;
        }
        Stroke strokes[4];
        for (int k = 0; k < 4; k++) strokes[k] = Stroke(0.0, 0.0, NOTHING, KIND_ORDINARY, 0u, 0.0, 0.0);

        for (int step = 0; step < (FULL_SEARCH && isSurface ? WHOLE + 1 : 1); step++) {
            query.seedBit = isSurface ? seedBitOf(line, step) : 0u;
            if (isSurface && query.seedBit == 0u) continue;
            query.mask = step == AMONG_VEILS ? maskWithVeils() : ownMask;
            bvec4 inside = step == WHOLE || lineHas(line.flags, SHAPE_CASTS_COVERED) ? moved.inside : moved.visible;
            bvec4 wanted = open;
            query.limit = vec4(NOTHING);
            Footing seen = own;
            if (step == AMONG_VEILS) {
                seen = footingOf(id, query.mask, tile * TILE + local);
                inside = line.offset == ivec2(0) ? seen.visible : footingOf(id, query.mask, tile * TILE + local - line.offset).visible;
                query.limit = mix(veilFar, query.limit, equal(veils, uvec4(id)));
            }
            if (step <= AMONG_VEILS) {
                query.limit = min(query.limit, mix(hiderFar, query.limit, equal(hiders, uvec4(id))));
                if (!ignoresScenery) query.limit = min(query.limit, sceneFar);
                query.limit = mix(query.limit, vec4(NOTHING), inside);
            } else if (step == INNER) {
                query.limit = sampleCount() > 1 && roundHas(ROUND_SEES_SCENE) ? max(own.far, sceneFar) : own.far;
                for (int k = 0; k < 4 && sampleCount() > 1 && line.opacity < 1.0; k++) {
                    query.limit[k] = min(query.limit[k], max(own.far[k], farthestInPicture(placeInPicture(id, quadPixel(tile * TILE + local, k)))));
                }
                wanted = own.visible;
                inside = bvec4(false);
            }
            Nearest nearest = signedDistances(query, line, isSurface ? FAR : bound, local, inside, wanted, ++turn);

            for (int k = 0; k < 4; k++) {
                if (!wanted[k]) continue;
                Stroke stroke = outerStroke(k, id, line, seen, nearest, inside[k]);
                // Where another solid takes the pixel from its art, its line along that solid is in front of both.
                if (step == AMONG_VEILS && artSamples[k] != 0u && own.visible[k] && !seen.visible[k]) stroke.kind = KIND_ON_ART;
                else stroke.spared |= artSamples[k];
                if (step == OUTER) strokes[k] = stroke;
                if (step == AMONG_VEILS) strokes[k] = mixStrokes(k, id, index, line, strokes[k], stroke, veilVotedSince(turn - 1u));
                bool isOnFold = stroke.distance <= 0.0 || nearest.lineFar[k] > own.far[k];
                if (step == INNER && stroke.coverage > 0.0 && !isOnFold) {
                    // Where it meets the outer line under the art, it takes over only what it covers in full.
                    if (strokes[k].kind == KIND_ON_ART) stroke.coverage = max(stroke.coverage, strokes[k].coverage);
                    strokes[k] = Stroke(stroke.coverage, stroke.distance, nearer(own.far[k], 4.0), KIND_ON_ART, 0u, 0.0, 0.0);
                }
                if (step == INNER && stroke.coverage > 0.0 && isOnFold && sampleCount() > 1) backFold(k, id, quadPixel(tile * TILE + local, k), own, stroke, strokes[k]);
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
                if (isFill && isSurface) strokes[k] = Stroke(stroke.coverage, 0.0, far, KIND_XRAYED, 0u, strokes[k].hiddenCoverage, 0.0);
            }
        }

        for (int k = 0; k < 4; k++) {
            Stroke stroke = strokes[k];
            stroke.coverage = shownCoverage(k, id, line, stroke);
            if (follows && stroke.coverage > 0.0 && !isFill) stackFar[k] = stroke.far = max(stroke.far, stackFar[k]);
            // Drawn behind the rest of its character at `opacity`, this leaves its share of the whole picture.
            float gain = !FULL_SEARCH || line.opacity == 1.0 ? 1.0 : line.opacity * ownThrough[k] / (1.0 - line.opacity * (1.0 - ownThrough[k]));
            if (line.effect == 0u) ownThrough[k] *= 1.0 - stroke.coverage * line.color.a;
            addStroke(k, id, index, line, stroke, gain);
        }
    }
}

void storeQuad(ivec2 local) { storePiles(local, piles, veils); }

#endif
