// What stands on each pixel of a quad: the scene, and the silhouettes of every layer.
#ifndef OCCLUDERS_GLSL
#define OCCLUDERS_GLSL

#include "fragments.glsl"

// One layer's words.
struct Quad {
    uvec4 keys;
    uvec4 depths;
};

// The frontmost silhouette of some kind.
struct Occluder {
    uvec4 id;
    vec4 z;
    bvec4 isPlanar;
};

const Occluder NO_OCCLUDER = Occluder(uvec4(NO_LINE), vec4(NOTHING), bvec4(false));

// The nearest and the farthest sample of the view's depth.
vec4 sceneNear, sceneFar;
// One hides the lines behind it, and the other stops x-ray, whether it is seen or hidden.
Occluder hider, blocker;
// How much of the pixel a fading solid takes.
vec4 fadingShare;
// Where there is one layer, it is loaded once.
Quad lastQuad;

Quad loadQuad(int layer, ivec2 corner) {
    Quad quad;
    for (int k = 0; k < 4; k++) {
        uvec2 words = loadPixel(layer, quadPixel(corner, k));
        quad.keys[k] = words.x;
        quad.depths[k] = words.y;
    }
    return quad;
}

uvec4 ownersOf(Quad quad) {
    uvec4 keys = quad.keys & EMPTY_KEY;
    return uvec4(ownerOf(keys.x), ownerOf(keys.y), ownerOf(keys.z), ownerOf(keys.w));
}

// How much of each pixel its silhouette takes.
vec4 sharesOf(Quad quad) {
    vec4 shares;
    for (int k = 0; k < 4; k++) shares[k] = knowsEdge(quad.keys[k]) ? clamp(0.5 + keyInset(quad.keys[k]), 0.0, 1.0) : coverageOf(quad.keys[k]);
    return shares;
}

// How far away a line of this silhouette may be, and still be in front of the occluder. A tie goes to the lower id.
vec4 limitOf(Occluder occluder, uvec4 id, bvec4 isPlanar) {
    bvec4 isEarlier = lessThan(occluder.id, id);
    vec4 limit = occluder.z - vec4(isEarlier) * max(abs(occluder.z) * 1.2e-7, 1e-30);
    limit = mix(limit, mix(vec4(NOTHING), vec4(-NOTHING), isEarlier), both(isPlanar, occluder.isPlanar));
    return mix(limit, vec4(NOTHING), equal(occluder.id, id));
}

void offer(inout Occluder occluder, Occluder other, bvec4 counts) {
    bvec4 wins = both(counts, lessThanEqual(other.z, limitOf(occluder, other.id, other.isPlanar)));
    occluder = Occluder(mix(occluder.id, other.id, wins), mix(occluder.z, other.z, wins), mix(occluder.isPlanar, other.isPlanar, wins));
}

void findOccluders(ivec2 corner) {
    sceneNear = sceneFar = vec4(NOTHING);
    for (int k = 0; k < 4; k++) {
        vec2 span = roundHas(ROUND_SEES_SCENE) ? sceneSpan(quadPixel(corner, k) + round_.origin) : vec2(NOTHING);
        sceneNear[k] = span.x;
        sceneFar[k] = span.y;
    }
    hider = blocker = NO_OCCLUDER;
    fadingShare = vec4(0.0);
    for (uint left = FULL_SEARCH ? allLayers() : 1u; left != 0u; left &= left - 1u) {
        lastQuad = loadQuad(findLSB(left), corner);
        Occluder here = Occluder(ownersOf(lastQuad), unpackZ(lastQuad.depths), bvec4(false));
        bvec4 isTaken = notEqual(here.id, uvec4(NO_LINE));
        if (FULL_SEARCH) {
            uvec4 at = here.id * uvec4(isTaken), flags = uvec4(lines[at.x].flags, lines[at.y].flags, lines[at.z].flags, lines[at.w].flags);
            // Lines between flat art and its own line still show.
            vec4 ofLines = forwardZ(vec4(lines[at.x].depth, lines[at.y].depth, lines[at.z].depth, lines[at.w].depth));
            here = Occluder(here.id, mix(ofLines, here.z, lineHas(flags, SHAPE_FOLLOWED)), lineHas(flags, SHAPE_PLANAR));
            offer(blocker, here, both(isTaken, lineHas(flags, SHAPE_STOPS_XRAY)));
            if (findLSB(left) == round_.fadingLayer) fadingShare = sharesOf(lastQuad) * vec4(both(isTaken, not(lineHas(lastQuad.depths, COVERED))));
        }
        offer(hider, here, lineHas(lastQuad.depths, HIDES));
    }
}

#endif
