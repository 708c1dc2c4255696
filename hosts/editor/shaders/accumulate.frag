#version 450
// A temporal upscaler for a still camera: adds the nearest rendered sample, weighted by how near it is.
#extension GL_EXT_samplerless_texture_functions : require

layout(push_constant) uniform Sampling { vec2 jitter; };
layout(binding = 0) uniform texture2D rendered;
layout(location = 0) out vec4 weighted;

void main() {
    vec2 here = gl_FragCoord.xy / 2.0 + jitter;
    ivec2 nearest = clamp(ivec2(here), ivec2(0), textureSize(rendered, 0) - 1);
    vec2 away = here - (vec2(nearest) + 0.5);
    weighted = vec4(texelFetch(rendered, nearest, 0).rgb, 1.0) * max(exp(-10.0 * dot(away, away)), 1e-3);
}
