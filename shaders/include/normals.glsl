// The normal of the side of a part that shows.
#ifndef NORMALS_GLSL
#define NORMALS_GLSL

#include "texture.glsl"
#include "view.glsl"

vec3 towardEye(vec3 world) { return normalize(view.eye.xyz - world * view.eye.w); }

// `normal` is its vertices', or zero. The triangle's side decides the sign, never its own direction: a smooth normal may
// lean past its face's plane. A two-sided face within `leastCosine` of edge on counts as seen from its front.
vec3 shownNormal(vec3 normal, mat2x3 worldPerPixel, vec3 toEye, float leastCosine) {
    vec3 face = cross(normalize(worldPerPixel[0]), normalize(worldPerPixel[1]));
    if (normal == vec3(0.0)) return normalize(faceforward(face, -toEye, face));
    float cosine = dot(normalize(face), toEye);
    // A mirror has reversed the normal along with the winding. With y down, `face` opposes a front face's winding.
    bool isReversed = has(vFlags, PART_ONE_SIDED) ? has(vFlags, PART_MIRRORED) : gl_FrontFacing == cosine > 0.0 && abs(cosine) >= leastCosine;
    return normalize(isReversed ? -normal : normal);
}

#endif
