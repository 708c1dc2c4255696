// Which pixels are seeds where lines sort by depth, and which lines each casts. Every kind of line is a rule here,
// or for those within a silhouette in `inner_edges.glsl`.

#include "edge_fit.glsl"

bool isFlat() { return layerHas(layer, LAYER_FLAT); }

float zAt(int cell) { return unpackZ(depthWords[cell]); }

#include "inner_edges.glsl"

// Of the tile, in the viewport.
ivec2 tileOrigin;

uint loadCell(ivec2 tile, ivec2 local) {
    uvec2 words = loadPixel(layer, keptIn(layer, tile * TILE + local));
    tileOrigin = tile * TILE + round_.origin;
    depthWords[cellOf(local)] = words.y;
    if (LINE_ART) loadArtCell(keptIn(layer, tile * TILE + local), cellOf(local), words);
    return keys[cellOf(local)] = words.x & EMPTY_KEY;
}

// The z of whatever a pixel shows.
float shownAt(int cell) {
    ivec2 pixel = tileOrigin + ivec2(cell % SIDE, cell / SIDE) - BORDER;
    if (ownerOf(keys[cell]) != NO_LINE && !isCovered(depthWords[cell])) return zAt(cell);
    return roundHas(ROUND_SEES_SCENE) && isWithin(view.depthArea, pixel) ? sceneSpan(pixel).y : NOTHING;
}

bool mayMatter(int cell) {
    uint own = depthWords[cell];
    uvec4 others = uvec4(depthWords[cell - 1], depthWords[cell + 1], depthWords[cell - SIDE], depthWords[cell + SIDE]), changes = others ^ own;
    if (keysMayMatter(cell) || isCovered(changes.x | changes.y | changes.z | changes.w)) return true;
    return LINE_ART && roundHas(ROUND_HAS_INNER) && mayBeInnerEdge(cell);
}

bool isInFront(int other, int cell) {
    bool isEarlier = keyId(keys[other]) < keyId(keys[cell]);
    return isFlat() || ownerOf(keys[other]) == NO_LINE ? isEarlier : zAt(other) == zAt(cell) ? isEarlier : zAt(other) < zAt(cell);
}

// Whether the neighbour one `step` on shows something that is farther away, or that would meet this surface if
// either kept its slope. What is nearer than the line never counts.
bool isFartherOrTouches(int cell, int step, uint flags, float lineZ) {
    // A face seen nearly edge on may be too narrow to show its slope, and comes this far forward within a pixel.
    const float STEEP = 12.0;
    float own = zAt(cell), other = shownAt(cell + step);
    float ownThere = ownerOf(keys[cell + step]) == keyId(keys[cell]) ? zAt(cell + step) : own;
    bool meets = 2.0 * other - shownAt(cell + 2 * step) >= nearer(own, slackOf(flags)) || other >= nearer(ownThere, TOUCHING * slackOf(flags));
    return other >= lineZ && (meets || other >= nearer(own, STEEP * slackOf(flags)));
}

// The outer line: the solid is visible, and the next pixel shows something else that is farther away or touches it.
bool isVisibleEdge(int cell, uint flags, vec4 seen, float lineZ) {
    bool isEdge = isPartial(keys[cell]);
    uint sides = uint(dot(vec4(equal(seen, vec4(0.0))), vec4(1, 2, 4, 8)));
    for (; sides != 0u && !isEdge; sides &= sides - 1u) isEdge = isFartherOrTouches(cell, NEIGHBOURS[findLSB(sides)], flags, lineZ);
    return isEdge;
}

// The hidden line: the same, with the layer for the whole scene.
bool isEdgeInLayer(int cell, vec4 whole) {
    bool isEdge = false;
    for (int i = 0; i < 4; i++) {
        int other = cell + NEIGHBOURS[i];
        isEdge = isEdge || whole[i] == 0.0 && (ownerOf(keys[other]) == NO_LINE || zAt(other) >= nearer(zAt(cell), TOUCHING));
    }
    return isEdge;
}

// A corner may lie beyond every sample. Its wire casts the line there, at the depth of the nearest pixel of its solid.
uint cornerDepthWord(int cell, uint id, uint flags, inout ivec2 caster) {
    int nearest = cell;
    for (int i = 0, least = 25; i < 25 && isNearCorner(keys[cell]); i++) {
        ivec2 step = ivec2(i % 5, i / 5) - 2;
        int other = cell + step.y * SIDE + step.x, squared = step.x * step.x + step.y * step.y;
        if (squared >= least || ownerOf(keys[other]) != id) continue;
        least = squared;
        nearest = other;
        caster = step;
    }
    bool isBehind = !lineHas(flags, LINE_OVERLAY) && shownAt(cell) < nearer(zAt(nearest), TOUCHING);
    return nearest == cell ? ~0u : depthWords[nearest] & ~HIDES | (isBehind ? COVERED : 0u);
}

// Where a pixel is only partly art, the piece that casts its line is best seen a pixel farther in.
ivec2 stepInward(int cell, uint id) {
    ivec2 best = ivec2(0);
    float most = -NOTHING;
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        int other = cell + step.y * SIDE + step.x;
        uint key = keys[other];
        float depth = (knowsEdge(key) ? min(keyInset(key), 0.5) : coverageOf(key) - 0.5) - 0.2 * length(vec2(step));
        bool isAlike = isFringe(keys[cell]) || isFlat() || partOf(regionWords[other] ^ regionWords[cell]) == 0u && zAt(other) <= nearer(zAt(cell), -TOUCHING);
        if (keyId(key) != id || isFringe(key) && !isFlat() || !isAlike || depth <= most) continue;
        most = depth;
        best = step;
    }
    return best;
}

