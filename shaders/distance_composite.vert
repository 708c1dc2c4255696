#version 450
// The composite passes: a quad round what each layer of each tile holds. A tile's layers come back to front.

#define TILE_SET 1
#define TILE_ACCESS readonly
#include "line.glsl"
#include "layer_words.glsl"
#include "tiles.glsl"
#include "view.glsl"

// Where the tiles start in the viewport: see `passes/distance/strips.rs`.
layout(push_constant) uniform Strip { int firstRow; };
layout(location = 0) flat out uint vLayer;
#ifdef WITH_BOX
layout(location = 1) flat out ivec4 vBox;
#endif

void main() {
    uint at = round_.quadsWord + 2u * (uint(gl_VertexIndex) / 6u), place = tileWords[at];
    ivec4 box = spanBox(tileWords[at + 1u]);
    bvec2 far = bvec2(uvec2(0x1cu, 0x2au) >> uint(gl_VertexIndex) % 6u & 1u);
    ivec2 pixel = placeTile(place) * TILE + mix(box.xy, box.zw + 1, far);
    vLayer = placeLayer(place);
#ifdef WITH_BOX
    vBox = placeTile(place).xyxy * TILE + box;
#endif
    gl_Position = vec4(vec2(pixel.x, pixel.y + firstRow) / vec2(view.size) * 2.0 - 1.0, 0.0, 1.0);
}
