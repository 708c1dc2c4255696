// A quad's lines where depth decides pixel by pixel: all of 3D, and in 2D x-ray, fades and tails.
//
// A seed counts for a pixel only if its stretch of line would be in front of what that pixel shows. One pass over a
// silhouette's seeds finds the nearest for each kind of line that they cast.

#include "occluders.glsl"

// In the order of the CASTS_ bits.
const int OUTER = 0, UNDER_FADE = 1, HIDDEN = 2;
#define MAY_SCALE (FULL_SEARCH || LINE_ART)

struct Nearest {
    vec4 distance;
    // Of that seed's stretch of line.
    vec4 z;
    vec4 scale;
    uvec4 looks;
};

// The seed's place, cut bit and radius; its line's z; its traits' top and bottom bytes, with its scale between; and its look, or a
// buried seed's own z.
shared uvec4 discs[DISC_ROOM];
Nearest outer, underFade, hidden;
// What chose `outer`: see `orderOf`.
vec4 outerOrder;
bool ranksAsFlat;
float rowReach;
// Of the frontmost stretch that wholly covers the pixel.
vec4 frontZ;
// Of the solid that covers the nearest seed under a fade.
vec4 fadeOpacity;
// What is nearer than this covers the hidden line. With the allowance, a buried edge would come out of what covers it.
vec4 coverZ;
// For each kind: how far away its line may be, and which pixels measure from within.
vec4 outerLimit, hiddenLimit;
bvec4 isInside, isInsideHidden;

// The silhouette being drawn, as its layer has it on the quad.
bvec4 isOwn, isVisible;
vec4 ownZ;
uvec4 ownSamples;

bool follows() { return !FULL_SEARCH || lineHas(line.flags, SHAPE_FOLLOWED); }

bool isInner() { return LINE_ART && lineHas(line.flags, LINE_INNER); }

bool scales() { return MAY_SCALE && lineHas(line.flags, LINE_SCALES | SHAPE_STYLED); }

// The share of its width that a line has where the piece on this pixel casts it.
float scaleOf(ivec2 caster, float z, out uint look) {
    look = hasLooks() ? loadPlane(int(line.layer), LOOKS, caster) : 0u;
    if (!LINE_ART || !lineHas(line.flags, SHAPE_STYLED)) return scales() ? scaleAt(line.flags, line.worldWidth, line.width, z, 1.0) : 1.0;
    float scale = scaleAt(line.flags, line.worldWidth, line.width, z, lines[line.firstStyle + lookStyle(look)].width);
    return scale * mappedWidth(loadPlane(int(line.layer), REGION_WORDS, caster));
}

#include "inner_lines.glsl"

// How much nearer a line's ends lie, outside and inside, at a scale of 0.
vec2 fullShift() { return vec2(line.band.z - 0.5, lineHas(line.flags, LINE_ON_ART) ? min(-line.band.x - 0.5, line.reach.x) : 0.0); }

void addDisc(uint seed, ivec2 pixel) {
    uint traits = loadPlane(int(line.layer), TRAITS, pixel), look;
    if (isInner() && (traits & CASTS_INNER) != 0u) addEdgel(pixel, traits);
    if (isInner() || LINE_ART && (traits & (CASTS_OUTER | CASTS_UNDER_FADE | CASTS_HIDDEN)) == 0u) return;
    float edge = unpackZ(loadPlane(int(line.layer), DEPTHS, pixel)), scale = scaleOf(pixel + unpackCaster(seedCaster(traits)), edge, look);
    if (LINE_ART && scale == 0.0) return;
    float z = (traits & SEED_NEARER) != 0u ? broughtNearer(edge, line.allowance, scale) : edge;
    if (FULL_SEARCH) z = !follows() ? forwardZ(line.depth) : line.zBias != 0.0 ? min(farther(z, line.zBias), farthestZ()) : z;
    if (FULL_SEARCH && (traits & SEED_BURIED) != 0u) look = floatBitsToUint(max(edge, z));
    uvec2 place = uvec2(pixel - box.xy + 2048);
    discs[nextDisc()] = uvec4(place.y << 20 | place.x << 8 | seed >> 8 & 0xffu, floatBitsToUint(z), traits & 0xff0000ffu | uint(65535.0 * scale + 0.5) << 8, look);
}

