// The edges within a silhouette. Each is found in a row of pixels across it, and placed by a line through five such rows.

#include "edgels.glsl"
#include "pieces.glsl"

const int ART_CELLS = HAS_ROOM_FOR_ART ? SIDE * SIDE : 1;
const float UNKNOWN = 1e30;
// In the order that they are tried: a row counts only as far as the one before it did.
const ivec4 ROWS = ivec4(-1, -2, 1, 2);

// The silhouette's id, and the z that a pixel's worth of distance spans.
uint ownId;
float pixelZ;

shared uint shownIds[ART_CELLS];

bool isShown(int cell) { return shownIds[cell] == ownId; }

// Weighted sums of 1, x and x squared, and of y and xy; and how many of the two next rows agree.
struct Rows {
    vec3 xs;
    vec2 ys;
    float agreed;
};

struct LineFit {
    float offset;
    float slope;
    float agreed;
};

Rows firstRow(float place) { return Rows(vec3(1.0, 0.0, 0.0), vec2(place, 0.0), 0.0); }

void addRow(inout Rows rows, int row, float place, float trust) {
    // Samples place an edge well enough in three rows.
    float weight = abs(row) > 1 && SAMPLES > 1 ? 0.6 * trust : trust;
    rows.xs += weight * vec3(1.0, row, row * row);
    rows.ys += weight * place * vec2(1.0, row);
    if (abs(row) == 1) rows.agreed += trust;
}

LineFit fitRows(Rows rows) {
    float slope = (rows.xs.x * rows.ys.y - rows.xs.y * rows.ys.x) / (rows.xs.x * rows.xs.z - rows.xs.y * rows.xs.y + 0.01);
    return LineFit((rows.ys.x - slope * rows.xs.y) / rows.xs.x, slope, rows.agreed);
}

#include "folds.glsl"
#include "jumps.glsl"

// A step of this many pixels' worth of distance is surely one surface passing another.
const float APART = 2.0;

void loadArtCell(ivec2 pixel, int cell, uvec2 words) {
    bool isShown = ownerOf(words.x & EMPTY_KEY) != NO_LINE && !isCovered(words.y);
    // Off screen the scene's depth is a guess, and would pick among a pixel's samples.
    isShown = isShown && (SAMPLES == 1 || isWithin(view.depthArea, pixel + round_.origin));
    shownIds[cell] = isShown ? keyId(words.x & EMPTY_KEY) : NO_LINE;
    if (SAMPLES > 1) rangeWords[cell] = isShown ? loadPlane(layer, RANGES, pixel) : 0u;
    if (!roundHas(ROUND_HAS_PIECES)) return;
    normalWords[cell] = isShown ? loadPlane(layer, NORMALS, pixel) : 0u;
    regionWords[cell] = isShown ? loadPlane(layer, REGION_WORDS, pixel) : 0u;
}

bool hasInnerLines(uint id) { return lines[id].leastInner > 0.0 || chordOf(id) > 0.0 || lineHas(lines[id].flags, SHAPE_BORDERED); }

// The least step that may be part of a line.
float leastStep(uint id, float z) {
    float inner = lines[id].leastInner;
    return isFlat() ? UNKNOWN : min(inner > 0.0 ? max(0.3 * inner / pixelSizeAt(z), 0.3) : UNKNOWN, chordOf(id) > 0.0 ? APART / 4.0 : UNKNOWN);
}

// A quick test: something changes here, and not as it does on a plane.
bool mayBeInnerEdge(int cell) {
    uint id = keyId(keys[cell]);
    float z = zAt(cell), chord = chordOf(id), least = leastStep(id, z);
    vec4 rises = (unpackZ(uvec4(depthWords[cell - 1], depthWords[cell + 1], depthWords[cell - SIDE], depthWords[cell + SIDE])) - z) / pixelSpanAt(z);
    DepthRange range = rangeAt(cell);
    vec4 gaps = max(rises - range.depth, range.gap), bends = abs(rises + rises.yxwz);
    bool matters = any(greaterThan(min(gaps, 4.0 * max(bends, range.gap - 0.75 * abs(rises) - 0.75 * abs(rises.zwxy))), vec4(least)));
    for (int i = 0; i < 4 && roundHas(ROUND_HAS_PIECES); i++) {
        int other = cell + NEIGHBOURS[i];
        matters = matters || partOf(regionWords[cell] ^ regionWords[other]) != 0u || chord > 0.0 && (hasCrease(cell) || distance(normalAt(cell), normalAt(other)) > chord / 2.0);
    }
    return matters;
}

// Whether a surface ends at a hard edge before the next `stride`, where a smooth one would turn away.
bool endsSharply(int cell, int stride) {
    // At the rate that it turns, a round one is edge on within this many pixels.
    const float SOON = 7.0;
    float turn = distance(normalAt(cell), normalAt(cell - stride));
    return isFlatShaded(cell) || isShown(cell - stride) && SOON * turn * max(riseTo(cell, cell - stride), 1.0) < 1.0;
}

// The step within a pixel of a jump. It is positive if the farther side comes after.
float stepAt(Probe probe) {
    int cell = probe.cell, stride = riseTo(cell + probe.stride, cell - probe.stride) < 0.0 ? -probe.stride : probe.stride;
    if (widestGap(cell - stride, stride) > widestGap(cell, stride)) cell -= stride;
    if (widestGap(cell, stride) < APART) return 0.0;
    vec3 slopes = slopesAt(cell, stride);
    float size = widestGap(cell, stride);
    return slopes.x < 0.0 || size > 1.5 * gapOfSlopes(slopes) ? size * sign(float(stride)) : 0.0;
}

