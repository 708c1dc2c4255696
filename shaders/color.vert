#version 450
// `opaque` and `transparent`.

#include "geometry.glsl"
#include "srgb.glsl"

// With the part's place among all parts and lines as w.
layout(location = 5) out vec4 vWorldAndPlace;
layout(location = 6) out vec3 vNormal;
// A run of sprites reads these two in place of most of a part's varyings, which are what its pixels cost.
layout(location = 7) noperspective out vec4 vLevelPositions;
layout(location = 8) flat out vec4 vSpriteTint;

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    Corner corner = fetchCorner(part, item.vertex);
    trimSprite(part, corner);
    snapSprite(part, corner);
    vec3 world = toWorld(part, vec4(corner.position, 1.0));
    vec4 clip = view.viewProjection * vec4(world, 1.0);
    outPosition = vec4(clip.xy, partZ(part, clip), clip.w);
    emitPart(part, corner, clip.w, part.own.detailsWord);
    if (isSilhouette(part.flags)) corner.color.rgb = vec3(1.0);
    vec4 color = corner.color * part.own.tint;
    if (GAMMA_TARGET) color.rgb = encodeSrgb(color.rgb);
    vColor = color;
    if (SPRITE_RUN) {
        vLevelPositions = emitLevels(part, corner.position.xy, inverse(pixelsPerUnit(part, clip.w)));
        vSpriteTint = vec4(color.rgb, 1.0) * (color.a * unpackUnorm2x16(part.own.thresholdAndOpacity).y);
    }
    vWorldAndPlace = vec4(MAY_CLIP || mayHave(PART_LIT | PART_SHADED) ? world : vec3(0.0), part.place);
    if (mayHave(PART_SHADED)) vNormal = worldNormal(part, corner);
}
