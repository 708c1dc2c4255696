// The samples of the host's id image, for `distance_surfaces.comp`.

#define ID_SET 2
#define SUMMARY_ACCESS readonly
#include "smooth_ids.glsl"

Sample sampleAt(ivec2 pixel, int index) {
    pixel += view.origin;
#ifndef MULTISAMPLED
    if (viewHas(VIEW_RESAMPLES)) {
        Square square = squareRound(pixel);
        SmoothId id = smoothIdIn(square, true);
        if (id.style == view.styleCount) return Sample(EMPTY_KEY, NOTHING);
        vec4 fars = idFarnesses(square);
        return Sample(summaries[id.style].rank << 8 | id.edge, blend(fars, mainSurface(fars, id.weights)));
    }
#endif
#ifdef MULTISAMPLED_IDS
    uint style = styleAt(pixel, index);
    float far = idFarness(pixel, index);
#else
    uint style = styleAt(pixel, 0);
    float far = style < view.styleCount ? pixelFarness(pixel, style) : NOTHING;
#ifdef MULTISAMPLED
    // One id stands for the whole pixel. Samples well behind it are not its own, and take its line.
    if (hasDepths == 0u && sceneSample(pixel - view.origin, index) > nearer(far, -8.0)) style = ~0u;
#endif
#endif
    if (style >= view.styleCount) return Sample(EMPTY_KEY, NOTHING);
    return Sample(summaries[style].rank << 8 | ASH_OUTLINE_NO_EDGE, far);
}
