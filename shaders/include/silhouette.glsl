// Where a part's edge lies from a pixel's centre. The part measures that itself, so that the edge keeps its
// fraction of a pixel even on top of another silhouette.
#ifndef SILHOUETTE_GLSL
#define SILHOUETTE_GLSL

#include "field.glsl"
#include "keys.glsl"
#include "texture.glsl"

layout(set = 1, binding = 6) uniform sampler2D fields;

// Insets in pixels: of a pixel that knows of no edge, and of one that is out of every edge's reach.
const float DEEP_INSIDE = 2.0;
const float FAR_OUTSIDE = -2.0;
// A feature 0.6 px wide reaches half alpha in a mip level whose texels are no larger than this, however it falls.
const float FINE_TEXEL = 0.58;

float fieldInset(Field field) {
    vec2 within = clamp(field.position, vec2(0.0), field.last), beyond = abs(field.position - within);
    // A sampler's own weights round by where the field lies in the atlas, and a line would stir when that is packed again.
    vec2 first = floor(within), across = within - first;
    vec4 corners = textureGather(fields, (field.origin + first + 0.5) * batch.atlasTexelSize);
    vec2 columns = mix(corners.wz, corners.xy, across.y);
    float stored = mix(columns.x, columns.y, across.x);
    return ((stored * 255.0 - 128.0) * (FIELD_RANGE / 128.0) - beyond.x - beyond.y) * field.texelPixels;
}

// Scaled alike in every direction, to a size that one of its levels suits, and with nothing else on its alpha.
bool fieldServes(mat2 steps) {
    float across = dot(steps[0], steps[0]), down = dot(steps[1], steps[1]);
    bool isEven = abs(across - down) + 2.0 * abs(dot(steps[0], steps[1])) <= 0.1 * across;
    return isEven && across >= 0.3 && sqrt(across) * 0.35 <= float(1u << (vFlags & PART_LEVELS)) && vColor.a > 0.999;
}

// What the taps of one fragment have in common.
struct Probe {
    Lookup lookup;
    mat2 steps;
    float cutoff;
    // For a sprite: how many texels a pixel spans along each of its axes.
    vec2 texelsPerPixel;
    // Whether a sprite's alpha falls off beyond its quad, as if its texture had a margin.
    bool hasMargin;
};

// The quad's corners stay sharp, as they are drawn.
float marginShare(Probe probe, vec2 texel) {
    vec2 share = 0.5 + min(texel, probe.lookup.size - texel) / max(probe.texelsPerPixel, 1.0);
    return probe.hasMargin ? clamp(min(share.x, share.y), 0.0, 1.0) : 1.0;
}

float alphaAt(Probe probe, vec2 texel) { return readTexture(partTexture, probe.lookup, texel).a * vColor.a * marginShare(probe, texel); }

Lookup atLevel(Lookup lookup, float level) {
    lookup.fine = placeLevel(vImage, vFlags, uint(level));
    lookup.coarseShare = 0.0;
    return lookup;
}

