#version 450
// `depth-resample`: the host's smaller or jittered depth, at the target's pixels. The edge rules take a surface that is
// a little nearer than a silhouette for something that covers it, so the result must never be that by mistake.

#include "render_grid.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(set = 1, binding = 0) uniform sampler2D hostDepth;
layout(set = 1, binding = 1, r32f) writeonly uniform image2D resampled;

float hostZ(ivec2 texel) { return forwardZ(texelFetch(hostDepth, texel, 0).x); }

#ifdef IDS
#include "smooth_ids.glsl"

// Each pixel takes its depth from the texels of the id that it goes to, so that both have the same edges.
float resample(Square square, vec4 zs) {
    SmoothId id = smoothIdIn(square, false);
    if (id.line == NO_LINE) return blend(zs, mainSurface(zs, id.weights));
    vec4 own = idZs(square), shares = mainSurface(own, id.weights), covered;
    for (int corner = 0; corner < 4; corner++) covered[corner] = float(zs[corner] < nearer(own[corner], 1.0 / 32.0));
    return dot(shares, covered) > 0.5 ? blend(zs, mainSurface(zs, shares * covered)) : blend(own, shares);
}
#else
// How much farther a corner's own surface gets with each texel toward the square, along x and y.
vec2 slopeInto(Square square, ivec2 at, float z) {
    ivec2 outward = 2 * at - 1;
    vec2 beyond = vec2(hostZ(texelAt(square, at + ivec2(outward.x, 0))), hostZ(texelAt(square, at + ivec2(0, outward.y))));
    return (z - beyond) * adjoin(beyond.xyxy, z).xy;
}

// Exact on a plane, wherever the jitter puts the texels. A bulge lies in front of the blend, a hollow in front of its
// sides carried on, and a step goes to its far side.
float resample(Square square, vec4 zs) {
    float z = blend(zs, square.weights), steepest = 0.0;
    vec2 slopes[4];
    for (int corner = 0; corner < 4; corner++) {
        ivec2 at = ivec2(corner & 1, corner >> 1);
        slopes[corner] = slopeInto(square, at, zs[corner]);
        z = max(z, zs[corner] + dot(slopes[corner], abs(square.across - vec2(at))));
        steepest = max(steepest, abs(slopes[corner].x) + abs(slopes[corner].y));
    }
    // Along each side of the square, an unbroken surface has a slope between those before and after it.
    vec4 before = vec4(slopes[0].x, slopes[2].x, slopes[0].y, slopes[1].y), after = -vec4(slopes[1].x, slopes[3].x, slopes[2].y, slopes[3].y);
    vec4 within = zs.ywzw - zs.xzxy, steps = abs(within - clamp(within, min(before, after), max(before, after)));
    // Beside a step, anything but a flat layer may bend away unseen.
    if (steepest > 0.0) z += min(dot(steps, vec4(1.0)), nearerByTexels(z, -1.0) - z + steepest);
    return zs == vec4(z) ? z : nearerByTexels(z, -0.125);
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + view.depthArea.xy;
    if (!isWithin(view.depthArea, pixel)) return;
    Square square = squareRound(pixel + view.origin);
    vec4 zs;
    for (int corner = 0; corner < 4; corner++) zs[corner] = hostZ(cornerTexel(square, corner));
    imageStore(resampled, pixel + view.depthOrigin, vec4(clamp(forwardZ(resample(square, zs)), 0.0, 1.0)));
}
