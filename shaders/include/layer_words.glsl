// How the search's result is packed. Each pixel has a front and a back layer, each one line and its coverage.
//
// Plane 0 of `layerPlanes` has the front layer, and `backLayer` the back one. Where lines sort by pixel, each
// layer also has a word in the depth planes, and perhaps one in the detail planes. Where lines are translucent,
// all that are behind the two layers are blended into a tail: two planes of colour, and one of depth.
#ifndef LAYER_WORDS_GLSL
#define LAYER_WORDS_GLSL

const uint FRONT_LAYER = 0u;
const uint BACK_LAYER = 1u;
const uint TAIL_LAYER = 2u;

// Blended parts in front of it show its hidden colour.
const uint KIND_XRAYED = 0u;
const uint KIND_ORDINARY = 1u;
// In front of its own art.
const uint KIND_ON_ART = 2u;
// Known to be covered: in its hidden colour, and in front of everything. A tail of this kind ignores scenery.
const uint KIND_COVERED = 3u;

// A layer is an id above 12 bits of coverage.
uint packLayer(uint id, uint coverage) { return id << 12 | coverage; }

uvec4 packLayers(uint id, uvec4 coverages) { return id << 12 | coverages; }

uint layerId(uint layer) { return layer >> 12; }

float layerCoverage(uint layer) { return float(layer & 0xfffu) / FULL_COVERAGE; }

// Plane 0 has four bits to spare, which take the top of the back layer's coverage.
uvec4 packFrontWords(uvec4 front, uvec4 back) { return front << 4 | back >> 8 & 15u; }

// The rest of a quad's back layers: the ids of its upper row, those of its lower, and a byte of coverage each.
uvec3 packBackWords(uvec4 back) {
    uvec4 ids = back >> 12, low = (back & 0xffu) << uvec4(0, 8, 16, 24);
    return uvec3(ids.x | ids.y << 16, ids.z | ids.w << 16, low.x | low.y | low.z | low.w);
}

// Depth is at most 1, which leaves two bits of its float free.
uint packDepth(float depth, uint kind) { return floatBitsToUint(clamp(depth, 0.0, 1.0)) & 0x3fffffffu | kind << 30; }

float unpackDepth(uint word) { return uintBitsToFloat(word & 0x3fffffffu); }

uint unpackKind(uint word) { return word >> 30; }

// The distance that line functions get, in 1/32 px, and the samples to leave alone.
uint packDetail(float distance, uint spared) { return uint(int(round(clamp(distance, -1023.0, 1023.0) * 32.0))) << 16 | spared; }

float unpackDistance(uint word) { return float(int(word) >> 16) / 32.0; }

uint unpackSpared(uint word) { return (word & 0xffu) * 0x01010101u; }

// The fading solid that a pixel's lines come and go with, and the opacity that is left for it behind each layer.
const uint NO_VEIL_WORD = ~0u;

uint packVeil(uint id, vec2 opacitiesLeft) { return id << 16 | packUnorm4x8(vec4(opacitiesLeft, 0.0, 0.0)); }

uint unpackVeil(uint word) { return word >> 16; }

vec2 unpackOpacitiesLeft(uint word) { return unpackUnorm4x8(word).xy; }

// A quad of the composite: a tile, and which of its layers.
uint packPlace(ivec2 tile, uint layer) { return layer << 30 | uint(tile.y << 16 | tile.x); }

ivec2 placeTile(uint place) { return ivec2(place & 0xffffu, place >> 16 & 0x3fffu); }

uint placeLayer(uint place) { return place >> 30; }

#endif
