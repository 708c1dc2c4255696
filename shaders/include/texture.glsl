// Filtering and wrapping for packed, own and lent textures alike, through one bilinear, repeating sampler.
// Positions are in texels from the region's top left.
#ifndef TEXTURE_GLSL
#define TEXTURE_GLSL

#include "levels.glsl"
#include "part.glsl"

layout(set = 1, binding = 4) uniform sampler2D partTexture;

PART_VARYINGS(in)
LEVEL_VARYINGS(in)

// Everything that the taps of one fragment have in common.
struct Lookup {
    uint flags;
    vec2 corner;
    vec2 size;
    Level fine;
    Level coarse;
    float coarseShare;
};

// In a run of sprites there is only the part's own texture to read, and the vertex stage has chosen its levels.
Lookup beginLookup(sampler2D source, uvec4 image, uint flags, mat2 texelsPerPixel) {
    Lookup lookup;
    lookup.flags = flags;
    lookup.corner = regionCorner(image);
    lookup.size = vec2(halves(image.y));
    if (SPRITE_RUN) {
        lookup.fine = unpackLevel(vLevelScales.xy, vLevelLows.xy, vLevelSpans.xy);
        lookup.coarse = unpackLevel(vLevelScales.zw, vLevelLows.zw, vLevelSpans.zw);
        lookup.coarseShare = max(vCoarseShare, 0.0);
        return lookup;
    }
    float lod = levelOfDetail(flags, texelsPerPixel);
    lookup.fine = placeLevel(image, flags, uint(lod));
    lookup.coarseShare = fract(lod);
    lookup.coarse = lookup.fine;
    if (lookup.coarseShare > 0.0) lookup.coarse = placeLevel(image, flags, uint(lod) + 1u);
    return lookup;
}

// The centre of the texel that a position is in, once it is rounded as a sampler would.
vec2 nearestCentre(vec2 texel) { return floor(texel + 1.0 / 512.0) + 0.5; }

// `position` is from the level's `low`.
vec4 readPosition(sampler2D source, Level level, vec2 position) {
    precise vec2 snapped = (clamp(position, vec2(0.0), level.extent) + level.origin) - SNAP;
    return textureLod(source, (level.isTurned ? snapped.yx : snapped) * level.toUv, level.lod);
}

vec4 readLevel(sampler2D source, Level level, vec2 texel) {
    return readPosition(source, level, texel * level.scale - level.low);
}

vec4 readTexture(sampler2D source, Lookup lookup, vec2 texel) {
    uint flags = lookup.flags;
    if (!has(flags, PART_TEXTURED)) return vec4(1.0);
    if (has(flags, PART_NEAREST)) texel = nearestCentre(texel);
    if (has(flags, PART_REPEAT_U | PART_REPEAT_V | PART_MIRROR_U | PART_MIRROR_V)) {
        vec2 mirrored = lookup.size - abs(mod(texel, 2.0 * lookup.size) - lookup.size);
        texel = mix(texel, mod(texel, lookup.size), bvec2(has(flags, PART_REPEAT_U), has(flags, PART_REPEAT_V)));
        texel = mix(texel, mirrored, bvec2(has(flags, PART_MIRROR_U), has(flags, PART_MIRROR_V)));
    }
    texel += lookup.corner;
    vec4 color = readLevel(source, lookup.fine, texel);
    if (lookup.coarseShare > 0.0) color = mix(color, readLevel(source, lookup.coarse, texel), lookup.coarseShare);
    return color;
}

// For a run of sprites, with the positions that `emitLevels` gave.
vec4 readSprite(vec4 positions) {
    float share = vCoarseShare;
    if (share < 0.0) positions.xy = nearestCentre(positions.xy + 0.5) - 0.5;
    vec4 color = readPosition(partTexture, unpackLevel(vec2(0.0), vec2(0.0), vLevelSpans.xy), positions.xy);
    if (share <= 0.0) return color;
    return mix(color, readPosition(partTexture, unpackLevel(vec2(0.0), vec2(0.0), vLevelSpans.zw), positions.zw), share);
}

