#version 450
// `distance-mask`, from the host's id image.

#define SIGHTING_ACCESS readonly
#include "ash_outline_mask.glsl"
#include "ids.glsl"

layout(location = 0) flat in int vSample;

void main() {
    // An id image has no guard band, so the mask starts at the viewport's corner.
    uint style = styleAt(ivec2(gl_FragCoord.xy) + view.origin, vSample);
    // Metal runs on after `discard`, so it cannot guard the read.
    gl_FragDepth = ashOutlineMaskDepth(sightings[min(style, view.styleCount - 1u)].rank);
    if (style >= view.styleCount) discard;
#ifdef MULTISAMPLED_IDS
    gl_SampleMask[0] = 1 << vSample;
#endif
}
