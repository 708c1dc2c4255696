#version 450
// `distance-mask`, from the host's id image.

#define SUMMARY_ACCESS readonly
#include "smooth_ids.glsl"

layout(location = 0) flat in int vSample;

void main() {
    // An id image has no guard band, so the mask starts at the viewport's corner.
    ivec2 pixel = ivec2(gl_FragCoord.xy) + view.origin;
    SmoothId id;
    if (viewHas(VIEW_RESAMPLES)) id = smoothIdIn(squareRound(pixel), true);
    else id = SmoothId(styleAt(pixel, vSample), ASH_OUTLINE_NO_EDGE, vec4(0.0));
    // Workaround: discard.
    gl_FragDepth = ashOutlineMaskValue(summaries[min(id.style, view.styleCount - 1u)].rank, id.edge);
    if (id.style >= view.styleCount) discard;
#ifdef MULTISAMPLED_IDS
    gl_SampleMask[0] = 1 << vSample;
#endif
}
