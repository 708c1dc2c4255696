// Vertex pulling. A draw is a run of items, each a part's triangles, so that one call covers any mix of meshes.
#ifndef GEOMETRY_GLSL
#define GEOMETRY_GLSL

#include "part.glsl"
#include "view.glsl"

layout(set = 1, binding = 0, std430) readonly buffer Parts { StoredPart parts[]; };
layout(set = 1, binding = 3, std430) readonly buffer IndexWords { uint indexWords[]; };

PART_VARYINGS(out)

struct Item {
    uint part;
    uint vertex;
    uint vertexCount;
};

Item findItem() {
    uint vertex = uint(gl_VertexIndex), low = 0u, high = batch.itemCount;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (frameWords[batch.itemWord + 2u * middle] <= vertex) low = middle; else high = middle;
    }
    uint at = batch.itemWord + 2u * low, first = frameWords[at];
    return Item(frameWords[at + 1u], vertex - first, frameWords[at + 2u] - first);
}

Part loadPart(uint index) {
    uvec4 words = frameUvec4(batch.placementWord + 4u * index);
    return Part(parts[index], words.x, uintBitsToFloat(words.y), words.z, uintBitsToFloat(words.w));
}

struct Corner {
    vec3 position;
    vec2 uv;
    vec4 color;
    vec3 normal;
};

vec2 regionSize(Part part) { return vec2(halves(part.own.image.y)); }

uint fetchIndex(Part part, uint corner) {
    uint at = part.own.firstIndex + corner;
    if (has(part.flags, PART_NO_INDICES)) return corner;
    if (has(part.flags, PART_POSED)) return frameWords[at];
    if (has(part.flags, PART_SHORT_INDICES)) return halves(indexWords[at / 2u])[at & 1u];
    return indexWords[at];
}

float meshFloat(Part part, uint at) { return uintBitsToFloat(meshWord(part.flags, at)); }

vec4 meshUnorm16(Part part, uint at) {
    return vec4(unpackUnorm2x16(meshWord(part.flags, at)), unpackUnorm2x16(meshWord(part.flags, at + 1u)));
}

void applySkin(Part part, uint at, inout Corner corner) {
    uvec4 joints = uvec4(halves(meshWord(part.flags, at + 8u)), halves(meshWord(part.flags, at + 9u)));
    vec4 weights = meshUnorm16(part, at + 10u);
    float total = dot(weights, vec4(1.0));
    if (total == 0.0) return;
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        if (weights[i] == 0.0) continue;
        uint word = part.own.skinWord + 12u * joints[i];
        rows += mat3x4(frameVec4(word), frameVec4(word + 4u), frameVec4(word + 8u)) * (weights[i] / total);
    }
    corner.position = vec4(corner.position, 1.0) * rows;
    corner.normal = vec4(corner.normal, 0.0) * rows;
}

Corner fetchCorner(Part part, uint number) {
    // A mirrored part keeps its front by trading two corners of each triangle.
    if (has(part.flags, PART_MIRRORED)) number += (3u - number % 3u) % 3u - number % 3u;
    if (has(part.flags, PART_SPRITE)) {
        vec2 uv = vec2(uvec2(0x1cu, 0x2au) >> number & 1u);
        return Corner(vec3(uv * regionSize(part), 0.0), uv, vec4(1.0), vec3(0.0));
    }
    uint at = part.own.firstVertex + fetchIndex(part, number) * (part.own.vertexLayout & 0xffffu);
    Corner corner = Corner(vec3(meshFloat(part, at), meshFloat(part, at + 1u), 0.0), vec2(0.0), vec4(1.0), vec3(0.0));
    if (!has(part.flags, PART_NO_Z)) corner.position.z = meshFloat(part, at + 2u);
    if (!has(part.flags, PART_NO_UV)) {
        uint uvAt = at + uint(int(part.own.vertexLayout) >> 16);
        corner.uv = vec2(meshFloat(part, uvAt), meshFloat(part, uvAt + 1u));
    }
    if (has(part.flags, PART_LENT)) return corner;
    corner.color = meshUnorm16(part, at + 5u);
    corner.normal = vec3(ivec3(meshWord(part.flags, at + 7u)) << ivec3(22, 12, 2) >> 22);
    if (part.own.skinWord != NO_WORD) applySkin(part, at, corner);
    return corner;
}

vec3 toWorld(Part part, vec4 local) { return local * mat3x4(part.own.rows[0], part.own.rows[1], part.own.rows[2]); }

vec4 toClip(Part part, vec4 local) { return view.viewProjection * vec4(toWorld(part, local), local.w); }

// A flat part's depth replaces that of its vertices, and any other's adds to it.
float partZ(Part part, vec4 clip) { return (has(part.flags, PART_FLAT) ? 0.0 : clip.z) + part.depth * clip.w; }

// How many pixels one unit along the part's x and y spans, at a point with this clip w.
mat2 pixelsPerUnit(Part part, float w) {
    vec2 scale = 0.5 * vec2(view.size) / w;
    return mat2(toClip(part, vec4(1, 0, 0, 0)).xy * scale, toClip(part, vec4(0, 1, 0, 0)).xy * scale);
}

void emitPart(Part part, Corner corner, float w, uint extra) {
    vTexel = corner.uv * regionSize(part);
    vColor = corner.color * part.own.tint;
    vImage = part.own.image;
    vPart = uvec4(part.flags, part.own.thresholdAndOpacity, part.line, extra);
    // Exact, where derivatives lose precision far from the origin.
    mat2 steps = has(part.flags, PART_AFFINE) ? inverse(pixelsPerUnit(part, w)) : mat2(0.0);
    vTexelsPerPixel = vec4(steps[0], steps[1]);
}

#endif
