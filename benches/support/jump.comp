#version 450
// One nine-tap step. A thread takes four pixels a stride apart, which share their loads: 18 in place of 36.

#include "flood.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

void main() {
    ivec2 thread = ivec2(gl_GlobalInvocationID.xy);
    ivec2 first = ivec2(thread.x, (thread.y & -stride) * 4 + (thread.y & stride - 1));
    uint seeds[18], common_ = NONE;
    for (int i = 0; i < 18; i++) {
        seeds[i] = loadSeed(first + (ivec2(i % 3, i / 3) - 1) * stride);
        common_ &= seeds[i];
    }
    for (int row = 0; row < 4; row++) {
        ivec2 pixel = first + ivec2(0, row * stride);
        uint best = NONE;
        float least = 1e30;
        if (common_ != NONE) {
            for (int i = 0; i < 9; i++) keepNearer(best, least, seeds[3 * row + i], vec2(pixel));
        }
        if (all(lessThan(pixel, size))) words[wordAt(destination, pixel)] = best;
    }
}
