#version 450
// The steps of 2, 1 and 1 in shared memory, then the line. A 32x32 tile stops early if no line can be in it.

#include "flood.glsl"

layout(local_size_x = 256) in;

const int TILE = 32;
const int APRON = 4;
const int SIDE = TILE + 2 * APRON;

shared uint seeds[2 * SIDE * SIDE];
shared bool anyInReach, anyOutside;

ivec2 corner;

uint nearest(int from, ivec2 local, int jump, out float least) {
    uint best = NONE;
    least = 1e30;
    for (int i = 0; i < 9; i++) {
        ivec2 tap = local + (ivec2(i % 3, i / 3) - 1) * jump;
        keepNearer(best, least, seeds[(from * SIDE + tap.y) * SIDE + tap.x], vec2(corner + local));
    }
    return best;
}

// Each step leaves a narrower apron valid.
void jumpWithin(int from, int jump, int margin) {
    int side = SIDE - 2 * margin;
    for (int i = int(gl_LocalInvocationIndex); i < side * side; i += 256) {
        ivec2 local = ivec2(i % side, i / side) + margin;
        float least;
        seeds[((1 - from) * SIDE + local.y) * SIDE + local.x] = nearest(from, local, jump, least);
    }
    barrier();
}

void main() {
    corner = ivec2(gl_WorkGroupID.xy) * TILE - APRON;
    if (gl_LocalInvocationIndex == 0u) anyInReach = anyOutside = false;
    barrier();
    float farthest = sqrt(reachSquared) + 6.0;
    for (int i = int(gl_LocalInvocationIndex); i < SIDE * SIDE; i += 256) {
        ivec2 pixel = corner + ivec2(i % SIDE, i / SIDE);
        uint seed = seeds[i] = loadSeed(pixel);
        float distance = squaredLength(seedPosition(seed) - vec2(pixel));
        if (distance <= farthest * farthest) anyInReach = true;
        if (distance > 0.0) anyOutside = true;
    }
    barrier();
    if (!anyInReach || !anyOutside) return;

    jumpWithin(0, 2, 2);
    jumpWithin(1, 1, 3);
    for (int i = int(gl_LocalInvocationIndex); i < TILE * TILE; i += 256) {
        ivec2 local = ivec2(i % TILE, i / TILE) + APRON;
        float least;
        uint seed = nearest(0, local, 1, least);
        if (least == 0.0 || least > reachSquared || any(greaterThanEqual(corner + local, size))) continue;
        words[wordAt(PICTURE, corner + local)] = words[wordAt(IDS, ivec2(seedPosition(seed)))];
    }
}
