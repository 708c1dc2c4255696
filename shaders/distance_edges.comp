#version 450
// `distance-edges`: lists each tile's edge pixels line by line, and queues the tiles that they can reach.

#include "edges.glsl"

// For each run. Its frontmost seed doubles as its witness: a point that its line surely has.
shared uint frontSeeds[RUNS + 1u], seedCounts[RUNS], spreads[RUNS], spans[RUNS];
shared uint lastRun[256];

// What each pixel of a quad gives its line.
struct Quad {
    // 0 for a pixel that is no edge.
    uvec4 seeds;
    // The id above the seed's low half, or above all ones where that is no witness. All ones for no line.
    uvec4 witnesses;
    uvec4 spreads;
};

uint least(uvec4 values) { return min(min(values.x, values.y), min(values.z, values.w)); }

void findSeeds(ivec2 corner, ivec2 local, uvec4 keys, inout Quad quad) {
    uvec4 ids = keys >> 8, outside = outsideArea(corner);
    uvec4 besideX = uvec4(maskKey(corner + ivec2(-1, 0)), maskKey(corner + ivec2(2, 0)),
                          maskKey(corner + ivec2(-1, 1)), maskKey(corner + ivec2(2, 1))) >> 8;
    uvec4 besideY = uvec4(maskKey(corner + ivec2(0, -1)), maskKey(corner + ivec2(1, -1)),
                          maskKey(corner + ivec2(0, 2)), maskKey(corner + ivec2(1, 2))) >> 8;
    uvec4 acrossX = (ids ^ ids.yxwz) | (ids ^ besideX), acrossY = (ids ^ ids.zwxy) | (ids ^ besideY);
    if ((acrossX | acrossY) == uvec4(0u) && round_.anyFill == 0u) return;
    uvec4 rearmost = max(max(ids.yxwz, besideX), max(ids.zwxy, besideY));

    for (int k = 0; k < 4; k++) {
        uint id = ids[k];
        if (id == NO_LINE || outside[k] != 0u || (keys[k] & ASH_OUTLINE_HIDDEN) != 0u) continue;
        bool isEdge = (acrossX[k] | acrossY[k]) != 0u;
        uint flags = lines[id].flags, spread = lines[id].spread;
        if (!isEdge && !lineHas(flags, LINE_FILL)) continue;

        ivec2 pixel = local + ivec2(QUAD_X[k], QUAD_Y[k]);
        // With nothing finer to go by, the edge runs halfway to the neighbours.
        bool isStep = acrossX[k] != 0u && acrossY[k] != 0u, cut = rearmost[k] <= id;
        uint inset = knowsEdge(keys[k]) ? keys[k] & 0x7fu : ashOutlineEncodeInset(isStep ? 0.354 : 0.5);
        // Close to a slanting edge, the dips between its discs show. 1/24 px more evens them out.
        if (isStep && spread <= 4u && !lineHas(flags, LINE_HARD)) inset = max(inset, 10u) - 4u;
        uint seed = id << 16 | (cut ? SEED_CUT : 0u) | inset << 8 | uint(pixel.y << 4 | pixel.x);
        quad.seeds[k] = isEdge ? seed : 0u;
        quad.witnesses[k] = isEdge && !(cut && lineHas(flags, LINE_ON_ART)) ? seed : id << 16 | 0xffffu;
        quad.spreads[k] = spread;
    }
}

