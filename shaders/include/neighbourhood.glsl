// Walks the tiles round the one being searched: for the next silhouette in reach, and for that one's seeds.
#ifndef NEIGHBOURHOOD_GLSL
#define NEIGHBOURHOOD_GLSL

#include "seeds.glsl"

// The list is worked off whenever it fills, so no density of edges overflows it. It is short because shared
// memory limits how many tiles a GPU keeps in flight, and this kernel mostly waits for loads.
const uint ROW_ROOM = 32u;
const uint ROW_LENGTH = 16u;

// Rows of seeds that may matter.
shared uint rows[ROW_ROOM], rowCount, firstRefusedRow;
// No pixel of the tile can take a line from this id on.
shared uint idLimit;

uint lane;
ivec2 tile;
// The tiles whose lines may reach this one. A cursor runs through them once for each layer.
TileRange window;
// A bit for each of this thread's cursors that may still find a silhouette in reach.
uint liveTiles;

uint packRow(ivec2 inWindow, uint firstSlot, uint count) { return uint(inWindow.y << 22 | inWindow.x << 12) | firstSlot << 4 | count - 1u; }

ivec2 rowTile(uint row) { return window.first + ivec2(row >> 12 & 0x3ffu, row >> 22); }

uint rowSlot(uint row) { return row >> 4 & 0xffu; }

uint rowLength(uint row) { return (row & 15u) + 1u; }

uint liveBit(int cursor) { return 1u << (cursor >> LANE_SHIFT & 31); }

int nextLive(int cursor, int end) {
    while (cursor < end && (liveTiles & liveBit(cursor)) == 0u) cursor += LANES;
    return cursor;
}

bool hasRuns(ivec3 other) { return isWithin(round_.layers[other.z].area >> TILE_SHIFT, other.xy); }

// An id, and below it a bound in 1/8 px on how far any pixel of this tile is from that silhouette.
uint candidate(uint id, ivec2 from, uint seed, bool isAnchor) {
    const float MIDDLE = float(TILE - 1) / 2.0;
    vec2 farthest = abs(vec2((from - tile) * TILE + seedPixel(seed)) - MIDDLE) + MIDDLE;
    return id << 16 | (isAnchor ? uint(length(farthest) * 8.0 + 1.0) : NO_ANCHOR);
}

float candidateBound(uint candidate) { return float(candidate & 0xffffu) / 8.0; }

// The first of a tile's slots, from `slot` to `end`, whose silhouette is `id` or behind it.
uint firstSlotOf(uint id, ivec3 from, uint slot, uint end) {
    while (slot < end) {
        uint middle = (slot + end) / 2u;
        if (seedId(loadSeed(from, middle)) < id) slot = middle + 1u; else end = middle;
    }
    return slot;
}

// The frontmost silhouette from `firstId` on that reaches this tile from another.
uint candidateFrom(ivec3 other, uint firstId) {
    if (!hasRuns(other)) return ~0u;
    for (uint index = 0u, slot = 0u;; index++) {
        uvec2 run = loadRun(other, index);
        if (runId(run) >= idLimit) return ~0u;
        int spreadSquared = runSpread(run) * runSpread(run);
        bool reaches = gapSquared(boxOf(tile), runBox(other.xy, run)) <= spreadSquared;
        if (reaches && runId(run) >= firstId) return candidate(runId(run), other.xy, run.y, (run.y & RUN_NO_ANCHOR) == 0u);
        if ((run.y & RUN_MORE) == 0u) return ~0u;
        if (index + 1u == RUNS) {
            uint end = reaches ? slot + runCount(run) : 0u;
            for (slot = firstSlotOf(firstId, other, slot, end); slot < end; slot++) {
                uint seed = loadSeed(other, slot);
                if (gapSquared(boxOf(tile), (other.xy * TILE + seedPixel(seed)).xyxy) > spreadSquared) continue;
                return candidate(seedId(seed), other.xy, seed, (seed & SEED_CUT) == 0u);
            }
            return ~0u;
        }
        slot += runCount(run);
    }
}

// This thread's best candidate for the frontmost silhouette in reach, from `firstId` on.
uint findNextSilhouette(uint firstId) {
    uint best = ~0u, stillLive = 0u;
    int end = window.count * round_.layerCount;
    float perLayer = 1.0 / float(max(window.count, 1));
    for (int cursor = nextLive(int(lane), end); cursor < end; cursor = nextLive(cursor + LANES, end)) {
        int layer = int((float(cursor) + 0.5) * perLayer);
        uint found = candidateFrom(ivec3(tileOf(window, cursor - layer * window.count), layer), firstId);
        if (found != ~0u) stillLive |= liveBit(cursor);
        best = min(best, found);
    }
    liveTiles = stillLive;
    return best;
}

// This thread's first cursor in a layer.
int firstCursor(int layer) { return layer * window.count + (int(lane) - layer * window.count & LANES - 1); }

// Lists rows from this thread's share of the window until the list is full. Returns where to go on from.
int listRows(int cursor, int layer, uint id, ivec4 box, int reachSquared) {
    int first = layer * window.count, last = first + window.count;
    for (cursor = nextLive(cursor, last); cursor < last; cursor = nextLive(cursor + LANES, last)) {
        ivec3 other = ivec3(tileOf(window, cursor - first), layer);
        if (!hasRuns(other)) continue;
        uvec2 run = loadRun(other, 0u);
        uint slot = 0u, index = 1u;
        for (; index < RUNS && runId(run) < id && (run.y & RUN_MORE) != 0u; index++) {
            slot += runCount(run);
            run = loadRun(other, index);
        }
        bool mayHold = runId(run) == id || runId(run) < id && (run.y & RUN_MORE) != 0u;
        if (!mayHold || gapSquared(box, runBox(other.xy, run)) > reachSquared) continue;

        uint end = slot + runCount(run);
        if (index == RUNS && (run.y & RUN_MORE) != 0u) {
            slot = firstSlotOf(id, other, slot, end);
            end = firstSlotOf(id + 1u, other, slot, end);
        }
        uint count = end - slot, needed = (count + ROW_LENGTH - 1u) / ROW_LENGTH, firstRow = atomicAdd(rowCount, needed);
        if (firstRow + needed > ROW_ROOM) {
            atomicMin(firstRefusedRow, firstRow);
            break;
        }
        for (uint row = 0u; row < needed; row++) {
            rows[firstRow + row] = packRow(other.xy - window.first, slot + ROW_LENGTH * row, min(count - ROW_LENGTH * row, ROW_LENGTH));
        }
    }
    return cursor;
}

#endif
