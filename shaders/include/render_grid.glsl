// From the target's pixels to the texels of the host's ids and depth, which may be fewer, and jittered.
#ifndef RENDER_GRID_GLSL
#define RENDER_GRID_GLSL

#include "depth.glsl"

// In texels' worth of distance: neighbours that differ by more lie on different surfaces.
const float STEEPEST = 8.0;

// The 2x2 texels round a pixel's centre, in reading order.
struct Square {
    ivec2 first;
    vec2 across;
    vec4 weights;
};

Square squareRound(ivec2 pixel) {
    vec2 place = (vec2(pixel) + 0.5) * view.renderScale + view.jitter - 0.5, across = fract(place);
    vec2 x = vec2(1.0 - across.x, across.x), y = vec2(1.0 - across.y, across.y);
    // None is 0, so that any choice of them can be normalised.
    return Square(ivec2(floor(place)), across, x.xyxy * y.xxyy + 1e-6);
}

ivec2 texelAt(Square square, ivec2 offset) { return clamp(square.first + offset, view.renderArea.xy, view.renderArea.zw); }

ivec2 cornerTexel(Square square, int corner) { return texelAt(square, ivec2(corner & 1, corner >> 1)); }

float nearerByTexels(float z, float texels) { return nearer(z, texels / min(view.renderScale.x, view.renderScale.y)); }

// 1 for each depth that can lie on one surface with `z`.
vec4 adjoin(vec4 zs, float z) {
    return step(vec4(nearerByTexels(z, STEEPEST)), zs) * step(zs, vec4(nearerByTexels(z, -STEEPEST)));
}

// Of these weights, those of the surface that has most, as shares of 1.
vec4 mainSurface(vec4 zs, vec4 weights) {
    vec4 best = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        vec4 own = weights * adjoin(zs, zs[corner]) * sign(weights[corner]);
        if (dot(own - best, vec4(1.0)) > 0.0) best = own;
    }
    return best / max(dot(best, vec4(1.0)), 1e-12);
}

// Equal depths give exactly that depth, which flat art relies on.
float blend(vec4 zs, vec4 shares) {
    vec4 counted = mix(vec4(-NOTHING), zs, greaterThan(shares, vec4(0.0)));
    float farthest = max(max(counted.x, counted.y), max(counted.z, counted.w));
    return farthest + dot(zs - farthest, shares);
}

#endif
