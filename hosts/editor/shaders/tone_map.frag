#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform texture2D radiance;
layout(location = 0) out vec4 shown;

void main() { shown = vec4(1.0 - exp(-texelFetch(radiance, ivec2(gl_FragCoord.xy), 0).rgb), 1.0); }
