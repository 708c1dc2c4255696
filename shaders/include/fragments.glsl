// A quad's fragments, kept in order of depth as they arrive in any order.
//
// The two in front stay apart, so that they sort exactly among the art. Any others are blended into a tail, which
// lies at the depth of its strongest. A line that fades out hands its place to the next without a crease.
#ifndef FRAGMENTS_GLSL
#define FRAGMENTS_GLSL

#include "results.glsl"
#include "looks.glsl"

// False for one layer of solids with plain lines: see `Needs::search` in `plan/needs.rs`.
#define FULL_SEARCH hasVariant(1u)

const float OPAQUE = 0.9999;
// Where lines let less than this through, the search ends.
const float SATURATED = 1.0 / 1024.0;

// One for each pixel of the quad.
struct Fragments {
    uvec4 words;
    uvec4 details;
    vec4 z;
    // How much it surely hides of what is behind it.
    vec4 alpha;
    uvec4 looks;
};

const Fragments NO_FRAGMENTS = Fragments(uvec4(NO_FRAGMENT), uvec4(0u), vec4(NOTHING), vec4(0.0), uvec4(0u));

Fragments front, back;
// No line beyond `closedZ` can show. All lines so far let `through` pass, and none is beyond `deepestZ`.
vec4 closedZ, through, deepestZ;
// A colour for each pixel, and the z and the alpha of its strongest fragment.
mat4 tail;
vec4 tailZ, tailStrength;
uvec4 tailKinds;
// Of the silhouette being added: its first line, and its hidden fill once that has come.
uint stackId, fillId;

bool hasLooks() { return LINE_ART && round_.lookPlane != 0; }

bvec4 both(bvec4 a, bvec4 b) { return bvec4(uvec4(a) & uvec4(b)); }

bvec4 either(bvec4 a, bvec4 b) { return bvec4(uvec4(a) | uvec4(b)); }

bvec4 isThere(Fragments f) { return notEqual(f.words, uvec4(NO_FRAGMENT)); }

bvec4 isHidden(Fragments f) { return FULL_SEARCH ? equal(detailKinds(f.details), uvec4(KIND_HIDDEN)) : bvec4(false); }

Fragments choose(Fragments a, Fragments b, bvec4 takesB) {
    return Fragments(mix(a.words, b.words, takesB), mix(a.details, b.details, takesB), mix(a.z, b.z, takesB), mix(a.alpha, b.alpha, takesB),
                     LINE_ART ? mix(a.looks, b.looks, takesB) : a.looks);
}

void clearFragments() {
    front = back = NO_FRAGMENTS;
    closedZ = tailZ = vec4(NOTHING);
    deepestZ = vec4(-NOTHING);
    through = vec4(1.0);
    tail = mat4(0.0);
    tailStrength = vec4(0.0);
    tailKinds = uvec4(KIND_ORDINARY);
}

// Whether `f` goes in front of `other`, which came first and so wins a tie.
bvec4 precedes(Fragments f, Fragments other) {
    bvec4 isNearer = lessThan(f.z, other.z);
    if (!FULL_SEARCH) return isNearer;
    isNearer = both(isNearer, not(lineHas(f.details & other.details, DETAIL_PLANAR)));
    // A hidden fill and hidden lines keep their places in their stack, however far forward each has come.
    uvec4 otherIds = other.words >> 12;
    bvec4 isOfStack = both(isThere(other), greaterThanEqual(otherIds, uvec4(stackId)));
    bvec4 isXray = either(isHidden(f), either(equal(otherIds, uvec4(fillId)), equal(f.words >> 12, uvec4(fillId))));
    isNearer = both(isNearer, not(both(both(isOfStack, isXray), equal(isHidden(f), isHidden(other)))));
    // X-ray is in front of every line but those that stop it.
    isNearer = mix(isNearer, bvec4(true), both(isHidden(f), not(lineHas(other.details, DETAIL_STOPS_XRAY))));
    return mix(isNearer, bvec4(false), both(isHidden(other), not(lineHas(f.details, DETAIL_STOPS_XRAY))));
}

