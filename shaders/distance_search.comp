#version 450
// `distance-search`: for one queued tile, takes the silhouettes in reach in the order of their ids, measures the
// distance to each, and stops as soon as no later one could show.

#ifdef BY_DEPTH
#include "lines_by_depth.glsl"
#else
#include "lines_by_id.glsl"
#endif

shared uint nextSilhouette;

void main() {
    lane = gl_LocalInvocationIndex;
    ivec2 visible, local = ivec2(gl_LocalInvocationID.xy) * 2;
    if (!takeTile(QUEUE_HEADER, round_.queueWord, visible)) return;
    tile = visible + round_.guard;
    int radius = int(tileWords[round_.radiusWord + visibleIndex(visible)]) - 1;
    window = tileRange(max(tile - radius, round_.area.xy >> TILE_SHIFT), min(tile + radius, round_.area.zw >> TILE_SHIFT));
    liveTiles = ~0u;
    turn = 0u;
    beginQuad(local);
    if (lane == 0u) {
        rowCount = discCount = idLimit = spans[0] = spans[1] = spans[2] = 0u;
        wantsOutside[0] = wantsOutside[1] = wantsInside[0] = wantsInside[1] = 0u;
        firstRefusedRow = ~0u;
    }

    for (uint firstId = 0u, found = 0u;;) {
        // `idLimit` is reset, and every thread has read `nextSilhouette`.
        barrier();
        uvec4 limits = idLimits(firstId);
        uint limit = max(max(limits.x, limits.y), max(limits.z, limits.w));
        if (limit > idLimit) atomicMax(idLimit, limit);
        if (lane == 0u) nextSilhouette = ~0u;
        // `idLimit` is complete.
        barrier();
        limit = idLimit;
        if (limit <= firstId) break;
        // A candidate that has not been taken is still this thread's best.
        if (firstId == 0u || seedId(found) < firstId) found = findNextSilhouette(firstId);
        if (found < nextSilhouette) atomicMin(nextSilhouette, found);
        // `nextSilhouette` is complete, and every thread has read `idLimit`.
        barrier();
        uint id = seedId(nextSilhouette);
        if (id >= limit) break;
        if (lane == 0u) idLimit = 0u;
        addSilhouette(id, candidateBound(nextSilhouette), local);
        firstId = id + 1u;
    }
    storeQuad(local);
}
