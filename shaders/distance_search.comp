#version 450
// `distance-search`: for one queued tile, takes the lines in reach from front to back, measures each one's
// distance, and stops as soon as nothing farther back could show. Each pixel keeps its two strongest lines.

#include "edges.glsl"

layout(set = 1, binding = 5, r32ui) writeonly uniform uimage2D frontLayer;
layout(set = 1, binding = 6, r32ui) writeonly uniform uimage2DArray backLayer;
layout(push_constant) uniform Band { uint band; };

// Less than this does not change an 8-bit pixel.
const float FAINTEST = 1.0 / 1024.0;
const float FAR = 1e4;
// Both lists are worked off whenever they fill, so no density of edges overflows them.
const uint ROW_ROOM = 128u;
const uint ROWS_AT_ONCE = 16u;

// Rows of up to 16 seeds that may matter: the row's place in `seeds`, and its length.
shared uint rows[ROW_ROOM], rowCount, firstRefusedRow;
// Seeds that do: their position, and what to add to the distance from outside and from inside.
shared vec4 discs[ROWS_AT_ONCE * 16u];
shared uint discCount;
shared uint nextLine, lineLimit, sidesWanted, spans[2];

const uint WANTS_OUTSIDE = 1u;
const uint WANTS_INSIDE = 2u;

uint lane;
ivec2 tile;

Window tilesRound(ivec4 box, int reach) {
    return windowOf(max(box.xy - reach, round_.area.xy) >> 4, min(box.zw + reach, round_.area.zw) >> 4);
}

// An id, and below it a bound on how far any pixel of this tile is from that line's silhouette.
uint candidate(uint id, ivec2 from, uint seed) {
    vec2 farthest = abs(vec2((from - tile) * 16 + seedPixel(seed)) - 7.5) + 7.5;
    return id << 16 | uint(length(farthest) * 8.0 + 1.0);
}

// This thread's best candidate for the frontmost line in reach, from `firstId` on.
uint findNextLine(uint firstId, int radius) {
    uint best = ~0u;
    ivec4 box = boxOf(tile);
    Window window = tilesRound(box, radius * 16);
    for (int i = int(lane); i < window.count; i += 64) {
        ivec2 other = tileOf(window, i);
        uint at = edgesWordOf(other), ids = tileWords[at], summary = tileWords[at + 1u];
        uint lowest = ids & 0xffffu, highest = ids >> 16;
        int spread = int(summary >> EDGES_SPREAD_SHIFT);
        if (lowest >= lineLimit || highest < firstId || gapSquared(box, boxOf(other)) > spread * spread) continue;
        if (lowest >= firstId) {
            best = min(best, (summary & EDGES_NO_WITNESS) != 0u ? lowest << 16 | 0xffffu : candidate(lowest, other, summary));
            continue;
        }
        best = min(best, highest << 16 | 0xffffu);
        if ((summary & EDGES_MANY_IDS) == 0u) continue;
        for (uint count = summary >> EDGES_COUNT_SHIFT & 0x1ffu; count > 0u; count--) {
            uint seed = imageLoad(seeds, other * 16 + seedPixel(count - 1u)).x;
            if (seed >> 16 >= firstId) best = min(best, (seed & SEED_CUT) != 0u ? seed | 0xffffu : candidate(seed >> 16, other, seed));
        }
    }
    return best;
}

// Lists rows from this thread's share of the window until the list is full. Returns where to go on from.
int listRows(Window window, int cursor, uint id, ivec4 box, int reachSquared) {
    for (; cursor < window.count; cursor += 64) {
        ivec2 other = tileOf(window, cursor);
        uint at = edgesWordOf(other), ids = tileWords[at];
        uint count = tileWords[at + 1u] >> EDGES_COUNT_SHIFT & 0x1ffu, needed = (count + 15u) / 16u;
        if (id < (ids & 0xffffu) || id > ids >> 16 || gapSquared(box, boxOf(other)) > reachSquared) continue;
        uint first = atomicAdd(rowCount, needed);
        if (first + needed > ROW_ROOM) {
            atomicMin(firstRefusedRow, first);
            break;
        }
        for (uint row = 0u; row < needed; row++) {
            rows[first + row] = uint(other.x) << 20 | (uint(other.y) * 16u + row) << 4 | min(count - 16u * row, 16u) - 1u;
        }
    }
    return cursor;
}

void listDiscs(uint firstRow, uint rowEnd, uint id, ivec4 box, int reachSquared) {
    for (uint index = firstRow + lane / 16u; index < rowEnd; index += 4u) {
        uint row = rows[index], column = lane & 15u;
        if (column > (row & 15u)) continue;
        ivec2 at = ivec2(row >> 20 << 4 | column, row >> 4 & 0xffffu);
        uint seed = imageLoad(seeds, at).x;
        ivec2 pixel = (at & ~15) + seedPixel(seed);
        if (seed >> 16 != id || gapSquared(box, pixel.xyxy) > reachSquared) continue;
        float radius = ashOutlineDecodeInset(seed >> 8 & 0x7fu);
        discs[atomicAdd(discCount, 1u)] = vec4(pixel - tile * 16, -radius, (seed & SEED_CUT) != 0u ? FAR : radius);
    }
}