float discScale(uvec4 disc) { return MAY_SCALE ? float(disc.z >> 8 & 0xffffu) / 65535.0 : 1.0; }

void keep(inout Nearest nearest, vec4 distance, uvec4 disc, bvec4 wins) {
    nearest.distance = mix(nearest.distance, distance, wins);
    nearest.z = mix(nearest.z, uintBitsToFloat(disc.yyyy), wins);
    if (MAY_SCALE) nearest.scale = mix(nearest.scale, vec4(discScale(disc)), wins);
    if (LINE_ART) nearest.looks = mix(nearest.looks, disc.wwww, wins);
}

// Flat art takes the disc that the search by id would, so that its rim does not stir when a fade starts elsewhere.
vec4 orderOf(vec4 distance, vec4 lengths, uint radiusBits) {
    if (!FULL_SEARCH || !ranksAsFlat) return distance;
    float radius = decodeRadius(radiusBits);
    vec4 bias = round(-32.0 * (2.0 * mix(metric.rims.xxxx, metric.rims.yyyy, isInside) + radius) * radius);
    return 32.0 * round(lengths * lengths) + bias + float(radiusBits) / 128.0;
}

void weighDiscs(uint first, uint end) {
    if (LINE_ART) weighEdgels(isInner() ? first : end, end);
    for (first = isInner() ? end : first; first < end; first++) {
        uint place = discs[first % DISC_ROOM].x;
        // A thin line's discs each reach a few rows of the tile.
        if (abs(float(place >> 20) - 2048.0 - metric.y.x) > rowReach) continue;
        uvec4 disc = discs[first % DISC_ROOM];
        float z = uintBitsToFloat(disc.y), radius = decodeRadius(disc.x & 0x7fu);
        vec4 lengths = lengthsTo(metric, vec2(disc.x >> 8 & 0xfffu, disc.x >> 20) - 2048.0);
        vec2 shift = MAY_SCALE ? fullShift() * (1.0 - discScale(disc)) : vec2(0.0);
        vec4 fromOutside = vec4(shift.x - radius), fromInside = vec4((disc.x << 8 & SEED_CUT) != 0u ? FAR : shift.y + radius);
        vec4 distance = mix(lengths + mix(fromOutside, fromInside, isInside), vec4(FAR), greaterThan(vec4(z), outerLimit));
        if (!FULL_SEARCH || (disc.z & CASTS_OUTER) != 0u) {
            vec4 order = orderOf(distance, lengths, disc.x & 0x7fu);
            bvec4 wins = both(lessThan(order, outerOrder), lessThan(distance, vec4(FAR)));
            keep(outer, distance, disc, wins);
            outerOrder = mix(outerOrder, order, wins);
            frontZ = mix(frontZ, min(frontZ, z), lessThanEqual(distance, vec4(line.band.z - 1.0 / line.band.w)));
        }
        if (!FULL_SEARCH) continue;
        if ((disc.z & CASTS_UNDER_FADE) != 0u) {
            fadeOpacity = mix(fadeOpacity, vec4(seedFade(disc.z)), lessThan(distance, underFade.distance));
            keep(underFade, distance, disc, lessThan(distance, underFade.distance));
        }
        if ((disc.z & CASTS_HIDDEN) != 0u) {
            distance = mix(lengths + mix(fromOutside, fromInside, isInsideHidden), vec4(FAR), greaterThan(vec4(z), hiddenLimit));
            coverZ = mix(coverZ, vec4((disc.z & SEED_BURIED) != 0u ? uintBitsToFloat(disc.w) : z), lessThan(distance, hidden.distance));
            keep(hidden, distance, disc, lessThan(distance, hidden.distance));
        }
    }
}

