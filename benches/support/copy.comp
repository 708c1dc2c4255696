#version 450
// A frame copy, as the unit of cost.

#include "flood.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, size))) words[wordAt(destination, pixel)] = words[wordAt(source, pixel)];
}
