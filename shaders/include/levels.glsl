// Which mip levels a part reads, and where they lie. A run of sprites works that out once for each corner.
#ifndef LEVELS_GLSL
#define LEVELS_GLSL

#include "part.glsl"

// A float from here to twice this has steps of 1/256, which is how samplers weigh texels. Adding it rounds a
// position to those, and so makes a picture the same wherever it lies in the atlas.
const float SNAP = 32768.0;

struct Level {
    // To this level's texels from level 0's.
    vec2 scale;
    // The first position that may be read, and how much farther the last is.
    vec2 low;
    vec2 extent;
    // Where `low` is in the image, plus SNAP.
    vec2 origin;
    vec2 toUv;
    float lod;
    // Whether the image has x and y swapped. All of the above is as the texture has them.
    bool isTurned;
};

// From the first texel that is stored. A texture's clear margins may not be: see `assets/crop.rs`.
vec2 regionCorner(uvec4 image) { return vec2(ivec2(image.x << 16, image.x) >> 16); }

// A tall texture lies on its side in the atlas.
bool liesTurned(uvec2 size) { return size.y > size.x; }

// Where a level lies in the atlas. The twin of `level_origin` in `assets/atlas.rs`.
uvec2 levelOrigin(uvec4 image, uint level) {
    uvec2 size = halves(image.z);
    uint width = max(size.x, size.y), height = min(size.x, size.y);
    uvec2 origin = uvec2(width - (width >> (max(level, 1u) - 1u)) + 2u * level - 2u, height + 2u);
    uvec2 secondRow = uvec2((width >> 2) - (width >> 1) - 2u, (height >> 2) + 2u);
    origin += level >= 3u && height >= 16u ? secondRow : uvec2(0u);
    return halves(image.w) + (level == 0u ? uvec2(0u) : origin);
}

Level placeLevel(uvec4 image, uint flags, uint number) {
    uvec2 fullSize = halves(image.z);
    vec2 size = vec2(max(fullSize >> number, 1u)), corner = regionCorner(image);
    Level level;
    level.scale = size / vec2(fullSize);
    // Only texels wholly inside the region are read, so that a neighbour in the host's atlas never shows.
    // Where it goes on past what is stored, the level's clear border stands for the rest.
    vec2 last = mix(size - 0.5, size + 0.5, greaterThanEqual(corner, vec2(fullSize)));
    vec2 low = clamp(ceil(corner * level.scale - 0.01) + 0.5, vec2(-0.5), last);
    vec2 high = min(floor((corner + vec2(halves(image.y))) * level.scale + 0.01) - 0.5, size + 0.5);
    bvec2 isWhole = equal(halves(image.y), fullSize);
    bvec2 repeats = bvec2(has(flags, PART_REPEAT_U) && isWhole.x, has(flags, PART_REPEAT_V) && isWhole.y);
    level.low = mix(low, vec2(0.0), repeats);
    level.extent = mix(max(high - low, 0.0), size, repeats);
    bool inAtlas = has(flags, PART_PACKED);
    level.isTurned = inAtlas && liesTurned(fullSize);
    vec2 origin = inAtlas ? vec2(levelOrigin(image, number)) : vec2(0.0);
    level.origin = (level.isTurned ? origin.yx : origin) + level.low + SNAP;
    level.toUv = inAtlas ? batch.atlasTexelSize : 1.0 / size;
    level.lod = inAtlas ? 0.0 : float(number);
    return level;
}

// Rounded, so that art at its own size reads level 0 alone.
float levelOfDetail(uint flags, mat2 texelsPerPixel) {
    float longest = max(dot(texelsPerPixel[0], texelsPerPixel[0]), dot(texelsPerPixel[1], texelsPerPixel[1]));
    return min(round(8.0 * log2(max(longest, 1.0))) / 16.0, float(flags & PART_LEVELS));
}

// A sprite's origin is a texel's centre and its extent is whole texels, so each fits in two halves of a word.
// The extent's top bit is spare, and says whether the level is turned.
uvec2 packSpan(Level level) {
    uvec4 whole = uvec4(level.origin - SNAP, level.extent);
    return whole.xz | whole.yw << 16 | uvec2(0u, level.isTurned ? 1u << 31 : 0u);
}

// By their bits, since converting an integer is slow on some GPUs.
Level unpackLevel(vec2 scale, vec2 low, uvec2 span) {
    vec2 origin = uintBitsToFloat(halves(span.x) << 8 | floatBitsToUint(SNAP + 0.5));
    vec2 extent = uintBitsToFloat(halves(span.y & 0x7fffffffu) | floatBitsToUint(8388608.0)) - 8388608.0;
    return Level(scale, low, extent, origin, batch.atlasTexelSize, 0.0, int(span.y) < 0);
}

// For a run of sprites: the fine level in xy, and the coarse one in zw. The share is -1 for PART_NEAREST.
#define LEVEL_VARYINGS(direction) \
    layout(location = 11) flat direction vec4 vLevelScales; \
    layout(location = 12) flat direction vec4 vLevelLows; \
    layout(location = 13) flat direction uvec4 vLevelSpans; \
    layout(location = 14) flat direction float vCoarseShare;

#endif
