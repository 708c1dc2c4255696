// What the flood's kernels share. A seed is a silhouette pixel's position, y above x.

const uint NONE = ~0u;
// The buffer's planes, each a word a pixel. The two after these hold seeds, in turn.
const uint IDS = 0u;
const uint PICTURE = 1u;

layout(binding = 0, std430) restrict buffer Planes { uint words[]; };
layout(push_constant) uniform Step {
    ivec2 size;
    int stride;
    uint source;
    uint destination;
    float reachSquared;
};

uint wordAt(uint plane, ivec2 pixel) { return (plane * uint(size.y) + uint(pixel.y)) * uint(size.x) + uint(pixel.x); }

// The first step makes its seeds from the ids, which saves a pass.
uint loadSeed(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), size - 1);
    uint word = words[wordAt(source, pixel)];
    return source == IDS && word != NONE ? uint(pixel.y << 16 | pixel.x) : word;
}

// Exact in floats below 2^23, without a conversion. NONE lies far outside any picture.
vec2 seedPosition(uint seed) { return uintBitsToFloat(uvec2(seed & 0xffffu, seed >> 16) | 0x4b000000u) - 8388608.0; }

float squaredLength(vec2 v) { return dot(v, v); }

void keepNearer(inout uint best, inout float least, uint seed, vec2 pixel) {
    float distance = squaredLength(seedPosition(seed) - pixel);
    best = distance < least ? seed : best;
    least = min(least, distance);
}
