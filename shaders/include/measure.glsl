// The distance from each pixel of a quad to one silhouette's edge. The whole group takes part.
#ifndef MEASURE_GLSL
#define MEASURE_GLSL

#include "discs.glsl"
#include "neighbourhood.glsl"
#ifdef BY_PIXEL
#include "veils.glsl"
#endif

const uint DISC_ROOM = uint(LANES);
const uint WANTS_OUTSIDE = 1u;
const uint WANTS_INSIDE = 2u;

// A ring of the seeds that matter, as `discs.glsl` packs them.
shared ivec4 discs[DISC_ROOM];
shared uint discCount;
// Two ballots, each holding the last turn in which some pixel needed that side of the edge.
shared uint wantsOutside[2], wantsInside[2];

struct Query {
    uint id;
    int mask;
    Metric metric;
    // The tile, less the line's offset.
    ivec4 box;
    int reachSquared;
#ifdef BY_PIXEL
    // Which of a surface's seeds count, or 0 for a flat mask.
    uint seedBit;
    uint turn;
    // A seed counts for a pixel only if its line there would be no farther than this.
    vec4 limit;
#endif
};

struct Nearest {
    vec4 distance;
#ifdef BY_PIXEL
    // Of the nearest seed, of its line, and of the frontmost line that wholly covers the pixel, or NOTHING.
    vec4 edgeFar;
    vec4 lineFar;
    vec4 frontFar;
#endif
};

#ifdef BY_PIXEL
// For each disc: its edge's farness, and what the pixel's limit must reach.
shared vec2 discDepths[DISC_ROOM];

// How much nearer its ends lie, outside and inside, where a line tapers.
vec2 taperShift(Line line, float taper) {
    return (1.0 - taper) * vec2(line.band.z - 0.5, lineHas(line.flags, LINE_ON_ART) ? min(-line.band.x - 0.5, line.reach.x) : 0.0);
}

// An inner line lies on the farther surface: beyond the middle of the step. NOTHING if the step is too small.
float foldMiddle(Mask mask, ivec2 pixel, uint id, float near, float least) {
    float far = NOTHING;
    for (int i = 0; i < 4; i++) {
        uvec2 other = surfaceWords(mask, pixel + sideStep(i));
        float otherFar = farness(surfaceDepth(other.y));
        if (ownerOf(surfaceKey(other.x)) == id && distanceAt(otherFar) - distanceAt(near) >= least) far = min(far, otherFar);
    }
    return far == NOTHING ? NOTHING : mix(near, far, 0.5);
}

void listSurfaceDisc(Query query, Line line, uint seed, ivec2 pixel) {
    if ((seed & query.seedBit) == 0u) return;
    Mask mask = round_.masks[query.mask];
    float edge = farness(surfaceDepth(surfaceWords(mask, pixel).y)), taper = taperAt(line.flags, line.worldWidth, line.width, edge);
    float radius = decodeRadius(surfaceSeedRadius(seed));
    float needed = lineHas(line.flags, SHAPE_FOLLOWED) ? lineFarness(edge, line.allowance, taper) : -NOTHING;
    if (FULL_SEARCH && query.seedBit == SEED_OF_VISIBLE && lineHas(line.flags, SHAPE_AMONG_VEILS)) voteForVeilBy(pixel, query.id, query.turn);
    if (FULL_SEARCH && query.seedBit == SEED_OF_FOLD) {
        needed = foldMiddle(mask, pixel, query.id, edge, line.inner);
        radius = 0.5;
    }
    vec2 shift = taperShift(line, taper);
    uint slot = atomicAdd(discCount, 1u) % DISC_ROOM;
    discs[slot] = floatBitsToInt(vec4(pixel - query.box.xy, shift.x - radius, shift.y + radius));
    discDepths[slot] = vec2(edge, needed);
}

void weighSurfaceDisc(Query query, float coversTo, uint slot, inout Nearest nearest) {
    vec2 depths = discDepths[slot];
    vec4 distance = mix(vec4(FAR), measureDisc(query.metric, discs[slot]), lessThanEqual(depths.yyyy, query.limit));
    if (FULL_SEARCH) nearest.edgeFar = mix(nearest.edgeFar, depths.xxxx, lessThan(distance, nearest.distance));
    nearest.lineFar = mix(nearest.lineFar, depths.yyyy, lessThan(distance, nearest.distance));
    nearest.frontFar = mix(nearest.frontFar, min(nearest.frontFar, depths.y), lessThanEqual(distance, vec4(coversTo)));
    nearest.distance = min(nearest.distance, distance);
}
#endif

