// What line art knows of a sample beside its key: which piece of its character it shows, how that faces, and its colour.
//
// In the mask these are three floats after the key, each with 29 bits. All zero, as the mask is cleared, is a white
// piece with no style and no normal.
#ifndef PIECES_GLSL
#define PIECES_GLSL

struct Piece {
    // Its part, or with BY_MATERIAL its material above four bits of that.
    uint region;
    // Among its silhouette's, or 0.
    uint style;
    // Its width map's value.
    float width;
    // sRGB-encoded.
    vec3 color;
    // Zero where it is not known.
    vec3 normal;
    bool isFlatShaded;
    // For flat art, in place of a normal: how much of the pixel it covers.
    float share;
};

const uint ONE_BITS = 0x3f800000u;
const uint FLAT_SHADED = 1u << 27, HAS_SHARE = 1u << 28, BY_MATERIAL = 1u << 12;
// In a layer, in the place of HAS_SHARE: two flat faces among the pixel's samples meet at a crease.
const uint HAS_CREASE = 1u << 28;

// A `tag` is a region above a byte of style. `plan/pieces.rs` makes them.
Piece taggedPiece(uint tag) { return Piece(tag >> 8, tag & 0xffu, 1.0, vec3(1.0), vec3(0.0), false, 1.0); }

uint packNormal(vec3 normal) {
    uvec3 bits = uvec3(ivec3(round(normal * 255.0))) & 0x1ffu;
    return bits.x | bits.y << 9 | bits.z << 18;
}

vec3 unpackNormal(uint word) { return vec3(ivec3(word) << ivec3(23, 14, 5) >> 23) / 255.0; }

vec3 encodePiece(Piece piece) {
    uint facing = piece.share < 1.0 ? HAS_SHARE | uint(255.0 * piece.share) : packNormal(piece.normal) | (piece.isFlatShaded ? FLAT_SHADED : 0u);
    uint tag = piece.region << 16 | piece.style << 8 | packUnorm4x8(vec4(1.0 - piece.width, vec3(0.0)));
    return uintBitsToFloat(uvec3(tag, packUnorm4x8(vec4(1.0 - piece.color, 0.0)), facing) ^ ONE_BITS);
}

Piece decodePiece(vec3 floats) {
    uvec3 words = floatBitsToUint(floats) ^ ONE_BITS;
    Piece piece = taggedPiece(words.x >> 8);
    piece.width -= unpackUnorm4x8(words.x).x;
    piece.color -= unpackUnorm4x8(words.y).rgb;
    if ((words.z & HAS_SHARE) != 0u) piece.share = unpackUnorm4x8(words.z).x; else piece.normal = unpackNormal(words.z);
    piece.isFlatShaded = (words.z & FLAT_SHADED) != 0u;
    return piece;
}

// A layer has three words for each pixel. The first is its samples' mean normal. The second is a region, the share of
// the samples that have it, and a width. The third is a look: a style above a colour.
uvec3 packPieceWords(Piece piece) {
    return uvec3(packNormal(piece.normal) | (piece.isFlatShaded ? FLAT_SHADED : 0u),
                 piece.region << 16 | packUnorm4x8(vec4(piece.width, piece.share, 0.0, 0.0)),
                 piece.style << 24 | packUnorm4x8(vec4(piece.color, 0.0)));
}

// White, with no style.
const uint NO_LOOK = 0xffffffu;

// A border runs between two that differ.
uint bordered(uint region) { return (region & BY_MATERIAL) != 0u ? region & ~15u : region; }

uint partOf(uint word) { return word >> 16; }

uint regionOf(uint word) { return bordered(partOf(word)); }

float regionShare(uint word) { return unpackUnorm4x8(word).y; }

float mappedWidth(uint word) { return unpackUnorm4x8(word).x; }

uint lookStyle(uint look) { return look >> 24; }

#endif
