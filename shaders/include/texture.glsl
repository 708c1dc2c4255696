// Filtering and wrapping for packed, own and lent textures alike, through one bilinear, repeating sampler.
// Positions are in texels from the region's top left.
#ifndef TEXTURE_GLSL
#define TEXTURE_GLSL

#include "part.glsl"

layout(set = 1, binding = 4) uniform sampler2D partTexture;

struct Level {
    vec2 scale;
    vec2 low;
    vec2 high;
    vec2 origin;
    vec2 toUv;
    float lod;
};

// Everything that the taps of one fragment have in common.
struct Lookup {
    uint flags;
    vec2 corner;
    vec2 size;
    Level fine;
    Level coarse;
    float coarseShare;
};

// The twin of `level_origin` in `assets/atlas.rs`.
uvec2 levelOrigin(uvec2 size, uint level) {
    return level == 0u ? uvec2(0u) : uvec2(size.x + 2u, size.y - (size.y >> (level - 1u)) + 3u * (level - 1u));
}

Level findLevel(sampler2D source, uvec4 image, uint flags, uint number) {
    uvec2 fullSize = halves(image.z);
    vec2 size = vec2(max(fullSize >> number, 1u)), corner = vec2(halves(image.x));
    Level level;
    level.scale = size / vec2(fullSize);
    // Only texels wholly inside the region are read, so that a neighbour in the host's atlas never shows.
    level.low = min(ceil(corner * level.scale - 0.01) + 0.5, size - 0.5);
    level.high = max(floor((corner + vec2(halves(image.y))) * level.scale + 0.01) - 0.5, level.low);
    bvec2 repeats = bvec2(has(flags, PART_REPEAT_U), has(flags, PART_REPEAT_V));
    level.low = mix(level.low, vec2(0.0), repeats);
    level.high = mix(level.high, size, repeats);
    bool inAtlas = has(flags, PART_PACKED);
    level.origin = inAtlas ? vec2(halves(image.w) + levelOrigin(fullSize, number)) : vec2(0.0);
    level.toUv = 1.0 / (inAtlas ? vec2(textureSize(source, 0)) : size);
    level.lod = inAtlas ? 0.0 : float(number);
    return level;
}

Lookup beginLookup(sampler2D source, uvec4 image, uint flags, mat2 texelsPerPixel) {
    float longest = max(dot(texelsPerPixel[0], texelsPerPixel[0]), dot(texelsPerPixel[1], texelsPerPixel[1]));
    // Rounded, so that art at its own size reads level 0 alone.
    float lod = min(round(8.0 * log2(max(longest, 1.0))) / 16.0, float(flags & PART_LEVELS));
    Lookup lookup;
    lookup.flags = flags;
    lookup.corner = vec2(halves(image.x));
    lookup.size = vec2(halves(image.y));
    lookup.fine = findLevel(source, image, flags, uint(lod));
    lookup.coarseShare = fract(lod);
    lookup.coarse = lookup.fine;
    if (lookup.coarseShare > 0.0) lookup.coarse = findLevel(source, image, flags, uint(lod) + 1u);
    return lookup;
}

// Samplers weigh texels in steps of 1/256. Rounding to those first makes a picture the same wherever it lies.
vec2 snap(vec2 texel) { return round(texel * 256.0) / 256.0; }

vec4 readLevel(sampler2D source, Level level, vec2 texel) {
    vec2 position = snap(clamp(texel * level.scale, level.low, level.high));
    return textureLod(source, (level.origin + position) * level.toUv, level.lod);
}

vec4 readTexture(sampler2D source, Lookup lookup, vec2 texel) {
    uint flags = lookup.flags;
    if (!has(flags, PART_TEXTURED)) return vec4(1.0);
    if (has(flags, PART_NEAREST)) texel = floor(snap(texel)) + 0.5;
#ifndef PLAIN
    if (has(flags, PART_REPEAT_U | PART_REPEAT_V | PART_MIRROR_U | PART_MIRROR_V)) {
        vec2 mirrored = lookup.size - abs(mod(texel, 2.0 * lookup.size) - lookup.size);
        texel = mix(texel, mod(texel, lookup.size), bvec2(has(flags, PART_REPEAT_U), has(flags, PART_REPEAT_V)));
        texel = mix(texel, mirrored, bvec2(has(flags, PART_MIRROR_U), has(flags, PART_MIRROR_V)));
    }
#endif
    texel += lookup.corner;
    vec4 color = readLevel(source, lookup.fine, texel);
    if (lookup.coarseShare > 0.0) color = mix(color, readLevel(source, lookup.coarse, texel), lookup.coarseShare);
    return color;
}

bool insideRegion(Lookup lookup, vec2 texel) {
    return all(greaterThanEqual(texel, vec2(0.0))) && all(lessThan(texel, lookup.size));
}

PART_VARYINGS(in)

// Takes derivatives, so call it before any branch or discard.
mat2 partTexelsPerPixel() {
    mat2 derived = mat2(dFdx(vTexel), dFdy(vTexel));
    return has(vFlags, PART_AFFINE) ? mat2(vTexelsPerPixel) : derived;
}

float partThreshold() { return unpackUnorm2x16(vThresholdAndOpacity).x; }

float partOpacity() { return unpackUnorm2x16(vThresholdAndOpacity).y; }

// Culls here what the pipeline cannot, since one draw mixes one-sided and two-sided parts.
bool facesAway() { return has(vFlags, PART_ONE_SIDED) && !gl_FrontFacing; }

#endif
