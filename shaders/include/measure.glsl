// Hands every seed of one silhouette that can reach the tile to every thread, as a disc. The whole group takes part.
#ifndef MEASURE_GLSL
#define MEASURE_GLSL

#include "discs.glsl"
#include "neighbourhood.glsl"

const uint DISC_ROOM = uint(LANES);
const uint WANTS_OUTSIDE = 1u;
const uint WANTS_INSIDE = 2u;

shared uint discCount;
// Two ballots, each holding the last turn in which some pixel needed that side of the edge.
shared uint wantsOutside[2], wantsInside[2];

// The line being measured, how it measures, and the tile less its offset. `turn` counts the tile's lines.
Line line;
Metric metric;
ivec4 box;
uint turn;

// Each search keeps its discs in a ring of its own: one thread adds each, and then all weigh them.
void addDisc(uint seed, ivec2 pixel);
void weighDiscs(uint first, uint end);

uint nextDisc() { return atomicAdd(discCount, 1u) % DISC_ROOM; }

void beginMeasure(ivec2 local, bvec4 inside) {
    box = boxOf(tile) - line.offset.xyxy;
    metric = metricFor(line, box.xy + round_.origin, local, inside);
}

void visitSeeds(uint id, int reachSquared) {
    int layer = int(line.layer), cursor = firstCursor(layer);
    for (bool more = true; more;) {
        cursor = listRows(cursor, layer, id, box, reachSquared);
        // The rows are listed.
        barrier();
        uint listed = min(rowCount, firstRefusedRow), done = 0u;
        more = firstRefusedRow != ~0u;
        for (uint firstRow = 0u; firstRow < listed; firstRow += DISC_ROOM / ROW_LENGTH) {
            uint at = firstRow + lane / ROW_LENGTH, row = rows[min(at, listed - 1u)], column = lane % ROW_LENGTH;
            if (at < listed && column < rowLength(row)) {
                uint seed = loadSeed(ivec3(rowTile(row), layer), rowSlot(row) + column);
                ivec2 pixel = rowTile(row) * TILE + seedPixel(seed);
                if (gapSquared(box, pixel.xyxy) <= reachSquared) addDisc(seed, pixel);
            }
            // The discs are listed.
            barrier();
            uint end = discCount;
            weighDiscs(done, end);
            done = end;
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
}

uvec4 sidesWanted(bvec4 open, bvec4 inside) { return uvec4(open) << uvec4(inside); }

// Goes only as far as the pixels' `sides` and the line's style care. No pixel of the tile is farther from the silhouette
// than `bound`. Returns whether that alone puts all pixels outside it within the line.
bool measure(uint id, float bound, uvec4 sides) {
    // Each turn outvotes those before it, which saves resetting the ballot.
    uint own = sides.x | sides.y | sides.z | sides.w;
    turn++;
    if ((own & WANTS_OUTSIDE) != 0u) wantsOutside[turn & 1u] = turn;
    if ((own & WANTS_INSIDE) != 0u) wantsInside[turn & 1u] = turn;
    // Every quad has voted. A slow thread may still read this ballot during the next turn, which has the other.
    barrier();

    bound += length(vec2(line.offset)) + line.gridCell - LEAST_RADIUS;
    bool coversTile = bound <= line.solidTo;
    float reach = -FAR;
    if (wantsOutside[turn & 1u] == turn && !coversTile) reach = line.reach.y + 1.0;
    if (wantsInside[turn & 1u] == turn) reach = max(reach, line.reach.x - LEAST_RADIUS);
    reach = min(reach, bound + 2.0) + line.gridCell;
    if (reach >= 0.0) visitSeeds(id, int(reach * reach * (metric.square ? 2.0 : 1.0)));
    return coversTile;
}

// Deeper than its reach, a filled line is the same throughout.
vec4 withSign(vec4 distance, bvec4 inside, bool coversTile) { return mix(coversTile ? vec4(0.5) : distance, -min(distance, line.reach.x + 1.0), inside); }

#endif