const float MOST_ANISOTROPY = 8.0;

// Several reads along a pixel's longer side, from a finer level. A sampler's own anisotropy is an optional
// feature, and would read past a texture's room in the atlas.
vec4 readAnisotropic(vec2 texel, mat2 texelsPerPixel, bool wanted) {
    vec2 lengths = vec2(dot(texelsPerPixel[0], texelsPerPixel[0]), dot(texelsPerPixel[1], texelsPerPixel[1]));
    vec2 longer = lengths.x > lengths.y ? texelsPerPixel[0] : texelsPerPixel[1];
    // The footprint's width across that side, as a share of its length. It is never under a texel.
    float longest = max(max(lengths.x, lengths.y), 1.0);
    float share = max(abs(determinant(texelsPerPixel)) / longest, inversesqrt(longest));
    share = wanted && (vFlags & PART_LEVELS) != 0u ? clamp(1.25 * share, 1.0 / MOST_ANISOTROPY, 1.0) : 1.0;
    Lookup lookup = beginLookup(partTexture, vImage, vFlags, texelsPerPixel * share);
    float reads = ceil(1.0 / share - 0.01);
    vec2 span = longer * (1.0 - share), stride = span / max(reads - 1.0, 1.0);
    vec4 sum = vec4(0.0);
    for (float read = 0.0; read < reads; read++) sum += readTexture(partTexture, lookup, texel - 0.5 * span + read * stride);
    return sum / reads;
}

bool insideRegion(Lookup lookup, vec2 texel) {
    return all(greaterThanEqual(texel, vec2(0.0))) && all(lessThan(texel, lookup.size));
}

// Another sprite's alpha at a point. Its words are two rows from the world to its texels, then its image, flags and alpha.
const uint SPRITE_WORDS = 14u;

float spriteAlpha(sampler2D source, uint at, vec3 world, mat2x3 worldPerPixel) {
    mat2x4 rows = mat2x4(frameVec4(at), frameVec4(at + 4u));
    vec2 texel = vec4(world, 1.0) * rows;
    mat2 texelsPerPixel = transpose(mat2x3(rows)) * worldPerPixel;
    Lookup lookup = beginLookup(source, frameUvec4(at + 8u), frameWords[at + 12u], texelsPerPixel);
    float alpha = readTexture(source, lookup, texel).a * uintBitsToFloat(frameWords[at + 13u]);
    return insideRegion(lookup, texel) ? alpha : 0.0;
}

// A second texture on the part's coordinates. Its words are a scale and an offset to its texels, then its image and flags.
vec4 readMap(sampler2D source, uint at, mat2 texelsPerPixel) {
    vec4 mapping = frameVec4(at);
    Lookup lookup = beginLookup(source, frameUvec4(at + 4u), frameWords[at + 8u], mat2(mapping.x, 0.0, 0.0, mapping.y) * texelsPerPixel);
    return readTexture(source, lookup, vTexel * mapping.xy + mapping.zw);
}

// Takes derivatives, so call it before any branch or discard.
mat2 partTexelsPerPixel() {
    mat2 derived = mat2(dFdx(vTexel), dFdy(vTexel));
    return has(vFlags, PART_AFFINE) ? mat2(vTexelsPerPixel) : derived;
}

float partThreshold() { return unpackUnorm2x16(vThresholdAndOpacity).x; }

float partOpacity() { return unpackUnorm2x16(vThresholdAndOpacity).y; }

// Culls here what the pipeline cannot, since one draw mixes one-sided and two-sided parts.
bool facesAway() { return !CULLS_BACKS && has(vFlags, PART_ONE_SIDED) && gl_FrontFacing == has(vFlags, PART_MIRRORED); }

#endif