// Lowers `nearest` to the distance from the quad's pixels, at `x` and `y` in the tile, to the line's edge.
vec4 measure(uint id, vec2 x, vec2 y, bvec4 inside, vec4 nearest, ivec4 box, float reach, bool square) {
    int reachSquared = int(reach * reach * (square ? 2.0 : 1.0));
    Window window = tilesRound(box, int(reach));
    int cursor = int(lane);
    for (bool more = true; more;) {
        cursor = listRows(window, cursor, id, box, reachSquared);
        barrier();
        uint listed = min(rowCount, firstRefusedRow);
        more = firstRefusedRow != ~0u;
        for (uint firstRow = 0u; firstRow < listed; firstRow += ROWS_AT_ONCE) {
            listDiscs(firstRow, min(firstRow + ROWS_AT_ONCE, listed), id, box, reachSquared);
            barrier();
            uint count = discCount;
            if (square) {
                for (uint i = 0u; i < count; i++) {
                    vec4 disc = discs[i];
                    vec4 lengths = max(abs(x - disc.x).xyxy, abs(y - disc.y).xxyy);
                    nearest = min(nearest, lengths + mix(disc.zzzz, disc.wwww, inside));
                }
            } else {
                for (uint i = 0u; i < count; i++) {
                    vec4 disc = discs[i];
                    vec2 dx = x - disc.x, dy = y - disc.y;
                    vec4 lengths = sqrt((dx * dx).xyxy + (dy * dy).xxyy);
                    nearest = min(nearest, lengths + mix(disc.zzzz, disc.wwww, inside));
                }
            }
            barrier();
            if (lane == 0u) discCount = 0u;
            barrier();
        }
        barrier();
        if (lane == 0u) {
            rowCount = 0u;
            firstRefusedRow = ~0u;
        }
        barrier();
    }
    return nearest;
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

    vec2 x = vec2(local.x - line.offset.x) + vec2(0, 1), y = vec2(local.y - line.offset.y) + vec2(0, 1);
    if (line.gridCell > 0.0) {
        vec2 origin = line.gridOrigin - vec2((tile - round_.guard) * 16) - 0.5;
        x = (floor((x - origin.x) / line.gridCell) + 0.5) * line.gridCell + origin.x;
        y = (floor((y - origin.y) / line.gridCell) + 0.5) * line.gridCell + origin.y;
    }
    // A disc's radius is from -0.25 to 1, which is the slack in each of these.
    bound += length(vec2(line.offset)) + line.gridCell + 0.25;
    bool solid = bound <= line.solidTo;
    float reach = -FAR;
    if ((sidesWanted & WANTS_OUTSIDE) != 0u && !solid) reach = line.reach.y + 1.0;
    if ((sidesWanted & WANTS_INSIDE) != 0u) reach = max(reach, line.reach.x + 0.25);
    reach = min(reach, bound + 2.0) + line.gridCell;

    vec4 nearest = mix(vec4(solid ? 0.5 : line.reach.y), vec4(line.reach.x), inside);
    ivec4 box = boxOf(tile) - line.offset.xyxy;
    if (reach >= 0.0) nearest = measure(id, x, y, inside, nearest, box, reach, lineHas(line.flags, LINE_SQUARE));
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

uint spanOf(vec4 shares, ivec2 local) {
    uvec4 bits = uvec4(greaterThan(shares, vec4(0.0))) * uvec4(0x10001u, 0x10002u, 0x20001u, 0x20002u);
    uint all = bits.x | bits.y | bits.z | bits.w;
    return (all & 3u) << local.x | (all & 0x30000u) << local.y;
}

// See `layers.glsl` for the images, and `distance_composite.vert` for the quads.
void store(Stack stack, ivec2 visible, ivec2 local) {
    uint frontSpan = spanOf(stack.frontShare, local), backSpan = spanOf(stack.backShare, local);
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
    uvec4 own = min(maskQuad(tile * 16 + local) >> 8 | outsideArea(tile * 16 + local), NO_LINE);
    if (lane == 0u) {
        rowCount = discCount = lineLimit = spans[0] = spans[1] = 0u;
        firstRefusedRow = ~0u;
    }

    Stack stack = Stack(uvec4(NO_LINE << 12), uvec4(NO_LINE << 12), vec4(0.0), vec4(0.0), vec4(1.0));
    for (uint firstId = 0u;;) {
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
        uint found = findNextLine(firstId, radius);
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
