#version 450
// `transparent`: one sample of a character's finished picture, at its opacity.
// The sample mask stands in for per-sample shading, an optional feature.

#include "part.glsl"
#include "view.glsl"
#ifdef BEHIND_LINES
#define TILE_SET 2
#include "layers.glsl"
#endif

#ifdef MULTISAMPLED
#define PICTURE_SAMPLER sampler2DMS
#else
#define PICTURE_SAMPLER sampler2D
#endif
layout(set = 1, binding = 4) uniform PICTURE_SAMPLER pictures;
layout(set = 1, binding = 7) uniform PICTURE_SAMPLER pictureDepths;
layout(location = 5) in vec2 vStored;
layout(location = 6) flat in vec4 vStoredLimits;
layout(location = 7) flat in uvec4 vPicture;
layout(location = 8) flat in ivec3 vFrontAndSample;
layout(location = 9) flat in uvec4 vCrossing;
layout(location = 10) in vec2 vOnScreen;
layout(location = 0) out vec4 outColor;

vec4 colorAt(vec2 position) {
#ifdef MULTISAMPLED
    ivec2 first = ivec2(position - 0.5), last = ivec2(ceil(position - 0.5));
    vec4 color = texelFetch(pictures, first, vFrontAndSample.z);
    if (first == last) return color;
    vec2 share = fract(position - 0.5);
    vec4 below = texelFetch(pictures, ivec2(first.x, last.y), vFrontAndSample.z);
    color = mix(color, texelFetch(pictures, ivec2(last.x, first.y), vFrontAndSample.z), share.x);
    return mix(color, mix(below, texelFetch(pictures, last, vFrontAndSample.z), share.x), share.y);
#else
    return textureLod(pictures, position / vec2(textureSize(pictures, 0)), 0.0);
#endif
}

float storedDepth(vec2 position) { return texelFetch(pictureDepths, ivec2(position), vFrontAndSample.z).x; }

// Where only blended parts are, the image has the scene's depth, and the character sorts by its middle.
float depthAt(vec2 position) {
    float depth = storedDepth(position);
    return farness(depth) <= farness(uintBitsToFloat(vPicture.z)) ? depth : uintBitsToFloat(vPicture.y);
}

// Where a picture that has been drawn is in front, this one gives way to it.
vec4 giveWayToPicture(vec4 color, float depth, uint at) {
    vec4 onScreen = frameVec4(at), stored = frameVec4(at + 4u), rest = frameVec4(at + 8u);
    vec2 share = (vOnScreen - onScreen.xy) / onScreen.zw, position = floor(stored.xy + share * stored.zw) + 0.5;
    if (any(lessThanEqual(min(share, 1.0 - share), vec2(0.0)))) return color;
    vec4 other = farness(storedDepth(position)) < farness(depth) ? colorAt(position) * rest.x : vec4(0.0);
    return vec4(color.rgb * (1.0 - other.a) + other.rgb * color.a, color.a);
}

void main() {
    // Rounded, so that a picture at its own size is read exactly.
    vec2 position = clamp(round(vStored * 16.0) / 16.0, vStoredLimits.xy, vStoredLimits.zw);
    vec4 front = vFrontAndSample.xy == ivec2(0) ? vec4(0.0) : colorAt(position + vec2(vFrontAndSample.xy));
    outColor = max(colorAt(position) - front, 0.0);
    float opacity = uintBitsToFloat(vPicture.x), depth = depthAt(position);
    for (int i = 0; i < 4 && vCrossing[i] != NO_WORD; i++) outColor = giveWayToPicture(outColor, depth, vCrossing[i]);
#ifdef BEHIND_LINES
    // A helper invocation may lie outside the viewport, where there is no tile to look up.
    if (!gl_HelperInvocation && outColor != vec4(0.0)) {
        opacity = opacityBehindLines(opacity, depth, vPicture.w, 1u << vFrontAndSample.z);
        outColor = giveWay(outColor, depth, vPicture.w, 1u << vFrontAndSample.z);
    }
#endif
    // The slices in front will be drawn over this one, and must leave it its share of the whole picture.
    outColor *= opacity / max(1.0 - opacity * front.a, 1e-4);
#ifdef MULTISAMPLED
    gl_SampleMask[0] = 1 << vFrontAndSample.z;
#endif
}