// Whether its depth is one value toward some side along each axis, as that of 2D art is.
bool isLevel(int cell, vec4 whole) {
    vec4 same = vec4(equal(vec4(zAt(cell - 1), zAt(cell + 1), zAt(cell - SIDE), zAt(cell + SIDE)), vec4(zAt(cell)))) * whole;
    return all(greaterThanEqual(max(same.xz, same.yw), max(whole.xz, whole.yw) * 1e-3));
}

// The opacity of a fading solid that covers this point, or 0.
float fadeOver(ivec2 pixel, float z) {
    if (round_.fadingLayer < 0 || round_.fadingLayer == layer) return 0.0;
    uvec2 words = loadPixel(round_.fadingLayer, pixel);
    uint id = ownerOf(words.x & EMPTY_KEY);
    if (id == NO_LINE || isCovered(words.y) || unpackZ(words.y) >= z || lines[id].opacity == 1.0) return 0.0;
    return lineHas(lines[id].flags, SHAPE_SOME_OPAQUE) ? lines[id].opacity : 0.0;
}

// Returns the seed or 0, and stores its traits, its edgel and a wire's depth. Narrows `spread` where the line is scaled down.
uint makeSeed(ivec2 tile, ivec2 local, uint id, uint flags, inout uint spread) {
    // What a line keeps of its spread however it is scaled: the rim, and the fringe of its seeds.
    const uint UNSCALED = 6u;
    int cell = cellOf(local);
    ivec2 pixel = tile * TILE + local;
    uint depthWord = depthWords[cell], seed = 0u, casts = 0u;
    ivec2 caster = ivec2(0);
    bool isWire = isFringe(keys[cell]) && !isFlat(), castsCovered = lineHas(flags, SHAPE_CASTS_COVERED);
    if (isFringe(keys[cell]) && fringeAddsNothing(cell, id, isWire ? 0.0 : 1.0)) return 0u;
    if (isWire) {
        depthWord = cornerDepthWord(cell, id, flags, caster);
        if (depthWord == ~0u) return 0u;
        // Other tiles may be loading this word, but none uses a wire's.
        imageStore(planes, planePlace(layer, DEPTHS, pixel), uvec4(depthWord));
    }
    float z = unpackZ(depthWord), step = 0.0, scale = 0.0;
    for (uint index = id; index < id + lines[id].lineCount; index++) {
        bool scales = lineHas(lines[index].flags, LINE_SCALES) && lines[index].offset == ivec2(0);
        scale = max(scale, scales ? scaleAt(LINE_SCALES, lines[index].worldWidth, lines[index].width, z, 1.0) : 1.0);
    }
    spread = min(spread, uint(float(spread) * scale) + UNSCALED);

    vec4 whole = sharesAround(cell, id, true), seen = sharesAround(cell, id, false);
    bool isVisible = !isCovered(depthWord), isOwnEdge = isFringe(keys[cell]) || bordersOutside(cell, whole);
    if (isFlat() || castsCovered) seed = isWire ? 1u : flatSeed(local, id, whole);
    bool isWhole = isFringe(keys[cell]) || (isFlat() ? isOwnEdge && (seed & SEED_CUT) == 0u : isEdgeInLayer(cell, whole));
    if (isWhole && lineHas(flags, SHAPE_XRAYED)) casts |= CASTS_HIDDEN;
    if (seed != 0u && (castsCovered || isVisible && !isOwnEdge)) casts |= CASTS_OUTER;
    if (isVisible && (!castsCovered || lineHas(flags, SHAPE_PLANAR))) {
        bool isSure = isFringe(keys[cell]) || isWhole && lineHas(flags, LINE_OVERLAY);
        if (isSure || isVisibleEdge(cell, flags, seen, broughtNearer(z, lines[id].allowance, scale))) casts |= CASTS_OUTER;
    }
    Edgel edgel;
    if (LINE_ART && shownIds[cell] == id && hasInnerLines(id) && findEdgel(pixel, cell, flags, edgel, step)) {
        imageStore(planes, planePlace(layer, EDGELS, pixel), uvec4(packEdgel(edgel)));
        casts |= CASTS_INNER;
    }
    if (LINE_ART && roundHas(ROUND_HAS_PIECES) && !isWire && (casts & ~CASTS_INNER) != 0u) caster = stepInward(cell, id);
    if (casts == 0u) return 0u;

    if (casts == CASTS_INNER) {
        // Cut, so that it bounds no distance to the outer edge.
        seed = packSeed(id, SEED_CUT, encodeRadius(0.0), local);
    } else if (seed <= 1u) {
        bool isOfWhole = (casts & CASTS_OUTER) == 0u || isWire;
        seed = packSeed(id, 0u, max(radiusOf(cell, id, isOfWhole, isOfWhole ? whole : seen), 1u), local);
    }
    float fade = (casts & CASTS_OUTER) != 0u ? fadeOver(pixel, z) : 0.0;
    if (fade > 0.0) casts ^= CASTS_OUTER | CASTS_UNDER_FADE;
    bool staysBack = !isVisible && castsCovered || lineHas(flags, SHAPE_MAY_BE_FLAT) && isLevel(cell, whole);
    if (!isVisible && casts == CASTS_HIDDEN) casts |= SEED_BURIED;
    uint traits = packTraits(casts | (staysBack ? 0u : SEED_NEARER), packCaster(caster), (casts & CASTS_INNER) != 0u ? step / pixelSizeAt(z) : 0.0, fade);
    imageStore(planes, planePlace(layer, TRAITS, pixel), uvec4(traits));
    return seed;
}

bool isFilled(int cell, uint flags) {
    return lineHas(flags, SHAPE_FILLED) || lineHas(flags, SHAPE_HIDDEN_FILL) && (isCovered(depthWords[cell]) || roundHas(ROUND_HAS_OTHER_COVER));
}