// How large a jump in the normals must be to make a crease.
float leastTurnAt(Jump jump, float step, float chord) {
    // Parts that meet at less than about 8 degrees are flush, and do not cut into each other.
    const float FLUSH = 0.14;
    int cell = jump.probe.cell, other = cell + (jump.offset < 0.0 ? -jump.probe.stride : jump.probe.stride);
    // A face narrower than a pixel turns the mean by less than its own angle.
    if (hasCrease(cell)) return chord / 8.0;
    bool isCut = abs(step) < APART && isShown(other) && !hasCrease(other) && partOf(regionWords[cell] ^ regionWords[other]) != 0u;
    return isCut ? min(chord, FLUSH) : chord;
}

// The width of a piece's line, and a little more if it has a style of its own.
float claimOf(ivec2 pixel) {
    uint style = lookStyle(loadPlane(layer, LOOKS, pixel));
    return mappedWidth(loadPlane(layer, REGION_WORDS, pixel)) * lines[lines[ownId].firstStyle + style].width * (style == 0u ? 1.0 : 1.001);
}

// Returns whether the pixel is an edgel, and how far the solid passes in front of itself there, in world units.
bool findEdgel(ivec2 pixel, int cell, uint flags, out Edgel edgel, out float step) {
    ownId = keyId(keys[cell]);
    pixelZ = pixelSpanAt(zAt(cell));
    float chord = chordOf(ownId), leastTurn;

    // A border comes before a crease, and that before a fold. Where a round surface turns away, there is no crease.
    Jump jump;
    jump.isPeak = false;
    for (uint kinds = (lineHas(flags, SHAPE_BORDERED) ? 1u : 0u) | (chord > 0.0 ? 2u : 0u); kinds != 0u && !jump.isPeak; kinds &= kinds - 1u) {
        jump = jumpAt((kinds & 1u) != 0u, cell);
        step = jump.isPeak && !isFlat() ? stepAt(jump.probe) : 0.0;
        int back = step < 0.0 ? -jump.probe.stride : jump.probe.stride;
        bool isContour = abs(step) > TOUCHING && !(isShown(cell - back) && endsSharply(cell - back, back));
        leastTurn = leastTurnAt(jump, step, chord);
        jump.isPeak = jump.isPeak && (jump.probe.isOfRegions || jump.size > leastTurn && !isContour);
    }

    LineFit fit;
    int stride;
    // The two pixels that show its sides, in strides from this one.
    ivec2 sides;
    edgel.isCentred = jump.isPeak;
    if (jump.isPeak) {
        stride = jump.probe.stride;
        fit = fitJump(jump);
        if (SAMPLES == 1 && !isFlat()) fit.offset = offsetByPlanes(jump, fit.offset);
        sides = ivec2(isShown(cell - stride) && jump.offset < 0.4 ? -1 : 0, isShown(cell + stride) && jump.offset > -0.4 ? 1 : 0);
        edgel.scale = jump.probe.isOfRegions ? 1.0 : clamp((jump.size - leastTurn) / max(2.0 * jump.flank, 1e-3) - 0.15, 0.0, 1.0);
        edgel.scale *= clamp(fit.agreed + (jump.probe.isOfRegions || jump.size > chord ? 0.25 : -0.25), 0.0, 1.0);
    } else {
        Fold fold = foldAt(cell, leastStep(ownId, zAt(cell)));
        if (fold.scale == 0.0) return false;
        stride = fold.stride;
        fit = fold.fit;
        step = fold.step;
        sides = ivec2(0, 1);
        edgel.scale = fold.scale * min(fit.agreed, 1.0);
        if (lineHas(flags, SHAPE_BORDERED) && regionsDiffer(cell, cell + stride)) {
            edgel.isCentred = true;
        } else if (chord > 0.0 && step > APART / 2.0 && endsSharply(rangeAt(cell).gap > step / 2.0 ? cell - stride : cell, stride)) {
            edgel.scale *= min(step / APART * 2.0 - 1.0, 1.0);
            edgel.isCentred = true;
        }
    }

    // The nearer piece casts the line. Where they are flush, the one with the wider line does, or else the later.
    ivec2 forward = abs(stride) == 1 ? ivec2(stride, 0) : ivec2(0, sign(stride)), cells = cell + sides * stride;
    bool isCastFromAfter = step < 0.0;
    if (jump.isPeak && abs(step) < APART) {
        float lead = lineHas(flags, SHAPE_STYLED) ? claimOf(pixel + sides.y * forward) - claimOf(pixel + sides.x * forward) : 0.0;
        isCastFromAfter = lead != 0.0 ? lead > 0.0 : regionOf(regionWords[cells.y]) > regionOf(regionWords[cells.x]);
    }
    vec2 normal = normalize(vec2(forward) - fit.slope * vec2(abs(forward.yx)));
    edgel.normal = isCastFromAfter ? -normal : normal;
    edgel.offset = fit.offset * dot(edgel.normal, vec2(forward));
    // The last of a row is a disc, or it would overshoot.
    edgel.halfLength = 0.72 * clamp(fit.agreed - 1.0, 0.0, 1.0);
    edgel.caster = packCaster((isCastFromAfter ? sides.y : sides.x) * forward);

    // From z to distance, which in perspective grows faster.
    float nearZ = min(zAt(cells.x), zAt(cells.y));
    step = min(distanceAt(min(nearZ + abs(step) * pixelZ, farthestZ())) - distanceAt(nearZ), 1e30);
    return edgel.scale > 0.0 && (edgel.isCentred || taper(step, lines[ownId].leastInner) > 0.0);
}