// The distance in pixels to the nearest place where alpha crosses the cutoff between two texels. Those places are
// fixed in the art, so a tip or a hair that slips between the pixels' centres does not blink.
float distanceToCrossing(Probe probe, float longest) {
    Lookup lookup = atLevel(probe.lookup, clamp(floor(log2(longest * FINE_TEXEL)), 0.0, float(vFlags & PART_LEVELS)));
    vec2 scale = lookup.fine.scale, here = (vTexel + lookup.corner) * scale - 0.5;
    vec2 reach = min(FRINGE_REACH * probe.texelsPerPixel * scale, 2.9), first = floor(here - reach);
    ivec2 count = ivec2(ceil(here + reach) - first) + 1;
    mat2 toPixels = inverse(probe.steps) * mat2(1.0 / scale.x, 0.0, 0.0, 1.0 / scale.y);
    float cutoff = 255.0 * probe.cutoff / vColor.a, nearest = 4.0;
    // The last eight alphas, newest lowest, so that the one above needs no second read.
    uvec2 history = uvec2(0u);
    ivec2 node = ivec2(0);
    while (node.y < count.y) {
        vec2 texel = (first + vec2(node) + 0.5) / scale - lookup.corner, offset = first + vec2(node) - here;
        bool isMargin = probe.hasMargin && !insideRegion(lookup, texel);
        float own = isMargin ? 0.0 : round(255.0 * clamp(readTexture(partTexture, lookup, texel).a, 0.0, 1.0));
        uint above = (count.x > 4 ? history.y : history.x) >> 8 * (count.x - 1 & 3);
        vec2 before = mix(vec2(uvec2(history.x, above) & 0xffu), vec2(own), equal(node, ivec2(0)));
        vec2 back = (own - cutoff) / (own - before);
        vec2 across = toPixels * (offset - vec2(back.x, 0.0)), down = toPixels * (offset - vec2(0.0, back.y));
        if (own >= cutoff != before.x >= cutoff) nearest = min(nearest, dot(across, across));
        if (own >= cutoff != before.y >= cutoff) nearest = min(nearest, dot(down, down));
        history = history << 8 | uvec2(own, history.x >> 24);
        node = node.x + 1 < count.x ? node + ivec2(1, 0) : ivec2(0, node.y + 1);
    }
    return sqrt(nearest);
}

// Most pixels are far from any edge, which one read of a level with texels two pixels wide can tell.
// Returns 0 where it cannot.
float plainInset(Probe probe, float longest, float room) {
    float level = ceil(log2(max(2.0 * longest, 1.0)));
    if (level > float(vFlags & PART_LEVELS)) return 0.0;
    float alpha = readTexture(partTexture, atLevel(probe.lookup, level), vTexel).a;
    // A level leaves out the texels that a region's border runs through.
    bool isWhole = vImage.y == vImage.z || has(vFlags, PART_SPRITE) && room > 6.0;
    if (!isWhole) return 0.0;
    return alpha == 0.0 ? FAR_OUTSIDE : alpha == 1.0 && vColor.a >= probe.cutoff && room > max(1.5, 1.0 / longest) ? DEEP_INSIDE : 0.0;
}

float texturedInset(Probe probe, float room, bool wantsFringe) {
    float longest = max(probe.texelsPerPixel.x, probe.texelsPerPixel.y), plain = plainInset(probe, longest, room);
    if (plain != 0.0) return plain;

    float alpha = alphaAt(probe, vTexel);
    if (alpha < probe.cutoff && !wantsFringe) return FAR_OUTSIDE;
    vec4 around = vec4(alphaAt(probe, vTexel - probe.steps[0]), alphaAt(probe, vTexel - probe.steps[1]),
                       alphaAt(probe, vTexel + probe.steps[0]), alphaAt(probe, vTexel + probe.steps[1]));
    if (alpha < probe.cutoff) {
        if (alpha == 0.0 && around == vec4(0.0)) return FAR_OUTSIDE;
        return -max(distanceToCrossing(probe, longest), 1.0 / 64.0);
    }
    vec2 lowest = min(around.xy, around.zw);
    if (min(lowest.x, lowest.y) >= probe.cutoff) return DEEP_INSIDE;
    // For x and y: 1 over the number of pixels along that axis to the edge.
    return min(1.0 / length(max(alpha - lowest, 0.0) / max(alpha - probe.cutoff, 1e-4)), 1.0);
}

float blendedCutoff() { return partThreshold() > 0.0 ? partThreshold() : uintBitsToFloat(frameWords[vExtra - SUBJECT_CUTOFF]); }

// Where soft sprites cross-fade, they reach the cutoff together though none does alone. Takes derivatives.
float jointInset(uint list, vec3 world) {
    mat2x3 worldPerPixel = mat2x3(dFdx(world), dFdy(world));
    float through = 1.0;
    for (uint i = 0u; i < frameWords[list]; i++) through *= 1.0 - spriteAlpha(partTexture, list + 1u + i * SPRITE_WORDS, world, worldPerPixel);
    float lead = 1.0 - through - blendedCutoff(), slope = length(vec2(dFdx(through), dFdy(through)));
    return lead < 0.0 ? FAR_OUTSIDE : min(lead / max(slope, 1e-6), DEEP_INSIDE);
}

