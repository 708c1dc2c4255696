// A distance line's style, and how it turns signed distance into coverage.
#ifndef LINE_GLSL
#define LINE_GLSL

const uint NO_LINE = 0xffffu;

const uint LINE_HARD = 1u;
const uint LINE_FILL = 2u;
const uint LINE_SQUARE = 4u;
// Lies on its art and not behind it.
const uint LINE_ON_ART = 8u;
const uint LINE_IGNORES_DEPTH = 16u;
// Moved, and must keep off its own art, since nothing else would stop it from showing there.
const uint LINE_SPARES_ART = 32u;

struct Line {
    // Premultiplied, in the target's encoding.
    vec4 color;
    vec4 hiddenColor;
    // Where coverage starts to rise and how fast, then where it ends and how fast it fell.
    vec4 band;
    // How far inside and outside the silhouette the distance matters.
    vec2 reach;
    float depth;
    uint flags;
    ivec2 offset;
    vec2 gridOrigin;
    // The size of a texel in pixels where the line keeps to the texel grid, and otherwise 0.
    float gridCell;
    // Outside pixels up to this distance are wholly covered, so any one edge that near settles a tile.
    float solidTo;
    // How much this line shows, and how much it hides of the lines behind it.
    float strength;
    float cover;
    float width;
    uint effect;
    float zBias;
    // How far from an edge pixel, in whole pixels, the line can be.
    uint spread;
};

bool lineHas(uint flags, uint flag) { return (flags & flag) != 0u; }

vec4 ramp(vec4 rise, float slope) {
    vec4 share = clamp(rise * slope, 0.0, 1.0);
    return slope < 1.0 ? share * share * (3.0 - 2.0 * share) : share;
}

vec4 lineCoverage(vec4 band, uint flags, vec4 distance) {
    vec4 coverage = ramp(distance - band.x, band.y) + ramp(band.z - distance, band.w) - 1.0;
    if (lineHas(flags, LINE_FILL)) coverage = max(coverage, 0.0) + clamp(0.5 - distance, 0.0, 1.0) * step(0.0, band.x + 0.5);
    return lineHas(flags, LINE_HARD) ? step(0.5, coverage) : clamp(coverage, 0.0, 1.0);
}

// Twelve bits over the line's reach: 1/16 px at the widest.
uvec4 encodeDistance(vec2 reach, vec4 distance) { return uvec4((distance + reach.x) * (4095.0 / (reach.x + reach.y)) + 0.5); }

float decodeDistance(vec2 reach, uint code) { return float(code) * ((reach.x + reach.y) / 4095.0) - reach.x; }

#endif
