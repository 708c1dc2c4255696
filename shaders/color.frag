#version 450
// `opaque` and `transparent`: a part's premultiplied colour.

#include "lighting.glsl"
#include "srgb.glsl"
#include "texture.glsl"
#ifdef BEHIND_LINES
#define TILE_SET 2
#include "layers.glsl"
#endif

layout(set = 1, binding = 5) uniform sampler2D clipTexture;
layout(location = 5) in vec3 vWorld;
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

// A clip is two rows from the world to its sprite's texels, then the sprite's image, flags and alpha.
float clipAlpha(mat2x3 worldPerPixel) {
    mat2x4 rows = mat2x4(frameVec4(vExtra), frameVec4(vExtra + 4u));
    vec2 texel = vec4(vWorld, 1.0) * rows;
    mat2 texelsPerPixel = transpose(mat2x3(rows)) * worldPerPixel;
    Lookup lookup = beginLookup(clipTexture, frameUvec4(vExtra + 8u), frameWords[vExtra + 12u], texelsPerPixel);
    float alpha = readTexture(clipTexture, lookup, texel).a * uintBitsToFloat(frameWords[vExtra + 13u]);
    return insideRegion(lookup, texel) ? alpha : 0.0;
}

// The normal of the side that shows. The triangle's side decides its sign, never its own direction: a smooth
// normal may lean past its face's plane.
vec3 shownNormal(mat2x3 worldPerPixel, vec3 toEye) {
    vec3 face = cross(normalize(worldPerPixel[0]), normalize(worldPerPixel[1]));
    if (vNormal == vec3(0.0)) return faceforward(face, -toEye, face);
    // A mirror has reversed vNormal along with the winding. With y down, `face` opposes a front face's winding.
    bool isReversed = has(vFlags, PART_ONE_SIDED) ? has(vFlags, PART_MIRRORED) : gl_FrontFacing == dot(face, toEye) > 0.0;
    return isReversed ? -vNormal : vNormal;
}

vec3 lighting(mat2x3 worldPerPixel) {
    vec3 toEye = normalize(view.eye.xyz - vWorld * view.eye.w);
    vec3 normal = has(vFlags, PART_SHADED) ? normalize(shownNormal(worldPerPixel, toEye)) : vec3(0.0);
    vec3 light = lightAt(vWorld, normal, toEye);
    return GAMMA_TARGET ? encodeSrgb(light) : light;
}

vec4 ownTexel() {
    mat2 texelsPerPixel = partTexelsPerPixel();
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
    vec4 color;
    if (SPRITE_RUN) {
        color = inTargetEncoding(readSprite(vLevelPositions)) * vSpriteTint;
    } else {
        color = mayHave(PART_TEXTURED) ? inTargetEncoding(ownTexel()) : vec4(1.0);
        color.rgb *= vColor.rgb;
        float share = vColor.a;
        if (MAY_CLIP && vExtra != NO_WORD) {
            float clip = clipAlpha(worldPerPixel);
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
        color.rgb *= lighting(worldPerPixel);
    }
    return color;
}

void main() {
    outColor = partColor();
#ifdef BEHIND_LINES
    // A helper invocation may lie outside the viewport, where there is no tile to look up.
    if (!gl_HelperInvocation && outColor != vec4(0.0)) outColor = giveWay(outColor, gl_FragCoord.z, vLine, ~0u >> 32u - view.samples);
#endif
}
