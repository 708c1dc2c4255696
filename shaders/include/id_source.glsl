// A layer's samples, from the host's id image.

#include "smooth_ids.glsl"
#include "srgb.glsl"

#ifdef MULTISAMPLED_IDS
const int KEY_SAMPLES = SAMPLES;
layout(set = 2, binding = 2) uniform sampler2DMS hostNormals;
layout(set = 2, binding = 3) uniform sampler2DMS hostColors;
#else
const int KEY_SAMPLES = 1;
layout(set = 2, binding = 2) uniform sampler2D hostNormals;
layout(set = 2, binding = 3) uniform sampler2D hostColors;
#endif
// For each slot of `entities`, or else one word in all.
layout(set = 2, binding = 5, std430) readonly buffer Tags { uint tags[]; };

ivec2 onTarget(ivec2 pixel) { return pixel + round_.origin + view.origin; }

ivec2 texelOf(ivec2 pixel) { return ivec2((vec2(onTarget(pixel)) + 0.5) * view.idScale + view.idJitter); }

vec2 sourceScale() { return view.idScale; }

float sourceZ(ivec2 texel, int index) { return idZ(texel, index); }

// Whether a column of a tile has more than its first name. Only integers can tell that cheaply.
bool mayDiffer(ivec2 top) {
    uint first = integerAt(texelOf(top), 0), differences = 0u;
    for (int i = 1; i < 16 * KEY_SAMPLES; i++) differences |= first ^ integerAt(texelOf(top + ivec2(0, i & 15)), i >> 4);
    return (differences & view.idBits) != 0u || view.idTexels != ID_INTEGERS;
}

uint nameAt(ivec2 pixel, int index) { return idAt(texelOf(pixel), index); }

bool isOutlined(uint name) { return lineOf(name) != NO_LINE; }

#if defined(MULTISAMPLED_ID_DEPTH) && !defined(MULTISAMPLED_IDS)
// At an id's edge, some samples of the depth belong to what is behind it or in front. So there it takes the sample most
// like its depth a little way inside.
float sampleZ(ivec2 texel, uint line, int index) {
    ivec2 inward = ivec2(0);
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        if (lineAt(texel + step, 0) != line) inward -= step;
    }
    ivec2 inner = texel + 2 * sign(inward);
    float z = idZ(texel, 0), like = inner != texel && lineAt(inner, 0) == line ? idZ(inner, 0) : -NOTHING;
    for (int i = 1; i < SAMPLES; i++) {
        float other = idZ(texel, i);
        if (like == -NOTHING ? other < z : abs(other - like) < abs(z - like)) z = other;
    }
    return z;
}
#else
float sampleZ(ivec2 texel, uint line, int index) { return idZ(texel, index); }
#endif

// A key's low byte, for a texel that has a line. It is FRINGE for the faint rim of an anti-aliased mask.
uint edgeAt(ivec2 texel, int index) {
    if (view.idTexels < ID_COVERAGE) return ASH_OUTLINE_NO_EDGE;
    float own = floatAt(texel, index), least = own, most = own;
    uint key = keyOfTexel(own);
    for (uint sides = view.idTexels == ID_COVERAGE || knowsEdge(key) ? 15u : 0u; sides != 0u; sides &= sides - 1u) {
        float other = floatAt(texel + sideStep(findLSB(sides)), index);
        least = min(least, other);
        most = max(most, other);
    }
    // The edge of a cut-out is no edge of the silhouette where more of that lies behind it.
    if (view.idTexels == ID_KEYS) return keyId(keyOfTexel(least)) == keyId(keyOfTexel(most)) ? ASH_OUTLINE_NO_EDGE : keyEdge(key);
    bool isPlain = 2.0 * least >= most || own == most && least == 0.0;
    return 2.0 * own < most ? FRINGE : isPlain ? ASH_OUTLINE_NO_EDGE : ashOutlineEncodeInset((own + least) / most - 0.5);
}

Sample sampleAt(ivec2 pixel, int index) {
    if (STEP == RESOLVE_RESAMPLED) {
        Square square = squareRound(onTarget(pixel));
        SmoothId id = smoothIdIn(square, true);
        vec4 zs = idZs(square);
        return id.line == NO_LINE ? NO_SAMPLE : Sample(id.line << 8 | id.edge, blend(zs, mainSurface(zs, id.weights)));
    }
    uint line = lineAt(onTarget(pixel), index), edge = line == NO_LINE ? FRINGE : edgeAt(onTarget(pixel), index);
    return edge == FRINGE ? NO_SAMPLE : Sample(line << 8 | edge, sampleZ(onTarget(pixel), line, index));
}

vec3 hostNormal(ivec2 texel, int index) {
    vec3 normal = texelFetch(hostNormals, keptOnIds(texel), index).xyz;
    if (layerHas(layer, LAYER_BIASED_NORMALS)) normal = 2.0 * normal - 1.0;
    return dot(normal, normal) > 0.01 ? normalize(normal) : vec3(0.0);
}

Piece pieceAt(ivec2 pixel, int index) {
    ivec2 texel = texelOf(pixel);
    uint slot;
    // A smoothed edge may pass its texels.
    for (int corner = 0; corner < 4 && STEP == RESOLVE_RESAMPLED && lineAt(texel, 0) == NO_LINE; corner++) texel = cornerTexel(squareRound(onTarget(pixel)), corner);
    lineOf(idAt(texel, index), slot);
    Piece piece = taggedPiece(tags[min(slot, uint(tags.length()) - 1u)]);
    if (layerHas(layer, LAYER_HAS_PIECES)) {
        piece.normal = hostNormal(texel, index);
        uint alike = 0u;
        for (int side = 0; side < 4; side++) alike |= uint(hostNormal(texel + sideStep(side), index) == piece.normal) << side / 2;
        piece.isFlatShaded = alike == 3u;
    }
    if (layerHas(layer, LAYER_HAS_COLORS)) {
        piece.color = clamp(texelFetch(hostColors, keptOnIds(texel), index).rgb, 0.0, 1.0);
        if (!layerHas(layer, LAYER_GAMMA_COLORS)) piece.color = encodeSrgb(piece.color);
    }
    return piece;
}

// Ids and the scene come from one rasteriser with one matrix, unless the scene alone is resampled.
bool losesNearTie(Sample own, uint flags, float scene, ivec2 pixel, int index) {
    return (STEP == RESOLVE_RESAMPLED || !viewHas(VIEW_RESAMPLES)) && scene < nearer(own.z, slackOf(flags) * TIE_DEPTH);
}

// One id stands for a whole pixel. On its silhouette's edge, samples well behind it are not its own, and take its line.
bool ownsSample(Sample best, float scene, ivec2 pixel) {
    bool isBehind = SAMPLES > 1 && scene != NOTHING && scene > nearer(best.z, -2.0 * TOUCHING), isInterior = true;
    for (int side = 0; side < 4 && isBehind; side++) isInterior = isInterior && lineAt(onTarget(pixel) + sideStep(side), 0) == keyId(best.key);
    return isInterior;
}
