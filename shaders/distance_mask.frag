#version 450
// `distance-mask`: a part's key, as colour with SURFACE, and otherwise as depth. For line art, its piece follows the key.

#include "mask.glsl"
#include "silhouette.glsl"

MASK_VARYINGS(in)
FIELD_VARYINGS(in)
#ifdef SURFACE
#include "normals.glsl"
#include "pieces.glsl"
#include "srgb.glsl"

layout(set = 1, binding = 8) uniform sampler2D widthMap;
layout(location = 0) out vec4 outMask;
#define outKey outMask.x

// Takes derivatives.
Piece ownPiece(float inset) {
    // On a closed surface's outline, a back face may win a sample, and its reversed normal would make a crease.
    const float EDGE_ON = 0.1;
    mat2 texelsPerPixel = partTexelsPerPixel();
    Piece piece = taggedPiece(detail(vDetails, DETAILS_TAG, 0u));
    if (IS_FLAT) {
        piece.share = clamp(0.5 + inset, 0.0, 1.0);
    } else {
        piece.normal = shownNormal(vNormal, mat2x3(dFdx(vWorld), dFdy(vWorld)), towardEye(vWorld), EDGE_ON);
        piece.isFlatShaded = all(lessThan(fwidth(vNormal), vec3(1e-4)));
    }
    vec4 texel = readTexture(partTexture, beginLookup(partTexture, vImage, vFlags, texelsPerPixel), vTexel);
    if (!has(vFlags, PART_STRAIGHT_ALPHA)) texel.rgb /= max(texel.a, 1e-4);
    piece.color = encodeSrgb(clamp((has(vFlags, PART_GAMMA_TEXELS) ? decodeSrgb(texel.rgb) : texel.rgb) * vColor.rgb, 0.0, 1.0));
    uint map = detail(vDetails, DETAILS_WIDTH_MAP, NO_WORD);
    if (map != NO_WORD) piece.width = encodeSrgb(readMap(widthMap, map, texelsPerPixel).rgb).g;
    return piece;
}
#else
// The vertices have the id's least key, so what lies behind a nearer silhouette need not be shaded.
layout(depth_greater) out float gl_FragDepth;
#define outKey gl_FragDepth
#endif

void main() {
    float inset = DEEP_INSIDE;
    // In a solid's mask, a fringe would hide what is behind it, and so cut holes in its own solid.
    if (FIELD_RUN) inset = fieldInset(Field(vFieldPosition, vFieldRectangle.zw, vFieldRectangle.xy, uintBitsToFloat(vFieldTexelPixelBits)));
    else if (!(IS_FLAT ? alwaysHas(PART_OPAQUE) : has(vFlags, PART_OPAQUE)) || has(vFlags, PART_SPRITE)) inset = partInset(IS_FLAT);
    if (IS_FLAT && MAY_CLIP && frameWords[vExtra - SUBJECT_SOFT_SPRITES] != NO_WORD && has(vFlags, PART_PACKED)) {
        float joint = jointInset(frameWords[vExtra - SUBJECT_SOFT_SPRITES], vWorld);
        if (inset < 0.0) inset = max(inset, joint);
    }
#ifdef SURFACE
    outMask.yzw = PIECES ? encodePiece(ownPiece(inset)) : vec3(0.0);
#else
    // Never true. It keeps these inputs declared, so that validation finds every output of the vertex stage read.
    if (PIECES) inset = vNormal.x * float(vDetails);
#endif
    bool isClipped = IS_FLAT && MAY_BE_CUT && (vTrueDepth.x < 0.0 || vTrueDepth.x > vTrueDepth.y);
    bool isOutside = IS_FLAT ? inset < (PIECES ? -0.5 : -FRINGE_REACH) : !has(vFlags, PART_OPAQUE) && inset < 0.0;
    if (isClipped || facesAway() || isOutside) discard;
    outKey = ashOutlineMaskValue(vLine, edgeByte(inset));
}