void addToTail(Fragments f) {
    for (uint left = uint(dot(vec4(isThere(f)), vec4(1, 2, 4, 8))); left != 0u; left &= left - 1u) {
        int k = findLSB(left);
        uint id = fragmentId(f.words[k]), flags = lines[id].flags;
        bool isCovered = isHidden(f)[k];
        vec4 color = (isCovered ? lines[id].hiddenColor : hasLooks() ? colorWithLook(id, f.looks[k]) : lines[id].color) * fragmentCoverage(f.words[k]);
        if (!isCovered && lineHas(flags, LINE_IN_PICTURE)) color *= lines[id].opacity;
        // The tail has no samples to spare.
        color *= float(bitCount(ALL_SAMPLES & ~f.details[k])) / float(bitCount(ALL_SAMPLES));
        float z = isCovered ? -NOTHING : f.z[k];
        bool isInFront = z < tailZ[k];
        float strength = color.a * (isInFront ? 1.0 : 1.0 - tail[k].a);
        tail[k] = isInFront ? color + tail[k] * (1.0 - color.a) : tail[k] + color * (1.0 - tail[k].a);
        if (isInFront) tailStrength[k] *= 1.0 - color.a;
        if (strength <= tailStrength[k]) continue;
        tailStrength[k] = strength;
        tailZ[k] = z;
        tailKinds[k] = isCovered || lineHas(flags, LINE_IGNORES_SCENERY) ? KIND_HIDDEN : KIND_ORDINARY;
    }
}

// A hidden fill has no alpha until a blended part covers it.
vec4 worthOf(Fragments f) { return FULL_SEARCH ? mix(f.alpha, vec4(isThere(f)), equal(f.alpha, vec4(0.0))) : f.alpha; }

void insert(Fragments f) {
    bvec4 isOrdinary = not(isHidden(f));
    f = choose(f, NO_FRAGMENTS, either(equal(f.words & 0xfffu, uvec4(0u)), both(isOrdinary, greaterThanEqual(f.z, closedZ))));
    closedZ = mix(closedZ, min(closedZ, f.z), both(isOrdinary, greaterThan(f.alpha, vec4(OPAQUE))));
    if (FULL_SEARCH) {
        through *= 1.0 - f.alpha * vec4(isOrdinary);
        deepestZ = mix(deepestZ, max(deepestZ, f.z), isThere(f));
        closedZ = mix(closedZ, min(closedZ, deepestZ), lessThan(through, vec4(SATURATED)));
    }

    bvec4 isFirst = both(isThere(f), precedes(f, front)), isSecond = both(isThere(f), precedes(f, back));
    Fragments third = choose(f, back, either(isFirst, isSecond));
    back = choose(choose(back, f, isSecond), front, isFirst);
    front = choose(front, f, isFirst);
    back = choose(back, NO_FRAGMENTS, greaterThan(front.alpha, vec4(OPAQUE)));
    bvec4 hasRoom = both(isThere(back), lessThanEqual(back.alpha, vec4(OPAQUE)));
    third = choose(NO_FRAGMENTS, third, hasRoom);
    if (FULL_SEARCH && round_.tailPlane != 0) {
        vec4 kept = vec4(hasRoom);
        tail = mat4(tail[0] * kept.x, tail[1] * kept.y, tail[2] * kept.z, tail[3] * kept.w);
        tailStrength *= kept;
        addToTail(third);
        return;
    }
    // Three rims of opaque lines: the one that shows least goes.
    vec4 ofFront = worthOf(front), ofBack = worthOf(back) * (1.0 - front.alpha), ofThird = worthOf(third) * (1.0 - back.alpha) * (1.0 - front.alpha);
    bvec4 dropsFront = lessThan(ofFront, min(ofBack, ofThird));
    bvec4 keepsThird = lessThan(min(ofFront, ofBack), ofThird);
    front = choose(front, back, dropsFront);
    back = choose(back, third, keepsThird);
}

void storeFragments(ivec2 local) {
    bvec4 hasTail = FULL_SEARCH ? greaterThan(transpose(tail)[3], vec4(0.0)) : bvec4(false);
    uint slots = storeSlots(local, front.words, back.words, hasTail);
    for (uint slot = 0u; slot < min(slots, TAIL_SLOT); slot++) {
        Fragments f = choose(front, back, bvec4(slot == BACK_SLOT));
        storePlane(local, round_.depthPlane + int(slot), packDepths(forwardZ(f.z), detailKinds(f.details)));
        if (round_.detailPlane != 0) storePlane(local, round_.detailPlane + int(slot), f.details);
        if (hasLooks()) storePlane(local, round_.lookPlane + int(slot), f.looks);
    }
    if (!FULL_SEARCH || slots <= TAIL_SLOT) return;
    storePlane(local, round_.tailPlane, uvec4(packHalf2x16(tail[0].rg), packHalf2x16(tail[1].rg), packHalf2x16(tail[2].rg), packHalf2x16(tail[3].rg)));
    storePlane(local, round_.tailPlane + 1, uvec4(packHalf2x16(tail[0].ba), packHalf2x16(tail[1].ba), packHalf2x16(tail[2].ba), packHalf2x16(tail[3].ba)));
    storePlane(local, round_.tailPlane + 2, packDepths(forwardZ(tailZ), tailKinds));
}

#endif
