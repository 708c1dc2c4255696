#version 450
// `distance-edges`: lists each tile's edge pixels, and queues the tiles that their lines can reach.

#include "edges.glsl"

// The frontmost seed doubles as the tile's witness: a point that its lowest id surely has.
shared uint seedCount, frontSeed, highestId, widestSpread, span, hasMiddleId;

// Lists the quad's edge pixels. Returns the ids that can cast a line from here, and NO_LINE for the rest.
uvec4 listSeeds(ivec2 tile, ivec2 local, uvec4 keys) {
    ivec2 corner = tile * 16 + local;
    uvec4 ids = keys >> 8, casting = uvec4(NO_LINE), outside = outsideArea(corner);
    uvec4 besideX = uvec4(maskKey(corner + ivec2(-1, 0)), maskKey(corner + ivec2(2, 0)),
                          maskKey(corner + ivec2(-1, 1)), maskKey(corner + ivec2(2, 1))) >> 8;
    uvec4 besideY = uvec4(maskKey(corner + ivec2(0, -1)), maskKey(corner + ivec2(1, -1)),
                          maskKey(corner + ivec2(0, 2)), maskKey(corner + ivec2(1, 2))) >> 8;
    uvec4 acrossX = (ids ^ ids.yxwz) | (ids ^ besideX), acrossY = (ids ^ ids.zwxy) | (ids ^ besideY);
    if ((acrossX | acrossY) == uvec4(0u) && round_.anyFill == 0u) return casting;
    uvec4 rearmost = max(max(ids.yxwz, besideX), max(ids.zwxy, besideY));

    for (int k = 0; k < 4; k++) {
        uint id = ids[k];
        if (id == NO_LINE || outside[k] != 0u || (keys[k] & ASH_OUTLINE_HIDDEN) != 0u) continue;
        bool isEdge = (acrossX[k] | acrossY[k]) != 0u;
        uint flags = lines[id].flags;
        if (!isEdge && !lineHas(flags, LINE_FILL)) continue;

        ivec2 pixel = local + ivec2(QUAD_X[k], QUAD_Y[k]);
        uint witness = id << 16 | 0xffffu;
        if (isEdge) {
            // With nothing finer to go by, the edge runs halfway to the neighbours.
            bool isStep = acrossX[k] != 0u && acrossY[k] != 0u;
            uint inset = knowsEdge(keys[k]) ? keys[k] & 0x7fu : ashOutlineEncodeInset(isStep ? 0.354 : 0.5);
            // Close to a slanting edge, the dips between its discs show. 1/24 px more evens them out.
            if (isStep && lines[id].spread <= 4u) inset = max(inset, 10u) - 4u;
            bool cut = rearmost[k] <= id;
            uint seed = id << 16 | (cut ? SEED_CUT : 0u) | inset << 8 | uint(pixel.y << 4 | pixel.x);
            imageStore(seeds, tile * 16 + seedPixel(atomicAdd(seedCount, 1u)), uvec4(seed));
            if (!cut || !lineHas(flags, LINE_ON_ART)) witness = seed;
        }
        atomicMin(frontSeed, witness);
        atomicMax(highestId, id);
        atomicMax(widestSpread, lines[id].spread);
        atomicOr(span, spanBits(pixel));
        casting[k] = id;
    }
    return casting;
}

void queueTilesInReach(ivec2 tile) {
    int spread = int(widestSpread);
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
    bool leads = gl_LocalInvocationIndex == 0u;
    ivec2 tile = ivec2(gl_WorkGroupID.xy) + (round_.area.xy >> 4), local = ivec2(gl_LocalInvocationID.xy) * 2;
    uvec4 keys = maskQuad(tile * 16 + local);
    if (leads) {
        frontSeed = ~0u;
        seedCount = highestId = widestSpread = span = hasMiddleId = 0u;
    }
    barrier();
    uvec4 casting = uvec4(NO_LINE);
    if (keys >> 8 != casting) casting = listSeeds(tile, local, keys);
    barrier();

    uint lowestId = frontSeed >> 16;
    if (lowestId == NO_LINE) {
        if (leads) tileWords[edgesWordOf(tile)] = ~0u;
        return;
    }
    uvec4 between = uvec4(greaterThan(casting, uvec4(lowestId))) & uvec4(lessThan(casting, uvec4(highestId)));
    if (between != uvec4(0u)) atomicOr(hasMiddleId, EDGES_MANY_IDS);
    barrier();
    if (leads) {
        uint witness = (frontSeed & 0xffffu) == 0xffffu ? EDGES_NO_WITNESS : frontSeed & 0xffu;
        tileWords[edgesWordOf(tile)] = highestId << 16 | lowestId;
        tileWords[edgesWordOf(tile) + 1u] =
            witness | hasMiddleId | seedCount << EDGES_COUNT_SHIFT | widestSpread << EDGES_SPREAD_SHIFT;
    }
    queueTilesInReach(tile);
}
