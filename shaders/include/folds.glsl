// Where a solid passes in front of itself.
//
// Among the samples along a row, a fold is one wide gap in depth. A face, however steep, spreads its samples evenly. So
// the gap measures the step to within a fraction of the slope, and hardly changes as the edge slides through a pixel.

shared uint rangeWords[SAMPLES > 1 ? ART_CELLS : 1];

// Sizes here are in pixels' worth of distance.
struct Gap {
    float size;
    // From the row's middle, in strides.
    float place;
};

struct Fold {
    // Toward the farther side.
    int stride;
    LineFit fit;
    float step;
    // The share of its width that a line can have there.
    float scale;
};

DepthRange rangeAt(int cell) { return unpackRange(SAMPLES > 1 ? rangeWords[cell] : 0u); }

float riseTo(int cell, int from) { return (zAt(cell) - zAt(from)) / pixelZ; }

// The widest gap within a pixel, or between it and the next.
float widestGap(int cell, int stride) {
    DepthRange range = rangeAt(cell);
    return isShown(cell) && isShown(cell + stride) ? max(range.gap, riseTo(cell + stride, cell) - range.depth) : 0.0;
}

// The share of a pixel that lies more than `level` behind the nearest sample of another.
float shareBeyond(int cell, int from, float level) {
    DepthRange range = rangeAt(cell);
    level -= riseTo(cell, from);
    return level < 0.0 ? 1.0 : level < range.depth ? range.beyond : 0.0;
}

// The gap whose nearer side is this pixel.
Gap gapAt(int cell, int stride) {
    DepthRange range = rangeAt(cell);
    float size = widestGap(cell, stride), level = size > range.gap ? range.depth + size / 2.0 : range.depth / 2.0;
    vec3 shares = vec3(isShown(cell - stride) ? shareBeyond(cell - stride, cell, level) : 0.0, shareBeyond(cell, cell, level), shareBeyond(cell + stride, cell, level));
    return Gap(shares.z > shares.x ? size : 0.0, 1.5 - shares.x - shares.y - shares.z);
}

// The slopes of the surfaces before and after that gap, and along it. Negative where the row is too short to tell.
vec3 slopesAt(int cell, int stride) {
    // Toward its outline, a round surface gets this much steeper with its last pixel.
    const float STEEPENING = 3.0;
    bvec2 goesOn = bvec2(isShown(cell - stride), isShown(cell + 2 * stride));
    if (SAMPLES == 1 ? !all(goesOn) : !goesOn.y && coverageOf(keys[cell + stride]) <= 0.5) return vec3(-1.0);
    int along = SIDE + 1 - abs(stride);
    // A surface keeps its slope for two pixels, where there are two. What does not is another step.
    vec2 slopes = vec2(riseTo(cell, cell - stride), riseTo(cell + 2 * stride, cell + stride));
    if (isShown(cell - 2 * stride)) slopes.x = min(slopes.x, riseTo(cell - stride, cell - 2 * stride));
    if (isShown(cell + 3 * stride)) slopes.y = min(slopes.y, riseTo(cell + 3 * stride, cell + 2 * stride));
    // On a sliver, one pixel's samples must tell.
    if (!goesOn.x) slopes.x = 4.0 * (rangeAt(cell).depth - rangeAt(cell).gap);
    if (!goesOn.y) slopes.y = max(2.0 * rangeAt(cell + stride).depth, STEEPENING * slopes.x);
    vec2 sideways = abs(vec2(isShown(cell - along) ? riseTo(cell - along, cell) : UNKNOWN, isShown(cell + along) ? riseTo(cell + along, cell) : UNKNOWN));
    return vec3(max(slopes, 0.0), SAMPLES > 1 ? min(min(sideways.x, sideways.y), 1e9) : 0.0);
}

// The widest gap that those slopes leave between samples with no step at all.
float gapOfSlopes(vec3 slopes) { return length(vec2(max(slopes.x, slopes.y), slopes.z)) * (SAMPLES == 1 ? 1.0 : SAMPLES == 2 ? 0.71 : 0.56); }

// The gap that continues one of this size into another row.
Gap gapNear(int middle, int stride, float expected, float size) {
    int first = clamp(int(floor(expected - 0.75)), -2, 0), best = first;
    float most = -1.0;
    for (int i = first; i < first + 3; i++) {
        float fit = min(widestGap(middle + i * stride, stride) / size, 0.9) - 0.1 * abs(float(i) + 0.25 - expected);
        if (fit > most) best = i;
        most = max(most, fit);
    }
    Gap gap = gapAt(middle + best * stride, stride);
    return Gap(gap.size, gap.place + float(best));
}

Fold foldAcross(int cell, int stride, float least) {
    // The tip of any face makes a step of TIP, and a step of PLAIN needs little length.
    const float TIP = 1.0, PLAIN = 6.0;
    Fold fold = Fold(stride, LineFit(0.0, 0.0, 0.0), 0.0, 0.0);
    Gap own = gapAt(cell, stride);
    vec3 slopes = slopesAt(cell, stride);
    // A gap may also come of a slope along the edge. Then the row itself does not step.
    float rise = max(riseTo(cell + stride, cell), isShown(cell + 2 * stride) ? riseTo(cell + 2 * stride, cell + stride) : 0.0);
    float sureness = min((own.size - depthStepAt(abs(zAt(cell))) / pixelZ) / max(gapOfSlopes(slopes), TIP) - 1.1, 2.0 * (rise - max(slopes.x, slopes.y) - TIP / 2.0) / own.size - 0.25);
    if (own.size <= least || sureness <= 0.0 || slopes.x < 0.0 || abs(own.place) > 0.8) return fold;

    Rows rows = firstRow(own.place);
    vec2 sums = vec2(own.size, 1.0);
    float expected, trust;
    for (int i = 0; i < 4; i++) {
        int row = ROWS[i];
        if (abs(row) == 1) {
            expected = own.place;
            trust = 1.0;
        }
        Gap gap = gapNear(cell + row * (SIDE + 1 - abs(stride)), stride, expected, own.size);
        trust *= clamp(3.5 - 2.0 * abs(gap.place - expected), 0.0, 1.0) * clamp(4.0 * gap.size / own.size - 1.0, 0.0, 1.0);
        // Where it passes in front of something else, the step is another.
        sums += vec2(min(gap.size, 1.5 * own.size), 1.0) * trust;
        addRow(rows, row, gap.place, trust);
        expected = 2.0 * gap.place - own.place;
    }
    fold.fit = fitRows(rows);
    fold.step = sums.x / sums.y - (slopes.x + slopes.y) / float(2 * SAMPLES);
    fold.scale = clamp(1.5 * sureness, 0.0, 1.0) * clamp(0.5 * sums.y - 1.25 + min(fold.step / PLAIN, 0.75), 0.0, 1.0);
    return fold;
}

// Along the axis that runs more nearly across the edge. Steps under `least` are not looked at.
Fold foldAt(int cell, float least) {
    Fold best = Fold(1, LineFit(0.0, 0.0, 0.0), 0.0, 0.0);
    float most = 0.0;
    for (int i = 0; i < 4; i++) {
        int stride = NEIGHBOURS[i];
        if (widestGap(cell, stride) <= least) continue;
        Fold fold = foldAcross(cell, stride, least);
        float score = fold.scale * min(fold.step, 8.0 * least) * fold.fit.agreed / (2.0 + abs(fold.fit.slope));
        if (score > most) best = fold;
        most = max(most, score);
    }
    return best;
}
