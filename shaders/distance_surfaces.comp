#version 450
// The end of `distance-mask` for solids: holds each sample of a silhouette against the view's depth, and writes a
// surface's two words for each pixel (see `keys.glsl`). With IDS, the silhouettes are the host's id image.
// With AMONG_BARE_VEILS, those count as part of the view's depth.

#define TILE_SET 1
#define TILE_ACCESS readonly
#define SCENE_BINDING 6
#include "depth.glsl"
#include "mask_planes.glsl"
#ifndef IDS
#include "veils.glsl"
#endif

layout(local_size_x = 16, local_size_y = 8) in;

layout(push_constant) uniform Source {
    int maskIndex;
    int slice;
    // Whether the depths are there. Otherwise a silhouette's bounds stand in for them.
    uint hasDepths;
};

// In pixels' worth of distance: two rasterisations of one surface agree this well, unless it is steep.
const float LEAST_SLACK = 1.0 / 32.0;

// A sample's key, and how far away it is.
struct Sample {
    uint key;
    float far;
};

ivec2 inViewport(ivec2 pixel) { return pixel - round_.guard * TILE; }

float sceneFor(uint flags, ivec2 pixel, int index) {
    if (!roundHas(ROUND_SEES_SCENE) || lineHas(flags, LINE_OVERLAY)) return NOTHING;
    // Off screen there is no depth. A line that scenery cannot hide must guess, or it would show through a wall.
    bool guesses = lineHas(flags, LINE_IGNORES_SCENERY);
    if (!guesses && !isInViewport(inViewport(pixel))) return NOTHING;
#ifdef AMONG_BARE_VEILS
    return min(sceneSample(inViewport(pixel), index), pictureSample(placeInBareVeil(pixel), index));
#else
    return sceneSample(inViewport(pixel), index);
#endif
}

#ifdef IDS
#include "id_samples.glsl"
#else
#ifdef MULTISAMPLED
layout(set = 1, binding = 3) uniform sampler2DMSArray keyImage;
layout(set = 1, binding = 5) uniform sampler2DMSArray depthImage;
#else
layout(set = 1, binding = 3) uniform sampler2DArray keyImage;
layout(set = 1, binding = 5) uniform sampler2DArray depthImage;
#endif

// Where a pixel's ray enters and leaves a box. Each side's plane is linear in depth.
vec2 crossingOf(ivec2 pixel, vec3 low, vec3 high) {
    vec2 clip = (vec2(inViewport(pixel)) + 0.5) / vec2(view.size) * 2.0 - 1.0;
    vec4 start = view.clipToWorld * vec4(clip, 0.0, 1.0), step = view.clipToWorld[2] * farness(1.0);
    vec2 span = vec2(-NOTHING, NOTHING);
    for (int side = 0; side < 6; side++) {
        int axis = side >> 1;
        vec2 along = vec2(start[axis], step[axis]), w = vec2(start.w, step.w);
        vec2 inside = (side & 1) == 0 ? along - low[axis] * w : high[axis] * w - along;
#ifdef MULTISAMPLED
        // The samples lie anywhere in the pixel, which on a steep side is far in depth.
        for (int across = 0; across < 2; across++) {
            vec4 halfPixel = view.clipToWorld[across] / float(view.size[across]);
            inside.x += abs(halfPixel[axis] - ((side & 1) == 0 ? low : high)[axis] * halfPixel.w);
        }
#endif
        if (inside.y > 0.0) span.x = max(span.x, -inside.x / inside.y);
        if (inside.y < 0.0) span.y = min(span.y, -inside.x / inside.y);
    }
    return span;
}

Sample sampleAt(ivec2 pixel, int index) {
    uint key = keyOfTexel(texelFetch(keyImage, ivec3(pixel, hasDepths != 0u ? 0 : slice), index).x), id = keyId(key);
    // A host may write any id.
    if (id >= min(uint(lines.length()), NO_LINE)) return Sample(EMPTY_KEY, NOTHING);
    if (hasDepths != 0u) return Sample(key, farness(texelFetch(depthImage, ivec3(pixel, slice), index).x));
    float far = farness(lines[id].artDepth);
    if (lineHas(lines[id].flags, SHAPE_HAS_DEPTH)) {
        // The scene's depth where some part's bounds hold it. Or else a part behind that, or else the nearest's back.
        float scene = sceneFor(lines[id].flags, pixel, index), behind = NOTHING, before = NOTHING;
        // With no depth to read, only the front is sure not to lie behind the art itself.
        if (!roundHas(ROUND_SEES_SCENE)) scene = -NOTHING;
        uint first = lines[id].firstBox, parts = uint(boxes[first].w);
        for (uint part = 0u; part < max(parts, 1u); part++) {
            uint at = parts == 0u ? first : first + 4u + 2u * part;
            vec2 span = crossingOf(pixel, boxes[at].xyz, boxes[at + 1u].xyz);
            // The mask and the ray may disagree about a pixel at the very edge of a box.
            if (parts > 0u && span.y < nearer(span.x, 4.0)) continue;
            span = vec2(min(span.x, span.y), max(span.x, span.y));
            if (scene > nearer(span.y, -1.0)) before = min(before, span.y); else behind = min(behind, max(scene, span.x));
        }
        far = clamp(behind != NOTHING ? behind : before, far, farness(1.0 - nearestDepth()));
    }
    return Sample(key, far);
}
#endif

