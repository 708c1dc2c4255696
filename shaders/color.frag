#version 450
// `opaque` and `transparent`: a part's premultiplied colour.

#include "lighting.glsl"
#include "normals.glsl"
#include "srgb.glsl"
#include "texture.glsl"
#ifdef BEHIND_LINES
#define TILE_SET 2
#include "paint.glsl"
#else
layout(constant_id = 1) const uint VARIANT = 0u;
#endif
const bool WRITES_BLENDED_DEPTH = (VARIANT & 4u) != 0u;

// Its clip's, or its shade's.
layout(set = 1, binding = 5) uniform sampler2D secondTexture;
layout(location = 5) in vec4 vWorldAndPlace;
#define vWorld vWorldAndPlace.xyz
layout(location = 6) in vec3 vNormal;
layout(location = 7) noperspective in vec4 vLevelPositions;
layout(location = 8) flat in vec4 vSpriteTint;
layout(location = 0) out vec4 outColor;

vec4 inTargetEncoding(vec4 texel) {
    bool straight = has(vFlags, PART_STRAIGHT_ALPHA);
    if (has(vFlags, PART_GAMMA_TEXELS) != GAMMA_TARGET) {
        // Colour above alpha is a glow, which this divisor keeps.
        float divisor = straight ? 1.0 : max(max(texel.r, texel.g), max(texel.b, max(texel.a, 1e-6)));
        vec3 color = texel.rgb / divisor;
        texel.rgb = (GAMMA_TARGET ? encodeSrgb(color) : decodeSrgb(color)) * divisor;
    }
    if (straight && !has(vFlags, PART_OPAQUE)) texel.rgb *= texel.a;
    return has(vFlags, PART_OPAQUE) && straight ? vec4(texel.rgb, 1.0) : texel;
}

// A toon's words are its shade's colour, then its shift and its sharpness, and where its shade's texture is.
vec3 shadeOf(uint toon, mat2 texelsPerPixel) {
    uint map = frameWords[toon + 6u];
    vec4 texel = map == NO_WORD ? vec4(1.0) : readMap(secondTexture, map, texelsPerPixel);
    vec3 shade = frameVec4(toon).rgb * texel.rgb / max(texel.a, 1e-4);
    return GAMMA_TARGET ? encodeSrgb(shade) : shade;
}

vec3 lit(vec4 color, mat2x3 worldPerPixel, mat2 texelsPerPixel) {
    vec3 toEye = towardEye(vWorld), normal = has(vFlags, PART_SHADED) ? shownNormal(vNormal, worldPerPixel, toEye, 0.0) : vec3(0.0), light;
    uint toon = MAY_BE_TOON ? detail(vExtra, DETAILS_TOON, NO_WORD) : NO_WORD;
    if (toon == NO_WORD) {
        light = lightAt(vWorld, normal, toEye);
    } else {
        vec2 ramp = frameVec4(toon + 2u).zw;
        vec4 both = toonLightAt(vWorld, normal);
        light = both.rgb;
        color.rgb = mix(shadeOf(toon, texelsPerPixel) * color.a, color.rgb, clamp(0.5 + (both.a + ramp.x) * ramp.y, 0.0, 1.0));
    }
    return color.rgb * (GAMMA_TARGET ? encodeSrgb(light) : light);
}

vec4 ownTexel(mat2 texelsPerPixel) {
    if (!has(vFlags, PART_TEXTURED)) return vec4(1.0);
    if (!mayHave(PART_OPAQUE | PART_SHADED)) {
        return readTexture(partTexture, beginLookup(partTexture, vImage, vFlags, texelsPerPixel), vTexel);
    }
    // Alpha that casts a line is filtered as the line's passes filter it.
    bool isModel = has(vFlags, PART_OPAQUE) || has(vFlags, PART_SHADED) && vLine == NO_WORD;
    return readAnisotropic(vTexel, texelsPerPixel, isModel && !has(vFlags, PART_FLAT));
}

vec4 partColor() {
    mat2x3 worldPerPixel = mat2x3(dFdx(vWorld), dFdy(vWorld));
    mat2 texelsPerPixel = !SPRITE_RUN && mayHave(PART_TEXTURED) ? partTexelsPerPixel() : mat2(0.0);
    vec4 color;
    if (SPRITE_RUN) {
        color = inTargetEncoding(readSprite(vLevelPositions)) * vSpriteTint;
    } else {
        color = mayHave(PART_TEXTURED) ? inTargetEncoding(ownTexel(texelsPerPixel)) : vec4(1.0);
        color.rgb *= vColor.rgb;
        float share = vColor.a;
        uint clipWord = MAY_CLIP ? detail(vExtra, DETAILS_CLIP, NO_WORD) : NO_WORD;
        if (clipWord != NO_WORD) {
            float clip = spriteAlpha(secondTexture, clipWord, vWorld, worldPerPixel);
            if (has(vFlags, PART_OPAQUE) && clip < 0.5) discard;
            share *= clip;
        }
        if (facesAway() || has(vFlags, PART_MASKED) && color.a * share < partThreshold()) discard;
        if (has(vFlags, PART_OPAQUE | PART_MASKED)) {
            color = vec4(color.rgb / max(color.a, 1e-4), 1.0);
            share = 1.0;
        }
        color *= share * partOpacity();
    }
    if (isSilhouette(vFlags)) {
        color.rgb = (SPRITE_RUN ? vSpriteTint.rgb / max(vSpriteTint.a, 1e-6) : vColor.rgb) * color.a;
    } else if (has(vFlags, PART_LIT | PART_SHADED)) {
        color.rgb = lit(color, worldPerPixel, texelsPerPixel);
    }
    return color;
}

void main() {
    outColor = partColor();
    if (WRITES_BLENDED_DEPTH && outColor.a < 1.0 / 255.0) discard;
#ifdef BEHIND_LINES
    // A helper invocation may lie outside the viewport, where there is no tile to look up.
    if (!gl_HelperInvocation && outColor != vec4(0.0)) outColor = giveWay(outColor, gl_FragCoord.z, uint(vWorldAndPlace.w + 0.5), vLine, ~0u >> 32 - SAMPLES, 0u);
#endif
}
