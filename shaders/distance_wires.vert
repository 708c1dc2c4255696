#version 450
// `distance-mask`, for solids with large triangles: a quad outside each edge of each triangle.
//
// Coverage cannot tell where in a pixel a straight edge or a corner lies. These quads give the empty pixels round
// a solid their true distance to it, as a texture's fringe does.

#define POSITIONS_ONLY
#include "geometry.glsl"
#include "wires.glsl"

WIRE_VARYINGS(out)

// No pixel within the fringe's reach may lack a sample in the quad.
const float MARGIN = FRINGE_REACH + 0.25;

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    uint edge = item.vertex / SPRITE_VERTICES, first = edge - edge % 3u;
    vec2 pixelsPerClip = 0.5 * vec2(view.size), corners[3];
    // The third corner only tells the triangle's side, and may lie behind the eye.
    bool isWhole = true;
    float thirdW;
    for (uint i = 0u; i < 3u; i++) {
        vec4 clip = toClip(part, vec4(fetchCorner(part, first + (edge + i) % 3u).position, 1.0));
        isWhole = isWhole && (i == 2u || clip.w > 0.0 && clip.z >= 0.0 && clip.z <= clip.w);
        corners[i] = clip.xy / (i == 2u ? 1.0 : clip.w) * pixelsPerClip;
        thirdW = clip.w;
    }
    float span = distance(corners[0], corners[1]);
    vec2 along = (corners[1] - corners[0]) / span, across = vec2(-along.y, along.x);
    float turn = dot(across, corners[2] - corners[0] * thirdW);
    bool facesAway = has(part.flags, PART_ONE_SIDED) && turn < 0.0 == has(part.flags, PART_MIRRORED);

    bvec2 isFar = bvec2(uvec2(0x1cu, 0x2au) >> item.vertex % SPRITE_VERTICES & 1u);
    vec2 place = mix(vec2(-MARGIN, -0.25), vec2(span + MARGIN, MARGIN), isFar);
    vec2 position = corners[0] + along * place.x + across * (turn > 0.0 ? -place.y : place.y);
    vFromEnds = vec3(place.x, span - place.x, place.y);
    vWireId = silhouetteId(part);
    vec4 clip = ashOutlineMaskPosition(vec4(position / pixelsPerClip, wireDepth(0.0), 1.0), batch.clipTransform);
    outPosition = isWhole && !facesAway && span > 1e-3 ? clip : vec4(2.0, 2.0, 0.0, 1.0);
}
