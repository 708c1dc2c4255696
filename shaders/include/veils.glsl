// Fading solids, which the view's depth does not have. The lines of other solids are found with and without them.
#ifndef VEILS_GLSL
#define VEILS_GLSL

#include "masks.glsl"

struct Veil {
    float far;
    float opacity;
};

// The nearest that shows on a pixel, from any mask but this one.
Veil veilAt(int ownMask, ivec2 pixel) {
    Veil veil = Veil(NOTHING, 0.0);
    for (int index = round_.flatEnd; index < round_.castingEnd; index++) {
        if (index == ownMask || !isWithin(round_.masks[index].area, pixel)) continue;
        uvec2 other = surfaceWords(round_.masks[index], pixel);
        uint id = ownerOf(surfaceKey(other.x));
        float far = farness(surfaceDepth(other.y));
        if (id != NO_LINE && !isCovered(other.y) && far < veil.far && lines[id].opacity < 1.0) veil = Veil(far, lines[id].opacity);
    }
    return veil;
}

// The opacity of a fading solid that comes out of this surface at the next pixel, or 0.
float touchingVeil(int ownMask, ivec2 pixel, float own) {
    float opacity = 0.0;
    for (int i = 0; i < 5; i++) {
        ivec2 other = pixel + (i == 0 ? ivec2(0) : sideStep(i - 1));
        Veil veil = veilAt(ownMask, other);
        if (veil.far == NOTHING || veil.far >= farness(surfaceDepth(surfaceWords(round_.masks[ownMask], other).y))) continue;
        if (i == 0) break;
        if (veil.far >= nearer(own, TOUCHING)) opacity = veil.opacity;
    }
    return opacity;
}

#endif
