#version 450
// The end of `distance-mask` where lines sort by depth. It makes a layer, from a mask or with IDS from the host's image.
//
// The first step reads keys alone, and lists the tiles that hold an outlined one. The second runs on those: it holds each
// sample against the scene's depth, and leaves one key and one depth for each pixel.

#define BY_DEPTH
#include "layers.glsl"
#include "edgels.glsl"
#include "pieces.glsl"

const uint FIND_TILES = 0u, RESOLVE = 1u, RESOLVE_RESAMPLED = 2u;
const uint STEP = VARIANT & 3u;
layout(push_constant) uniform Which { int layer; };

// In pixels' worth of distance: two rasterisations of one surface agree this well, unless it is steep.
const float TIE_DEPTH = 1.0 / 32.0;

struct Sample {
    uint key;
    float z;
};

const Sample NO_SAMPLE = Sample(EMPTY_KEY, NOTHING);

bool isFlat() { return layerHas(layer, LAYER_FLAT); }

bool isOnScreen(ivec2 pixel) { return isWithin(view.depthArea, pixel + round_.origin); }

float sceneFor(uint flags, ivec2 pixel, int index) {
    // Off screen there is no depth. A line that scenery cannot hide must guess, or it would show through a wall.
    bool isKnown = isOnScreen(pixel) || lineHas(flags, LINE_IGNORES_SCENERY);
    return roundHas(ROUND_SEES_SCENE) && !lineHas(flags, LINE_OVERLAY) && isKnown ? sceneSample(pixel + round_.origin, index) : NOTHING;
}

#ifdef IDS
#include "id_source.glsl"
#else
#include "mask_source.glsl"
#endif

// A thread takes one column of a tile. Its pixels mostly have one *name*, which is an id as its source stores it, and
// then that is looked up once.
void findTiles() {
    ivec4 area = round_.layers[layer].area;
    ivec2 corner = (area.xy & ~(TILE - 1)) + 2 * TILE * ivec2(gl_WorkGroupID.xy) + ivec2(gl_LocalInvocationIndex % 32u, gl_LocalInvocationIndex / 32u * 16u);
    bool isUsed = false;
    for (int i = 0, count = mayDiffer(corner) ? 16 * KEY_SAMPLES : 1; i < count && !isUsed; i++) isUsed = isOutlined(nameAt(corner + ivec2(0, i & 15), i >> 4));
    if (!isUsed || any(greaterThan(corner, area.zw))) return;
    uint at = round_.layers[layer].useWord + layerIndex(corner >> TILE_SHIFT);
    if (tileWords[at] != 0u && atomicExchange(tileWords[at], 0u) != 0u) addTile(listHeader(layer), round_.layers[layer].listWord, corner >> TILE_SHIFT);
}

bool isBehindScene(Sample own, uint flags, ivec2 pixel, int index) {
    const float ROUNDING = 1.0 / 8192.0;
    float scene = sceneFor(flags, pixel, index);
    // One depth for a whole pixel is that of its centre, which lies among those of its samples.
    bool isCentre = isFlat() || KEY_SAMPLES < SAMPLES;
    for (int i = 0; i < SAMPLES && isCentre && SAMPLES > 1; i++) scene = max(scene, sceneFor(flags, pixel, i));
    if (scene >= nearer(own.z, slackOf(flags) * (isCentre ? 1.0 : ROUNDING))) return false;
    return isCentre || scene < nearer(own.z, slackOf(flags)) || losesNearTie(own, flags, scene, pixel, index);
}

// The pixel goes to its nearest visible sample, or failing that its nearest. In a flat mask, it goes to the least key.
uvec2 resolve(ivec2 pixel, out int chosen, out uint shown) {
    Sample best = NO_SAMPLE;
    bool covered = true;
    uint wire = EMPTY_KEY, flags = 0u;
    shown = 0u;
    chosen = 0;
    for (int i = 0; i < KEY_SAMPLES; i++) {
        Sample own = sampleAt(pixel, i);
        if (keyId(own.key) == NO_LINE) continue;
        if (isFringe(own.key) && !isFlat()) {
            if (keyEdge(own.key) < keyEdge(wire)) wire = own.key;
            continue;
        }
        uint ownFlags = lines[keyId(own.key)].flags;
        bool isBehind = isBehindScene(own, ownFlags, pixel, i);
        shown |= isBehind ? 0u : KEY_SAMPLES == 1 ? ~0u : 1u << i;
        if (isFlat() ? own.key >= best.key : isBehind == covered ? own.z >= best.z : isBehind) continue;
        best = own;
        chosen = i;
        covered = isBehind;
        flags = ownFlags;
    }
    if (best.key == EMPTY_KEY) return uvec2(wire, packZ(farthestZ(), COVERED));

    uint id = keyId(best.key), opaque = 0u, count = 0u, sunk = 0u;
    // Flat art has parts anywhere from its front to its line.
    float thickness = isFlat() ? max(forwardZ(lines[id + lines[id].lineCount - 1u].depth - lines[id].artDepth), 0.0) : 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        Sample own = KEY_SAMPLES == 1 ? best : sampleAt(pixel, i);
        float scene = sceneFor(flags, pixel, i);
        bool isOwn = ownerOf(own.key) == id && (KEY_SAMPLES > 1 || ownsSample(best, scene, pixel)), shows = isOwn && (shown >> i & 1u) != 0u;
        bool isInScene = isFlat() ? scene < own.z + thickness : scene <= nearer(own.z, -slackOf(flags));
        if (shows && lineHas(flags, isInScene ? SHAPE_SOME_OPAQUE : SHAPE_ALL_OPAQUE)) opaque |= 1u << (i & 7);
        // What passes in front makes no edge, so its samples count as the silhouette's.
        bool isInFront = min(scene, own.z) < nearer(best.z, TOUCHING * slackOf(flags));
        count += uint(covered || isFlat() ? isOwn : shows || isInFront);
        if (isOwn && !shows && !covered) sunk = SUNK;
    }
    uint key = withCoverage(best.key, count, uint(SAMPLES));
    if (isPartial(key)) key |= sunk;
    // The depth test shares out a pixel that is only partly covered.
    bool hides = !covered && lineHas(flags, SHAPE_HIDES) && !isFringe(key) && (isFlat() || !isPartial(key));
    return uvec2(key | opaque << OPAQUE_SAMPLES_SHIFT, packZ(best.z, (covered ? COVERED : 0u) | (hides ? HIDES : 0u)));
}

