// One pixel's lines, kept in order of depth as they arrive in any order.
//
// The two in front stay apart, so that they sort exactly among the art. Any others are blended into a tail, which
// lies at the depth of its strongest. A line that fades out hands its place to the next without a crease.
#ifndef SORTED_LAYERS_GLSL
#define SORTED_LAYERS_GLSL

#include "results.glsl"

struct Entry {
    uint layer;
    uint kind;
    uint detail;
    float far;
    float alpha;
    // How much more coverage it has in the frame with the pixel's veil than in the frame without.
    float sway;
};

struct Pile {
    Entry front;
    Entry back;
    vec4 tail;
    float tailFar;
    float tailStrength;
    bool tailIgnoresScenery;
};

const Entry NO_ENTRY = Entry(NO_LAYER, KIND_ORDINARY, 0u, NOTHING, 0.0, 0.0);
const Pile EMPTY_PILE = Pile(NO_ENTRY, NO_ENTRY, vec4(0.0), NOTHING, 0.0, false);
const float OPAQUE = 0.9999;

// Where an opaque line hides all behind it. One in its hidden colour is in front of everything, yet hides nothing
// that others could be said to cover.
float closedAt(Pile pile) {
    if (pile.front.alpha > OPAQUE && pile.front.kind != KIND_COVERED) return pile.front.far;
    return pile.back.alpha > OPAQUE && pile.back.kind != KIND_COVERED ? pile.back.far : NOTHING;
}

void addToTail(inout Pile pile, Entry entry) {
    uint id = layerId(entry.layer);
    vec4 color = (entry.kind == KIND_COVERED ? lines[id].hiddenColor : lines[id].color) * layerCoverage(entry.layer);
    bool inFront = entry.far < pile.tailFar;
    float strength = color.a * (inFront ? 1.0 : 1.0 - pile.tail.a);
    pile.tail = inFront ? color + pile.tail * (1.0 - color.a) : pile.tail + color * (1.0 - pile.tail.a);
    if (inFront) pile.tailStrength *= 1.0 - color.a;
    if (strength <= pile.tailStrength) return;
    pile.tailStrength = strength;
    pile.tailFar = entry.far;
    pile.tailIgnoresScenery = lineHas(lines[id].flags, LINE_IGNORES_SCENERY);
}

// At equal depth, the one that came first stays in front.
void insert(inout Pile pile, Entry entry) {
    if (entry.far >= closedAt(pile)) return;
    Entry first = pile.front, second = pile.back, third = entry;
    if (entry.far < second.far) {
        third = second;
        second = entry;
    }
    if (entry.far < first.far) {
        second = first;
        first = entry;
    }
    if (first.alpha > OPAQUE && first.kind != KIND_COVERED) second = NO_ENTRY;
    if (second.layer == NO_LAYER || second.alpha > OPAQUE && second.kind != KIND_COVERED) {
        third = NO_ENTRY;
        pile.tail = vec4(0.0);
        pile.tailStrength = 0.0;
    }
    if (FULL_SEARCH && third.layer != NO_LAYER && round_.tailPlane != 0) {
        addToTail(pile, third);
    } else if (third.layer != NO_LAYER) {
        // Three rims of opaque lines: the one that shows least goes.
        vec3 shares = vec3(first.alpha, second.alpha, third.alpha * (1.0 - second.alpha)) * vec3(1.0, vec2(1.0 - first.alpha));
        if (shares.x < min(shares.y, shares.z)) first = second;
        if (min(shares.x, shares.y) < shares.z) second = third;
    }
    pile.front = first;
    pile.back = second;
}

// Mixes an entry by `share`, the veil's share of the light that reaches it, instead of by the veil's opacity.
// Returns the entry's alpha in the frame with the veil, and as it is now.
vec2 followVeil(inout Entry entry, uint veil, float share) {
    if (entry.layer == NO_LAYER || entry.kind == KIND_COVERED) return vec2(0.0);
    uint id = layerId(entry.layer);
    float opacity = lines[veil].opacity, coverage = layerCoverage(entry.layer);
    float sway = lines[id].subject == lines[veil].subject ? coverage / opacity : entry.sway;
    vec2 coverages = clamp(coverage + (vec2(1.0, share) - opacity) * sway, 0.0, 1.0);
    entry.layer = packLayer(id, encodeCoverage(coverages.yyyy).x);
    return coverages * lines[id].color.a;
}

float shareBehind(float share, vec2 alphas) { return min(share * (1.0 - alphas.x) / max(1.0 - alphas.y, FAINTEST), 1.0); }

// Lines that come and go with one veil do so together, which blending them one by one would not give.
uint settleVeil(inout Pile pile, uint veil) {
    if (pile.front.sway == 0.0 && pile.back.sway == 0.0) return NO_VEIL_WORD;
    float opacity = lines[veil].opacity;
    vec2 front = followVeil(pile.front, veil, opacity);
    uint ofBack = allSamples() & ~unpackSpared(pile.back.detail);
    float share = shareBehind(opacity, front * float(bitCount(ofBack & ~unpackSpared(pile.front.detail))) / float(bitCount(ofBack)));
    return packVeil(veil, vec2(shareBehind(opacity, front), shareBehind(share, followVeil(pile.back, veil, share))));
}

void storePiles(ivec2 local, Pile piles[4], uvec4 veils) {
    uvec4 front, back, veilWords;
    bvec4 hasTail;
    for (int k = 0; k < 4; k++) {
        if (FULL_SEARCH) veilWords[k] = settleVeil(piles[k], veils[k]);
        front[k] = piles[k].front.layer;
        back[k] = piles[k].back.layer;
        hasTail[k] = piles[k].tail.a > 0.0;
    }
    uint layers = storeLayers(local, front, back, hasTail);
    if (FULL_SEARCH && layers > 0u && roundHas(ROUND_HAS_VEILS)) storePlane((tile - round_.guard) * TILE + local, veilPlane(), veilWords);
    for (int k = 0; k < 4; k++) {
        Pile pile = piles[k];
        ivec2 pixel = quadPixel((tile - round_.guard) * TILE + local, k);
        for (int layer = 0; layer < int(min(layers, TAIL_LAYER)); layer++) {
            Entry entry = layer == 0 ? pile.front : pile.back;
            if (entry.layer == NO_LAYER) break;
            imageStore(layerPlanes, ivec3(pixel, round_.depthPlane + layer), uvec4(packDepth(farness(entry.far), entry.kind)));
            if (round_.detailPlane != 0) imageStore(layerPlanes, ivec3(pixel, round_.detailPlane + layer), uvec4(entry.detail));
        }
        if (!FULL_SEARCH || layers <= TAIL_LAYER) continue;
        uint kind = pile.tailIgnoresScenery ? KIND_COVERED : KIND_ORDINARY;
        imageStore(layerPlanes, ivec3(pixel, round_.tailPlane), uvec4(packHalf2x16(pile.tail.rg)));
        imageStore(layerPlanes, ivec3(pixel, round_.tailPlane + 1), uvec4(packHalf2x16(pile.tail.ba)));
        imageStore(layerPlanes, ivec3(pixel, round_.tailPlane + 2), uvec4(packDepth(farness(pile.tailFar), kind)));
    }
}

#endif
