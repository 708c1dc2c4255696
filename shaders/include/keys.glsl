// A key is what a mask knows of a pixel: a silhouette's id, above a byte about its edge.
//
//     up to 0x03    nothing is known of an edge
//     up to 0x7f    the centre is inside, by `ashOutlineDecodeInset`
//     from 0x80     the centre is outside, by so many 64ths of a pixel: the fringe of a tip, a hair or a corner
//     from 0xe0     a mesh covers so many 16ths of the pixel's samples. No rasteriser writes these
//     from 0xf0     the same, and it goes on under the scene on others
#ifndef KEYS_GLSL
#define KEYS_GLSL

#include "ash_outline_mask.glsl"

const uint EMPTY_KEY = 0xffffffu;
const uint FRINGE = 0x80u;
const uint PARTIAL = 0xe0u, SUNK = 0x10u;
// Far enough that whichever way a tip faces, some pixel's centre lies nearly straight out from it.
const float FRINGE_REACH = 1.35;
const float FRINGE_STEPS = 64.0;
// The fringe of a mesh's own edge gives up its last bit, to say that a corner is near.
const float WIRE_STEPS = FRINGE_STEPS / 2.0;

uint keyOfTexel(float texel) { return min(uint(texel * 16777216.0), EMPTY_KEY); }

uint keyId(uint key) { return key >> 8; }

uint keyEdge(uint key) { return key & 0xffu; }

uint encodeFringe(float pixels) { return FRINGE + max(uint(FRINGE_STEPS * pixels + 0.5), 1u); }

uint encodeWire(float pixels, bool nearCorner) { return FRINGE + 2u * uint(WIRE_STEPS * pixels + 0.5) + uint(nearCorner); }

bool isNearCorner(uint wireKey) { return (wireKey & 1u) != 0u; }

bool isFringe(uint key) { return keyEdge(key) >= FRINGE && keyEdge(key) < PARTIAL; }

bool isPartial(uint key) { return keyEdge(key) >= PARTIAL; }

bool isSunk(uint key) { return keyEdge(key) >= PARTIAL + SUNK; }

bool knowsEdge(uint key) { return keyEdge(key) > ASH_OUTLINE_NO_EDGE + 1u && !isPartial(key); }

// For a key that knows its edge. Negative outside.
float keyInset(uint key) {
    return isFringe(key) ? -float(keyEdge(key) - FRINGE) / FRINGE_STEPS : ashOutlineDecodeInset(keyEdge(key));
}

// The silhouette that the pixel is in, or 0xffff.
uint ownerOf(uint key) { return isFringe(key) ? 0xffffu : keyId(key); }

float coverageOf(uint key) { return isPartial(key) ? float(key & 15u) / 16.0 : 1.0; }

uint withCoverage(uint key, uint covered, uint samples) {
    if (covered == samples || knowsEdge(key)) return key;
    return key & ~0xffu | PARTIAL + max(covered * 16u / samples, 1u);
}

#endif