// Adds the quad's share to a run, and offers what is left to the next. The last run takes every line left.
void addToRun(uint run, uint firstSlot, ivec2 tile, ivec2 local, inout Quad quad) {
    uvec4 ids = quad.witnesses >> 16;
    bvec4 own = equal(ids, uvec4(frontSeeds[run] >> 16));
    bvec4 taken = run + 1u == RUNS ? notEqual(ids, uvec4(NO_LINE)) : own;
    quad.witnesses = mix(quad.witnesses, uvec4(~0u), own);
    if (least(quad.witnesses) != ~0u) atomicMin(frontSeeds[run + 1u], least(quad.witnesses));
    if (!any(taken)) return;

    uvec4 listed = min(quad.seeds, uvec4(taken));
    uint at = atomicAdd(seedCounts[run], listed.x + listed.y + listed.z + listed.w);
    for (int k = 0; k < 4; k++) {
        if (listed[k] == 0u) continue;
        if (run + 1u == RUNS) lastRun[at++] = quad.seeds[k];
        else imageStore(seeds, tile * 16 + seedPixel(firstSlot + at++), uvec4(quad.seeds[k]));
    }
    atomicMax(spreads[run], ~least(~(quad.spreads * uvec4(taken))));
    atomicOr(spans[run], quadSpan(taken, local));
}

// In order, so that the search finds one line's seeds without reading the others'.
void storeLastRun(uint firstSlot, ivec2 tile) {
    uint count = seedCounts[RUNS - 1u];
    for (uint at = gl_LocalInvocationIndex; at < count; at += 64u) {
        uint seed = lastRun[at], slot = firstSlot;
        for (uint other = 0u; other < count; other++) slot += uint(lastRun[other] < seed);
        imageStore(seeds, tile * 16 + seedPixel(slot), uvec4(seed));
    }
}

void queueTilesInReach(ivec2 tile, uint span, int spread) {
    ivec4 box = spanBox(span) + (tile.xyxy - round_.guard) * 16;
    Window window = windowOf(max(box.xy - spread >> 4, 0), min(box.zw + spread >> 4, round_.visibleTiles - 1));
    uint radius = uint(spread + 15) / 16u + 1u;
    for (int i = int(gl_LocalInvocationIndex); i < window.count; i += 64) {
        ivec2 reached = tileOf(window, i);
        uint index = visibleIndex(reached), at = round_.radiusWord + index;
        if (gapSquared(box, boxOf(reached)) > spread * spread || tileWords[at] >= radius) continue;
        if (atomicMax(tileWords[at], radius) != 0u) continue;
        uint band = index / BAND_TILES;
        uint slot = atomicAdd(tileWords[FIRST_BAND_WORD + 3u * band], 1u);
        tileWords[round_.queueWord + band * BAND_TILES + slot] = uint(reached.y << 16 | reached.x);
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    ivec2 tile = ivec2(gl_WorkGroupID.xy) + (round_.area.xy >> 4), local = ivec2(gl_LocalInvocationID.xy) * 2;
    uvec4 keys = maskQuad(tile * 16 + local);
    if (lane <= RUNS) frontSeeds[lane] = ~0u;
    if (lane < RUNS) seedCounts[lane] = spreads[lane] = spans[lane] = 0u;
    barrier();
    Quad quad = Quad(uvec4(0u), uvec4(~0u), uvec4(0u));
    if (keys >> 8 != uvec4(NO_LINE)) findSeeds(tile * 16 + local, local, keys, quad);
    if (least(quad.witnesses) != ~0u) atomicMin(frontSeeds[0], least(quad.witnesses));
    barrier();
    if (frontSeeds[0] == ~0u) {
        if (lane == 0u) tileWords[runWord(tile, 0u)] = ~0u;
        return;
    }

    uint slot = 0u, span = 0u, spread = 0u;
    for (uint run = 0u; run < RUNS && frontSeeds[run] != ~0u; run++) {
        addToRun(run, slot, tile, local, quad);
        barrier();
        if (lane == 0u) storeRun(tile, run, frontSeeds[run], spans[run], seedCounts[run], spreads[run], frontSeeds[run + 1u] != ~0u);
        if (run + 1u == RUNS) storeLastRun(slot, tile);
        slot += seedCounts[run];
        span |= spans[run];
        spread = max(spread, spreads[run]);
    }
    queueTilesInReach(tile, span, int(spread));
}
