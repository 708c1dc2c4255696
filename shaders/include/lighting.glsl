// Diffuse light that wraps a little past the terminator, and a soft highlight.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "view.glsl"

const uint LIGHT_AMBIENT = 0u;
const uint LIGHT_POINT = 2u;

// In linear light. A zero normal takes every light in full, as 2D art does.
vec3 lightAt(vec3 position, vec3 normal, vec3 toEye) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < view.lightCount; i++) {
        Light light = view.lights[i];
        vec3 toLight = -light.vector;
        float strength = 1.0;
        if (light.kind == LIGHT_POINT) {
            toLight = light.vector - position;
            strength = max(1.0 - dot(toLight, toLight) / (light.range * light.range), 0.0);
            strength *= strength;
        }
        if (light.kind != LIGHT_AMBIENT && normal != vec3(0.0)) {
            toLight *= inversesqrt(max(dot(toLight, toLight), 1e-20));
            vec3 halfway = toLight + toEye;
            float highlight = max(dot(normal, halfway), 0.0) * inversesqrt(max(dot(halfway, halfway), 1e-6));
            strength *= max((dot(normal, toLight) + 0.2) / 1.2, 0.0) * (1.0 + 0.15 * pow(highlight, 24.0));
        }
        sum += light.color * strength;
    }
    return sum;
}

#endif
