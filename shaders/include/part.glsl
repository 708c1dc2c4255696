// One part as the CPU describes it, and the buffers that its vertices come from.
#ifndef PART_GLSL
#define PART_GLSL

const uint PART_LEVELS = 0xfu;
const uint PART_TEXTURED = 0x10u;
const uint PART_PACKED = 0x20u;
const uint PART_NEAREST = 0x40u;
const uint PART_REPEAT_U = 0x80u;
const uint PART_REPEAT_V = 0x100u;
const uint PART_MIRROR_U = 0x200u;
const uint PART_MIRROR_V = 0x400u;
const uint PART_STRAIGHT_ALPHA = 0x800u;
const uint PART_GAMMA_TEXELS = 0x1000u;
const uint PART_SPRITE = 0x2000u;
// A sprite that perspective does not foreshorten: its texels map to pixels by one matrix.
const uint PART_AFFINE = 0x4000u;
const uint PART_POSED = 0x8000u;
const uint PART_LENT = 0x10000u;
const uint PART_NO_Z = 0x20000u;
const uint PART_NO_UV = 0x40000u;
const uint PART_NO_INDICES = 0x80000u;
const uint PART_SHORT_INDICES = 0x100000u;
const uint PART_FOOTPRINT = 0x200000u;
const uint PART_OPAQUE = 0x400000u;
const uint PART_MASKED = 0x800000u;
const uint PART_LIT = 0x1000000u;
const uint PART_SHADED = 0x2000000u;
const uint PART_ONE_SIDED = 0x4000000u;
const uint PART_MIRRORED = 0x8000000u;
// `depth` and `lineDepth` replace the vertices' own, to settle ties in list order.
const uint PART_FLAT = 0x10000000u;
const uint PART_FLAT_LINE = 0x20000000u;
// `taps` is along the part's own axes, in its own units.
const uint PART_LOCAL_TAPS = 0x40000000u;
// The same bit, for a distance line.
const uint PART_HARD_LINE = PART_LOCAL_TAPS;
// Its silhouette is in the atlas of fields. A sprite has this only at a scale that the field serves.
const uint PART_FIELD = 0x80000000u;

const uint NO_WORD = 0xffffffffu;

// What the pipeline knows of its parts: see `plan/profile.rs`. With these defaults it can draw any.
layout(constant_id = 2) const uint FLAGS_ALWAYS = 0u;
layout(constant_id = 3) const uint FLAGS_NEVER = 0u;
layout(constant_id = 4) const bool SPRITE_RUN = false;
layout(constant_id = 5) const bool INDEXED_RUN = false;
layout(constant_id = 6) const bool MAY_SKIN = true;
layout(constant_id = 7) const bool MAY_CLIP = true;
// Whether the near or the far plane may cut one.
layout(constant_id = 8) const bool MAY_BE_CUT = true;
layout(constant_id = 9) const bool MAY_BE_TOON = true;
layout(constant_id = 10) const bool CULLS_BACKS = false;
layout(constant_id = 11) const bool GAMMA_TARGET = false;

// What is known of a part before the parts are sorted.
struct StoredPart {
    vec4 rows[3];
    vec4 tint;
    // Pairs of 16 bits: the region's corner and size, the texture's size, and its corner in the atlas.
    uvec4 image;
    // A sprite has no vertices: for it these two are the corners, in pairs of 16 bits, of all that its texture shows.
    uint firstVertex;
    uint firstIndex;
    // In words: the stride below, and above it the signed offset from a position to its uv.
    uint vertexLayout;
    uint skinWord;
    // Where its details are, or NO_WORD.
    uint detailsWord;
    // The threshold is a masked part's, or a blended one's own cutoff in place of its subject's.
    uint thresholdAndOpacity;
    // With PART_LOCAL_TAPS, how far the stencil's taps reach on each axis.
    vec2 taps;
};

struct Part {
    StoredPart own;
    uint flags;
    float depth;
    // Its subject's handle: the first word of a stencil line's style. The words of `Subject` come just before.
    uint line;
    // Without PART_FLAT_LINE, the z-bias.
    float lineDepth;
    // Among all parts and lines, from the back.
    uint place;
};

// A subject's words, counted back from its handle. See `write_handles` in `plan/lines.rs`.
const uint SUBJECT_CUTOFF = 1u;
// Where its overlapping soft sprites are listed, or NO_WORD.
const uint SUBJECT_SOFT_SPRITES = 2u;
// Its id in the first round, and next that in the overlay.
const uint SUBJECT_IDS = 4u;

// Whatever varies in length from frame to frame: draw items, joints, posed meshes, clips, stencil styles.
layout(set = 1, binding = 1, std430) readonly buffer FrameWords { uint frameWords[]; };
layout(set = 1, binding = 2, std430) readonly buffer MeshWords { uint meshWords[]; };

layout(push_constant) uniform Batch {
    // Scales and moves clip space, from the viewport to the mask.
    vec4 clipTransform;
    // Items are pairs of words: see `findItem`.
    uint itemWord;
    uint itemCount;
    uint round;
    // From here, five words for each part: the rest of its `Part`.
    uint placementWord;
    vec2 atlasTexelSize;
    // Of the viewport, in the image that is drawn to.
    ivec2 origin;
} batch;

// For a part's flags alone: where the pipeline knows the answer, it is a constant.
bool has(uint flags, uint flag) { return (flag & FLAGS_ALWAYS) != 0u || (flags & (flag & ~FLAGS_NEVER)) != 0u; }

bool alwaysHas(uint flag) { return (flag & FLAGS_ALWAYS) != 0u; }

bool mayHave(uint flag) { return (flag & ~FLAGS_NEVER) != 0u; }

// `Shading::Silhouette`.
bool isSilhouette(uint flags) { return has(flags, PART_LIT) && has(flags, PART_SHADED); }

uvec2 halves(uint word) { return uvec2(word & 0xffffu, word >> 16); }

uint meshWord(uint flags, uint at) {
    if (has(flags, PART_POSED)) return frameWords[at];
    return meshWords[at];
}

uvec4 frameUvec4(uint at) { return uvec4(frameWords[at], frameWords[at + 1u], frameWords[at + 2u], frameWords[at + 3u]); }

vec4 frameVec4(uint at) { return uintBitsToFloat(frameUvec4(at)); }

// The words that few parts have, from `plan/details.rs`. All but the tag say where more words are, or are NO_WORD.
const uint DETAILS_CLIP = 0u, DETAILS_TOON = 1u, DETAILS_TAG = 2u, DETAILS_WIDTH_MAP = 3u;

uint detail(uint details, uint which, uint otherwise) { return details == NO_WORD ? otherwise : frameWords[details + which]; }

// What the vertex stage hands every part's fragments.
#define PART_VARYINGS(direction) \
    layout(location = 0) direction vec2 vTexel; \
    layout(location = 1) direction vec4 vColor; \
    layout(location = 2) flat direction uvec4 vImage; \
    layout(location = 3) flat direction vec4 vTexelsPerPixel; \
    layout(location = 4) flat direction uvec4 vPart;
#define vFlags vPart.x
#define vThresholdAndOpacity vPart.y
#define vLine vPart.z
#define vExtra vPart.w

#endif
