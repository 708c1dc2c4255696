#version 450
// `key-color`: a pixel is line where some, but not all, of its four neighbours are background.

#include "line_color.glsl"

// Which pixels it writes: all, only the lines where the destination has the rest, or for `key-color-copy` the source's own.
const uint EVERY_PIXEL = 0u, LINES_ONLY = 1u, COPY = 2u;
layout(constant_id = 1) const uint WRITES = EVERY_PIXEL;

const uint KEY_BY_ALPHA = 1u;
const uint KEY_TRANSPARENT = 2u;
const float OPAQUE_WITHIN = 1e-4;

layout(set = 1, binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 outColor;

layout(push_constant) uniform KeyRule {
    vec4 color;
    // An opaque texel is judged by its squared distance from the key as the source holds it, unless that is within
    // `doubt` of `threshold`. Both are first multiplied by `slopes`, which stand in for the sRGB curve near the key.
    vec3 slopedKey;
    float threshold;
    vec3 slopes;
    float doubt;
    vec3 encoded;
    float bias;
    int size;
    uint flags;
    uint effect;
} rule;

bool ruleHas(uint flag) { return (rule.flags & flag) != 0u; }

bool isBackground(vec4 texel) {
    vec3 straight = texel.a > 0.0 ? clamp(texel.rgb / texel.a, 0.0, 1.0) : vec3(0.0);
    vec3 asSaved = round((viewHas(VIEW_GAMMA) ? straight : encodeSrgb(straight)) * 255.0) / 255.0;
    return distance(asSaved, rule.encoded) < rule.bias;
}

// Below 0 toward background, and sure where it is farther from 0 than `doubt`.
float verdict(vec4 texel) {
    vec3 difference = fma(clamp(texel.rgb, 0.0, 1.0), rule.slopes, -rule.slopedKey);
    return fma(difference.x, difference.x, fma(difference.y, difference.y, fma(difference.z, difference.z, -rule.threshold)));
}

float least(vec4 values) { return min(min(values.x, values.y), min(values.z, values.w)); }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (WRITES == COPY) {
        outColor = texelFetch(source, pixel, 0);
        return;
    }
    ivec2 low = max(pixel - rule.size, view.origin), high = min(pixel + rule.size, view.origin + view.size - 1);
    vec4 left = texelFetch(source, ivec2(low.x, pixel.y), 0), right = texelFetch(source, ivec2(high.x, pixel.y), 0);
    vec4 up = texelFetch(source, ivec2(pixel.x, low.y), 0), down = texelFetch(source, ivec2(pixel.x, high.y), 0);

    vec4 verdicts = vec4(verdict(left), verdict(right), verdict(up), verdict(down));
    vec4 alphas = vec4(left.a, right.a, up.a, down.a);
    if (ruleHas(KEY_BY_ALPHA)) {
        verdicts = alphas - rule.bias;
    } else if (least(abs(verdicts)) <= rule.doubt || dot(alphas - 1.0, alphas - 1.0) >= OPAQUE_WITHIN * OPAQUE_WITHIN) {
        vec4 doubts = max(step(abs(verdicts), vec4(rule.doubt)), step(OPAQUE_WITHIN, abs(alphas - 1.0)));
        // One at a time, since few pixels doubt more than one neighbour.
        for (uint unsure = uint(dot(doubts, vec4(1, 2, 4, 8))); unsure != 0u; unsure &= unsure - 1u) {
            bvec4 next = equal(ivec4(0, 1, 2, 3), ivec4(findLSB(unsure)));
            bool background = isBackground(next.x ? left : next.y ? right : next.z ? up : down);
            verdicts = mix(verdicts, vec4(background ? -1.0 : 1.0), next);
        }
    }

    if (least(verdicts) < 0.0 && least(-verdicts) <= 0.0) {
        outColor = shadeLine(rule.color, rule.effect, 0.0, float(rule.size));
        return;
    }
    // Fetches are what this pass costs, and this saves the fifth. Workaround: hoisted fetches.
    if (WRITES == LINES_ONLY) discard;
    outColor = texelFetch(source, pixel, 0);
    if (!ruleHas(KEY_TRANSPARENT)) return;
    float own = verdict(outColor);
    if (ruleHas(KEY_BY_ALPHA)) own = outColor.a - rule.bias;
    else if (abs(own) <= rule.doubt || abs(outColor.a - 1.0) >= OPAQUE_WITHIN) own = isBackground(outColor) ? -1.0 : 1.0;
    if (own < 0.0) outColor = vec4(0.0);
}
