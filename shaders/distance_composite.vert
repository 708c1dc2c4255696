#version 450
// The composite: a quad round what each slot of each tile holds. A tile's slots come back to front.
// The target takes the quads that the search listed, and a picture two for each tile of its rectangle.

#define TILE_SET 1
#define TILE_ACCESS readonly
#include "composite.glsl"
#include "kbuffer.glsl"
#include "tiles.glsl"
#include "view.glsl"

COMPOSITE_VARYINGS(out)

void main() {
    // Both are worked out. Workaround: uniform branches.
    bool isListed = selection.tiles.z == 0;
    int quad = gl_VertexIndex / 6, across = max(selection.tiles.z, 1), number = quad / 2 * int(!isListed);
    uint at = round_.quadsWord + 2u * uint(quad * int(isListed)), listed = tileWords[at];
    ivec2 tile = mix(selection.tiles.xy + ivec2(number % across, number / across), unpackTile(listed), bvec2(isListed));
    ivec4 box = spanBox(mix(~0u, tileWords[at + 1u], isListed));
    uint slot = mix(uint(~quad & 1), listed >> QUAD_SLOT_SHIFT, isListed);

    bvec2 far = bvec2(uvec2(0x1cu, 0x2au) >> uint(gl_VertexIndex) % 6u & uint(slot < tileWords[round_.slotsWord + visibleIndex(tile)]));
    vSlot = slot;
    vBox = tile.xyxy * TILE + box;
    ivec2 pixel = windowOrigin() + tile * TILE + mix(box.xy, box.zw + 1, far);
    gl_Position = vec4(vec2(pixel) / vec2(view.size) * 2.0 - 1.0, 0.0, 1.0);
}
