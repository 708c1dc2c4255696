#version 450
// `stencil-mark` and `stencil-outline`: keeps a pixel whose own alpha is at most 0.5 and whose nine taps add
// up to 0.02. The outline pass repeats the test, so that no character paints another's marks.

// A character's picture is drawn elsewhere than the viewport.
#define LINE_POSITION (gl_FragCoord.xy * batch.clipTransform.xy + batch.clipTransform.zw)
#include "part.glsl"
#include "line_color.glsl"
#include "stencil.glsl"
#include "texture.glsl"

STENCIL_VARYINGS(in)
#ifdef OUTLINE
layout(location = 0) out vec4 outColor;
#endif

// The words just before a mesh's vertices: see `assets/footprint.rs`.
const uint FOOTPRINT_WORDS = 36u;

float alphaAt(Lookup lookup, vec2 texel) {
    float alpha = readTexture(partTexture, lookup, texel).a;
    return has(vFlags, PART_MASKED) ? step(partThreshold(), alpha * vColor.a) : alpha;
}

// Whether the part's own triangles show this texel.
bool onPart(Lookup lookup, vec2 texel, vec2 pixelSize) {
    // A pixel on the very edge gets a line, since the rasteriser may not give it any art.
    if (has(vFlags, PART_SPRITE)) return all(greaterThan(min(texel, lookup.size - texel), pixelSize / 64.0));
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
    vec2 pixelSize = abs(texelsPerPixel[0]) + abs(texelsPerPixel[1]);
    // A grown sprite's centre is a tap as well, and a shifted copy's own texel is its only one.
    float centreAlpha = alphaAt(lookup, centre);
    if (centreAlpha > 0.5 && onPart(lookup, centre, pixelSize)) return false;

    float tint = (has(vFlags, PART_MASKED) ? 1.0 : vColor.a) * partOpacity();
    mat2 taps = texelsPerPixel * mat2(vTaps);
    // Settles a tap on the region's edge as the rasteriser would: the top and the left are inside.
    vec2 nudge = (texelsPerPixel[0] + texelsPerPixel[1] / 2.0) / 256.0;
    float sum = grown && insideRegion(lookup, vTexel + nudge) ? centreAlpha : 0.0;
    for (uint tap = 0u; tap < (grown ? 8u : 1u) && sum * tint < 0.02; tap++) {
        vec2 texel = grown ? vTexel + taps * tapDirection(tap, vDiagonalAndWidth.x) : vTexel;
        if (!grown || insideRegion(lookup, texel + nudge)) sum += alphaAt(lookup, texel);
    }
    return sum * tint >= 0.02;
}

void main() {
    mat2 texelsPerPixel = partTexelsPerPixel();
    // The line's own depth would let through what the near and far planes cut from the art.
    bool clipped = vTrueDepth.x < 0.0 || vTrueDepth.x > vTrueDepth.y;
    if (clipped || facesAway() || !isLine(texelsPerPixel)) discard;
#ifdef OUTLINE
    vec4 color = shadeLine(frameVec4(vLine), frameWords[vLine + STYLE_EFFECT], 0.0, vDiagonalAndWidth.y);
    if (color.a < 0.5) discard;
    outColor = color / color.a;
#endif
}
