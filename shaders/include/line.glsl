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
const uint LINE_SCALES = 256u;
// Not even the art that casts it need be visible.
const uint LINE_OVERLAY = 512u;
// Drawn in its fading character's picture, and not on the target.
const uint LINE_IN_PICTURE = 1024u;
// Runs within its silhouette, along folds. With the second, along creases and borders too.
const uint LINE_INNER = 2048u;
const uint LINE_CENTRED = 4096u;
// A line that takes the colours of styles, or a style that has one.
const uint LINE_STYLE_COLOR = 8192u;

// These describe the silhouette, and are the same on all of its lines.
// All of its lines are hard.
const uint SHAPE_HARD = 0x8000u;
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
// No x-ray shows through it: it is a blocker, or has x-ray itself.
const uint SHAPE_STOPS_XRAY = 0x800000u;
const uint SHAPE_SOME_OPAQUE = 0x1000000u;
const uint SHAPE_ALL_OPAQUE = 0x2000000u;
// Its art is opaque but at its edges, and covers every line of its own.
const uint SHAPE_COVERS_LINES = 0x4000000u;
// Flat art under a 3D camera. Among its like, and among blended parts, it sorts by `place` and not by depth.
const uint SHAPE_PLANAR = 0x8000000u;
// An id under a camera that 2D art has too. Where its depth is level it is taken for that, and gets no allowance.
const uint SHAPE_MAY_BE_FLAT = 0x10000000u;
const uint SHAPE_HIDDEN_FILL = 0x20000000u;
const uint SHAPE_BORDERED = 0x40000000u;
// Some of its pieces have a style. A line of no width lacks this.
const uint SHAPE_STYLED = 0x80000000u;

// A silhouette's lines are consecutive, front first, and the first one's index is its id in the layers.
struct Line {
    // Premultiplied, in the target's encoding.
    vec4 color;
    vec4 hiddenColor;
    // Where coverage starts to rise and how fast, then where it ends and how fast it fell.
    vec4 band;
    // How far inside and outside the silhouette the distance matters.
    vec2 reach;
    // Where the line lies, unless it follows a surface.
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
    // Before its limits, and with LINE_SCALES in world units. Then its least and its most, in pixels.
    vec3 worldWidth;
    // For LINE_INNER: the step in distance from which a fold has the full width, or 0.
    float inner;
    // For ids: how far behind its edge each stretch lies, in world units.
    float zBias;
    float opacity;
    // Among all parts and lines, from the back.
    uint place;

    // From here on, the silhouette's.
    uint lineCount;
    uint layer;
    // How far from an edge pixel, in whole pixels, any of its lines can be.
    uint spread;
    // How far its lines come forward, in pixels' worth of distance.
    float allowance;
    float leastInner;
    // The nearest that any of its lines can be, or any line with a higher id.
    float frontDepth;
    // What its parts carry as `vLine`, and the same for the first member of its group.
    uint subject;
    uint family;
    // Of flat art's front. This and `depth` hold at the viewport's top left, and grow by `slope` a pixel.
    float artDepth;
    vec2 slope;
    // Its styles are records after all lines. Each has a colour, and as its width a share of the widest.
    uint firstStyle;
    // The line's own share of the art's colour, and the sine of half the least angle of a crease.
    uint artColorAndCrease;
};

bool lineHas(uint flags, uint flag) { return (flags & flag) != 0u; }

bvec4 lineHas(uvec4 flags, uint flag) { return notEqual(flags & flag, uvec4(0u)); }

vec4 ramp(vec4 rise, vec4 slope) {
    vec4 share = clamp(rise * slope, 0.0, 1.0);
    return mix(share, share * share * (3.0 - 2.0 * share), lessThan(slope, vec4(1.0)));
}

// The band's four numbers are its columns, and may differ from pixel to pixel.
vec4 lineCoverage(mat4 band, uint flags, vec4 distance) {
    vec4 coverage = ramp(distance - band[0], band[1]) + ramp(band[2] - distance, band[3]) - 1.0;
    if (lineHas(flags, LINE_FILL)) coverage = max(coverage, 0.0) + clamp(0.5 - distance, 0.0, 1.0) * step(0.0, band[0] + 0.5);
    return lineHas(flags, LINE_HARD) ? step(0.5, coverage) : clamp(coverage, 0.0, 1.0);
}

mat4 evenBand(vec4 band) { return mat4(band.xxxx, band.yyyy, band.zzzz, band.wwww); }

const float FULL_COVERAGE = 4095.0;

uvec4 encodeCoverage(vec4 coverage) { return uvec4(coverage * FULL_COVERAGE + 0.5); }

#endif
