#version 450
// `distance-search`: for one queued tile, takes the lines in reach from front to back, measures each one's
// distance, and stops as soon as nothing farther back could show. Each pixel keeps its two strongest lines.

#include "discs.glsl"
#include "edges.glsl"

layout(set = 1, binding = 5, r32ui) writeonly uniform uimage2D frontLayer;
layout(set = 1, binding = 6, r32ui) writeonly uniform uimage2DArray backLayer;
layout(push_constant) uniform Band { uint band; };

// Less than this does not change an 8-bit pixel.
const float FAINTEST = 1.0 / 1024.0;
// Both lists are worked off whenever they fill, so no density of edges overflows them. They are short because
// shared memory limits how many tiles a GPU keeps in flight, and this kernel mostly waits for loads.
const uint ROW_ROOM = 32u;
const uint DISC_ROOM = 64u;

// Rows of up to 16 seeds that may matter: the tile in the window, the first slot, and the length less 1.
shared uint rows[ROW_ROOM], rowCount, firstRefusedRow;
// A ring of the seeds that do, as `discs.glsl` packs them.
shared ivec4 discs[DISC_ROOM];
shared uint discCount;
shared uint nextLine, lineLimit, sidesWanted, spans[2];

const uint WANTS_OUTSIDE = 1u;
const uint WANTS_INSIDE = 2u;

uint lane;
ivec2 tile;
// The tiles whose lines may reach this one, and a bit for each of this thread's that still has one that does.
Window window;
uint liveTiles;

uint liveBit(int index) { return 1u << (index >> 6 & 31); }

int nextLiveTile(int index) {
    while (index < window.count && (liveTiles & liveBit(index)) == 0u) index += 64;
    return index;
}

// An id, and below it a bound on how far any pixel of this tile is from that line's silhouette.
uint candidate(uint id, ivec2 from, uint seed, bool isWitness) {
    vec2 farthest = abs(vec2((from - tile) * 16 + seedPixel(seed)) - 7.5) + 7.5;
    return id << 16 | (isWitness ? uint(length(farthest) * 8.0 + 1.0) : 0xffffu);
}

uint loadSeed(ivec2 from, uint slot) { return imageLoad(seeds, from * 16 + seedPixel(slot)).x; }

// The first of a tile's slots, from `slot` to `end`, whose line is `id` or behind it.
uint firstSlotOf(uint id, ivec2 from, uint slot, uint end) {
    while (slot < end) {
        uint middle = (slot + end) / 2u;
        if (loadSeed(from, middle) >> 16 < id) slot = middle + 1u; else end = middle;
    }
    return slot;
}

// The frontmost line from `firstId` on that reaches this tile from another.
uint candidateFrom(ivec2 other, uint firstId) {
    for (uint index = 0u, slot = 0u;; index++) {
        uvec2 run = loadRun(other, index);
        if (runId(run) >= lineLimit) return ~0u;
        bool reaches = gapSquared(boxOf(tile), runBox(other, run)) <= runSpread(run) * runSpread(run);
        if (reaches && runId(run) >= firstId) return candidate(runId(run), other, run.y, (run.y & RUN_NO_WITNESS) == 0u);
        if ((run.y & RUN_MORE) == 0u) return ~0u;
        if (index + 1u == RUNS) {
            uint end = reaches ? slot + runCount(run) : 0u;
            for (slot = firstSlotOf(firstId, other, slot, end); slot < end; slot++) {
                uint seed = loadSeed(other, slot);
                if (gapSquared(boxOf(tile), (other * 16 + seedPixel(seed)).xyxy) > runSpread(run) * runSpread(run)) continue;
                return candidate(seed >> 16, other, seed, (seed & SEED_CUT) == 0u);
            }
            return ~0u;
        }
        slot += runCount(run);
    }
}

// This thread's best candidate for the frontmost line in reach, from `firstId` on.
uint findNextLine(uint firstId) {
    uint best = ~0u, stillLive = 0u;
    for (int i = nextLiveTile(int(lane)); i < window.count; i = nextLiveTile(i + 64)) {
        uint found = candidateFrom(tileOf(window, i), firstId);
        if (found != ~0u) stillLive |= liveBit(i);
        best = min(best, found);
    }
    liveTiles = stillLive;
    return best;
}

