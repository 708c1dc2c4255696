// Vertex pulling. A draw is a run of items, each a part's triangles, so that one call covers any mix of small
// meshes. A large mesh has an indexed draw, whose items are instances.
#ifndef GEOMETRY_GLSL
#define GEOMETRY_GLSL
#extension GL_EXT_spirv_intrinsics : require

#include "levels.glsl"
#include "part.glsl"
#include "view.glsl"

layout(set = 1, binding = 0, std430) readonly buffer Parts { StoredPart parts[]; };
// `meshWords` again. Our own vertices are aligned for it.
layout(set = 1, binding = 2, std430) readonly buffer MeshQuads { uvec4 meshQuads[]; };
layout(set = 1, binding = 3, std430) readonly buffer IndexWords { uint indexWords[]; };

#ifndef POSITIONS_ONLY
PART_VARYINGS(out)
LEVEL_VARYINGS(out)
#endif
// Pipelines meet at equal depth: art of two profiles in one plane, a surface and its art, the two stencil passes.
// This is `gl_Position`, as SPIR-V numbers it. Workaround: invariance.
spirv_decorate(11, 0) invariant out vec4 outPosition;

// Marks a vertex number that the index buffer gave.
const uint FROM_INDEX_BUFFER = 0x80000000u;
const uint SPRITE_VERTICES = 6u;
const uint ITEM_PART_BITS = 24u;

struct Item {
    uint part;
    uint vertex;
    // From 0, for a part that is drawn several times.
    uint copy;
};

// An item's first word is its first vertex, or FROM_INDEX_BUFFER. Its second has the part, and above it the copy.
Item findItem() {
    uint vertex = uint(gl_VertexIndex), number = 0u;
    if (SPRITE_RUN) {
        number = vertex / SPRITE_VERTICES;
        vertex -= number * SPRITE_VERTICES;
    } else if (INDEXED_RUN) {
        number = uint(gl_InstanceIndex);
    } else {
        for (uint high = batch.itemCount; high - number > 1u;) {
            uint middle = (number + high) / 2u;
            if (frameWords[batch.itemWord + 2u * middle] <= vertex) number = middle; else high = middle;
        }
        number += uint(gl_InstanceIndex);
        vertex -= frameWords[batch.itemWord + 2u * number];
    }
    uint word = frameWords[batch.itemWord + 2u * number + 1u];
    return Item(word & (1u << ITEM_PART_BITS) - 1u, vertex, word >> ITEM_PART_BITS);
}

Part loadPart(uint index) {
    uint at = batch.placementWord + 5u * index;
    uvec4 words = frameUvec4(at);
    return Part(parts[index], words.x, uintBitsToFloat(words.y), words.z, uintBitsToFloat(words.w), frameWords[at + 4u]);
}

uint silhouetteId(Part part) { return frameWords[part.line - SUBJECT_IDS + batch.round]; }

struct Corner {
    vec3 position;
    vec2 uv;
    vec4 color;
    vec3 normal;
};

vec2 regionSize(Part part) { return vec2(halves(part.own.image.y)); }

uint fetchIndex(Part part, uint corner) {
    if (corner >= FROM_INDEX_BUFFER) return corner - FROM_INDEX_BUFFER;
    uint at = part.own.firstIndex + corner;
    if (has(part.flags, PART_NO_INDICES)) return corner;
    if (has(part.flags, PART_POSED)) return frameWords[at];
    if (has(part.flags, PART_SHORT_INDICES)) return halves(indexWords[at / 2u])[at & 1u];
    return indexWords[at];
}

float meshFloat(uint at) { return uintBitsToFloat(meshWords[at]); }

uvec4 meshUvec4(Part part, uint at) {
    if (!mayHave(PART_POSED | PART_LENT)) return meshQuads[at / 4u];
    return uvec4(meshWord(part.flags, at), meshWord(part.flags, at + 1u),
                 meshWord(part.flags, at + 2u), meshWord(part.flags, at + 3u));
}

vec4 unpackUnorm16(uvec2 words) { return vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y)); }

