#version 450
// `distance-mask`: a part's key, as colour with SURFACE, and otherwise as depth.

#include "silhouette.glsl"

#ifdef SURFACE
layout(location = 0) out float outKey;
#else
layout(location = 5) in vec2 vTrueDepth;
FIELD_VARYINGS(in)
// The vertices have the id's least key, so what lies behind a nearer silhouette need not be shaded.
layout(depth_greater) out float gl_FragDepth;
#endif

void main() {
#ifdef SURFACE
    // A fringe would hide what is behind it here, and so cut holes in its own solid.
    float inset = has(vFlags, PART_OPAQUE) && !has(vFlags, PART_SPRITE) ? DEEP_INSIDE : partInset(false);
    if (facesAway() || !has(vFlags, PART_OPAQUE) && inset < 0.0) discard;
    outKey = ashOutlineMaskValue(vLine, edgeByte(inset));
#else
    float inset = DEEP_INSIDE;
    if (FIELD_RUN) inset = fieldInset(Field(vFieldPosition, vFieldRectangle.zw, vFieldRectangle.xy, vFieldTexelPixels));
    else if (!alwaysHas(PART_OPAQUE) || has(vFlags, PART_SPRITE)) inset = partInset(true);
    bool isClipped = MAY_BE_CUT && (vTrueDepth.x < 0.0 || vTrueDepth.x > vTrueDepth.y);
    if (isClipped || facesAway() || inset < -FRINGE_REACH) discard;
    gl_FragDepth = ashOutlineMaskValue(vLine, edgeByte(inset));
#endif
}
