// A quad's share of a line within its silhouette, from the edgels that `inner_edges.glsl` finds.

#include "edgels.glsl"

// Each one's middle and its normal. `discs` has the rest: its half length, taken from -1 if it is centred, and its
// strength; its line's z and width; and its look.
shared vec4 edgels[HAS_ROOM_FOR_ART ? DISC_ROOM : 1u];

struct Ink {
    vec4 coverage;
    // The coverage that the depth test will leave.
    vec4 rank;
    vec4 distance;
    vec4 z;
    uvec4 looks;
};

Ink ink;
// Where the depth test will find the samples of the farther surface, a fold's line reaches under the nearer one.
bvec4 reachesUnder;

void addEdgel(ivec2 pixel, uint traits) {
    Edgel edgel = unpackEdgel(loadPlane(int(line.layer), EDGELS, pixel));
    ivec2 caster = pixel + unpackCaster(edgel.caster);
    float edge = unpackZ(loadPlane(int(line.layer), DEPTHS, caster));
    float step = seedStep(traits) * pixelSizeAt(unpackZ(loadPlane(int(line.layer), DEPTHS, pixel)));
    bool isCentred = edgel.isCentred && lineHas(line.flags, LINE_CENTRED);
    uint look;
    float full = line.width * scaleOf(caster, edge, look), tapered = full * edgel.scale * (isCentred ? 1.0 : taper(step, line.inner));
    if (tapered == 0.0) return;
    // A line thinner than this glitters as it slides over pixels, so the end of a taper pales instead.
    const float THINNEST = 1.5;
    float width = max(tapered, min(full, THINNEST));
    // A fold's line lies on the farther surface: beyond the middle of the step.
    float z = isCentred ? nearer(edge, TOUCHING * (width / 2.0 + 1.5)) : farther(edge, step / 2.0);
    uint at = nextDisc();
    edgels[at] = vec4(vec2(pixel - box.xy) + edgel.normal * edgel.offset, edgel.normal);
    discs[at] = uvec4(packHalf2x16(vec2(isCentred ? -1.0 - edgel.halfLength : edgel.halfLength, tapered / width)), floatBitsToUint(vec2(z, width)), look);
}

void weighEdgels(uint first, uint end) {
    for (; first < end; first++) {
        vec4 edgel = edgels[first % DISC_ROOM];
        if (abs(edgel.y - metric.y.x) > rowReach) continue;
        uvec4 disc = discs[first % DISC_ROOM];
        vec2 shape = unpackHalf2x16(disc.x);
        bool isCentred = shape.x < 0.0;
        float z = uintBitsToFloat(disc.y), width = uintBitsToFloat(disc.z);
        vec4 x = metric.x.xyxy - edgel.x, y = metric.y.xxyy - edgel.y;
        vec4 across = x * edgel.z + y * edgel.w, along = max(abs(y * edgel.z - x * edgel.w) - (isCentred ? -1.0 - shape.x : shape.x), 0.0);
        vec4 distance = sqrt(across * across + along * along);

        // The overlap of the pixel with a band, each taken across the edge.
        vec4 inward = mix(across, max(across, -0.25), reachesUnder), outward = mix(distance, inward + along, lessThan(across, vec4(0.0)));
        vec2 ends = vec2(0.0, width) - (isCentred ? width / 2.0 : 0.0);
        if (isCentred) inward = outward = distance;
        vec4 coverage = ramp(ends.y + 0.5 - outward, line.band.wwww) - clamp(ends.x + 0.5 - inward, 0.0, 1.0);
        if (!isCentred) coverage /= mix(vec4(1.0), min(inward + 0.5, 1.0), reachesUnder);
        coverage = min(coverage, 1.0) * shape.y;

        bvec4 isOnEdge = lessThan(max(abs(across), 2.0 * along), mix(vec4(0.8), vec4(1.25), reachesUnder));
        bvec4 shows = either(isOnEdge, both(lessThanEqual(vec4(z), ownZ), greaterThan(across, vec4(isCentred ? -FAR : 0.0))));
        // Of two that cover a pixel alike, the nearer has it.
        vec4 rank = coverage * mix(vec4(1.0), clamp(across + 0.5, 0.1, 0.9), both(both(reachesUnder, bvec4(!isCentred)), greaterThan(vec4(z), ownZ)));
        bvec4 wins = both(shows, greaterThan(rank, ink.rank - vec4(lessThan(vec4(z), ink.z)) / 512.0));
        vec4 inFront = mix(min(vec4(z), nearer(ownZ, 1.0)), vec4(z), both(reachesUnder, bvec4(!isCentred)));
        ink = Ink(mix(ink.coverage, coverage, wins), mix(ink.rank, rank, wins), mix(ink.distance, distance, wins), mix(ink.z, inFront, wins), mix(ink.looks, disc.wwww, wins));
    }
}
