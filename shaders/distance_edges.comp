#version 450
// `distance-edges`, once for each layer: lists each tile's seeds silhouette by silhouette, and queues the tiles that
// they can reach.

#ifdef BY_DEPTH
#include "edges_by_depth.glsl"
#else
#include "edges_by_id.glsl"
#endif

// For each run. Its least anchor also tells its id.
shared uint anchors[RUNS + 1u], seedCounts[RUNS], spreads[RUNS], spans[RUNS];
shared uint lastRun[TILE * TILE];
shared bool anySilhouette;
// The pixels that may be edges, so that the threads can share out the few that need a close look.
shared uint candidates[TILE * TILE], candidateCount;

// What each of a thread's candidates gives its silhouette.
struct Findings {
    // 0 for a pixel that is no edge.
    uvec4 seeds;
    // The id above the seed's low half, or above NO_ANCHOR. All ones for a pixel that gives nothing.
    uvec4 anchors;
    uvec4 spreads;
    // For `spanBox`.
    uvec4 spans;
};

uint least(uvec4 values) { return min(min(values.x, values.y), min(values.z, values.w)); }

void listCandidates(ivec2 tile, ivec2 local, uvec4 own) {
    for (int k = 0; k < 4; k++) {
        ivec2 pixel = quadPixel(local, k);
        if (keyId(own[k]) == NO_LINE || !isWithin(round_.layers[layer].area, tile * TILE + pixel) || !mayMatter(cellOf(pixel))) continue;
        candidates[atomicAdd(candidateCount, 1u)] = packSeed(0u, 0u, 0u, pixel);
    }
}

void findSeeds(ivec2 tile, inout Findings found) {
    for (uint at = gl_LocalInvocationIndex; at < candidateCount; at += uint(LANES)) {
        ivec2 pixel = seedPixel(candidates[at]);
        uint id = keyId(keys[cellOf(pixel)]), flags = lines[id].flags, spread = lines[id].spread;
        if (spread == 0u) continue;
        uint seed = makeSeed(tile, pixel, id, flags, spread);
        if (seed == 0u && !isFilled(cellOf(pixel), flags)) continue;
        bool isAnchor = seed != 0u && !((seed & SEED_CUT) != 0u && lineHas(flags, SHAPE_LINED_INSIDE));
        found.seeds = uvec4(seed, found.seeds.xyz);
        found.anchors = uvec4(isAnchor ? seed : withoutAnchor(id), found.anchors.xyz);
        found.spreads = uvec4(spread, found.spreads.xyz);
        found.spans = uvec4(pixelSpan(pixel), found.spans.xyz);
    }
}

// Adds a thread's share to a run, and offers what is left to the next. The last run takes all that is left.
void addToRun(uint run, uint firstSlot, ivec3 tile, inout Findings found) {
    uvec4 ids = seedIds(found.anchors);
    bvec4 own = equal(ids, uvec4(seedId(anchors[run])));
    bvec4 taken = run + 1u == RUNS ? notEqual(ids, uvec4(NO_LINE)) : own;
    found.anchors = mix(found.anchors, uvec4(~0u), own);
    if (least(found.anchors) != ~0u) atomicMin(anchors[run + 1u], least(found.anchors));
    if (!any(taken)) return;

    uvec4 listed = min(found.seeds, uvec4(taken)), places = found.spans * uvec4(taken);
    uint at = atomicAdd(seedCounts[run], listed.x + listed.y + listed.z + listed.w);
    for (int k = 0; k < 4; k++) {
        if (listed[k] == 0u) continue;
        if (run + 1u == RUNS) lastRun[at++] = found.seeds[k];
        else imageStore(planes, slotPlace(tile, firstSlot + at++), uvec4(found.seeds[k]));
    }
    atomicMax(spreads[run], ~least(~(found.spreads * uvec4(taken))));
    atomicOr(spans[run], places.x | places.y | places.z | places.w);
}

// In order, so that the search finds one silhouette's seeds without reading the others'.
void storeLastRun(uint firstSlot, ivec3 tile) {
    uint count = seedCounts[RUNS - 1u];
    for (uint at = gl_LocalInvocationIndex; at < count; at += uint(LANES)) {
        uint seed = lastRun[at], slot = firstSlot;
        for (uint other = 0u; other < count; other++) slot += uint(lastRun[other] < seed);
        imageStore(planes, slotPlace(tile, slot), uvec4(seed));
    }
}

void queueTilesInReach(ivec2 tile, uint span, int spread) {
    ivec4 box = spanBox(span) + (tile.xyxy - round_.guard) * TILE;
    TileRange window = tileRange(max(box.xy - spread >> TILE_SHIFT, 0), min(box.zw + spread >> TILE_SHIFT, round_.visibleTiles - 1));
    uint radius = uint((spread + TILE - 1) / TILE) + 1u;
    for (int i = int(gl_LocalInvocationIndex); i < window.count; i += LANES) {
        ivec2 reached = tileOf(window, i);
        uint at = round_.radiusWord + visibleIndex(reached);
        if (gapSquared(box, boxOf(reached)) > spread * spread || tileWords[at] >= radius) continue;
        if (atomicMax(tileWords[at], radius) == 0u) addTile(QUEUE_HEADER, round_.queueWord, reached);
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    ivec3 tile = ivec3(ivec2(gl_WorkGroupID.xy) + (round_.layers[layer].area.xy >> TILE_SHIFT), layer);
#ifdef BY_DEPTH
    if (!takeTile(listHeader(layer), round_.layers[layer].listWord, tile.xy)) return;
#endif
    ivec2 local = ivec2(gl_LocalInvocationID.xy) * 2;
    uvec4 own;
    for (int k = 0; k < 4; k++) own[k] = loadCell(tile.xy, quadPixel(local, k));
    if (lane <= RUNS) anchors[lane] = ~0u;
    if (lane < RUNS) seedCounts[lane] = spreads[lane] = spans[lane] = 0u;
    if (lane == 0u) {
        anySilhouette = false;
        candidateCount = 0u;
    }
    // The counters are reset.
    barrier();
    if (own != uvec4(EMPTY_KEY)) anySilhouette = true;
    // Every quad has voted.
    barrier();
    Findings found = Findings(uvec4(0u), uvec4(~0u), uvec4(0u), uvec4(0u));
    if (anySilhouette) {
        for (int i = int(lane); i < BORDER_CELLS; i += LANES) loadCell(tile.xy, borderPixel(i));
        // The border is loaded.
        barrier();
        listCandidates(tile.xy, local, own);
        // The candidates are listed.
        barrier();
    }
    if (candidateCount > 0u) {
        findSeeds(tile.xy, found);
        if (least(found.anchors) != ~0u) atomicMin(anchors[0], least(found.anchors));
        // The frontmost silhouette is known.
        barrier();
    }
    if (anchors[0] == ~0u) {
        if (lane == 0u) tileWords[runWord(tile, 0u)] = ~0u;
        return;
    }

    uint slot = 0u, span = 0u, spread = 0u;
    for (uint run = 0u; run < RUNS && anchors[run] != ~0u; run++) {
        addToRun(run, slot, tile, found);
        // This run is complete, and the next one's silhouette is known.
        barrier();
        if (lane == 0u) storeRun(tile, run, anchors[run], spans[run], seedCounts[run], spreads[run], anchors[run + 1u] != ~0u);
        if (run + 1u == RUNS) storeLastRun(slot, tile);
        slot += seedCounts[run];
        span |= spans[run];
        spread = max(spread, spreads[run]);
    }
    queueTilesInReach(tile.xy, span, int(spread));
}
