#version 450
// `transparent`: one sample of a character's finished picture, at its opacity.
// The sample mask stands in for per-sample shading, an optional feature.

#include "picture.glsl"
#ifdef BEHIND_LINES
#define TILE_SET 2
#include "paint.glsl"
#endif

#ifdef MULTISAMPLED
layout(set = 1, binding = 4) uniform sampler2DMS pictures;
layout(set = 1, binding = 7) uniform sampler2DMS pictureDepths;
#else
layout(set = 1, binding = 4) uniform sampler2D pictures;
layout(set = 1, binding = 7) uniform sampler2D pictureDepths;
#endif
PICTURE_VARYINGS(in)
layout(location = 0) out vec4 outColor;

vec4 colorAt(ivec2 stored) { return texelFetch(pictures, stored, int(vSampleAndSubject.x)); }

float zAt(ivec2 stored) { return forwardZ(texelFetch(pictureDepths, stored, int(vSampleAndSubject.x)).x); }

// Where pictures that have been drawn are in front, this one gives way to them.
vec4 giveWayToPictures(vec4 color, float z, ivec2 pixel) {
    vec4 front = vec4(0.0);
    float frontZ = z;
    for (uint i = 0u; i < vCrossing.y; i++) {
        uint at = frameWords[vCrossing.x + i];
        ivec2 stored = pixel + pictureSteps(at).xy;
        if (!isWithin(pictureArea(at), pixel) || zAt(stored) >= z) continue;
        vec4 other = colorAt(stored) * pictureOpacity(at);
        front = zAt(stored) <= frontZ ? other + front * (1.0 - other.a) : front + other * (1.0 - front.a);
        if (other.a > 0.0) frontZ = min(frontZ, zAt(stored));
    }
    return vec4(color.rgb * (1.0 - front.a) + front.rgb * color.a, color.a);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - view.origin, stored = pixel + vSteps.xy;
    vec4 front = vSteps.zw == ivec2(0) ? vec4(0.0) : colorAt(stored + vSteps.zw);
    outColor = max(colorAt(stored) - front, 0.0);
    if (outColor == vec4(0.0)) discard;

    // Where only blended parts are, the image has the scene's depth, and the character sorts by its middle.
    float opacity = uintBitsToFloat(vPicture.x), z = zAt(stored);
    // A stencil line lies at the farthest depth itself, give or take its interpolation.
    if (z > uintBitsToFloat(vPicture.z) + 1e-6 * abs(z) + view.depthStep.x) z = forwardZ(uintBitsToFloat(vPicture.y));
    outColor = giveWayToPictures(outColor, z, pixel);
#ifdef BEHIND_LINES
    // Workaround: discard.
    if (!gl_HelperInvocation) outColor = giveWay(outColor, forwardZ(z), vPicture.w, vSampleAndSubject.y, 1u << vSampleAndSubject.x, DETAIL_UNDER_FADE);
#endif
    // The slices in front will be drawn over this one, and must leave it its share of the whole picture.
    outColor *= opacity / max(1.0 - opacity * front.a, 1e-4);
    gl_SampleMask[0] = 1 << vSampleAndSubject.x;
}
