#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform texture2D history;
layout(location = 0) out vec4 radiance;

void main() {
    vec4 sum = texelFetch(history, ivec2(gl_FragCoord.xy), 0);
    radiance = sum / sum.a;
}