// Two rasterisations of one surface differ by a small share of its slope. That matters only where it is steep.
// Where something cuts into the solid at the next pixel, a near tie goes to that thing, or it would show in the seam.
bool isCoveredSample(Sample own, uint flags, float scene, ivec2 pixel, int index) {
    const float ROUNDING = 1.0 / 8192.0, SHARE_OF_SLOPE = 1.0 / 256.0;
    if (scene >= nearer(own.far, slackOf(flags) * ROUNDING)) return false;
    if (scene < nearer(own.far, slackOf(flags))) return true;
    bool isTie = scene >= nearer(own.far, slackOf(flags) * LEAST_SLACK);
#ifdef IDS
    return !isTie;
#else
    ivec4 area = round_.masks[maskIndex].area;
    float slope = 0.0, cut = 0.0;
    for (int i = 0; i < 4 * int(hasDepths); i++) {
        ivec3 other = ivec3(clamp(pixel + sideStep(i), area.xy, area.zw), 0);
        if (ownerOf(keyOfTexel(texelFetch(keyImage, other, index).x)) != keyId(own.key)) continue;
        float far = farness(texelFetch(depthImage, ivec3(other.xy, slice), index).x), front = sceneFor(flags, other.xy, index);
        slope = max(slope, abs(far - own.far));
        bool isKnown = isInViewport(inViewport(pixel)) && isInViewport(inViewport(other.xy)) && !viewHas(VIEW_RESAMPLES);
        if (isKnown && front < nearer(far, LEAST_SLACK) && front > nearer(far, TOUCHING)) cut = max(cut, far - front);
    }
    return hasDepths != 0u && (!isTie && scene < own.far - slope * SHARE_OF_SLOPE || cut > slope * SHARE_OF_SLOPE);
#endif
}

// What a pixel shows of the silhouettes.
struct Choice {
    Sample best;
    bool covered;
    // The nearest edge that a wire gave it.
    uint wire;
};

// The pixel goes to its nearest visible sample, or failing that its nearest.
Choice choose(ivec2 pixel) {
    Choice choice = Choice(Sample(EMPTY_KEY, NOTHING), true, EMPTY_KEY);
    for (int i = 0; i < sampleCount(); i++) {
        Sample own = sampleAt(pixel, i);
        if (keyId(own.key) == NO_LINE) continue;
        if (hasDepths != 0u && isFringe(own.key)) {
            if (keyEdge(own.key) < keyEdge(choice.wire)) choice.wire = own.key;
            continue;
        }
        uint flags = lines[keyId(own.key)].flags;
        bool isCovered = isCoveredSample(own, flags, sceneFor(flags, pixel, i), pixel, i);
        if (isCovered == choice.covered ? own.far < choice.best.far : choice.covered) choice = Choice(own, isCovered, choice.wire);
    }
    return choice;
}

#ifndef IDS
// A corner may lie beyond every sample. Its fringe casts the line there, at the depth of the nearest pixel of its solid.
uint wireDepthWord(uint key, ivec2 pixel, ivec4 area) {
    const int SIDE = 5;
    uint word = depthlessWord(1.0 - nearestDepth()), flags = lines[keyId(key)].flags;
    for (int i = 0, least = SIDE * SIDE; i < SIDE * SIDE && isNearCorner(key); i++) {
        ivec2 step = ivec2(i % SIDE, i / SIDE) - SIDE / 2;
        int squared = step.x * step.x + step.y * step.y;
        if (squared >= least) continue;
        Choice other = choose(clamp(pixel + step, area.xy, area.zw));
        if (keyId(other.best.key) != keyId(key)) continue;
        least = squared;
        word = packSurfaceDepth(other.best.far, other.covered || sceneFor(flags, pixel, 0) < nearer(other.best.far, TOUCHING));
    }
    return word;
}
#endif

void main() {
    Mask mask = round_.masks[maskIndex];
    ivec2 pixel = mask.area.xy + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThan(pixel, mask.area.zw))) return;

    Choice choice = choose(pixel);
    Sample best = choice.best;
    bool covered = choice.covered;
    uint depthWord = packSurfaceDepth(best.far, covered);
#ifndef IDS
    if (best.key == EMPTY_KEY && choice.wire != EMPTY_KEY) {
        best.key = choice.wire;
        depthWord = wireDepthWord(best.key, pixel, mask.area);
    }
#endif

    uint opaqueSamples = 0u, id = keyId(best.key);
    if (ownerOf(best.key) != NO_LINE) {
        uint flags = lines[id].flags, count = 0u;
        for (int i = 0; i < sampleCount(); i++) {
            Sample own = sampleCount() == 1 ? best : sampleAt(pixel, i);
            float scene = sceneFor(flags, pixel, i);
            bool isOwn = ownerOf(own.key) == id, shows = isOwn && !(sampleCount() == 1 ? covered : isCoveredSample(own, flags, scene, pixel, i));
            bool inScene = lineHas(flags, SHAPE_SOME_OPAQUE) && scene <= nearer(own.far, -slackOf(flags));
            if (shows && (inScene || lineHas(flags, SHAPE_ALL_OPAQUE))) opaqueSamples |= 1u << (i & 7);
            // What passes in front makes no edge, so its samples count as the silhouette's.
            bool inFront = min(scene, own.far) < nearer(best.far, 4.0 * slackOf(flags));
            count += uint(covered ? isOwn : shows || inFront);
        }
        best.key = withCoverage(best.key, count, uint(sampleCount()));
    }
    imageStore(maskPlanes, ivec3(pixel, mask.source), uvec4(packSurfaceKey(best.key, opaqueSamples)));
    imageStore(maskPlanes, ivec3(pixel, mask.source + 1), uvec4(depthWord));
}
