// How the search's result is packed. It is a k-buffer: each pixel has a front and a back slot, each for one fragment,
// which is a line and its coverage.
//
// Plane 0 of `kbuffer` has the front fragment, and `backSlots` the back one. Where lines sort by depth, each also has a
// word in the depth planes, and perhaps in those of details and of looks. Where lines are translucent, all that are
// behind those two are blended into a tail: two planes of colour, and one of depth.
#ifndef KBUFFER_GLSL
#define KBUFFER_GLSL

#include "line.glsl"

const uint FRONT_SLOT = 0u;
const uint BACK_SLOT = 1u;
const uint TAIL_SLOT = 2u;

// Blended parts in front of it show its hidden colour.
const uint KIND_MAY_BE_HIDDEN = 0u;
const uint KIND_ORDINARY = 1u;
// In front of its own art. It too may be hidden.
const uint KIND_ON_ART = 2u;
// Known to be covered: in its hidden colour, and in front of everything. A tail of this kind ignores scenery.
const uint KIND_HIDDEN = 3u;

// A fragment is an id above 12 bits of coverage.
const uint NO_FRAGMENT = NO_LINE << 12;

uvec4 packFragments(uint id, uvec4 coverages) { return id << 12 | coverages; }

uint fragmentId(uint fragment) { return fragment >> 12; }

float fragmentCoverage(uint fragment) { return float(fragment & 0xfffu) / FULL_COVERAGE; }

// Plane 0 has four bits to spare, which take the top of the back fragment's coverage.
uvec4 packFrontWords(uvec4 front, uvec4 back) { return front << 4 | back >> 8 & 15u; }

// The rest of a quad's back fragments: the ids of its upper row, those of its lower, and a byte of coverage each.
uvec3 packBackWords(uvec4 back) {
    uvec4 ids = back >> 12, low = (back & 0xffu) << uvec4(0, 8, 16, 24);
    return uvec3(ids.x | ids.y << 16, ids.z | ids.w << 16, low.x | low.y | low.z | low.w);
}

// Depth is at most 1, which leaves two bits of its float free.
uvec4 packDepths(vec4 depths, uvec4 kinds) { return floatBitsToUint(clamp(depths, 0.0, 1.0)) & 0x3fffffffu | kinds << 30; }

float unpackDepth(uint word) { return uintBitsToFloat(word & 0x3fffffffu); }

uint unpackKind(uint word) { return word >> 30; }

// A detail has the distance that line functions get, in 1/32 px, above these bits and a byte of samples to leave alone.
const int DETAIL_KIND_SHIFT = 8;
// Cast by an edge that a fading solid covers, so that solid's picture does not give way to it.
const uint DETAIL_UNDER_FADE = 0x400u;
// These three are its line's flags, for sorting.
const uint DETAIL_PLANAR = 0x800u;
const uint DETAIL_STOPS_XRAY = 0x1000u;
const uint DETAIL_IN_PICTURE = 0x2000u;

uvec4 packDetails(vec4 distances, uvec4 kinds, uvec4 spared) {
    return uvec4(ivec4(round(clamp(distances, -1023.0, 1023.0) * 32.0))) << 16 | kinds << DETAIL_KIND_SHIFT | spared;
}

uvec4 detailKinds(uvec4 details) { return details >> DETAIL_KIND_SHIFT & 3u; }

float unpackDistance(uint detail) { return float(int(detail) >> 16) / 32.0; }

uint unpackSpared(uint detail) { return (detail & 0xffu) * 0x01010101u; }

// A quad of the composite is a tile, below its slot.
const int QUAD_SLOT_SHIFT = 30;

#endif
