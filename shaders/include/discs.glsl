// Finds the nearest of a line's discs for a 2x2 quad of pixels, in one of two ways.
//
// Measuring takes a square root for each disc and pixel. Ranking takes none, and serves the usual line, which
// needs its distance only near its rim. A disc of radius r at distance d reaches a rim of width w when
// d^2 - (2w + r)r <= w^2, so the left side orders the discs exactly there. Less the pixel's own x^2 + y^2 it
// is linear in x and y, and only the winner is measured.
#ifndef DISCS_GLSL
#define DISCS_GLSL

#include "seeds.glsl"

const float FAR = 1e4;
// A rank has 5 bits of fraction, and below them the 7 bits of its disc's radius.
const int RANK_UNIT = 1 << 12;
const int FAR_RANK = 400000 * RANK_UNIT;

// How one line measures distance for one quad.
struct Metric {
    bool ranks;
    bool square;
    // The quad's corner in its tile, and its columns and rows as the line's grid moves them.
    ivec2 local;
    vec2 x;
    vec2 y;
    // 1 for each pixel that lies inside the silhouette.
    ivec4 inside;
    // The rims' signed distances: outside, then inside.
    vec2 rims;
};

// `corner` is the tile's, in the viewport, less the line's offset.
Metric metricFor(Line line, ivec2 corner, ivec2 local, bvec4 inside) {
    Metric metric;
    metric.square = lineHas(line.flags, LINE_SQUARE);
    metric.ranks = line.solidTo >= 1.5 && line.band.w >= 1.0 && line.gridCell == 0.0 && !metric.square;
    metric.local = local;
    metric.x = vec2(local.x) + vec2(0, 1);
    metric.y = vec2(local.y) + vec2(0, 1);
    if (line.gridCell > 0.0) {
        vec2 origin = line.gridOrigin - vec2(corner) - 0.5;
        metric.x = (floor((metric.x - origin.x) / line.gridCell) + 0.5) * line.gridCell + origin.x;
        metric.y = (floor((metric.y - origin.y) / line.gridCell) + 0.5) * line.gridCell + origin.y;
    }
    metric.inside = ivec4(inside);
    // Under the art, the first pixel matters more than where the line ends.
    float inner = lineHas(line.flags, LINE_ON_ART) ? max(line.band.x + 0.5 / line.band.y, -line.reach.x) : 0.0;
    metric.rims = vec2(line.band.z - 0.5 / line.band.w, min(inner, -1.0));
    return metric;
}

// To rank: the factors of x and y, the constant, and what to add inside. To measure: the position, and what to
// add to the distance from outside and from inside. A cut disc is no edge to the inside.
ivec4 packDisc(Metric metric, ivec2 position, uint bits, bool cut) {
    float radius = decodeRadius(bits);
    if (!metric.ranks) return floatBitsToInt(vec4(position, -radius, cut ? FAR : radius));
    ivec2 bias = ivec2(round(-32.0 * (2.0 * metric.rims + radius) * radius)) << 7;
    int constant = (position.x * position.x + position.y * position.y) * RANK_UNIT + bias.x + int(bits);
    return ivec4(position * (-2 * RANK_UNIT), constant, cut ? FAR_RANK - constant : bias.y - bias.x);
}

ivec4 noDisc(Metric metric) { return ivec4(metric.ranks ? FAR_RANK : floatBitsToInt(FAR)); }

ivec4 rankDisc(Metric metric, ivec4 disc) {
    int upper = disc.z + disc.x * metric.local.x + disc.y * metric.local.y, lower = upper + disc.y;
    return ivec4(upper, upper + disc.x, lower, lower + disc.x) + metric.inside * disc.w;
}

vec4 lengthsTo(Metric metric, vec2 centre) {
    vec2 dx = abs(metric.x - centre.x), dy = abs(metric.y - centre.y);
    vec4 squares = (dx * dx + 1e-12).xyxy + (dy * dy).xxyy;
    return metric.square ? max(dx.xyxy, dy.xxyy) : squares * inversesqrt(squares);
}

vec4 measureDisc(Metric metric, ivec4 bits) {
    vec4 disc = intBitsToFloat(bits);
    return lengthsTo(metric, disc.xy) + mix(disc.zzzz, disc.wwww, bvec4(metric.inside));
}

vec4 distanceTo(Metric metric, ivec4 best) {
    if (!metric.ranks) return intBitsToFloat(best);
    uvec4 bits = uvec4(best) & 0x7fu;
    vec4 radius = vec4(decodeRadius(bits.x), decodeRadius(bits.y), decodeRadius(bits.z), decodeRadius(bits.w));
    vec4 rim = mix(metric.rims.xxxx, metric.rims.yyyy, bvec4(metric.inside));
    vec4 squares = round(vec4(best >> 7) / 32.0 + (2.0 * rim + radius) * radius);
    return sqrt(squares + (metric.x * metric.x).xyxy + (metric.y * metric.y).xxyy) - sign(rim) * radius;
}

#endif
