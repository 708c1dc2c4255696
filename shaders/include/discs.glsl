// Finds the nearest of a line's discs for a 2x2 quad of pixels, in one of two ways.
//
// Measuring takes a square root for each disc and pixel. Ranking takes none, and serves the usual line, which
// needs its distance only near its rim. A disc of radius r at distance d reaches a rim of width w when
// d^2 - (2w + r)r <= w^2, so the left side orders the discs exactly there. Less the pixel's own x^2 + y^2 it
// is linear in x and y, and only the winner is measured.
#ifndef DISCS_GLSL
#define DISCS_GLSL

#include "ash_outline_mask.glsl"
#include "line.glsl"

const float FAR = 1e4;
// A rank has 5 bits of fraction, and below them the 7 bits of its disc's radius.
const int RANK_UNIT = 1 << 12;
const int FAR_RANK = 400000 * RANK_UNIT;

struct Ruler {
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
Ruler rulerFor(Line line, ivec2 corner, ivec2 local, bvec4 inside) {
    Ruler ruler;
    ruler.square = lineHas(line.flags, LINE_SQUARE);
    ruler.ranks = line.solidTo >= 1.5 && line.band.w >= 1.0 && line.gridCell == 0.0 && !ruler.square;
    ruler.local = local;
    ruler.x = vec2(local.x) + vec2(0, 1);
    ruler.y = vec2(local.y) + vec2(0, 1);
    if (line.gridCell > 0.0) {
        vec2 origin = line.gridOrigin - vec2(corner) - 0.5;
        ruler.x = (floor((ruler.x - origin.x) / line.gridCell) + 0.5) * line.gridCell + origin.x;
        ruler.y = (floor((ruler.y - origin.y) / line.gridCell) + 0.5) * line.gridCell + origin.y;
    }
    ruler.inside = ivec4(inside);
    // Under the art, the first pixel matters more than where the line ends.
    float inner = lineHas(line.flags, LINE_ON_ART) ? max(line.band.x + 0.5 / line.band.y, -line.reach.x) : 0.0;
    ruler.rims = vec2(line.band.z - 0.5 / line.band.w, min(inner, -1.0));
    return ruler;
}

// To rank: the factors of x and y, the constant, and what to add inside. To measure: the position, and what to
// add to the distance from outside and from inside. A cut disc is no edge to the inside.
ivec4 packDisc(Ruler ruler, ivec2 position, uint inset, bool cut) {
    float radius = ashOutlineDecodeInset(inset);
    if (!ruler.ranks) return floatBitsToInt(vec4(position, -radius, cut ? FAR : radius));
    ivec2 bias = ivec2(round(-32.0 * (2.0 * ruler.rims + radius) * radius)) << 7;
    int constant = (position.x * position.x + position.y * position.y) * RANK_UNIT + bias.x + int(inset);
    return ivec4(position * (-2 * RANK_UNIT), constant, cut ? FAR_RANK - constant : bias.y - bias.x);
}

ivec4 noDisc(Ruler ruler) { return ivec4(ruler.ranks ? FAR_RANK : floatBitsToInt(FAR)); }

ivec4 rankDisc(Ruler ruler, ivec4 disc) {
    int upper = disc.z + disc.x * ruler.local.x + disc.y * ruler.local.y, lower = upper + disc.y;
    return ivec4(upper, upper + disc.x, lower, lower + disc.x) + ruler.inside * disc.w;
}

ivec4 nearerDisc(Ruler ruler, ivec4 bits, ivec4 best) {
    vec4 disc = intBitsToFloat(bits);
    vec2 dx = abs(ruler.x - disc.x), dy = abs(ruler.y - disc.y);
    vec4 squares = (dx * dx + 1e-12).xyxy + (dy * dy).xxyy;
    vec4 lengths = ruler.square ? max(dx.xyxy, dy.xxyy) : squares * inversesqrt(squares);
    return floatBitsToInt(min(intBitsToFloat(best), lengths + mix(disc.zzzz, disc.wwww, bvec4(ruler.inside))));
}

vec4 distanceTo(Ruler ruler, ivec4 best) {
    if (!ruler.ranks) return intBitsToFloat(best);
    uvec4 inset = uvec4(best) & 0x7fu;
    vec4 radius = vec4(ashOutlineDecodeInset(inset.x), ashOutlineDecodeInset(inset.y),
                       ashOutlineDecodeInset(inset.z), ashOutlineDecodeInset(inset.w));
    vec4 rim = mix(ruler.rims.xxxx, ruler.rims.yyyy, bvec4(ruler.inside));
    vec4 squares = round(vec4(best >> 7) / 32.0 + (2.0 * rim + radius) * radius);
    return sqrt(squares + (ruler.x * ruler.x).xyxy + (ruler.y * ruler.y).xxyy) - sign(rim) * radius;
}

#endif
