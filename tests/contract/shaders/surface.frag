#version 450
// For Geometry::HostSurface.

#define ASH_OUTLINE_FRAGMENT
#include "ash_outline_mask.glsl"
#include "alpha.glsl"

layout(location = 0) out float outValue;

void main() {
    float alpha = artAlpha();
    outValue = ashOutlineMaskDepth(id, alpha, 0.5);
    if (alpha < 0.5) discard;
}
