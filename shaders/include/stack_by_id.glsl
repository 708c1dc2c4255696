// A quad's lines where all are flat and opaque, so that they arrive in order. Each pixel keeps the two that show most.
#ifndef STACK_BY_ID_GLSL
#define STACK_BY_ID_GLSL

#include "results.glsl"

uvec4 front, back;
// How much each layer shows, and how much of anything farther back would.
vec4 frontShare, backShare, through;
// The frontmost silhouette on each pixel. It hides every line behind it.
uvec4 frontOwners;

void beginQuad(ivec2 local) {
    front = back = uvec4(NO_LAYER);
    frontShare = backShare = vec4(0.0);
    through = vec4(1.0);
    frontOwners = uvec4(NO_LINE);
    for (int mask = 0; mask < round_.flatEnd; mask++) frontOwners = min(frontOwners, flatOwners(round_.masks[mask], tile * TILE + local));
}

vec4 weakestShare() { return max(min(frontShare, backShare), FAINTEST); }

// For each pixel, the first id that it cannot take.
uvec4 idLimits(uint firstId) { return min(frontOwners + 1u, NO_LINE) * uvec4(greaterThan(through, weakestShare())); }

void push(uvec4 layer, vec4 share) {
    vec4 weakest = weakestShare();
    for (int k = 0; k < 4; k++) {
        if (share[k] <= weakest[k]) continue;
        if (frontShare[k] < backShare[k]) {
            front[k] = back[k];
            frontShare[k] = backShare[k];
        }
        if (frontShare[k] == 0.0) {
            front[k] = layer[k];
            frontShare[k] = share[k];
        } else {
            back[k] = layer[k];
            backShare[k] = share[k];
        }
    }
}

void addSilhouette(uint id, float bound, ivec2 local, inout uint turn) {
    Query query;
    query.id = id;
    for (uint index = id, end = id + 1u; index < end; index++) {
        Line line = lines[index];
        end = id + line.lineCount;
        query.mask = int(line.mask);
        uvec4 owners = frontOwners;
        if (line.offset != ivec2(0)) owners = flatOwners(round_.masks[query.mask], tile * TILE + local - line.offset);
        bvec4 open = greaterThan(idLimits(id), uvec4(lineHas(line.flags, LINE_SPARES_ART) ? id + 1u : id));
        Nearest nearest = signedDistances(query, line, bound, local, equal(owners, uvec4(id)), open, ++turn);
        vec4 coverage = lineCoverage(line.band, line.flags, nearest.distance) * vec4(open);
        push(packLayers(index, encodeCoverage(coverage)), coverage * through * line.color.a);
        through -= coverage * through * line.color.a;
    }
}

void storeQuad(ivec2 local) { storeLayers(local, front, back, bvec4(false)); }

#endif
