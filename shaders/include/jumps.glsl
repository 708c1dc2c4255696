// Borders and creases: jumps in a pixel's region, or in its normal.
//
// A pixel holds the mean of its samples, so a jump is spread over at most two differences, and their ratio tells where in
// the pixel it lies. What the flanks on either side explain is no jump, so a smooth surface has none, however it bends.

shared uint normalWords[ART_CELLS], regionWords[ART_CELLS];

// One signal, across one pixel. It rises with each `stride`.
struct Probe {
    bool isOfRegions;
    int cell;
    int stride;
    // What it is measured against.
    uint region;
    vec3 direction;
};

struct Jump {
    Probe probe;
    float size;
    float flank;
    // From the pixel's centre, in strides.
    float offset;
    // Whether this pixel has more of it than the one before or after.
    bool isPeak;
    // For a face narrower than the pixel, the jump is the rise to it, and its middle lies this many strides on.
    float toRidge;
};

vec3 normalAt(int cell) { return unpackNormal(normalWords[cell]); }

bool isFlatShaded(int cell) { return (normalWords[cell] & FLAT_SHADED) != 0u; }

bool hasCrease(int cell) { return (normalWords[cell] & HAS_CREASE) != 0u; }

bool regionsDiffer(int cell, int other) { return isShown(other) && regionOf(regionWords[cell]) != regionOf(regionWords[other]); }

float signalAt(Probe probe, int cell) {
    if (!isShown(cell)) return UNKNOWN;
    if (!probe.isOfRegions) return dot(normalAt(cell), probe.direction);
    float share = regionShare(regionWords[cell]);
    return regionOf(regionWords[cell]) == probe.region ? 1.0 - share : share;
}

// The four differences in a row of five pixels, or UNKNOWN.
vec4 differences(Probe probe, int middle) {
    vec4 before;
    for (int i = 0; i < 4; i++) before[i] = signalAt(probe, middle + (i - 2) * probe.stride);
    vec4 after = vec4(before.yzw, signalAt(probe, middle + 2 * probe.stride));
    return mix(after - before, vec4(UNKNOWN), equal(max(before, after), vec4(UNKNOWN)));
}

Jump jumpAcross(bool isOfRegions, int cell, int stride) {
    // Toward its outline, a round surface turns this much faster with its last pixel than two pixels before.
    const float STEEPENING = 5.0;
    int before = isShown(cell - stride) ? cell - stride : cell, after = isShown(cell + stride) ? cell + stride : cell;
    vec3 first = normalAt(cell) - normalAt(before), second = normalAt(after) - normalAt(cell);
    vec2 falls = max(-vec2(dot(first, second), isShown(after + stride) ? dot(first, normalAt(after + stride) - normalAt(after)) : 0.0), 0.0);
    bool isRidge = !isOfRegions && hasCrease(cell) && dot(first, second) < 0.2 * dot(first, first) && falls.x + falls.y > 0.5 * dot(first, first) && length(first) < 1.0;
    vec3 turn = dot(first, second) > 0.0 ? first + second : isRidge || dot(first, first) > dot(second, second) ? first : second;
    Probe probe = Probe(isOfRegions, cell, stride, regionOf(regionWords[regionsDiffer(cell, before) ? before : cell]), turn / max(length(turn), 1e-6));

    vec4 rises = differences(probe, cell);
    bvec4 isUnknown = equal(rises, vec4(UNKNOWN));
    rises = mix(rises, vec4(0.0), isUnknown);
    vec2 flanks = mix(rises.xw, min(mix(STEEPENING * abs(rises.wx), vec2(UNKNOWN), isUnknown.wx), rises.yz), isUnknown.xw) * vec2(!isFlatShaded(before), !isFlatShaded(after));
    float flank = isOfRegions ? 0.0 : max(max(flanks.x, flanks.y), 0.0);
    vec2 excess = max(rises.yz - flank, 0.0);
    float size = isOfRegions && !regionsDiffer(cell, before) && !regionsDiffer(cell, after) ? 0.0 : excess.x + excess.y;
    return Jump(probe, size, flank, 0.5 * (excess.y - excess.x) / max(size, 1e-9), (isRidge || rises.y >= rises.w && rises.z > rises.x) && size > 0.0,
                isRidge ? 0.5 + 0.5 * falls.y / (falls.x + falls.y) : 0.0);
}

// Along the axis that runs more nearly across the edge.
Jump jumpAt(bool isOfRegions, int cell) {
    Jump best;
    float most = -1.0;
    for (int axis = 0; axis < 2; axis++) {
        int stride = axis == 0 ? 1 : SIDE, along = SIDE + 1 - stride;
        Jump jump = jumpAcross(isOfRegions, cell, stride);
        // At one sample, the corner of a step has the same jump both ways. The rows beside it tell them apart.
        float size = jump.size;
        for (int side = -1; side <= 1 && size > 0.0 && SAMPLES == 1; side += 2) {
            vec2 ends = vec2(signalAt(jump.probe, cell + side * along - stride), signalAt(jump.probe, cell + side * along + stride));
            if (max(ends.x, ends.y) != UNKNOWN) size += 0.25 * clamp(ends.y - ends.x - 2.0 * jump.flank, 0.0, jump.size);
        }
        // Near a diagonal, either will do. A ridge also has small jumps along it.
        size *= jump.toRidge > 0.0 ? 3.0 : jump.isPeak ? 1.5 : 1.0;
        if (size > most) best = jump;
        most = max(most, size);
    }
    return best;
}

LineFit fitJump(Jump jump) {
    const vec4 PLACES = vec4(-1.5, -0.5, 0.5, 1.5);
    Rows rows = firstRow(jump.offset);
    float expected, trust;
    for (int i = 0; i < 4; i++) {
        int row = ROWS[i];
        if (abs(row) == 1) {
            expected = jump.offset;
            trust = 1.0;
        } else {
            // A steep edge runs out of the row.
            trust *= clamp(2.5 - 2.0 * abs(expected), 0.0, 1.0);
        }
        vec4 rises = differences(jump.probe, jump.probe.cell + row * (SIDE + 1 - jump.probe.stride));
        vec4 excess = max(mix(rises, vec4(0.0), equal(rises, vec4(UNKNOWN))) - jump.flank, 0.0) * clamp(4.0 - 2.0 * abs(PLACES - expected), 0.0, 1.0);
        float found = dot(excess, vec4(1.0));
        expected = dot(excess, PLACES) / max(found, 1e-9);
        trust *= clamp(2.0 * found / jump.size - 0.5, 0.0, 1.0);
        addRow(rows, row, expected, trust);
    }
    LineFit fit = fitRows(rows);
    fit.offset += jump.toRidge;
    return fit;
}

// Without samples, two flat faces still tell exactly where they meet.
float offsetByPlanes(Jump jump, float otherwise) {
    int stride = jump.probe.stride, first = jump.probe.cell - (jump.offset < 0.0 ? stride : 0), second = first + stride;
    vec3 rises = vec3(zAt(first) - zAt(first - stride), zAt(second) - zAt(first), zAt(second + stride) - zAt(second));
    bool areTwoFaces = normalWords[first] != normalWords[second] && abs(rises.x - rises.z) > 0.1 * pixelZ
        && max(distance(normalAt(first), normalAt(first - stride)), distance(normalAt(second), normalAt(second + stride))) < 0.1;
    float across = (rises.y - rises.z) / (rises.x - rises.z);
    return areTwoFaces && abs(across - 0.5) < 0.6 ? across - float(jump.offset < 0.0) : otherwise;
}
