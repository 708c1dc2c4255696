// A layer's samples, from the mask that its silhouettes have just been drawn into.

const int KEY_SAMPLES = SAMPLES;

#ifdef MULTISAMPLED
layout(set = 2, binding = 0) uniform sampler2DMS maskKeys;
layout(set = 2, binding = 1) uniform sampler2DMS maskDepths;
layout(set = 2, binding = 2) uniform sampler2DMS maskPieces;
#else
layout(set = 2, binding = 0) uniform sampler2D maskKeys;
layout(set = 2, binding = 1) uniform sampler2D maskDepths;
layout(set = 2, binding = 2) uniform sampler2D maskPieces;
#endif

uint keyAt(ivec2 pixel, int index) { return keyOfTexel(texelFetch(maskKeys, keptIn(layer, pixel), index).x); }

uint nameAt(ivec2 pixel, int index) { return keyId(keyAt(pixel, index)); }

// Whether a column of a tile has more than its first name.
bool mayDiffer(ivec2 top) {
    uint first = nameAt(top, 0), differences = 0u;
    for (int i = 1; i < 16 * KEY_SAMPLES; i++) differences |= first ^ nameAt(top + ivec2(0, i & 15), i >> 4);
    return differences != 0u;
}

// A host may write any id.
bool isOutlined(uint name) { return name < min(uint(lines.length()), NO_LINE); }

Sample sampleAt(ivec2 pixel, int index) {
    uint key = keyAt(pixel, index), id = keyId(key);
    if (!isOutlined(id)) return NO_SAMPLE;
    if (isFlat()) return Sample(key, forwardZ(lines[id].artDepth + dot(lines[id].slope, vec2(pixel + round_.origin) + 0.5)));
    // The edge of a cut-out is no edge of the silhouette where more of that lies behind it.
    uint sides = knowsEdge(key) && !isFringe(key) ? 15u : 0u;
    bool isInterior = sides != 0u;
    for (; sides != 0u && isInterior; sides &= sides - 1u) isInterior = ownerOf(keyAt(pixel + sideStep(findLSB(sides)), index)) == id;
    return Sample(isInterior ? id << 8 | ASH_OUTLINE_NO_EDGE : key, forwardZ(texelFetch(maskDepths, pixel, index).x));
}

Piece pieceAt(ivec2 pixel, int index) {
    return layerHas(layer, LAYER_HAS_PIECES) ? decodePiece(texelFetch(maskPieces, pixel, index).yzw) : taggedPiece(0u);
}

ivec2 texelOf(ivec2 pixel) { return pixel; }

vec2 sourceScale() { return vec2(1.0); }

float sourceZ(ivec2 texel, int index) { return forwardZ(texelFetch(maskDepths, keptIn(layer, texel), index).x); }

// Two rasterisations of one surface differ by its slope times the rasteriser's step. Where something cuts into the
// solid at the next pixel, a near tie goes to that thing, or it would show in the seam.
bool losesNearTie(Sample own, uint flags, float scene, ivec2 pixel, int index) {
    // Along each axis the gentler side counts, since the other may be a fold.
    vec2 slopes = vec2(NOTHING);
    float cut = 0.0;
    for (uint sides = 15u; sides != 0u; sides &= sides - 1u) {
        ivec2 other = keptIn(layer, pixel + sideStep(findLSB(sides)));
        if (ownerOf(keyAt(other, index)) != keyId(own.key)) continue;
        float z = forwardZ(texelFetch(maskDepths, other, index).x), front = sceneFor(flags, other, index);
        slopes = mix(slopes, min(slopes, abs(z - own.z)), notEqual(sideStep(findLSB(sides)), ivec2(0)));
        bool isKnown = isOnScreen(pixel) && isOnScreen(other) && !viewHas(VIEW_RESAMPLES);
        if (isKnown && front < nearer(z, TIE_DEPTH) && front > nearer(z, TOUCHING)) cut = max(cut, z - front);
    }
    float doubt = dot(slopes, vec2(lessThan(slopes, vec2(NOTHING)))) * view.subPixel;
    return scene < own.z - doubt && (scene < nearer(own.z, slackOf(flags) * TIE_DEPTH) || cut > doubt);
}

bool ownsSample(Sample best, float scene, ivec2 pixel) { return true; }
