// A distance line's style, and how it turns signed distance into coverage.
#ifndef LINE_GLSL
#define LINE_GLSL

const uint NO_LINE = 0xffffu;

const uint LINE_HARD = 1u;
const uint LINE_FILL = 2u;
const uint LINE_SQUARE = 4u;
// Lies on its art and not behind it.
const uint LINE_ON_ART = 8u;
// Scenery does not hide it.
const uint LINE_IGNORES_SCENERY = 16u;
// Moved, and must keep off its own art, since nothing else would stop it from showing there.
const uint LINE_SPARES_ART = 32u;
// Reaches under its art, which will be in front of it.
const uint LINE_UNDER_ART = 64u;
// No line, but the `hidden_fill` of its silhouette.
const uint LINE_HIDDEN_FILL = 128u;
// Each stretch has the width that `worldWidth` gives at its own depth.
const uint LINE_TAPERS = 256u;
// Not even the art that casts it need be visible.
const uint LINE_OVERLAY = 512u;

// These describe the silhouette, and are the same on all of its lines.
const uint SHAPE_FILLED = 0x10000u;
const uint SHAPE_LINED_INSIDE = 0x20000u;
// No line from behind shows within it.
const uint SHAPE_HIDES = 0x40000u;
const uint SHAPE_HAS_DEPTH = 0x80000u;
// Each stretch of line lies at the depth of its own edge.
const uint SHAPE_FOLLOWED = 0x100000u;
// Covered art casts a line too, which only the line's own depth hides.
const uint SHAPE_CASTS_COVERED = 0x200000u;
const uint SHAPE_XRAYED = 0x400000u;
const uint SHAPE_BLOCKS_XRAY = 0x800000u;
const uint SHAPE_SOME_OPAQUE = 0x1000000u;
const uint SHAPE_ALL_OPAQUE = 0x2000000u;
// Its art is opaque but at its edges, and covers every line of its own.
const uint SHAPE_BACKED = 0x4000000u;
// It is in the mask of `veils.glsl` too.
const uint SHAPE_AMONG_VEILS = 0x8000000u;

// A silhouette's lines are consecutive, front first, and the first one's index is its id in the mask.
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
    float width;
    uint effect;
    // In world units, then its least and most in pixels.
    vec3 worldWidth;
    // The least step in distance that gets an inner line, or 0.
    float inner;
    float zBias;
    float opacity;

    // From here on, the silhouette's.
    uint lineCount;
    uint mask;
    // How far from an edge pixel, in whole pixels, any of its lines can be.
    uint spread;
    // How far its lines come forward, in pixels' worth of distance.
    float allowance;
    float leastInner;
    // Of its nearest art, and of the nearest that any of its lines can be.
    float artDepth;
    float frontDepth;
    // What its parts carry as `vLine`, and the same for the first member of its group.
    uint subject;
    uint family;
    // Where `boxes` has its bounds in the world, then where its fading picture is, then the bounds of its parts.
    uint firstBox;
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

const float FULL_COVERAGE = 4095.0;

uvec4 encodeCoverage(vec4 coverage) { return uvec4(coverage * FULL_COVERAGE + 0.5); }

#endif
