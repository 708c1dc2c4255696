#version 450
// `distance-mask`. With SURFACE, a part keeps its depth. Otherwise its id takes the place of that.

#include "ash_outline_mask.glsl"
#include "field.glsl"
#include "geometry.glsl"

#ifndef SURFACE
// Clip z and w, by which the fragment stage cuts what the near and far planes would have.
layout(location = 5) out vec2 vTrueDepth;
FIELD_VARYINGS(out)
#endif

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    Corner corner = fetchCorner(part, item.vertex);
    vec2 outward = 2.0 * corner.uv - 1.0;
    trimSprite(part, corner);
#ifndef SURFACE
    // Room for the fringe. A line that keeps to whole pixels leaves the quad's edge to the rasteriser.
    if (has(part.flags, PART_AFFINE) && !has(part.flags, PART_HARD_LINE | PART_NEAREST)) {
        mat2 perAxis = transpose(spriteTexelsPerPixel(part));
        vec2 margin = 1.5 * vec2(length(perAxis[0]), length(perAxis[1]));
        // A sprite seen edge on has no room to make.
        if (margin.x + margin.y < 1e6) corner.position.xy += outward * margin;
    }
#endif
    vec4 clip = toClip(part, vec4(corner.position, 1.0));
    clip.z = partZ(part, clip);
    uint cutoff = frameWords[part.line - 1u];
    part.line = frameWords[part.line - SUBJECT_WORDS + batch.idSlot];
#ifdef SURFACE
    emitPart(part, corner, clip.w, cutoff);
#else
    if (FIELD_RUN) {
        Field field = fieldAt(part.own.image, part.flags, corner.position.xy, length(spriteTexelsPerPixel(part)[0]));
        vFieldPosition = field.position;
        vFieldRectangle = vec4(field.origin, field.last);
        vFieldTexelPixels = field.texelPixels;
        emitFlags(part, cutoff);
    } else {
        emitPart(part, corner, clip.w, cutoff);
    }
    if (MAY_BE_CUT) vTrueDepth = has(part.flags, PART_FLAT) ? vec2(0.0, 1.0) : clip.zw;
    clip.z = ashOutlineMaskValue(part.line, 0u) * clip.w;
#endif
    gl_Position = ashOutlineMaskPosition(clip, batch.clipTransform);
}