// From a measured distance to the true one, and the line's coverage there.
vec4 coverageAt(inout vec4 distance, vec4 scale) {
    mat4 band = evenBand(line.band);
    if (scales()) {
        vec4 outward = (1.0 - scale) * fullShift().x, inward = (1.0 - scale) * fullShift().y;
        distance += mix(-outward, inward, lessThan(distance, vec4(0.0)));
        band[0] += line.band.x > -0.5 ? (scale - 1.0) * (line.band.x + 0.5) : inward;
        band[2] -= outward;
        for (int end = 1; end < 4; end += 2) band[end] = line.band[end] < 1.0 ? min(band[end] / scale, 1.0) : band[end];
    }
    // Half of its rim lies outside even a line of no width.
    return lineCoverage(band, line.flags, distance) * (scales() ? min(4.0 * scale * line.width, 1.0) : vec4(1.0));
}

// The coverage that makes up `total` behind a stretch of the same line that has `taken`.
vec4 remainder(vec4 total, vec4 taken, float alpha) { return max(total - taken, 0.0) / max(1.0 - taken * alpha, FAINTEST); }

// Flat art's line stays in its plane, and comes forward only as far as it must to clear the scene.
vec4 restingZ(vec4 forward, ivec2 corner) {
    vec2 centre = vec2(corner + round_.origin - line.offset) + 0.5;
    vec4 rises = dot(line.slope, centre) + vec4(0.0, line.slope, line.slope.x + line.slope.y);
    return min(forwardZ(line.depth + rises), max(forward, nearer(sceneNear, 1e-9)));
}

// One kind of one line on the quad.
struct QuadLine {
    vec4 coverage;
    vec4 distance;
    vec4 z;
    uvec4 kinds;
    uvec4 spared;
    uvec4 looks;
};

// The line round the art. `limit` is how far away it may be and still show.
QuadLine outerStroke(Nearest nearest, vec4 coveringZ, bool coversTile, vec4 limit, ivec2 corner) {
    QuadLine stroke = QuadLine(vec4(0.0), withSign(nearest.distance, isInside, coversTile), vec4(forwardZ(line.depth)), uvec4(KIND_MAY_BE_HIDDEN), uvec4(0u), nearest.looks);
    stroke.coverage = coverageAt(stroke.distance, nearest.scale);
    bool isOnArt = lineHas(line.flags, LINE_ON_ART), isUnderArt = lineHas(line.flags, LINE_UNDER_ART);
    bool isPlanar = FULL_SEARCH && lineHas(line.flags, SHAPE_PLANAR);
    if (isUnderArt) stroke.spared = ownSamples * uvec4(isVisible);
    if (follows()) {
        stroke.z = min(coveringZ, nearest.z);
        // Deep within a filled line there is no seed.
        stroke.z = mix(stroke.z, mix(vec4(forwardZ(line.artDepth)), ownZ, isOwn), both(isInside, equal(stroke.z, vec4(NOTHING))));
    }
    if (isPlanar) {
        stroke.z = restingZ(stroke.z, corner);
    } else if (follows() && isUnderArt) {
        bvec4 isDeep = both(both(isVisible, equal(stroke.spared, uvec4(0u))), lessThan(stroke.distance, vec4(-1.0)));
        stroke.z = mix(stroke.z, nearer(ownZ, -slackOf(line.flags)), isDeep);
    } else if (follows()) {
        stroke.z = mix(stroke.z, min(stroke.z, nearer(ownZ, TOUCHING * slackOf(line.flags))), isVisible);
    }
    bvec4 isGone = either(greaterThan(stroke.z, limit), equal(stroke.spared, uvec4(ALL_SAMPLES)));
    stroke.coverage *= vec4(not(either(isGone, both(isOwn, bvec4(lineHas(line.flags, LINE_SPARES_ART))))));
    bvec4 lacksXray = either(greaterThan(stroke.z, hiddenLimit), both(isOwn, bvec4(!isOnArt)));
    stroke.kinds = mix(stroke.kinds, uvec4(KIND_ORDINARY), FULL_SEARCH && line.hiddenColor.a > 0.0 ? lacksXray : bvec4(true));
    bvec4 isBlocked = FULL_SEARCH && line.hiddenColor.a > 0.0 ? lacksXray : bvec4(false);
    if (isOnArt && (follows() && !isPlanar || line.opacity < 1.0)) stroke.kinds = mix(uvec4(KIND_ON_ART), stroke.kinds, isBlocked);
    return stroke;
}