// Lists rows from this thread's share of the window until the list is full. Returns where to go on from.
int listRows(int cursor, uint id, ivec4 box, int reachSquared) {
    for (cursor = nextLiveTile(cursor); cursor < window.count; cursor = nextLiveTile(cursor + 64)) {
        ivec2 other = tileOf(window, cursor);
        uvec2 run = loadRun(other, 0u);
        uint slot = 0u, index = 1u;
        for (; index < RUNS && runId(run) < id && (run.y & RUN_MORE) != 0u; index++) {
            slot += runCount(run);
            run = loadRun(other, index);
        }
        bool mayHold = runId(run) == id || runId(run) < id && (run.y & RUN_MORE) != 0u;
        if (!mayHold || gapSquared(box, runBox(other, run)) > reachSquared) continue;

        uint end = slot + runCount(run);
        if (index == RUNS && (run.y & RUN_MORE) != 0u) {
            slot = firstSlotOf(id, other, slot, end);
            end = firstSlotOf(id + 1u, other, slot, end);
        }
        uint count = end - slot, needed = (count + 15u) / 16u, first = atomicAdd(rowCount, needed);
        if (first + needed > ROW_ROOM) {
            atomicMin(firstRefusedRow, first);
            break;
        }
        uvec2 place = uvec2(other - window.first) << uvec2(12, 22);
        for (uint row = 0u; row < needed; row++) {
            rows[first + row] = place.y | place.x | slot + 16u * row << 4 | min(count - 16u * row, 16u) - 1u;
        }
    }
    return cursor;
}

void listDisc(uint row, uint column, ivec4 box, int reachSquared, Ruler ruler) {
    if (column > (row & 15u)) return;
    ivec2 from = window.first + ivec2(row >> 12 & 0x3ffu, row >> 22);
    uint seed = loadSeed(from, (row >> 4) + column);
    ivec2 pixel = from * 16 + seedPixel(seed);
    if (gapSquared(box, pixel.xyxy) > reachSquared) return;
    ivec4 disc = packDisc(ruler, pixel - box.xy, seed >> 8 & 0x7fu, (seed & SEED_CUT) != 0u);
    discs[atomicAdd(discCount, 1u) % DISC_ROOM] = disc;
}

// The distance from each of the quad's pixels to the edge of the line's silhouette.
vec4 measure(uint id, Ruler ruler, ivec4 box, float reach) {
    int reachSquared = int(reach * reach * (ruler.square ? 2.0 : 1.0));
    int cursor = int(lane);
    ivec4 best = noDisc(ruler);
    for (bool more = true; more;) {
        cursor = listRows(cursor, id, box, reachSquared);
        barrier();
        uint listed = min(rowCount, firstRefusedRow), done = 0u;
        more = firstRefusedRow != ~0u;
        for (uint firstRow = 0u; firstRow < listed; firstRow += DISC_ROOM / 16u) {
            uint row = firstRow + lane / 16u;
            if (row < listed) listDisc(rows[row], lane % 16u, box, reachSquared, ruler);
            barrier();
            uint end = discCount;
            if (ruler.ranks) {
                for (; done < end; done++) best = min(best, rankDisc(ruler, discs[done % DISC_ROOM]));
            } else {
                for (; done < end; done++) best = nearerDisc(ruler, discs[done % DISC_ROOM], best);
            }
            barrier();
        }
        barrier();
        if (lane == 0u) {
            rowCount = discCount = 0u;
            firstRefusedRow = ~0u;
        }
        barrier();
    }
    return distanceTo(ruler, best);
}

// The signed distance from each pixel of the quad to a line's silhouette, as far as the line's style cares.
vec4 signedDistances(uint id, Line line, float bound, ivec2 local, uvec4 own, bvec4 open) {
    ivec2 corner = tile * 16 + local - line.offset;
    uvec4 under = line.offset == ivec2(0) ? own : maskQuad(corner) >> 8 | outsideArea(corner);
    bvec4 inside = equal(under, uvec4(id));
    uvec4 sides = uvec4(open) << uvec4(inside);
    uint wanted = sides.x | sides.y | sides.z | sides.w;
    if ((wanted & ~sidesWanted) != 0u) atomicOr(sidesWanted, wanted);
    barrier();

    // A disc's radius is from -0.25 to 1, which is the slack in each of these.
    bound += length(vec2(line.offset)) + line.gridCell + 0.25;
    bool solid = bound <= line.solidTo;
    float reach = -FAR;
    if ((sidesWanted & WANTS_OUTSIDE) != 0u && !solid) reach = line.reach.y + 1.0;
    if ((sidesWanted & WANTS_INSIDE) != 0u) reach = max(reach, line.reach.x + 0.25);
    reach = min(reach, bound + 2.0) + line.gridCell;

    vec4 nearest = mix(vec4(solid ? 0.5 : line.reach.y), vec4(line.reach.x), inside);
    ivec4 box = boxOf(tile) - line.offset.xyxy;
    if (reach >= 0.0) nearest = min(nearest, measure(id, rulerFor(line, box.xy - round_.guard * 16, local, inside), box, reach));
    return mix(nearest, -nearest, inside);
}

// The four pixels' lines so far. A layer is an id above 12 bits of distance.
struct Stack {
    uvec4 front;
    uvec4 back;
    // How much each layer shows, and how much of anything farther back would.
    vec4 frontShare;
    vec4 backShare;
    vec4 through;
};

vec4 weakestShare(Stack stack) { return max(min(stack.frontShare, stack.backShare), FAINTEST); }

