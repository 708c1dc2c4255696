// Reads a fading character's own picture, for the distance kernels. Its depth has the scene's too.
#ifndef FADING_ART_GLSL
#define FADING_ART_GLSL

#include "depth.glsl"
#include "tiles.glsl"

#ifdef MULTISAMPLED
#define FADING_SAMPLER sampler2DMS
#else
#define FADING_SAMPLER sampler2D
#endif
layout(set = 1, binding = SCENE_BINDING + 1, std430) readonly buffer Boxes { vec4 boxes[]; };
layout(set = 1, binding = SCENE_BINDING + 2) uniform FADING_SAMPLER fadingDepths;

// Where a pixel of the masks is stored, or -1. The picture's boxes are its rectangle on the screen, and in its image.
ivec2 placeInPicture(uint id, ivec2 pixel) {
    vec4 onScreen = boxes[lines[id].firstBox + 2u], stored = boxes[lines[id].firstBox + 3u];
    vec2 share = (vec2(pixel - round_.guard * TILE) + 0.5 - onScreen.xy) / onScreen.zw;
    return all(greaterThan(min(share, 1.0 - share), vec2(0.0))) ? ivec2(stored.xy + share * stored.zw) : ivec2(-1);
}

float pictureSample(ivec2 place, int index) { return place.x < 0 ? NOTHING : farness(texelFetch(fadingDepths, place, index).x); }

float farthestInPicture(ivec2 place) {
    float far = pictureSample(place, 0);
    for (int i = 1; i < sampleCount(); i++) far = max(far, pictureSample(place, i));
    return far;
}

#endif
