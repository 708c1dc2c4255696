#version 460
// The price that engines compare us with: a hard 2 px line wherever a nearer object is one of nine taps.
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform utexture2D idImage;
layout(binding = 1) uniform texture2D reverseDepth;
layout(binding = 2, rgba16f) uniform writeonly image2D target;

const int WIDTH = 2;

void main() {
    ivec2 size = imageSize(target), centre = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(centre, size))) return;
    uint id = texelFetch(idImage, centre, 0).x;
    float depth = texelFetch(reverseDepth, centre, 0).x;
    float nearestOther = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        ivec2 at = clamp(centre + WIDTH * (ivec2(tap / 3, tap % 3) - 1), ivec2(0), size - 1);
        float tapDepth = texelFetch(reverseDepth, at, 0).x;
        nearestOther = max(nearestOther, texelFetch(idImage, at, 0).x == id ? 0.0 : tapDepth);
    }
    if (nearestOther > depth) imageStore(target, centre, vec4(1.0, 0.0, 0.0, 1.0));
}
