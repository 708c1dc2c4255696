// Diffuse light that wraps a little past the terminator, and a soft highlight.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "view.glsl"

const uint LIGHT_AMBIENT = 0u;
const uint LIGHT_POINT = 2u;

// The way toward a light, and the share of it that reaches this far.
vec4 incidence(Light light, vec3 position) {
    vec3 toLight = light.kind == LIGHT_POINT ? light.vector - position : -light.vector;
    float squared = dot(toLight, toLight), strength = light.kind == LIGHT_POINT ? max(1.0 - squared / (light.range * light.range), 0.0) : 1.0;
    return vec4(toLight * inversesqrt(max(squared, 1e-20)), strength * strength);
}

// In linear light. A zero normal takes every light in full, as 2D art does.
vec3 lightAt(vec3 position, vec3 normal, vec3 toEye) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < view.lightCount; i++) {
        Light light = view.lights[i];
        vec4 ray = incidence(light, position);
        if (light.kind != LIGHT_AMBIENT && normal != vec3(0.0)) {
            vec3 halfway = ray.xyz + toEye;
            float highlight = max(dot(normal, halfway), 0.0) * inversesqrt(max(dot(halfway, halfway), 1e-6));
            ray.w *= max((dot(normal, ray.xyz) + 0.2) / 1.2, 0.0) * (1.0 + 0.15 * pow(highlight, 24.0));
        }
        sum += light.color * ray.w;
    }
    return sum;
}

// For two tones: all the light, up to white, and the cosine toward the strongest that has a direction.
vec4 toonLightAt(vec3 position, vec3 normal) {
    vec4 sum = vec4(vec3(0.0), 1.0);
    float strongest = 0.0;
    for (uint i = 0u; i < view.lightCount; i++) {
        Light light = view.lights[i];
        vec4 ray = incidence(light, position);
        float strength = light.kind == LIGHT_AMBIENT ? 0.0 : dot(light.color, vec3(ray.w));
        sum = vec4(sum.rgb + light.color * ray.w, strength > strongest ? dot(normal, ray.xyz) : sum.a);
        strongest = max(strongest, strength);
    }
    return vec4(min(sum.rgb, 1.0), sum.a);
}

#endif
