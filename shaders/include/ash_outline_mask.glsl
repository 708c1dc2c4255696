// For a host that draws silhouettes into the distance mask with its own shaders.
//
//     vertex:    gl_Position = ashOutlineMaskPosition(clipPosition, clipTransform);
//     fragment:  float depth = ashOutlineMaskDepth(lineId, alpha, 0.5);
//                if (alpha < 0.5) discard;
//                gl_FragDepth = depth;
//
// Define ASH_OUTLINE_FRAGMENT before including this in a fragment shader. `MaskDraw` gives clipTransform and
// lineId. The pipeline tests and writes depth with LESS, and has a dynamic viewport and scissor.
//
// For the surface pass, write the same value to `layout(location = 0) out float` and leave depth alone. That
// pipeline tests and writes depth as the host's own scene does.
#ifndef ASH_OUTLINE_MASK_GLSL
#define ASH_OUTLINE_MASK_GLSL

vec4 ashOutlineMaskPosition(vec4 clip, vec4 clipTransform) {
    return vec4(clip.xy * clipTransform.xy + clipTransform.zw * clip.w, clip.zw);
}

// A mask texel is 24 bits: the line's id, a bit for "this pixel's centre is outside", and 7 bits for how far
// inside its edge the centre lies. LESS then keeps the frontmost line and its deepest part.
const uint ASH_OUTLINE_NO_EDGE = 2u;

uint ashOutlineEncodeInset(float pixels) { return uint(102.5 - 96.0 * clamp(pixels, -0.25, 1.0)); }

float ashOutlineDecodeInset(uint bits) { return (102.0 - float(bits)) / 96.0; }

float ashOutlineMaskValue(uint lineId, uint edgeBits) { return float(lineId << 8 | edgeBits) * (1.0 / 16777216.0); }

// For a solid mesh.
float ashOutlineMaskDepth(uint lineId) { return ashOutlineMaskValue(lineId, ASH_OUTLINE_NO_EDGE); }

#ifdef ASH_OUTLINE_FRAGMENT
// For a mesh cut out by alpha. Takes derivatives, so call it before any discard.
float ashOutlineMaskDepth(uint lineId, float alpha, float cutoff) {
    float slope = length(vec2(dFdx(alpha), dFdy(alpha)));
    if (alpha - cutoff >= slope) return ashOutlineMaskDepth(lineId);
    return ashOutlineMaskValue(lineId, ashOutlineEncodeInset((alpha - cutoff) / max(slope, 1e-6)));
}
#endif

#endif