// How far inside the part's silhouette this pixel's centre is, in pixels. Takes derivatives.
float partInset(bool canHaveFringe) {
    Probe probe;
    probe.steps = partTexelsPerPixel();
    mat2 perAxis = transpose(probe.steps);
    probe.texelsPerPixel = vec2(length(perAxis[0]), length(perAxis[1]));
    // A flat cut-out's silhouette must lie within its art, however the two shaders round.
    probe.cutoff = has(vFlags, PART_MASKED) ? min(partThreshold() * (canHaveFringe ? 1.01 : 1.0), 1.0) : blendedCutoff();
    bool isSmooth = !has(vFlags, PART_HARD_LINE | PART_NEAREST), isGrown = canHaveFringe && isSmooth && has(vFlags, PART_AFFINE);
    // An edge just beyond a mesh's triangles may be that of its neighbour in an atlas.
    bool hasFringe = canHaveFringe && isSmooth && has(vFlags, PART_SPRITE);
    probe.hasMargin = isSmooth && has(vFlags, PART_SPRITE) && probe.cutoff > 0.0;

    // To the quad's edge.
    float room = 1e4;
    if (has(vFlags, PART_SPRITE)) {
        vec2 rooms = min(vTexel, vec2(halves(vImage.y)) - vTexel) / probe.texelsPerPixel;
        room = min(rooms.x, rooms.y) < 0.0 ? -length(min(rooms, 0.0)) : min(rooms.x, rooms.y);
    }
    // Pixel art's corners must measure the same at the quad's edge as within it.
    float quadInset = has(vFlags, PART_HARD_LINE) && room <= 1.0 ? DEEP_INSIDE : isGrown ? room : max(room, 0.0);
    if (has(vFlags, PART_OPAQUE)) return quadInset;
    if (!has(vFlags, PART_TEXTURED)) return vColor.a >= probe.cutoff ? quadInset : FAR_OUTSIDE;

    // A mesh's own triangles may end where its texture is opaque, so for it the texture's border is no edge.
    vec2 fromBorder = min(vTexel, vec2(halves(vImage.y)) - vTexel) / probe.texelsPerPixel;
    bool mayUseField = has(vFlags, PART_SPRITE) || min(fromBorder.x, fromBorder.y) > 1.5;
    // A solid's cut-out must have the very pixels that its art has.
    mayUseField = mayUseField && (canHaveFringe || !has(vFlags, PART_MASKED));
    if (has(vFlags, PART_FIELD) && mayUseField && fieldServes(probe.steps)) {
        float inset = fieldInset(fieldAt(vImage, vFlags, vTexel, probe.texelsPerPixel.x));
        return inset < 0.0 && !hasFringe ? FAR_OUTSIDE : inset;
    }
    probe.lookup = beginLookup(partTexture, vImage, vFlags, probe.steps);
    float inset = texturedInset(probe, room, hasFringe);
    if (has(vFlags, PART_HARD_LINE) && room <= 1.0) return inset < 0.0 ? inset : DEEP_INSIDE;
    // Where opaque texels reach the quad's edge, that is the art's own.
    if (probe.hasMargin && room < 0.5 && inset < quadInset) {
        float border = readTexture(partTexture, probe.lookup, vTexel).a * vColor.a;
        if (border >= min(2.0 * probe.cutoff, 1.0) - 0.01) return quadInset;
    }
    // A low cutoff finds a margin's alpha a little way beyond the quad.
    float slack = probe.hasMargin ? min(0.5 / min(probe.texelsPerPixel.x, probe.texelsPerPixel.y), 0.75) : 0.0;
    return min(inset, quadInset + slack);
}

uint edgeByte(float inset) { return inset > 1.01 ? ASH_OUTLINE_NO_EDGE : inset >= 0.0 ? ashOutlineEncodeInset(inset) : encodeFringe(-inset); }

#endif
