#version 450
// `distance-mask`: a pixel's distance to a triangle's edge, as a fringe.

#include "wires.glsl"

WIRE_VARYINGS(in)
layout(location = 0) out float outKey;

void main() {
    vec2 fromCorner = vec2(min(vFromEnds.x, vFromEnds.y), vFromEnds.z);
    float toEdge = length(vec2(min(fromCorner.x, 0.0), fromCorner.y));
    if (toEdge > FRINGE_REACH) discard;
    outKey = ashOutlineMaskValue(vWireId, encodeWire(toEdge, length(fromCorner) <= FRINGE_REACH));
    gl_FragDepth = wireDepth(toEdge);
}
