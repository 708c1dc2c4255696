// The sRGB transfer function.
#ifndef SRGB_GLSL
#define SRGB_GLSL

vec3 encodeSrgb(vec3 linear) {
    return mix(1.055 * pow(max(linear, 0.003), vec3(1.0 / 2.4)) - 0.055, linear * 12.92,
               lessThanEqual(linear, vec3(0.0031308)));
}

vec3 decodeSrgb(vec3 encoded) {
    return mix(pow((max(encoded, 0.04) + 0.055) / 1.055, vec3(2.4)), encoded / 12.92,
               lessThanEqual(encoded, vec3(0.04045)));
}

#endif
