#version 450
// `distance-mask`.

#include "ash_outline_mask.glsl"
#include "geometry.glsl"

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    Corner corner = fetchCorner(part, item.vertex);
    trimSprite(part, corner);
    vec4 clip = toClip(part, vec4(corner.position, 1.0));
    clip.z = partZ(part, clip);
    emitPart(part, corner, clip.w, floatBitsToUint(part.own.taps.x));
    gl_Position = ashOutlineMaskPosition(clip, batch.clipTransform);
}
