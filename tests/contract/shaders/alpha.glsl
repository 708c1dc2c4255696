#include "constants.glsl"

layout(location = 0) in vec2 vUv;

// The rooms' leaf is a disc with a hole.
float artAlpha() {
    float radius = distance(vUv, vec2(0.5));
    return isLeaf == 0u ? 1.0 : clamp(0.5 + 10.0 * min(0.47 - radius, radius - 0.17), 0.0, 1.0);
}
