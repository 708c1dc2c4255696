// An edgel is a short, straight stretch of an edge within a silhouette: a fold, a crease or a border. Its seed has it as
// a word at its pixel.
#ifndef EDGELS_GLSL
#define EDGELS_GLSL

struct Edgel {
    // Toward the farther side, and how far along that from the pixel's centre the edge runs.
    vec2 normal;
    float offset;
    float halfLength;
    // The share of its line's width that it has. Where the evidence is weak a line tapers, and does not blink.
    float scale;
    // Otherwise it is only a fold, and its line lies on the farther side.
    bool isCentred;
    // From `packCaster`.
    uint caster;
};

const float TURN = 6.2831853;

// From a seed to the pixel whose piece casts its line, in 6 bits.
uint packCaster(ivec2 step) { return uint(step.x & 7 | (step.y & 7) << 3); }

ivec2 unpackCaster(uint bits) { return ivec2(bits) << ivec2(29, 26) >> 29; }

uint packEdgel(Edgel edgel) {
    // Some drivers lose the half turn where y is 0.
    uint angle = uint(int(round(atan(edgel.normal.y + 1e-3, edgel.normal.x) * (256.0 / TURN)))) & 0xffu;
    uvec3 sizes = uvec3(clamp(vec3(0.5 + edgel.offset / 2.0, edgel.halfLength, edgel.scale), 0.0, 1.0) * vec3(126.0, 7.0, 127.0) + 0.5);
    return angle << 24 | sizes.x << 17 | sizes.y << 14 | sizes.z << 7 | uint(edgel.isCentred) << 6 | edgel.caster;
}

Edgel unpackEdgel(uint word) {
    float angle = float(word >> 24) * (TURN / 256.0);
    vec3 sizes = vec3(uvec3(word) >> uvec3(17, 14, 7) & uvec3(127u, 7u, 127u)) / vec3(126.0, 7.0, 127.0);
    return Edgel(vec2(cos(angle), sin(angle)), 2.0 * sizes.x - 1.0, sizes.y, sizes.z, (word & 64u) != 0u, word & 63u);
}

// How a pixel's samples lie behind its nearest, in pixels' worth of distance.
struct DepthRange {
    float depth;
    // The widest gap between two of them, and the share that lie beyond it.
    float gap;
    float beyond;
};

uint packRange(DepthRange range) {
    return packHalf2x16(vec2(min(range.depth, 6e4), 0.0)) | packUnorm4x8(vec4(0.0, 0.0, range.gap / max(range.depth, 1e-9), range.beyond));
}

DepthRange unpackRange(uint word) {
    float depth = unpackHalf2x16(word).x;
    return DepthRange(depth, depth * unpackUnorm4x8(word).z, unpackUnorm4x8(word).w);
}

// Between two normals that meet at the crease's angle.
float chordOf(uint id) { return unpackUnorm2x16(lines[id].artColorAndCrease).y * 2.0; }

// The share of its width that a line has at a fold.
float taper(float step, float inner) { return inner > 0.0 ? clamp(2.0 * step / inner - 1.0, 0.0, 1.0) : 0.0; }

#endif
