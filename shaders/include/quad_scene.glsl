// What stands on each pixel of a quad: scenery, silhouettes that hide lines, and those that block x-ray.
#ifndef QUAD_SCENE_GLSL
#define QUAD_SCENE_GLSL

#include "sorted_layers.glsl"

layout(set = 1, binding = 10) uniform FADING_SAMPLER fadingArt;

Pile piles[4];
// The nearest and the farthest sample of the view's depth.
vec4 sceneNear, sceneFar;
// The frontmost silhouette that hides the lines behind it, and how far away.
uvec4 hiders;
vec4 hiderFar;
vec4 blockerFar;
// The veil that the pixel's lines come and go with, and how far away it is if it fills the pixel.
uvec4 veils;
vec4 veilFar;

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
    hiders = veils = uvec4(NO_LINE);
    if (FULL_SEARCH && lane == 0u) veilVote = 0u;
    sceneNear = sceneFar = hiderFar = blockerFar = veilFar = vec4(NOTHING);
    for (int k = 0; k < 4; k++) {
        ivec2 pixel = quadPixel(tile * TILE + local, k);
        piles[k] = EMPTY_PILE;
        if (roundHas(ROUND_SEES_SCENE)) {
            vec2 span = sceneSpan(pixel - round_.guard * TILE);
            sceneNear[k] = span.x;
            sceneFar[k] = span.y;
        }
        if (FULL_SEARCH && roundHas(ROUND_HAS_VEILS)) {
            Veil veil = veilAt(pixel);
            veils[k] = veil.id;
            veilFar[k] = veil.far;
        }
        for (int index = 0; index < round_.blockingEnd; index++) {
            if (FULL_SEARCH && roundHas(ROUND_HAS_BARE_VEILS) && index == maskOfBareVeils()) continue;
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

// The samples where a fading character's own picture is opaque, and its alpha on the others.
vec4 fadingAlphas(uint id, ivec2 corner, out uvec4 opaqueSamples) {
    vec4 alphas = vec4(0.0);
    opaqueSamples = uvec4(0u);
    for (int k = 0; k < 4; k++) {
        ivec2 place = placeInPicture(id, quadPixel(corner, k));
        for (int i = 0; place.x >= 0 && i < min(sampleCount(), 8); i++) {
            float alpha = texelFetch(fadingArt, place, i).a;
            if (alpha > OPAQUE) opaqueSamples[k] |= 1u << i; else alphas[k] = max(alphas[k], alpha);
        }
    }
    return alphas;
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

#endif
