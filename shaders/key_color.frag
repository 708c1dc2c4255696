#version 450
// `key-color`: a pixel is line where some, but not all, of its four neighbours are background.

#include "line_color.glsl"

const uint KEY_BY_ALPHA = 1u;
const uint KEY_TRANSPARENT = 2u;
const uint KEY_IN_PLACE = 4u;

layout(set = 1, binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 outColor;

layout(push_constant) uniform KeyRule {
    vec4 color;
    // The key as the source holds it. An opaque texel within the first squared distance of it is background
    // and one beyond the second is not, which spares nearly every pixel the sRGB curve.
    vec3 stored;
    float surelyWithin;
    vec3 encoded;
    float surelyBeyond;
    float bias;
    int size;
    uint flags;
    uint effect;
} rule;

bool ruleHas(uint flag) { return (rule.flags & flag) != 0u; }

bool isBackground(vec4 texel) {
    if (ruleHas(KEY_BY_ALPHA)) return texel.a < rule.bias;
    vec3 straight = texel.a > 0.0 ? clamp(texel.rgb / texel.a, 0.0, 1.0) : vec3(0.0);
    vec3 asSaved = round((viewHas(VIEW_GAMMA) ? straight : encodeSrgb(straight)) * 255.0) / 255.0;
    return distance(asSaved, rule.encoded) < rule.bias;
}

float storedDistance(vec4 texel) {
    vec3 difference = clamp(texel.rgb, 0.0, 1.0) - rule.stored;
    return dot(difference, difference);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 low = max(pixel - rule.size, view.origin), high = min(pixel + rule.size, view.origin + view.size - 1);
    vec4 left = texelFetch(source, ivec2(low.x, pixel.y), 0), right = texelFetch(source, ivec2(high.x, pixel.y), 0);
    vec4 up = texelFetch(source, ivec2(pixel.x, low.y), 0), down = texelFetch(source, ivec2(pixel.x, high.y), 0);
    outColor = texelFetch(source, pixel, 0);

    vec4 alphas = vec4(left.a, right.a, up.a, down.a);
    vec4 distances = vec4(storedDistance(left), storedDistance(right), storedDistance(up), storedDistance(down));
    bvec4 background = lessThan(distances, vec4(rule.surelyWithin));
    if (alphas != vec4(1.0) || background != lessThan(distances, vec4(rule.surelyBeyond))) {
        background = bvec4(isBackground(left), isBackground(right), isBackground(up), isBackground(down));
    }

    if (any(background) && !all(background)) {
        outColor = shadeLine(rule.color, rule.effect, 0.0, float(rule.size));
    } else if (ruleHas(KEY_TRANSPARENT) && isBackground(outColor)) {
        outColor = vec4(0.0);
    } else if (ruleHas(KEY_IN_PLACE)) {
        discard;
    }
}
