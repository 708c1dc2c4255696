#version 450
// `distance-search`: for one queued tile, takes the silhouettes in reach from front to back, measures the distance
// to each, and stops as soon as nothing farther back could show.

#ifdef BY_PIXEL
#include "stack_by_pixel.glsl"
#else
#include "stack_by_id.glsl"
#endif

layout(push_constant) uniform Band { uint band; };

shared uint nextSilhouette;

void main() {
    lane = gl_LocalInvocationIndex;
    uint queued = tileWords[round_.queueWord + band * BAND_TILES + gl_WorkGroupID.x];
    ivec2 visible = placeTile(queued), local = ivec2(gl_LocalInvocationID.xy) * 2;
    tile = visible + round_.guard;
    int radius = int(tileWords[round_.radiusWord + visibleIndex(visible)]) - 1;
    window = windowOf(max(tile - radius, round_.area.xy >> TILE_SHIFT), min(tile + radius, round_.area.zw >> TILE_SHIFT));
    liveTiles = ~0u;
    beginQuad(local);
    if (lane == 0u) {
        rowCount = discCount = idLimit = spans[0] = spans[1] = spans[2] = 0u;
        wantsOutside[0] = wantsOutside[1] = wantsInside[0] = wantsInside[1] = 0u;
        firstRefusedRow = ~0u;
    }

    for (uint firstId = 0u, found = 0u, turn = 0u;;) {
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
        addSilhouette(id, candidateBound(nextSilhouette), local, turn);
        firstId = id + 1u;
    }
    storeQuad(local);
}