void applySkin(Part part, uvec4 influences, inout Corner corner) {
    uvec4 joints = uvec4(halves(influences.x), halves(influences.y));
    vec4 weights = unpackUnorm16(influences.zw);
    float total = dot(weights, vec4(1.0));
    if (total == 0.0) return;
    weights /= total;
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        if (weights[i] == 0.0) continue;
        uint word = part.own.skinWord + 12u * joints[i];
        rows += mat3x4(frameVec4(word), frameVec4(word + 4u), frameVec4(word + 8u)) * weights[i];
    }
    corner.position = vec4(corner.position, 1.0) * rows;
    corner.normal = vec4(corner.normal, 0.0) * rows;
}

// A `Vertex` of `assets/vertex.rs`.
Corner ownCorner(Part part, uint index) {
    uint at = part.own.firstVertex + 12u * index;
    uvec4 first = meshUvec4(part, at), second = meshUvec4(part, at + 4u);
    Corner corner = Corner(uintBitsToFloat(first.xyz), uintBitsToFloat(uvec2(first.w, second.x)),
                           unpackUnorm16(second.yz), vec3(ivec3(second.w) << ivec3(22, 12, 2) >> 22));
    if (MAY_SKIN && part.own.skinWord != NO_WORD) applySkin(part, meshUvec4(part, at + 8u), corner);
    return corner;
}

Corner lentCorner(Part part, uint index) {
    uint at = part.own.firstVertex + index * (part.own.vertexLayout & 0xffffu);
    Corner corner = Corner(vec3(meshFloat(at), meshFloat(at + 1u), 0.0), vec2(0.0), vec4(1.0), vec3(0.0));
    if (!has(part.flags, PART_NO_Z)) corner.position.z = meshFloat(at + 2u);
    if (!has(part.flags, PART_NO_UV)) {
        uint uvAt = at + uint(int(part.own.vertexLayout) >> 16);
        corner.uv = vec2(meshFloat(uvAt), meshFloat(uvAt + 1u));
    }
    return corner;
}

Corner fetchCorner(Part part, uint number) {
    if (has(part.flags, PART_SPRITE)) {
        vec2 uv = vec2(uvec2(0x1cu, 0x2au) >> number & 1u);
        return Corner(vec3(uv * regionSize(part), 0.0), uv, vec4(1.0), vec3(0.0));
    }
    uint index = INDEXED_RUN ? number : fetchIndex(part, number);
    if (has(part.flags, PART_LENT)) return lentCorner(part, index);
    return ownCorner(part, index);
}

vec3 toWorld(Part part, vec4 local) { return local * mat3x4(part.own.rows[0], part.own.rows[1], part.own.rows[2]); }

// Cofactors keep normals upright under any scale. The fragment stage settles their sign.
vec3 worldNormal(Part part, Corner corner) {
    vec3 x = part.own.rows[0].xyz, y = part.own.rows[1].xyz, z = part.own.rows[2].xyz;
    vec3 normal = corner.normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    return normal == vec3(0.0) ? normal : normalize(normal);
}

vec4 toClip(Part part, vec4 local) { return view.viewProjection * vec4(toWorld(part, local), local.w); }

// A flat part's depth replaces that of its vertices, and any other's adds to it.
float partZ(Part part, vec4 clip) { return (has(part.flags, PART_FLAT) ? 0.0 : clip.z) + part.depth * clip.w; }

// How many pixels one unit along the part's x and y spans, at a point with this clip w.
mat2 pixelsPerUnit(Part part, float w) {
    vec2 scale = 0.5 * vec2(view.size) / w;
    return mat2(toClip(part, vec4(1, 0, 0, 0)).xy * scale, toClip(part, vec4(0, 1, 0, 0)).xy * scale);
}

// For a part with PART_AFFINE, whose w is the same everywhere.
mat2 spriteTexelsPerPixel(Part part) {
    return inverse(pixelsPerUnit(part, toClip(part, vec4(0.5 * regionSize(part), 0.0, 1.0)).w));
}

