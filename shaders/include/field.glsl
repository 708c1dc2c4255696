// Where a texture's silhouette is, as signed distance: see `assets/field.rs`.
#ifndef FIELD_GLSL
#define FIELD_GLSL

#include "levels.glsl"

const float FIELD_RANGE = 4.0;
// Every part of the draw is a sprite with a field, so the vertex stage can find it.
#define FIELD_RUN (SPRITE_RUN && (FLAGS_ALWAYS & PART_FIELD) != 0u)

// One level of a field, with its border, as one part reads it. Its x and y are the atlas's.
struct Field {
    // From the first texel's centre, and the last one's: in the level's texels.
    vec2 position;
    vec2 last;
    // Of that first centre, in the atlas.
    vec2 origin;
    float texelPixels;
};

// Its texels are 0.35 to 0.7 px wide, which keeps a hair between two of them.
Field fieldAt(uvec4 image, uint flags, vec2 texel, float texelsPerPixel) {
    uint level = min(uint(max(log2(texelsPerPixel) - 0.5, 0.0)), flags & PART_LEVELS);
    uvec2 fullSize = halves(image.z);
    texel += regionCorner(image);
    texel = liesTurned(fullSize) ? texel.yx : texel;
    fullSize = liesTurned(fullSize) ? fullSize.yx : fullSize;
    vec2 size = vec2(max(fullSize >> level, 1u)), origin = vec2(levelOrigin(image, level)) - 0.5;
    return Field(texel * size / vec2(fullSize) + 0.5, size + 1.0, origin, float(1u << level) / texelsPerPixel);
}

#define FIELD_VARYINGS(direction) \
    layout(location = 6) noperspective direction vec2 vFieldPosition; \
    layout(location = 7) flat direction vec4 vFieldRectangle; \
    layout(location = 8) flat direction uint vFieldTexelPixelBits;

#endif