void listDisc(Query query, Line line, uint row, uint column) {
    if (column >= rowLength(row)) return;
    uint seed = loadSeed(ivec3(rowTile(row), query.mask), rowSlot(row) + column);
    ivec2 pixel = rowTile(row) * TILE + seedPixel(seed);
    if (gapSquared(query.box, pixel.xyxy) > query.reachSquared) return;
#ifdef BY_PIXEL
    if (!FULL_SEARCH || query.seedBit != 0u) {
        listSurfaceDisc(query, line, seed, pixel);
        return;
    }
#endif
    discs[atomicAdd(discCount, 1u) % DISC_ROOM] = packDisc(query.metric, pixel - query.box.xy, seedRadius(seed), (seed & SEED_CUT) != 0u);
}

void measure(Query query, Line line, inout Nearest nearest) {
    Metric metric = query.metric;
    int cursor = firstCursor(query.mask);
    ivec4 best = noDisc(metric);
    for (bool more = true; more;) {
        cursor = listRows(cursor, query.mask, query.id, query.box, query.reachSquared);
        // The rows are listed.
        barrier();
        uint listed = min(rowCount, firstRefusedRow), done = 0u;
        more = firstRefusedRow != ~0u;
        for (uint firstRow = 0u; firstRow < listed; firstRow += DISC_ROOM / ROW_LENGTH) {
            uint row = firstRow + lane / ROW_LENGTH;
            if (row < listed) listDisc(query, line, rows[row], lane % ROW_LENGTH);
            // The discs are listed.
            barrier();
            uint end = discCount;
#ifdef BY_PIXEL
            if (!FULL_SEARCH || query.seedBit != 0u) {
                for (; done < end; done++) weighSurfaceDisc(query, line.band.z - 1.0 / line.band.w, done % DISC_ROOM, nearest);
            }
#endif
            if (FULL_SEARCH && metric.ranks) {
                for (; done < end; done++) best = min(best, rankDisc(metric, discs[done % DISC_ROOM]));
            } else if (FULL_SEARCH) {
                for (; done < end; done++) best = floatBitsToInt(min(intBitsToFloat(best), measureDisc(metric, discs[done % DISC_ROOM])));
            }
            // Every thread has read them, so the ring may go round.
            barrier();
        }
        // Every thread has read the counts, even of no rows.
        barrier();
        if (lane == 0u) {
            rowCount = discCount = 0u;
            firstRefusedRow = ~0u;
        }
        // They are reset.
        barrier();
    }
    if (FULL_SEARCH) nearest.distance = min(nearest.distance, distanceTo(metric, best));
}

// The signed distance from each `open` pixel to the silhouette, as far as the line's style cares. No pixel of the
// tile is farther from it than `bound`. `turn` counts the tile's calls.
Nearest signedDistances(Query query, Line line, float bound, ivec2 local, bvec4 inside, bvec4 open, uint turn) {
    // Each call outvotes those before it, which saves resetting the ballot.
    uvec4 sides = uvec4(open) << uvec4(inside);
    uint own = sides.x | sides.y | sides.z | sides.w;
    if ((own & WANTS_OUTSIDE) != 0u) wantsOutside[turn & 1u] = turn;
    if ((own & WANTS_INSIDE) != 0u) wantsInside[turn & 1u] = turn;
    // Every quad has voted. A slow thread may still read this ballot during the next call, which has the other.
    barrier();

    bound += length(vec2(line.offset)) + line.gridCell - LEAST_RADIUS;
    bool solid = bound <= line.solidTo;
    float reach = -FAR;
    if (wantsOutside[turn & 1u] == turn && !solid) reach = line.reach.y + 1.0;
    if (wantsInside[turn & 1u] == turn) reach = max(reach, line.reach.x - LEAST_RADIUS);
    reach = min(reach, bound + 2.0) + line.gridCell;

    Nearest nearest;
    nearest.distance = vec4(FAR);
    query.box = boxOf(tile) - line.offset.xyxy;
    query.metric = metricFor(line, query.box.xy - round_.guard * TILE, local, inside);
    query.reachSquared = int(reach * reach * (query.metric.square ? 2.0 : 1.0));
#ifdef BY_PIXEL
    nearest.edgeFar = nearest.lineFar = nearest.frontFar = vec4(NOTHING);
    query.turn = turn;
    if (query.seedBit != 0u) query.metric.ranks = false;
#endif
    if (reach >= 0.0) measure(query, line, nearest);
    if (solid) nearest.distance = mix(vec4(0.5), nearest.distance, inside);
    // Deeper than its reach, a filled line is the same throughout.
    nearest.distance = mix(nearest.distance, -min(nearest.distance, line.reach.x + 1.0), inside);
    return nearest;
}

#endif