// Moves a sprite's corner in past the margin where every read finds nothing. Call it straight after `fetchCorner`.
void trimSprite(Part part, inout Corner corner) {
    bool keepsEmptyTexels = has(part.flags, PART_OPAQUE)
        || has(part.flags, PART_MASKED) && (part.own.thresholdAndOpacity & 0xffffu) == 0u;
    if (!has(part.flags, PART_AFFINE) || keepsEmptyTexels) return;
    mat2 steps = spriteTexelsPerPixel(part);
    uint coarsest = uint(ceil(levelOfDetail(part.flags, steps)));
    // Each halving spreads what is shown to whole texels of the next level.
    uvec2 fullSize = halves(part.own.image.z), low = halves(part.own.firstVertex), high = halves(part.own.firstIndex);
    for (uint number = 0u; number < coarsest; number++) {
        uvec2 from = max(fullSize >> number, 1u), to = max(from >> 1, 1u);
        low = low * to / from;
        high = (high * to + from - 1u) / from;
    }
    // Filtering adds half a texel, and clamping to the region can carry that to its edge.
    Level level = placeLevel(part.own.image, part.flags, coarsest);
    vec2 first = vec2(low) - 0.5, last = vec2(high) + 0.5;
    first = mix(first, vec2(0.0), lessThan(first, level.low));
    last = mix(last, vec2(fullSize), greaterThan(last, level.low + level.extent));
    // With half a pixel more, no sample of a pixel that shows anything is lost.
    vec2 margin = 0.5 * (abs(steps[0]) + abs(steps[1]));
    vec2 shown = mix(floor(first / level.scale - margin), ceil(last / level.scale + margin), corner.uv);
    corner.position.xy = clamp(shown - regionCorner(part.own.image), vec2(0.0), regionSize(part));
    corner.uv = corner.position.xy / regionSize(part);
}

// The rasteriser snaps a vertex by up to 1/32 px, and would take its texels along. So a sprite's corner goes there itself.
void snapSprite(Part part, inout Corner corner) {
    if (!has(part.flags, PART_AFFINE)) return;
    vec4 clip = toClip(part, vec4(corner.position, 1.0));
    vec2 steps = (clip.xy / clip.w + 1.0) * (0.5 * vec2(view.size) / view.subPixel);
    vec2 texels = spriteTexelsPerPixel(part) * ((round(steps) - steps) * view.subPixel);
    // One that is seen edge on would have to go far.
    corner.position.xy += mix(vec2(0.0), texels, lessThan(abs(texels), vec2(1.0)));
}

#ifndef POSITIONS_ONLY
// Gives the position in the fine level and in the coarse one, each from its `low`.
vec4 emitLevels(Part part, vec2 texel, mat2 texelsPerPixel) {
    float lod = levelOfDetail(part.flags, texelsPerPixel);
    Level fine = placeLevel(part.own.image, part.flags, uint(lod));
    Level coarse = placeLevel(part.own.image, part.flags, uint(ceil(lod)));
    vec4 scales = vec4(fine.scale, coarse.scale), lows = vec4(fine.low, coarse.low);
    vLevelScales = scales;
    vLevelLows = lows;
    vLevelSpans = uvec4(packSpan(fine), packSpan(coarse));
    vCoarseShare = has(part.flags, PART_NEAREST) ? -1.0 : fract(lod);
    return texel.xyxy * scales + (regionCorner(part.own.image).xyxy * scales - lows);
}

vec2 cornerTexel(Part part, Corner corner) {
    return has(part.flags, PART_SPRITE) ? corner.position.xy : corner.uv * regionSize(part);
}

// All that a part needs where its texture does not matter. Workaround: unread outputs.
void emitFlags(Part part, uint extra) { vPart = uvec4(part.flags, part.own.thresholdAndOpacity, part.line, extra); }

void emitPart(Part part, Corner corner, float w, uint extra) {
    emitFlags(part, extra);
    vColor = corner.color * part.own.tint;
    if (!mayHave(PART_TEXTURED) && alwaysHas(PART_OPAQUE)) return;
    vTexel = cornerTexel(part, corner);
    vImage = part.own.image;
    if (!mayHave(PART_AFFINE)) return;
    // Exact, where derivatives lose precision far from the origin.
    mat2 steps = has(part.flags, PART_AFFINE) ? inverse(pixelsPerUnit(part, w)) : mat2(0.0);
    vTexelsPerPixel = vec4(steps[0], steps[1]);
    if (SPRITE_RUN) emitLevels(part, corner.position.xy, steps);
}
#endif

#endif
