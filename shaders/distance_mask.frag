#version 450
// `distance-mask`: a line's id, and how far inside its part's edge the pixel lies. The part measures that
// itself, so that the edge keeps its fraction of a pixel even on top of another silhouette.

#include "ash_outline_mask.glsl"
#include "texture.glsl"
#include "view.glsl"

#ifdef SCENE_DEPTH
#ifdef MULTISAMPLED
layout(set = 2, binding = 0) uniform sampler2DMS sceneDepth;
#else
layout(set = 2, binding = 0) uniform sampler2D sceneDepth;
#endif

bool hiddenByScenery(float slope) {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - batch.guardPixels;
    if (any(lessThan(pixel, ivec2(0))) || any(greaterThanEqual(pixel, view.size))) return false;
    // The part's own depth is in the scene too, from a slightly different rasterisation.
    float tolerance = 2.0 * (slope + depthStepAt(gl_FragCoord.z));
    return farness(texelFetch(sceneDepth, pixel + view.origin, 0).x) < farness(gl_FragCoord.z) - tolerance;
}
#endif

void main() {
    mat2 steps = partTexelsPerPixel();
    float depthSlope = fwidth(gl_FragCoord.z);
    if (facesAway()) discard;

    // For x and y: 1 over the number of pixels along that axis to the edge.
    vec2 nearness = vec2(0.0);
    bool atEdge = false;
    // Art cropped to its alpha ends in partly covered texels, whose edge lies short of the quad's.
    float shortfall = 0.0;
    if (!has(vFlags, PART_OPAQUE)) {
        Lookup lookup = beginLookup(partTexture, vImage, vFlags, steps);
        float cutoff = has(vFlags, PART_MASKED) ? partThreshold() : uintBitsToFloat(vExtra);
        float own = readTexture(partTexture, lookup, vTexel).a, alpha = own * vColor.a;
        if (alpha < cutoff) discard;
        vec2 lowest;
        for (int axis = 0; axis < 2; axis++) {
            lowest[axis] = vColor.a * min(readTexture(partTexture, lookup, vTexel - steps[axis]).a,
                                          readTexture(partTexture, lookup, vTexel + steps[axis]).a);
        }
        atEdge = min(lowest.x, lowest.y) < cutoff;
        shortfall = (1.0 - own) * 2.0 * cutoff;
        nearness = max(alpha - lowest, 0.0) / max(alpha - cutoff, 1e-4);
    }
    float inset = atEdge ? min(1.0 / length(nearness), 1.0) : 2.0;
    if (has(vFlags, PART_SPRITE)) {
        mat2 perAxis = transpose(steps);
        vec2 room = min(vTexel, vec2(halves(vImage.y)) - vTexel) / vec2(length(perAxis[0]), length(perAxis[1]));
        // Pixel art's corners must measure the same at the quad's edge as within it, and a hard line is
        // too coarse to gain from more.
        if (!has(vFlags, PART_HARD_LINE) || min(room.x, room.y) > 1.0) inset = min(inset, min(room.x, room.y) - shortfall);
        else inset = 2.0;
    }

    uint edge = inset < 1.01 ? ashOutlineEncodeInset(inset) : ASH_OUTLINE_NO_EDGE;
#ifdef SCENE_DEPTH
    if (has(vFlags, PART_SOURCE_OCCLUSION) && hiddenByScenery(depthSlope)) edge |= ASH_OUTLINE_HIDDEN;
#endif
    gl_FragDepth = ashOutlineMaskValue(vLine, edge);
}
