#version 450
// `transparent`: a character's finished picture, at its opacity.

#ifdef BEHIND_LINES
#define TILE_SET 2
#include "layers.glsl"
#endif

layout(set = 1, binding = 4) uniform sampler2D pictures;
layout(location = 5) in vec2 vStored;
layout(location = 6) flat in vec4 vStoredLimits;
layout(location = 7) flat in uvec4 vPicture;
layout(location = 0) out vec4 outColor;

#ifdef BEHIND_LINES
#ifdef MULTISAMPLED
layout(set = 1, binding = 7) uniform sampler2DMS pictureDepths;
#else
layout(set = 1, binding = 7) uniform sampler2D pictureDepths;
#endif

// Where only blended parts are, the image has the scene's depth, and the character sorts by its middle.
float depthAt(vec2 position) {
    float far = farness(texelFetch(pictureDepths, ivec2(position), 0).x);
#ifdef MULTISAMPLED
    for (int i = 1; i < int(view.samples); i++) far = min(far, farness(texelFetch(pictureDepths, ivec2(position), i).x));
#endif
    return far <= farness(uintBitsToFloat(vPicture.z)) ? farness(far) : uintBitsToFloat(vPicture.y);
}
#endif

void main() {
    // Rounded, so that a picture at its own size is read exactly.
    vec2 position = clamp(round(vStored * 16.0) / 16.0, vStoredLimits.xy, vStoredLimits.zw);
    float opacity = uintBitsToFloat(vPicture.x);
    outColor = textureLod(pictures, position / vec2(textureSize(pictures, 0)), 0.0) * opacity;
#ifdef BEHIND_LINES
    // A helper invocation may lie outside the viewport, where there is no tile to look up.
    if (!gl_HelperInvocation && outColor != vec4(0.0)) outColor = giveWay(outColor, depthAt(position), vPicture.w, opacity);
#endif
}
