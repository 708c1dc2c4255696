// The words of a picture's quad. `write_quad` in `plan/quads.rs` writes them.

#include "part.glsl"
#include "view.glsl"

// Its pixels of the viewport.
ivec4 pictureArea(uint at) { return ivec4(frameUvec4(at)); }

// From the viewport to where it is stored, and from there to the slices in front of it, or 0.
ivec4 pictureSteps(uint at) { return ivec4(frameUvec4(at + 4u)); }

float pictureOpacity(uint at) { return uintBitsToFloat(frameWords[at + 8u]); }

// vPicture: the bits of its opacity, of its middle's depth and of its farthest z, and its place.
// vCrossing: where earlier quads that may be in front of some of it are listed, and how many.
#define PICTURE_VARYINGS(direction) \
    layout(location = 5) flat direction ivec4 vSteps; \
    layout(location = 6) flat direction uvec4 vPicture; \
    layout(location = 7) flat direction uvec2 vCrossing; \
    layout(location = 8) flat direction uvec2 vSampleAndSubject;
