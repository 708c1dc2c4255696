#version 450
// `stencil-mark` and `stencil-outline`: keeps a pixel whose own alpha is at most 0.5 and whose nine taps add
// up to 0.02. The outline pass repeats the test, so that no character paints another's marks.

// A character's picture is drawn elsewhere than the viewport.
#define LINE_POSITION (gl_FragCoord.xy - vec2(batch.origin))
#include "part.glsl"
#include "line_color.glsl"
#include "stencil.glsl"
#include "texture.glsl"

STENCIL_VARYINGS(in)
layout(constant_id = 1) const bool PAINTS = false;
layout(location = 0) out vec4 outColor;

// The words just before a mesh's vertices: see `assets/footprint.rs`.
const uint FOOTPRINT_WORDS = 36u;

float alphaAt(Lookup lookup, vec2 texel) {
    float alpha = readTexture(partTexture, lookup, texel).a;
    return has(vFlags, PART_MASKED) ? step(partThreshold(), alpha * vColor.a) : alpha;
}

// Whether the part's own triangles show this texel.
bool onPart(Lookup lookup, vec2 texel, mat2 texelsPerPixel) {
    if (has(vFlags, PART_SPRITE)) return all(greaterThan(min(texel, lookup.size - texel), edgeDoubt(texelsPerPixel)));
    if (!has(vFlags, PART_FOOTPRINT)) return false;
    uint at = vExtra - FOOTPRINT_WORDS;
    vec4 grid = uintBitsToFloat(uvec4(meshWord(vFlags, at), meshWord(vFlags, at + 1u),
                                      meshWord(vFlags, at + 2u), meshWord(vFlags, at + 3u)));
    vec2 cell = (texel / lookup.size - grid.xy) * grid.zw;
    if (!all(lessThan(abs(cell - 16.0), vec2(15.999)))) return false;
    return (meshWord(vFlags, at + 4u + uint(cell.y)) >> uint(cell.x) & 1u) != 0u;
}

bool isLine(mat2 texelsPerPixel) {
    if (has(vFlags, PART_OPAQUE)) return true;
    Lookup lookup = beginLookup(partTexture, vImage, vFlags, texelsPerPixel);
    bool grown = has(vFlags, PART_AFFINE);
    vec2 centre = grown ? vTexel : vTexel + texelsPerPixel * vTaps.xy;
    // A grown sprite's centre is a tap as well, and a shifted copy's own texel is its only one.
    float centreAlpha = alphaAt(lookup, centre);
    if (centreAlpha > 0.5 && onPart(lookup, centre, texelsPerPixel)) return false;

    float tint = (has(vFlags, PART_MASKED) ? 1.0 : vColor.a) * partOpacity();
    mat2 taps = texelsPerPixel * mat2(vTaps);
    vec2 nudge = edgeNudge(texelsPerPixel);
    float sum = grown && insideRegion(lookup, vTexel + nudge) ? centreAlpha : 0.0;
    for (uint tap = 0u; tap < (grown ? 8u : 1u) && sum * tint < 0.02; tap++) {
        vec2 texel = grown ? vTexel + taps * tapDirection(tap, vDiagonal) : vTexel;
        if (!grown || insideRegion(lookup, texel + nudge)) sum += alphaAt(lookup, texel);
    }
    return sum * tint >= 0.02;
}

bool isInRegion(vec2 place) { return max(abs(place.x), abs(place.y)) < 1.0; }

float spriteTap(vec2 offset) {
    if (!isInRegion(vInRegion + offset * vRegion.xy)) return 0.0;
    return readSprite(vLevelPositions + offset.xyxy * vLevelScales).a;
}

// The same rule, for a run of sprites.
bool isSpriteLine() {
    float sum = readSprite(vLevelPositions).a;
    if (sum > 0.5 && all(lessThan(abs(vInRegion), vRegion.zw))) return false;
    if (!isInRegion(vInRegion)) sum = 0.0;
    float enough = 0.02 / vAlpha;
    // The four axes take their turns in `axes.xy`, since indexing an array is slow.
    vec4 axes = vTaps, diagonals = vDiagonal * (vTaps.xyxy + vec4(vTaps.zw, -vTaps.zw));
    for (int pair = 0; pair < 4 && sum < enough; pair++) {
        sum += spriteTap(axes.xy) + spriteTap(-axes.xy);
        axes = vec4(axes.zw, diagonals.xy);
        diagonals.xy = diagonals.zw;
    }
    return vAlpha > 0.0 && sum >= enough;
}

void main() {
    mat2 texelsPerPixel = partTexelsPerPixel();
    // The line's own depth would let through what the near and far planes cut from the art.
    bool clipped = MAY_BE_CUT && (vTrueDepth.x < 0.0 || vTrueDepth.x > vTrueDepth.y);
    if (clipped || facesAway() || !(SPRITE_RUN ? isSpriteLine() : isLine(texelsPerPixel))) discard;
    if (!PAINTS) return;
    vec4 color = shadeLine(frameVec4(vLine), frameWords[vLine + STYLE_EFFECT], 0.0, vWidth);
    if (color.a < 0.5) discard;
    outColor = color / color.a;
}