// The line within the art.
QuadLine innerStroke(vec4 share, vec4 limit, ivec2 corner) {
    QuadLine stroke = QuadLine(clamp(ink.coverage, 0.0, 1.0), ink.distance, ink.z, uvec4(KIND_ON_ART), uvec4(0u), ink.looks);
    if (FULL_SEARCH && layerHas(int(line.layer), LAYER_FLAT)) {
        stroke.z = follows() ? restingZ(ink.z, corner) : vec4(forwardZ(line.depth));
        if (line.opacity == 1.0) stroke.kinds = uvec4(KIND_ORDINARY);
    }
    // On the silhouette's rim, it keeps to the art's own samples or its share.
    stroke.spared = (ALL_SAMPLES ^ ownSamples) * uvec4(reachesUnder);
    stroke.coverage *= mix(share, vec4(1.0), reachesUnder);
    if (lineHas(line.flags, LINE_HARD)) stroke.coverage = step(0.5, stroke.coverage);
    stroke.coverage *= vec4(both(isVisible, lessThanEqual(stroke.z, limit)));
    return stroke;
}

// What share of a pixel something covers, for a line at `z` that is covered by what is nearer than `far`.
vec4 coveredShare(vec4 z, vec4 far, vec4 hiderLimit) {
    vec4 share = max(0.5 * (vec4(lessThan(sceneNear, far)) + vec4(lessThan(sceneFar, far))), vec4(greaterThan(far, hiderLimit)));
    return share * vec4(lessThanEqual(z, hiddenLimit));
}

// For a fading line behind others of its stack, which let `through` pass. It leaves the line its share of the whole.
vec4 gainBehind(vec4 through, float opacity) {
    return opacity == 1.0 ? vec4(greaterThan(through, vec4(0.0))) : opacity * through / max(1.0 - opacity * (1.0 - through), FAINTEST);
}

void addStroke(uint index, QuadLine stroke, vec4 gain, uint bits) {
    uvec4 details = packDetails(stroke.distance, stroke.kinds, stroke.spared) | bits;
    bvec4 isCovered = FULL_SEARCH ? equal(stroke.kinds, uvec4(KIND_HIDDEN)) : bvec4(false);
    vec4 coverage = stroke.coverage * gain;
    // A line function may give any alpha, and spared samples stay open.
    bvec4 isOpen = either(notEqual(stroke.spared, uvec4(0u)), bvec4(line.effect != 0u || (bits & DETAIL_UNDER_FADE) != 0u));
    vec4 alpha = vec4(line.color.a);
    for (int k = 0; k < 4 && LINE_ART && lineHas(line.flags, LINE_STYLE_COLOR); k++) alpha[k] = colorWithLook(index, stroke.looks[k]).a;
    alpha *= ((bits & DETAIL_IN_PICTURE) != 0u ? line.opacity : 1.0) * (1.0 - 0.5 * vec4(isOpen));
    insert(Fragments(packFragments(index, encodeCoverage(coverage)), details, stroke.z, coverage * mix(alpha, vec4(line.hiddenColor.a), isCovered), stroke.looks));
}

void beginQuad(ivec2 local) {
    clearFragments();
    findOccluders(tile * TILE + local);
    fadeOpacity = vec4(0.0);
}

// A pixel that is closed to one id is closed to all that follow.
bvec4 areOpenTo(float z) { return FULL_SEARCH && roundHas(ROUND_HAS_XRAY) ? bvec4(true) : lessThanEqual(vec4(z), min(closedZ, hider.z)); }

uvec4 idLimits(uint firstId) {
    return firstId < uint(lines.length()) ? NO_LINE * uvec4(areOpenTo(forwardZ(lines[firstId].frontDepth))) : uvec4(0u);
}

