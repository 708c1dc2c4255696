#version 450
// `stencil-mark` and `stencil-outline`. The line needs room beyond the mesh: a sprite's quad grows by the
// taps' reach, and any other mesh is drawn once for each tap, shifted by it.

#include "geometry.glsl"
#include "stencil.glsl"

STENCIL_VARYINGS(out)

// The z-bias changes depth alone, and never takes the line past the far plane.
float lineZ(Part part, vec4 clip) {
    if (has(part.flags, PART_FLAT_LINE)) return part.lineDepth * clip.w;
    // A vertex behind the near plane moves as one on it does, which keeps the visible part behind its art.
    float w = max(clip.w, view.wNear);
    float z = clip.z + depthShift(w, part.lineDepth) * w;
    return clip.w < view.wNear ? z : clamp(z, 0.0, clip.w);
}

float styleFloat(Part part, uint word) { return uintBitsToFloat(frameWords[part.line + word]); }

// The two tap axes in pixels, at a point with this clip w.
mat2 findTaps(Part part, float w) {
    float least = styleFloat(part, STYLE_LEAST_WIDTH), most = styleFloat(part, STYLE_MOST_WIDTH);
    if (!has(part.flags, PART_LOCAL_TAPS)) {
        float width = styleFloat(part, STYLE_WIDTH) / (frameWords[part.line + STYLE_SHRINKS] != 0u ? w : 1.0);
        return mat2(clamp(width, least, most));
    }
    mat2 axes = pixelsPerUnit(part, w);
    vec2 units = vec2(length(axes[0]), length(axes[1])), widths = units * part.own.taps;
    vec2 clamped = clamp(widths, least, most);
    // A mesh with no texture coordinates has no texels to go by.
    if (min(widths.x, widths.y) == 0.0 && least > 0.0) return mat2(clamped.x, 0.0, 0.0, clamped.y);
    vec2 reach = mix(clamped / units, part.own.taps, equal(clamped, widths));
    return mat2(axes[0] * reach.x, axes[1] * reach.y);
}

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    bool grown = has(part.flags, PART_AFFINE) && !has(part.flags, PART_OPAQUE);
    Corner corner = fetchCorner(part, item.vertex);
    vec4 clip = toClip(part, vec4(corner.position, 1.0));

    // A width in world units is one length in clip space, behind the eye too.
    bool shrinks = frameWords[part.line + STYLE_SHRINKS] != 0u;
    float w = max(shrinks ? abs(clip.w) : clip.w, view.wNear), diagonal = styleFloat(part, STYLE_DIAGONAL);
    mat2 taps = findTaps(part, w), toPixels = pixelsPerUnit(part, w);
    vStyle = vec3(diagonal, length(taps[0]), part.own.tint.a * unpackUnorm2x16(part.own.thresholdAndOpacity).y);

    if (grown) {
        mat2 toTexels = inverse(toPixels), reach = toTexels * taps;
        vec2 x = abs(reach[0]), y = abs(reach[1]), outward = 2.0 * corner.uv - 1.0;
        vec2 margin = max(max(x, y), diagonal * (x + y)) + abs(toTexels[0]) + abs(toTexels[1]);
        trimSprite(part, corner);
        corner.position.xy += margin * outward;
        snapSprite(part, corner);
        clip = toClip(part, vec4(corner.position, 1.0));
        vTaps = SPRITE_RUN ? vec4(reach[0], reach[1]) : vec4(taps[0], taps[1]);
        if (SPRITE_RUN) {
            vec2 texelSize = 2.0 / regionSize(part);
            vLevelPositions = emitLevels(part, corner.position.xy, toTexels);
            vInRegion = (corner.position.xy + edgeNudge(toTexels)) * texelSize - 1.0;
            vRegion = vec4(texelSize, 1.0 - edgeDoubt(toTexels) * texelSize);
        }
    } else {
        vec2 shift = taps * tapDirection(item.copy, diagonal);
        clip.xy += shift * 2.0 / vec2(view.size) * (shrinks ? w : clip.w);
        if (!alwaysHas(PART_OPAQUE)) vTaps = vec4(shift, 0.0, 0.0);
    }

    if (SPRITE_RUN || alwaysHas(PART_OPAQUE)) emitFlags(part, 0u);
    else emitPart(part, corner, clip.w, part.own.firstVertex);
    clip.z = partZ(part, clip);
    if (MAY_BE_CUT) vTrueDepth = has(part.flags, PART_FLAT) ? vec2(0.0, 1.0) : clip.zw;
    bool collapsed = grown && abs(determinant(toPixels)) < 1e-9;
    outPosition = collapsed ? vec4(0, 0, 0, 1) : vec4(clip.xy, lineZ(part, clip), clip.w);
}
