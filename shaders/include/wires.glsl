// What the two stages of `distance_wires` share.
#ifndef WIRES_GLSL
#define WIRES_GLSL

#include "keys.glsl"
#include "view.glsl"

// In pixels: along the edge from each of its ends, and out from it.
#define WIRE_VARYINGS(direction) \
    layout(location = 5) noperspective direction vec3 vFromEnds; \
    layout(location = 6) flat direction uint vWireId;

// Wires take the last few depths before the far plane. So they hide nothing, and the nearest edge wins a pixel.
float wireDepth(float toEdge) {
    float farthest = 1.0 - nearestDepth(), least = min(depthStepAt(farthest) / 4.0, 1.0 / 16777216.0);
    return farthest - forwardZ(1.0) * least * (1.0 + round(WIRE_STEPS * (FRINGE_REACH - toEdge)));
}

#endif