// For a surface that has no normal of its own. Along each axis, the side that runs straighter is the pixel's own face.
vec3 normalFromDepth(ivec2 pixel, int index) {
    ivec2 texel = texelOf(pixel);
    float z = sourceZ(texel, index);
    vec2 slopes, texelSize = view.pixelSize / sourceScale();
    for (int axis = 0; axis < 2; axis++) {
        ivec2 step = ivec2(1 - axis, axis);
        vec4 rises = vec4(sourceZ(texel - step, index), sourceZ(texel - 2 * step, index), sourceZ(texel + step, index), sourceZ(texel + 2 * step, index)) - z;
        vec2 bends = abs(rises.yw - 2.0 * rises.xz) + abs(rises.xz) / 64.0;
        slopes[axis] = bends.x < bends.y ? -rises.x : rises.z;
    }
    vec2 place = mix((vec2(pixel + round_.origin) - 0.5 * vec2(view.size)) * sourceScale(), vec2(0.0), bvec2(view.wSlope == 0.0));
    float scale = mix(forwardZ(view.horizonDepth) - z, abs(view.depthSlope), view.wSlope == 0.0);
    // A depth too coarse to tell a slope would give creases everywhere.
    if (depthStepAt(abs(z)) > 0.5 * scale * texelSize.x) return vec3(0.0);
    return normalize(vec3(slopes / texelSize, -scale - dot(slopes, place)) / scale);
}

DepthRange rangeOf(float zs[SAMPLES], float nearest) {
    float farthest = nearest, gap = 0.0, beyond = 0.0, count = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float below = nearest, from = 0.0;
        for (int other = 0; other < SAMPLES; other++) {
            below = zs[other] < zs[i] ? max(below, zs[other]) : below;
            from += float(zs[other] >= zs[i] && zs[other] != NOTHING);
        }
        if (zs[i] == NOTHING) continue;
        count++;
        farthest = max(farthest, zs[i]);
        beyond = zs[i] - below > gap ? from : beyond;
        gap = max(gap, zs[i] - below);
    }
    float unit = max(pixelSpanAt(nearest), 1e-30);
    return DepthRange((farthest - nearest) / unit, gap / unit, beyond / max(count, 1.0));
}

// What line art needs of the pixel, over the samples where its silhouette shows.
void storeArt(ivec2 pixel, ivec2 place, uint id, int chosen, uint shown) {
    bool hasPieces = roundHas(ROUND_HAS_PIECES);
    Piece piece = hasPieces ? pieceAt(pixel, chosen) : taggedPiece(0u);
    float count = 1.0, zs[SAMPLES], turn = 0.0;
    vec3 normal = piece.normal;
    for (int i = 0; i < KEY_SAMPLES && KEY_SAMPLES > 1; i++) {
        Sample own = sampleAt(pixel, i);
        zs[i] = ownerOf(own.key) == id && (shown >> i & 1u) != 0u ? own.z : NOTHING;
        if (i == chosen || zs[i] == NOTHING || !hasPieces) continue;
        Piece other = pieceAt(pixel, i);
        count++;
        turn = max(turn, distance(other.normal, normal));
        piece.normal += other.normal;
        piece.isFlatShaded = piece.isFlatShaded && other.isFlatShaded;
        piece.share += bordered(other.region) == bordered(piece.region) ? other.share : 0.0;
    }
    if (SAMPLES > 1) imageStore(planes, planePlace(layer, RANGES, place), uvec4(KEY_SAMPLES > 1 ? packRange(rangeOf(zs, sampleAt(pixel, chosen).z)) : 0u));
    if (!hasPieces) return;
    piece.normal /= count;
    piece.share /= count;
    if (piece.normal == vec3(0.0) && !isFlat() && chordOf(id) > 0.0) {
        piece.normal = normalFromDepth(pixel, chosen);
        piece.isFlatShaded = true;
    }
    uvec3 words = packPieceWords(piece);
    if (piece.isFlatShaded && turn > chordOf(id)) words.x |= HAS_CREASE;
    for (int i = 0; i < 3; i++) imageStore(planes, planePlace(layer, NORMALS + i, place), uvec4(words[i]));
}

void main() {
    if (STEP == FIND_TILES) {
        findTiles();
        return;
    }
    ivec2 tile;
    if (!takeTile(listHeader(layer), round_.layers[layer].listWord, tile)) return;
    for (int k = 0; k < 4; k++) {
        ivec2 pixel = quadPixel(tile * TILE + 2 * ivec2(gl_LocalInvocationID.xy), k);
        int chosen;
        uint shown;
        uvec2 words = resolve(keptIn(layer, pixel), chosen, shown);
        uint id = keyId(words.x & EMPTY_KEY);
        if (LINE_ART && id != NO_LINE) storeArt(keptIn(layer, pixel), pixel, id, chosen, shown);
        imageStore(planes, planePlace(layer, KEYS, pixel), words.xxxx);
        imageStore(planes, planePlace(layer, DEPTHS, pixel), words.yyyy);
    }
}
