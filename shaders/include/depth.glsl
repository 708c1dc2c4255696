// Arithmetic on `farness`, so that it reads the same under both depth conventions and both projections.
#ifndef DEPTH_GLSL
#define DEPTH_GLSL

#include "line.glsl"
#include "view.glsl"

// Beyond any depth.
const float NOTHING = 4.0;

// In world units along the view. Under a parallel projection, only differences mean anything.
float distanceAt(float far) {
    if (view.wSlope == 0.0) return far / max(abs(view.depthSlope), 1e-30);
    return abs(view.depthCurve) / (max(farness(view.horizonDepth) - far, 1e-20) * view.wSlope);
}

// Toward the camera by the world's size of so many pixels there, and by what rounding may have cost.
float nearer(float far, float pixels) {
    float shift = pixels * view.pixelSize, share = min(shift, 0.9);
    float change = view.wSlope == 0.0 ? shift * abs(view.depthSlope) : (farness(view.horizonDepth) - far) * share / (1.0 - share);
    return far - change - depthStepAt(abs(far)) * sign(pixels);
}

// What share of its full width a line has at this depth.
float taperAt(uint flags, vec3 worldWidth, float width, float far) {
#ifdef SOLIDS_ONLY
    return 1.0;
#endif
    if (!lineHas(flags, LINE_TAPERS)) return 1.0;
    return min(clamp(worldWidth.x / (view.pixelSize * distanceAt(far)), worldWidth.y, worldWidth.z) / width, 1.0);
}

// Tapering must leave the allowance of a hairline: see `allowance` in `plan/band.rs`.
float lineFarness(float edge, float allowance, float taper) { return nearer(edge, mix(min(allowance, 4.0), allowance, taper)); }

// Two rasterisations of one surface differ by less than this many pixels' worth of distance.
float slackOf(uint flags) { return lineHas(flags, SHAPE_HAS_DEPTH) ? 1.0 : 1e-9; }

#ifdef SCENE_BINDING
#ifdef MULTISAMPLED
layout(set = 1, binding = SCENE_BINDING) uniform sampler2DMS sceneDepth;
#else
layout(set = 1, binding = SCENE_BINDING) uniform sampler2D sceneDepth;
#endif

int sampleCount() {
#ifdef MULTISAMPLED
    return int(view.samples);
#else
    return 1;
#endif
}

// A bit for each. Samples past the eighth share those of the first eight.
uint allSamples() { return (1u << min(sampleCount(), 8)) - 1u; }

bool isInViewport(ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(view.size))); }

// The pixel is in the viewport, or gets that of the viewport's nearest.
float sceneSample(ivec2 pixel, int index) {
    return farness(texelFetch(sceneDepth, clamp(pixel, ivec2(0), view.size - 1) + view.origin, index).x);
}

// Its nearest and its farthest sample.
vec2 sceneSpan(ivec2 pixel) {
    vec2 span = vec2(sceneSample(pixel, 0));
    for (int i = 1; i < sampleCount(); i++) {
        float far = sceneSample(pixel, i);
        span = vec2(min(span.x, far), max(span.y, far));
    }
    return span;
}
#endif

#endif
