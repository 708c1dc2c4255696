// A quad's lines where all are flat, so that they arrive in order. Each pixel keeps the two that show most.

#include "results.glsl"

uvec4 front, back;
// How much each slot shows, and how much of anything farther back would.
vec4 frontShare, backShare, through;
// The frontmost silhouette on each pixel. It hides every line behind it.
uvec4 frontOwners;

// The discs that matter, as `discs.glsl` packs them, and each pixel's best so far.
shared ivec4 discs[DISC_ROOM];
ivec4 best;

void addDisc(uint seed, ivec2 pixel) {
    discs[nextDisc()] = packDisc(metric, pixel - box.xy, seedRadius(seed), (seed & SEED_CUT) != 0u);
}

void weighDiscs(uint first, uint end) {
    if (metric.ranks) {
        for (; first < end; first++) best = min(best, rankDisc(metric, discs[first % DISC_ROOM]));
    } else {
        for (; first < end; first++) best = floatBitsToInt(min(intBitsToFloat(best), measureDisc(metric, discs[first % DISC_ROOM])));
    }
}

// The silhouette that each pixel of a quad is in.
uvec4 ownersIn(int layer, ivec2 corner) {
    uvec4 owners;
    for (int k = 0; k < 4; k++) {
        ivec2 pixel = quadPixel(corner, k);
        owners[k] = isWithin(round_.layers[layer].area, pixel) ? ownerOf(flatKey(layer, pixel)) : NO_LINE;
    }
    return owners;
}

void beginQuad(ivec2 local) {
    front = back = uvec4(NO_FRAGMENT);
    frontShare = backShare = vec4(0.0);
    through = vec4(1.0);
    frontOwners = uvec4(NO_LINE);
    for (uint left = allLayers(); left != 0u; left &= left - 1u) frontOwners = min(frontOwners, ownersIn(findLSB(left), tile * TILE + local));
}

vec4 weakestShare() { return max(min(frontShare, backShare), FAINTEST); }

// For each pixel, the first id that it cannot take.
uvec4 idLimits(uint firstId) { return min(frontOwners + 1u, NO_LINE) * uvec4(greaterThan(through, weakestShare())); }

void push(uvec4 fragments, vec4 share) {
    vec4 weakest = weakestShare();
    for (int k = 0; k < 4; k++) {
        if (share[k] <= weakest[k]) continue;
        if (frontShare[k] < backShare[k]) {
            front[k] = back[k];
            frontShare[k] = backShare[k];
        }
        if (frontShare[k] == 0.0) {
            front[k] = fragments[k];
            frontShare[k] = share[k];
        } else {
            back[k] = fragments[k];
            backShare[k] = share[k];
        }
    }
}

void addSilhouette(uint id, float bound, ivec2 local) {
    for (uint index = id, end = id + 1u; index < end; index++) {
        line = lines[index];
        end = id + line.lineCount;
        uvec4 owners = line.offset == ivec2(0) ? frontOwners : ownersIn(int(line.layer), tile * TILE + local - line.offset);
        bvec4 open = greaterThan(idLimits(id), uvec4(lineHas(line.flags, LINE_SPARES_ART) ? id + 1u : id));
        bvec4 inside = equal(owners, uvec4(id));
        beginMeasure(local, inside);
        best = noDisc(metric);
        bool coversTile = measure(id, bound, sidesWanted(open, inside));
        vec4 distance = withSign(distanceTo(metric, best), inside, coversTile);
        vec4 coverage = lineCoverage(evenBand(line.band), line.flags, distance) * vec4(open);
        push(packFragments(index, encodeCoverage(coverage)), coverage * through * line.color.a);
        through -= coverage * through * line.color.a;
    }
}

void storeQuad(ivec2 local) { storeSlots(local, front, back, bvec4(false)); }
