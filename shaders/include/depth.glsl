// Arithmetic on z that reads the same under both projections, and the scene's depth.
#ifndef DEPTH_GLSL
#define DEPTH_GLSL

#include "line.glsl"
#include "view.glsl"

// Beyond any z.
const float NOTHING = 4.0;
// In pixels' worth of distance: a neighbour nearer by less than this touches a surface, however it slopes.
const float TOUCHING = 4.0;
// A bit for each. Samples past the eighth share those of the first eight.
const uint ALL_SAMPLES = SAMPLES < 8 ? (1u << SAMPLES) - 1u : 0xffu;

float farthestZ() { return forwardZ(1.0 - nearestDepth()); }

// In world units along the view. Under a parallel projection, only differences mean anything.
vec4 distanceAt(vec4 z) {
    // Workaround: idle branches. So every choice by the projection is a `mix`.
    bvec4 isParallel = bvec4(view.wSlope == 0.0);
    vec4 divisor = mix(max(forwardZ(view.horizonDepth) - z, 1e-20) * view.wSlope, vec4(max(abs(view.depthSlope), 1e-30)), isParallel);
    return mix(vec4(abs(view.depthCurve)), z, isParallel) / divisor;
}

float distanceAt(float z) { return distanceAt(vec4(z)).x; }

// Away from the camera by so many world units.
float farther(float z, float bias) {
    float w = mix(distanceAt(z) * view.wSlope, 1.0, view.wSlope == 0.0);
    return z + forwardZ(depthShift(w, bias));
}

// Toward the camera by the world's size of so many pixels there, and by what rounding may have cost.
vec4 nearer(vec4 z, float pixels) {
    float shift = pixels * view.pixelSize, share = min(shift, 0.9);
    vec4 change = mix((forwardZ(view.horizonDepth) - z) * (share / (1.0 - share)), vec4(shift * abs(view.depthSlope)), bvec4(view.wSlope == 0.0));
    return z - change - max(view.depthStep.y * abs(z), view.depthStep.x) * sign(pixels);
}

float nearer(float z, float pixels) { return nearer(vec4(z), pixels).x; }

// The z that a pixel's worth of distance spans.
float pixelSpanAt(float z) { return view.pixelSize * mix(forwardZ(view.horizonDepth) - z, abs(view.depthSlope), view.wSlope == 0.0); }

// In world units.
float pixelSizeAt(float z) { return view.pixelSize * mix(distanceAt(z), 1.0, view.wSlope == 0.0); }

// What share of its full width a line has at this z, where its piece asks for `share` of the widest.
float scaleAt(uint flags, vec3 worldWidth, float width, float z, float share) {
    float pixels = share * worldWidth.x / (lineHas(flags, LINE_SCALES) ? pixelSizeAt(z) : 1.0);
    return share == 0.0 ? 0.0 : min(clamp(pixels, worldWidth.y, worldWidth.z) / width, 1.0);
}

// A line that has been scaled down keeps the allowance of a hairline: see `allowance` in `plan/band.rs`.
float broughtNearer(float z, float allowance, float scale) { return nearer(z, mix(min(allowance, 4.0), allowance, scale)); }

// Two rasterisations of one surface differ by less than this many pixels' worth of distance.
float slackOf(uint flags) { return lineHas(flags, SHAPE_HAS_DEPTH) ? 1.0 : 1e-9; }

#ifdef SCENE_BINDING
#ifdef MULTISAMPLED
layout(set = 1, binding = SCENE_BINDING) uniform sampler2DMS sceneDepth;
#else
layout(set = 1, binding = SCENE_BINDING) uniform sampler2D sceneDepth;
#endif

// For a pixel of the viewport. One beyond it gets the nearest that there is.
float sceneSample(ivec2 pixel, int index) {
    return forwardZ(texelFetch(sceneDepth, clamp(pixel, view.depthArea.xy, view.depthArea.zw) + view.depthOrigin, index).x);
}

// Its nearest and its farthest sample.
vec2 sceneSpan(ivec2 pixel) {
    vec2 span = vec2(sceneSample(pixel, 0));
    for (int i = 1; i < SAMPLES; i++) {
        float z = sceneSample(pixel, i);
        span = vec2(min(span.x, z), max(span.y, z));
    }
    return span;
}
#endif

#endif