void push(inout Stack stack, uvec4 layer, vec4 share) {
    vec4 weakest = weakestShare(stack);
    for (int k = 0; k < 4; k++) {
        if (share[k] <= weakest[k]) continue;
        if (stack.frontShare[k] < stack.backShare[k]) {
            stack.front[k] = stack.back[k];
            stack.frontShare[k] = stack.backShare[k];
        }
        if (stack.frontShare[k] == 0.0) {
            stack.front[k] = layer[k];
            stack.frontShare[k] = share[k];
        } else {
            stack.back[k] = layer[k];
            stack.backShare[k] = share[k];
        }
    }
}

// See `layers.glsl` for the images, and `distance_composite.vert` for the quads.
void store(Stack stack, ivec2 visible, ivec2 local) {
    uint frontSpan = quadSpan(greaterThan(stack.frontShare, vec4(0.0)), local);
    uint backSpan = quadSpan(greaterThan(stack.backShare, vec4(0.0)), local);
    if (frontSpan != 0u) atomicOr(spans[0], frontSpan);
    if (backSpan != 0u) atomicOr(spans[1], backSpan);
    barrier();
    uint layers = uint(spans[0] != 0u) + uint(spans[1] != 0u);
    if (layers == 0u) return;

    ivec2 corner = visible * 16 + local;
    uvec4 front = stack.front << 4 | stack.back >> 8 & 15u;
    for (int k = 0; k < 4; k++) imageStore(frontLayer, corner + ivec2(QUAD_X[k], QUAD_Y[k]), uvec4(front[k]));
    if (layers == 2u) {
        uvec4 ids = stack.back >> 12, low = (stack.back & 0xffu) << uvec4(0, 8, 16, 24);
        imageStore(backLayer, ivec3(corner >> 1, 0), uvec4(ids.x | ids.y << 16));
        imageStore(backLayer, ivec3(corner >> 1, 1), uvec4(ids.z | ids.w << 16));
        imageStore(backLayer, ivec3(corner >> 1, 2), uvec4(low.x | low.y | low.z | low.w));
    }
    if (lane != 0u) return;
    tileWords[round_.layersWord + visibleIndex(visible)] = layers;
    uint at = round_.quadsWord + atomicAdd(tileWords[DRAW_WORD], 6u * layers) / 3u;
    for (; layers > 0u; layers--, at += 2u) {
        tileWords[at] = (layers - 1u) << 31 | uint(visible.y << 16 | visible.x);
        tileWords[at + 1u] = spans[layers - 1u];
    }
}

void main() {
    lane = gl_LocalInvocationIndex;
    uint queued = tileWords[round_.queueWord + band * BAND_TILES + gl_WorkGroupID.x];
    ivec2 visible = ivec2(queued & 0xffffu, queued >> 16), local = ivec2(gl_LocalInvocationID.xy) * 2;
    tile = visible + round_.guard;
    int radius = int(tileWords[round_.radiusWord + visibleIndex(visible)]) - 1;
    window = windowOf(max(tile - radius, round_.area.xy >> 4), min(tile + radius, round_.area.zw >> 4));
    liveTiles = ~0u;
    uvec4 own = min(maskQuad(tile * 16 + local) >> 8 | outsideArea(tile * 16 + local), NO_LINE);
    if (lane == 0u) {
        rowCount = discCount = lineLimit = spans[0] = spans[1] = 0u;
        firstRefusedRow = ~0u;
    }

    Stack stack = Stack(uvec4(NO_LINE << 12), uvec4(NO_LINE << 12), vec4(0.0), vec4(0.0), vec4(1.0));
    for (uint firstId = 0u, found = 0u;;) {
        barrier();
        // A silhouette hides every line behind it, so a pixel's own id is the last that it can take.
        bvec4 open = greaterThan(stack.through, weakestShare(stack));
        uvec4 limits = min(own + 1u, NO_LINE) * uvec4(open);
        uint limit = max(max(limits.x, limits.y), max(limits.z, limits.w));
        if (limit > lineLimit) atomicMax(lineLimit, limit);
        if (lane == 0u) {
            nextLine = ~0u;
            sidesWanted = 0u;
        }
        barrier();
        limit = lineLimit;
        if (limit <= firstId) break;
        // A candidate that has not been taken is still this thread's best.
        if (firstId == 0u || found >> 16 < firstId) found = findNextLine(firstId);
        if (found < nextLine) atomicMin(nextLine, found);
        barrier();
        uint id = nextLine >> 16;
        if (id >= limit) break;
        if (lane == 0u) lineLimit = 0u;

        Line line = lines[id];
        open = greaterThan(limits, uvec4(lineHas(line.flags, LINE_SPARES_ART) ? id + 1u : id));
        vec4 distances = signedDistances(id, line, float(nextLine & 0xffffu) / 8.0, local, own, open);
        vec4 shown = lineCoverage(line.band, line.flags, distances) * vec4(open) * stack.through;
        push(stack, id << 12 | encodeDistance(line.reach, distances), shown * line.strength);
        stack.through -= shown * line.cover;
        firstId = id + 1u;
    }
    store(stack, visible, local);
}
