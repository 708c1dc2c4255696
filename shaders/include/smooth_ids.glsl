// Ids at the target's size, from a smaller or jittered image. Each id's texels are blurred by a raised cosine, and a
// pixel goes to the id with the largest share. That takes out the steps, and tells where in the pixel the edge runs.
#ifndef SMOOTH_IDS_GLSL
#define SMOOTH_IDS_GLSL

#include "ash_outline_mask.glsl"
#include "ids.glsl"
#include "render_grid.glsl"

const float QUARTER_TURN = 1.5707963;
// More than Vulkan lets a sine be off by, so that every driver settles a tie alike.
const float TIE = 1.0 / 512.0;

struct SmoothId {
    uint line;
    // A key's low byte.
    uint edge;
    // The weights of the square's corners that have this line, and otherwise 0.
    vec4 weights;
};

// For the four texels round a place that is `across` of the way from the second to the third.
vec4 blurWeights(float across) {
    float angle = (across + 1.0) * QUARTER_TURN;
    return (1.0 + vec4(cos(angle), sin(angle), -cos(angle), -sin(angle))) / 4.0;
}

vec4 blurSlopes(vec4 weights) { return (weights.wxyz - 0.25) * QUARTER_TURN; }

uint edgeOf(float share, vec2 slope) {
    // The blur flattens toward the inside, so a straight run from there would overshoot the edge.
    float lead = max(share - 0.5, 0.0), rise = lead / (1.0 + 4.4 * lead * lead);
    float pixels = rise / max(length(slope * view.renderScale), 1e-6);
    return pixels > 1.5 ? ASH_OUTLINE_NO_EDGE : ashOutlineEncodeInset(pixels);
}

SmoothId smoothIdIn(Square square, bool wantsEdge) {
    uvec4 corners;
    for (int corner = 0; corner < 4; corner++) corners[corner] = lineAt(cornerTexel(square, corner), 0);
    bool isPlain = corners == corners.xxxx && (!wantsEdge || corners.x == NO_LINE);
    if (isPlain) return SmoothId(corners.x, ASH_OUTLINE_NO_EDGE, square.weights);

    vec2 nearest = step(0.5 + TIE, square.across);
    mat2x4 weights = mat2x4(blurWeights(square.across.x), blurWeights(square.across.y));
    mat2x4 slopes = mat2x4(blurSlopes(weights[0]), blurSlopes(weights[1]));
    mat2x4 atNearest = mat2x4(blurWeights(nearest.x), blurWeights(nearest.y));
    // For the line of each corner.
    vec4 shares = vec4(0.0), slopesX = vec4(0.0), slopesY = vec4(0.0), sharesAtNearest = vec4(0.0);
    for (int i = 0; i < 16; i++) {
        int x = i & 3, y = i >> 2;
        vec4 alike = vec4(equal(corners, uvec4(lineAt(texelAt(square, ivec2(x, y) - 1), 0))));
        shares += alike * weights[0][x] * weights[1][y];
        slopesX += alike * slopes[0][x] * weights[1][y];
        slopesY += alike * weights[0][x] * slopes[1][y];
        sharesAtNearest += alike * atNearest[0][x] * atNearest[1][y];
    }

    // A pixel that the edge halves goes to the background, where it can show the line.
    shares += TIE * vec4(equal(corners, uvec4(NO_LINE)));
    int best = int(nearest.x + 2.0 * nearest.y);
    // A dot or a hair would be blurred away, so it keeps its texels.
    bool isFine = sharesAtNearest[best] < 0.53;
    for (int corner = 0; corner < 4; corner++) best = !isFine && shares[corner] > shares[best] ? corner : best;
    uint edge = isFine ? ASH_OUTLINE_NO_EDGE : edgeOf(shares[best], vec2(slopesX[best], slopesY[best]));
    return SmoothId(corners[best], edge, square.weights * vec4(equal(corners, uvec4(corners[best]))));
}

vec4 idZs(Square square) {
    vec4 zs;
    for (int corner = 0; corner < 4; corner++) zs[corner] = idZ(cornerTexel(square, corner), 0);
    return zs;
}

#endif
