// A tile's keys in shared memory, and where within an edge pixel the edge runs.
#ifndef EDGE_FIT_GLSL
#define EDGE_FIT_GLSL

#include "seeds.glsl"

layout(push_constant) uniform Which { int layer; };

// The tile with a border, for the slope of an edge or a surface. It takes longer to tell a steep face from a step.
#ifdef BY_DEPTH
const int BORDER = HAS_ROOM_FOR_ART ? 3 : 2;
#else
const int BORDER = 2;
#endif
const int SIDE = TILE + 2 * BORDER;
const ivec4 NEIGHBOURS = ivec4(-1, 1, -SIDE, SIDE);

shared uint keys[SIDE * SIDE];
#ifdef BY_DEPTH
shared uint depthWords[SIDE * SIDE];
#endif

int cellOf(ivec2 local) { return (local.y + BORDER) * SIDE + local.x + BORDER; }

// The border's pixels, numbered: whole rows above and below, then the ends of the other rows.
const int BORDER_CELLS = SIDE * SIDE - TILE * TILE;

ivec2 borderPixel(int index) {
    int inRows = 2 * BORDER * SIDE, rest = index - inRows;
    ivec2 across = index < inRows ? ivec2(index % SIDE, index / SIDE) : ivec2(rest % (2 * BORDER), rest / (2 * BORDER) + BORDER);
    if (index < inRows && across.y >= BORDER) across.y += TILE;
    if (index >= inRows && across.x >= BORDER) across.x += TILE;
    return across - BORDER;
}

// A pixel with more than this as its edge byte is near the edge of every part on it. If its neighbours are all
// inside, it lies in a notch or a slit too fine to hold a pixel's centre, where the background would show.
const uint NOTCH = 54u;

// A quick test that passes over nearly every pixel that is no edge.
bool keysMayMatter(int cell) {
    uint key = keys[cell];
    uvec4 others = uvec4(keys[cell - 1], keys[cell + 1], keys[cell - SIDE], keys[cell + SIDE]) ^ key;
    return (others.x | others.y | others.z | others.w) >= FRINGE || keyEdge(key) > NOTCH || roundHas(ROUND_HAS_FILL);
}

// How much of a pixel shows this silhouette. With `whole`, covered art counts too.
float shareOf(int cell, uint id, bool whole) {
#ifdef BY_DEPTH
    if (!whole && isCovered(depthWords[cell])) return 0.0;
#endif
    return ownerOf(keys[cell]) == id ? coverageOf(keys[cell]) : 0.0;
}

// How much of five pixels in a row the silhouette covers: how far across them its edge lies.
float heightAt(int cell, int across, uint id, bool whole) {
    float height = 0.0;
    for (int i = -2; i <= 2; i++) height += shareOf(cell + i * across, id, whole);
    return height;
}

// For a mesh's own edge, where only coverage is known. Along a smooth stretch, five rows or columns of it agree on
// the edge better than one pixel can. At a corner or a thin feature they do not, and the pixel decides.
float insetFromCoverage(int cell, uint id, bool whole, vec4 around, bool hard) {
    // An average cuts across a bend. This is what it loses on a curve some twelve pixels in radius.
    const float BEND_LOSS = 0.08;
    // The mean distance from a pixel on a staircase to the diagonal edge that made it.
    const float STEP_INSET = 0.354;
    float own = coverageOf(keys[cell]);
    bool isStep = min(around.x, around.y) == 0.0 && min(around.z, around.w) == 0.0;
    float alone = own < 1.0 ? own - 0.5 : isStep ? STEP_INSET : 0.5;
    if (hard) return alone;

    vec2 diagonals = vec2(shareOf(cell + SIDE + 1, id, whole) - shareOf(cell - SIDE - 1, id, whole),
                          shareOf(cell + SIDE - 1, id, whole) - shareOf(cell - SIDE + 1, id, whole));
    bool isLevel = abs(around.w - around.z + diagonals.x + diagonals.y) >= abs(around.y - around.x + diagonals.x - diagonals.y);
    int across = isLevel ? SIDE : 1, along = isLevel ? 1 : SIDE;
    float middle = heightAt(cell, across, id, whole);
    vec4 sides;
    for (int i = 0; i < 4; i++) sides[i] = heightAt(cell + ivec4(-2, -1, 1, 2)[i] * along, across, id, whole) - middle;

    float nearSlope = (sides.z - sides.y) / 2.0, slope = dot(sides, vec4(-0.2, -0.1, 0.1, 0.2));
    float ofThree = (middle - 2.5 + (sides.y + sides.z) / 3.0) * inversesqrt(1.0 + nearSlope * nearSlope);
    float ofFive = (middle - 2.5 + dot(sides, vec4(0.2))) * inversesqrt(1.0 + slope * slope);
    ofFive += BEND_LOSS * min(dot(abs(sides), vec4(1.0)), 1.0);
    float contrast = min(abs(isLevel ? around.w - around.z : around.y - around.x),
                         abs(shareOf(cell + 2 * across, id, whole) - shareOf(cell - 2 * across, id, whole)));
    vec2 bends = abs(sides.yx + sides.zw);
    float trust = clamp(2.0 - bends.x, 0.0, 1.0) * clamp(2.0 * contrast - 0.5, 0.0, 1.0);
    return mix(alone, mix(ofThree, ofFive, clamp(3.0 - bends.y, 0.0, 1.0)), trust);
}

#ifdef BY_DEPTH
const float NO_FRINGE = -1.0;

