#version 450
// For Geometry::HostDrawn.

#define ASH_OUTLINE_FRAGMENT
#include "ash_outline_mask.glsl"
#include "alpha.glsl"

void main() {
    float alpha = artAlpha();
    float value = ashOutlineMaskDepth(id, alpha, 0.5);
    if (alpha < 0.5) discard;
    gl_FragDepth = value;
}
