#version 450
// `distance-mask`: a pixel's distance to a triangle's edge, as a fringe.

#include "wires.glsl"

WIRE_VARYINGS(in)
layout(location = 0) out float outKey;
// The vertices have the nearest depth of any wire, so those on a solid need not be shaded.
#ifdef REVERSE_Z
layout(depth_less) out float gl_FragDepth;
#else
layout(depth_greater) out float gl_FragDepth;
#endif

void main() {
    vec2 fromCorner = vec2(min(vFromEnds.x, vFromEnds.y), vFromEnds.z);
    float toEdge = length(vec2(min(fromCorner.x, 0.0), fromCorner.y));
    if (toEdge > FRINGE_REACH) discard;
    outKey = ashOutlineMaskValue(vWireId, encodeWire(toEdge, length(fromCorner) <= FRINGE_REACH));
    gl_FragDepth = wireDepth(toEdge);
}