// How far outside this silhouette a pixel's centre is.
float fringeAt(int cell, uint id) { return keyId(keys[cell]) == id && isFringe(keys[cell]) ? -keyInset(keys[cell]) : NO_FRINGE; }

// Distance falls by one a pixel toward a straight edge, so two pixels of fringe place it exactly.
bool insetFromFringe(int cell, uint id, out float inset) {
    vec4 around = vec4(fringeAt(cell - 1, id), fringeAt(cell + 1, id), fringeAt(cell - SIDE, id), fringeAt(cell + SIDE, id));
    inset = 0.0;
    if (around == vec4(NO_FRINGE) || layerHas(layer, LAYER_FLAT)) return false;
    for (int i = 0; i < 4; i++) {
        uint other = keyId(keys[cell + NEIGHBOURS[i]]);
        // Another silhouette leaves no room for the fringe that would count most.
        if (other != id && other != NO_LINE) return false;
        if (other == NO_LINE) around[i] = FRINGE_REACH;
    }
    vec2 outward = max(around.xz, around.yw);
    float farthest = max(outward.x, outward.y), rise = min(abs(outward.x - outward.y), 1.0);
    inset = (sqrt(2.0 - rise * rise) - outward.x - outward.y) / 2.0;
    if (min(outward.x, outward.y) >= 0.0) return true;

    int next = cell + (outward.x >= 0.0 ? (around.x > around.y ? -1 : 1) : around.z > around.w ? -SIDE : SIDE);
    int along = outward.x >= 0.0 ? SIDE : 1;
    vec2 sides = vec2(fringeAt(next - along, id), fringeAt(next + along, id));
    vec2 slopes = abs(sides - farthest) * step(0.0, sides);
    // A steeper edge would have fringe on the other axis too.
    const float STEEPEST = 0.8;
    float slope = min(max(slopes.x, slopes.y), STEEPEST);
    inset = sqrt(1.0 - slope * slope) - farthest;
    return true;
}
#else
bool insetFromFringe(int cell, uint id, out float inset) { return false; }
#endif

// Beside a plain edge, the pixels farther in already say all that a fringe pixel could: distance falls at full rate
// toward them. Beside a tip or a thin feature it does not. `unknownRise` is for a neighbour that knows of no edge.
bool fringeAddsNothing(int cell, uint id, float unknownRise) {
    // One a pixel, less what rounding the keys may cost.
    const float FULL_RATE = 0.93;
    vec4 rises;
    for (int i = 0; i < 4; i++) {
        uint other = keys[cell + NEIGHBOURS[i]];
        rises[i] = keyId(other) != id ? 0.0 : knowsEdge(other) ? keyInset(other) - keyInset(keys[cell]) : unknownRise;
    }
    return length(max(max(rises.xz, rises.yw), 0.0)) > FULL_RATE;
}

vec4 sharesAround(int cell, uint id, bool whole) {
    return vec4(shareOf(cell - 1, id, whole), shareOf(cell + 1, id, whole), shareOf(cell - SIDE, id, whole), shareOf(cell + SIDE, id, whole));
}

bool bordersOutside(int cell, vec4 around) { return isPartial(keys[cell]) || any(equal(around, vec4(0.0))); }

uint radiusOf(int cell, uint id, bool whole, vec4 around) {
    uint key = keys[cell];
    bool hard = lineHas(lines[id].flags, SHAPE_HARD);
    if (!knowsEdge(key)) {
        float inset;
        // Where a floor cuts a solid, the fringe is that of the edge below.
        if (isSunk(key) || !insetFromFringe(cell, id, inset)) inset = insetFromCoverage(cell, id, whole, around, hard);
        // Whatever its neighbours say, the centre of a whole pixel is inside.
        return encodeRadius(max(inset, coverageOf(key) - 1.0));
    }
    // A disc dwindles toward the end of the fringe, so that its going makes no jump.
    if (isFringe(key)) return encodeRadius(min(keyInset(key), 2.0 * (keyInset(key) + FRINGE_REACH) + LEAST_RADIUS));
    // Close to a slanting edge, the dips between its discs show. A little more radius evens them out.
    const uint THIN_SPREAD = 5u;
    const float DIP = 1.0 / 24.0;
    bool isStep = min(around.x, around.y) == 0.0 && min(around.z, around.w) == 0.0;
    return encodeRadius(keyInset(key) + (isStep && lines[id].spread <= THIN_SPREAD && !hard ? DIP : 0.0));
}

// Whether a neighbour's silhouette is in front of this pixel's.
bool isInFront(int other, int cell);

// The seed that flat art has on a pixel, whatever covers it, or 0. No seed is 0: its pixel would have to lie a whole
// pixel inside.
uint flatSeed(ivec2 local, uint id, vec4 around) {
    int cell = cellOf(local);
    bool isNotch = keyEdge(keys[cell]) > NOTCH && lineHas(lines[id].flags, SHAPE_COVERS_LINES);
    if (isFringe(keys[cell]) ? fringeAddsNothing(cell, id, 1.0) : !bordersOutside(cell, around) && !isNotch) return 0u;
    if (!isFringe(keys[cell]) && !bordersOutside(cell, around)) return packSeed(id, 0u, encodeRadius(keyInset(keys[cell])), local);
    // The silhouette goes on, unseen, under whatever lies beside this pixel.
    bool isCut = !isPartial(keys[cell]) && !isFringe(keys[cell]);
    for (int i = 0; i < 4; i++) isCut = isCut && (around[i] > 0.0 || isInFront(cell + NEIGHBOURS[i], cell));
    return packSeed(id, isCut ? SEED_CUT : 0u, max(radiusOf(cell, id, true, around), 1u), local);
}

#endif
