#version 450
// `distance-mask`. In a solid's mask a part keeps its depth. In a flat one, its id takes the place of that.

#include "ash_outline_mask.glsl"
#include "field.glsl"
#include "geometry.glsl"
#include "mask.glsl"

MASK_VARYINGS(out)
FIELD_VARYINGS(out)

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    Corner corner = fetchCorner(part, item.vertex);
    vec2 outward = 2.0 * corner.uv - 1.0;
    trimSprite(part, corner);
    // Room for the fringe. A line that keeps to whole pixels leaves the quad's edge to the rasteriser.
    if (IS_FLAT && has(part.flags, PART_AFFINE) && !has(part.flags, PART_HARD_LINE | PART_NEAREST)) {
        mat2 perAxis = transpose(spriteTexelsPerPixel(part));
        vec2 margin = 1.5 * vec2(length(perAxis[0]), length(perAxis[1]));
        // A sprite seen edge on has no room to make.
        if (margin.x + margin.y < 1e6) corner.position.xy += outward * margin;
    }
    snapSprite(part, corner);
    vec4 clip = toClip(part, vec4(corner.position, 1.0));
    clip.z = partZ(part, clip);
    uint handle = part.line;
    part.line = silhouetteId(part);
    if (FIELD_RUN) {
        Field field = fieldAt(part.own.image, part.flags, corner.position.xy, length(spriteTexelsPerPixel(part)[0]));
        vFieldPosition = field.position;
        vFieldRectangle = vec4(field.origin, field.last);
        vFieldTexelPixelBits = floatBitsToUint(field.texelPixels);
        emitFlags(part, handle);
    } else {
        emitPart(part, corner, clip.w, handle);
    }
    if (IS_FLAT ? MAY_CLIP : PIECES) vWorld = toWorld(part, vec4(corner.position, 1.0));
    if (PIECES) {
        vNormal = worldNormal(part, corner);
        vDetails = part.own.detailsWord;
    }
    if (IS_FLAT) {
        if (MAY_BE_CUT) vTrueDepth = has(part.flags, PART_FLAT) ? vec2(0.0, 1.0) : clip.zw;
        clip.z = ashOutlineMaskValue(part.line, 0u) * clip.w;
    }
    outPosition = ashOutlineMaskPosition(clip, batch.clipTransform);
}