void addSilhouette(uint id, float bound, ivec2 local) {
    ivec2 corner = tile * TILE + local;
    uint flags = lines[id].flags, end = id + lines[id].lineCount;
    Quad own = FULL_SEARCH && round_.layerCount > 1 ? loadQuad(int(lines[id].layer), corner) : lastQuad;
    isOwn = equal(ownersOf(own), uvec4(id));
    isVisible = both(isOwn, not(lineHas(own.depths, COVERED)));
    ownZ = mix(vec4(NOTHING), unpackZ(own.depths), isOwn);
    ownSamples = own.keys >> OPAQUE_SAMPLES_SHIFT;

    bvec4 isPlanar = bvec4(FULL_SEARCH && lineHas(flags, SHAPE_PLANAR));
    vec4 hiderLimit = limitOf(hider, uvec4(id), isPlanar), ownShare = vec4(0.0);
    uint bits = 0u;
    if (FULL_SEARCH) {
        for (int k = 0; k < 4 && lines[id].opacity < 1.0; k++) {
            // Under another fading solid, its own art may go on unseen.
            uint other = ownerOf(own.keys[k] & EMPTY_KEY);
            bool isUnderFade = lines[id].layer == uint(round_.fadingLayer) && other != id && other != NO_LINE && lines[other].opacity < 1.0;
            if (isUnderFade && !isCovered(own.depths[k])) hiderLimit[k] = min(hiderLimit[k], unpackZ(own.depths[k]));
            // A group has no line across its own members.
            if (hider.id[k] != NO_LINE && lines[hider.id[k]].family == lines[id].family) hiderLimit[k] = -NOTHING;
        }
        hiddenLimit = limitOf(blocker, uvec4(id), isPlanar);
        bvec4 isFlatFringe = both(equal(own.keys >> 8 & NO_LINE, uvec4(id)), bvec4(layerHas(int(lines[id].layer), LAYER_FLAT)));
        ownShare = sharesOf(own) * vec4(either(isOwn, isFlatFringe));
        bits = (isPlanar.x ? DETAIL_PLANAR : 0u) | (lineHas(flags, SHAPE_STOPS_XRAY) ? DETAIL_STOPS_XRAY : 0u);
    }
    // A stack keeps its order, and fades as one picture.
    vec4 stackZ = vec4(-NOTHING), stackThrough = vec4(1.0), hiddenThrough = vec4(1.0);
    float fillAlpha = 0.0, inkAlpha = 0.0;
    // What its inner line would cover if the art went on, and what it does.
    vec4 inkReach = vec4(0.0), inkTaken = vec4(0.0);
    stackId = id;
    fillId = NO_LINE;

    for (uint index = id; index < end; index++) {
        line = lines[index];
        bool isFill = FULL_SEARCH && lineHas(line.flags, LINE_HIDDEN_FILL), castsCovered = FULL_SEARCH && lineHas(flags, SHAPE_CASTS_COVERED);
        // Lines round the art share only its rim with the fill, and need both slots there.
        fillId = isFill ? index : lineHas(line.flags, LINE_ON_ART | LINE_INNER | LINE_FILL) ? fillId : NO_LINE;
        bool ignoresScenery = lineHas(line.flags, LINE_IGNORES_SCENERY), isMoved = FULL_SEARCH && line.offset != ivec2(0);
        Quad moved = isMoved ? loadQuad(int(line.layer), corner - line.offset) : own;
        isInsideHidden = equal(ownersOf(moved), uvec4(id));
        isInside = both(isInsideHidden, castsCovered && (isMoved || !isPlanar.x) ? bvec4(true) : not(lineHas(moved.depths, COVERED)));
        vec4 limit = ignoresScenery ? hiderLimit : min(hiderLimit, sceneFar);
        outerLimit = mix(limit, vec4(NOTHING), isInside);
        outer = underFade = hidden = Nearest(vec4(FAR), vec4(NOTHING), vec4(1.0), uvec4(NO_LOOK));
        bvec4 isOpen = isFill ? bvec4(false) : areOpenTo(forwardZ(line.frontDepth));
        if (LINE_ART) {
            ink = Ink(vec4(0.0), vec4(0.0), vec4(FAR), vec4(-NOTHING), uvec4(NO_LOOK));
            reachesUnder = both(notEqual(ownSamples, uvec4(0u)), bvec4(!ignoresScenery && !layerHas(int(line.layer), LAYER_FLAT)));
            // It measures outward from its edges, and only on the art.
            if (isInner()) isOpen = both(isOpen, isVisible);
            if (isInner()) isInside = bvec4(false);
        }
        frontZ = vec4(NOTHING);
        coverZ = vec4(-NOTHING);
        outerOrder = vec4(FAR_RANK);
        beginMeasure(local, isInside);
        rowReach = max(line.reach.x, line.reach.y) + 3.0 + 2.0 * line.gridCell;
        ranksAsFlat = metric.ranks && layerHas(int(line.layer), LAYER_FLAT) && !scales();
        uvec4 sides = sidesWanted(isOpen, isInside);
        if (FULL_SEARCH && line.hiddenColor.a > 0.0) sides |= sidesWanted(isOpen, isInsideHidden);
        // Only a line that every seed casts alike can be settled by one of them.
        bool coversTile = measure(id, castsCovered && !follows() && line.hiddenColor.a == 0.0 && !(LINE_ART && (hasLooks() || isInner())) ? bound : FAR, sides);

        // With no art over it the line's inner rim shows, and there a pixel's own key is truer than the discs round it.
        bool showsInnerRim = FULL_SEARCH && !lineHas(flags, SHAPE_HIDES) && !lineHas(line.flags, LINE_UNDER_ART) && !isMoved && line.gridCell == 0.0;
        bvec4 isOnRim = both(both(not(isOwn), greaterThan(ownShare, vec4(0.0))), lessThan(outer.distance, vec4(FAR)));
        if (showsInnerRim) outer.distance = mix(outer.distance, min(outer.distance, 0.5 - ownShare), isOnRim);

        QuadLine stroke = outerStroke(outer, frontZ, coversTile, limit, corner);
        if (isInner()) {
            stroke = innerStroke(sharesOf(own), limit, corner);
            inkReach = clamp(ink.coverage, 0.0, 1.0);
            inkTaken = stroke.coverage;
            inkAlpha = line.color.a;
        } else if (LINE_ART && !lineHas(line.flags, LINE_UNDER_ART | LINE_ON_ART | LINE_FILL) && !isMoved) {
            // The two share a pixel on the rim side by side. One over the other, they would leave a seam.
            bvec4 meetsInk = both(greaterThan(stroke.coverage, vec4(0.0)), lessThan(stroke.distance, vec4(0.5)));
            stroke.coverage = mix(stroke.coverage, remainder(mix(stroke.coverage, vec4(1.0), inkReach), inkTaken, inkAlpha), meetsInk);
        }
        if (isFill) stroke.coverage = vec4(0.0);
        if (follows() && !isInner()) {
            stroke.z = max(stroke.z, stackZ);
            stackZ = mix(stackZ, stroke.z, greaterThan(stroke.coverage, vec4(0.0)));
        }
        if (!FULL_SEARCH) {
            addStroke(index, stroke, vec4(1.0), 0u);
            continue;
        }

        bool isInPicture = lineHas(line.flags, LINE_IN_PICTURE);
        vec4 gain = gainBehind(stackThrough, isInPicture ? 1.0 : line.opacity);
        if (line.effect == 0u && !(LINE_ART && lineHas(line.flags, LINE_STYLE_COLOR))) stackThrough *= 1.0 - stroke.coverage * line.color.a * vec4(equal(stroke.spared, uvec4(0u)));
        uint kinds = CASTS_OUTER | (round_.fadingLayer >= 0 && !isInner() ? CASTS_UNDER_FADE : 0u) | (line.hiddenColor.a > 0.0 ? CASTS_HIDDEN : 0u);
        for (; kinds != 0u; kinds &= kinds - 1u) {
            QuadLine next = stroke;
            int kind = findLSB(kinds);
            if (kind == OUTER && isFill) {
                // Blended parts may yet cover what nothing opaque does. The hidden line then leaves it its pixels whole.
                next.z = mix(ownZ, nearer(ownZ, slackOf(flags)), isVisible);
                next.coverage = (lineHas(flags, SHAPE_XRAYED) ? vec4(1.0) : ownShare) * vec4(both(isVisible, lessThanEqual(next.z, min(hiddenLimit, hiderLimit)))) * float(roundHas(ROUND_HAS_OTHER_COVER));
                next.kinds = uvec4(KIND_MAY_BE_HIDDEN);
            } else if (kind == UNDER_FADE) {
                next = outerStroke(underFade, vec4(NOTHING), false, limit, corner);
                next.coverage = remainder(next.coverage, stroke.coverage, line.color.a) * vec4(lessThan(underFade.distance, vec4(FAR)));
            } else if (kind == HIDDEN && isFill) {
                next.z = mix(unpackZ(own.depths), nearer(ownZ, TOUCHING * TOUCHING * slackOf(flags)), isVisible);
                next.coverage = (lineHas(line.flags, LINE_HARD) ? step(0.5, ownShare) : ownShare) * coveredShare(next.z, next.z, hiderLimit);
                fillAlpha = line.hiddenColor.a * line.opacity;
            } else if (kind == HIDDEN) {
                next.distance = withSign(hidden.distance, isInsideHidden, false);
                // Its share of the art's rim comes from the mask, so it has no ramp there.
                bvec4 isOnRim = both(greaterThan(next.distance, vec4(-1.0)), bvec4(!lineHas(line.flags, LINE_ON_ART)));
                next.distance = mix(next.distance, max(next.distance, 0.0), isOnRim);
                vec4 whole = coverageAt(next.distance, hidden.scale);
                next.z = follows() ? mix(hidden.z, ownZ, equal(hidden.z, vec4(NOTHING))) : vec4(forwardZ(line.depth));
                vec4 shown = stroke.coverage * vec4(ignoresScenery ? bvec4(true) : lessThanEqual(stroke.z, sceneNear));
                next.coverage = max(whole - shown, 0.0) * coveredShare(next.z, max(next.z, coverZ), hiderLimit);
                // On the rim of its art, it takes what the hidden fill leaves of the pixel.
                if (!lineHas(line.flags, LINE_ON_ART)) {
                    next.coverage *= remainder(vec4(1.0), ownShare, fillAlpha) * vec4(not(isVisible));
                    next.z = mix(next.z, ownZ, isOwn);
                }
            }
            if (kind == HIDDEN) {
                next.kinds = uvec4(KIND_HIDDEN);
                next.spared = uvec4(0u);
                gain = gainBehind(hiddenThrough, line.opacity);
                if (!isFill) hiddenThrough *= 1.0 - next.coverage * line.hiddenColor.a;
            }
            addStroke(index, next, gain, bits | (kind == UNDER_FADE ? DETAIL_UNDER_FADE : 0u) | (isInPicture && kind != HIDDEN ? DETAIL_IN_PICTURE : 0u));
        }
    }
}

// A line under a fade is only in the frame without that solid. Where the solid's picture will not cover it, it must
// fade by itself.
void weakenUnderFade(inout Fragments f, Fragments other) {
    vec4 taken = max(fadingShare, vec4(other.words & 0xfffu) / FULL_COVERAGE * vec4(lineHas(other.details, DETAIL_IN_PICTURE)));
    vec4 coverage = vec4(f.words & 0xfffu) / FULL_COVERAGE * (1.0 - fadeOpacity) / max(1.0 - fadeOpacity * taken, FAINTEST);
    f.words = mix(f.words, f.words & ~0xfffu | encodeCoverage(coverage), lineHas(f.details, DETAIL_UNDER_FADE));
}

void storeQuad(ivec2 local) {
    if (FULL_SEARCH && round_.fadingLayer >= 0) {
        weakenUnderFade(front, back);
        weakenUnderFade(back, front);
    }
    storeFragments(local);
}
