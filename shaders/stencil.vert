#version 450
// `stencil-mark` and `stencil-outline`. The line needs room beyond the mesh: a sprite's quad grows by the
// taps' reach, and any other mesh is drawn nine times, shifted by one tap each.

#include "geometry.glsl"
#include "stencil.glsl"

STENCIL_VARYINGS(out)

// Both passes must cover the same pixels.
invariant gl_Position;

// The z-bias changes depth alone, and never takes the line past the far plane.
float lineZ(Part part, vec4 clip) {
    if (has(part.flags, PART_FLAT_LINE)) return part.lineDepth * clip.w;
    // A vertex behind the near plane moves as one on it does, which keeps the visible part behind its art.
    float w = max(clip.w, view.wNear);
    float z = clip.z + depthShift(w, part.lineDepth) * w;
    return clip.w < view.wNear ? z : clamp(z, 0.0, clip.w);
}

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    bool grown = has(part.flags, PART_AFFINE) && !has(part.flags, PART_OPAQUE);
    uint copyVertices = grown ? item.vertexCount : item.vertexCount / 9u;
    Corner corner = fetchCorner(part, item.vertex % copyVertices);
    vec4 clip = toClip(part, vec4(corner.position, 1.0));

    vDiagonal = uintBitsToFloat(frameWords[part.line + STYLE_DIAGONAL]);
    mat2 toPixels = pixelsPerUnit(part, max(clip.w, view.wNear));
    mat2 taps = mat2(part.own.taps.x, 0.0, 0.0, part.own.taps.y);
    if (has(part.flags, PART_LOCAL_TAPS)) taps = toPixels * taps;

    if (grown) {
        mat2 toTexels = inverse(toPixels), reach = toTexels * taps;
        vec2 x = abs(reach[0]), y = abs(reach[1]);
        vec2 margin = max(max(x, y), vDiagonal * (x + y)) + abs(toTexels[0]) + abs(toTexels[1]);
        corner.position.xy += margin * (2.0 * corner.uv - 1.0);
        corner.uv = corner.position.xy / regionSize(part);
        clip = toClip(part, vec4(corner.position, 1.0));
        vTaps = vec4(taps[0], taps[1]);
    } else {
        vTaps = vec4(taps * tapDirection(item.vertex / copyVertices, vDiagonal), 0.0, 0.0);
        clip.xy += vTaps.xy * 2.0 / vec2(view.size) * clip.w;
    }

    emitPart(part, corner, clip.w, part.own.firstVertex);
    clip.z = partZ(part, clip);
    vTrueDepth = has(part.flags, PART_FLAT) ? vec2(0.0, 1.0) : clip.zw;
    bool collapsed = grown && abs(determinant(toPixels)) < 1e-9;
    gl_Position = collapsed ? vec4(0, 0, 0, 1) : vec4(clip.xy, lineZ(part, clip), clip.w);
}
