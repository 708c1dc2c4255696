// A veil is a fading solid. The view's depth lacks it, and it has a mask apart from the solids that it meets.
// One more mask has them all together, as they would be if none faded. Their lines are found in both, and mixed.
// A bare veil has no distance line, so it would be in no mask but in the view's depth. Its picture stands in for that.
#ifndef VEILS_GLSL
#define VEILS_GLSL

#include "fading_art.glsl"
#include "mask_planes.glsl"

struct Veil {
    uint id;
    // What lies beyond this is hidden on every sample.
    float far;
};

const Veil NO_VEIL = Veil(NO_LINE, NOTHING);

// The turn of the measurement that last found a veil beside one of its seeds, above that veil's id.
shared uint veilVote;

int maskWithVeils() { return round_.castingEnd - 1; }

int maskOfBareVeils() { return round_.castingEnd; }

Veil veilIn(int index, ivec2 pixel) {
    if (!isWithin(round_.masks[index].area, pixel)) return NO_VEIL;
    uvec2 words = surfaceWords(round_.masks[index], pixel);
    uint key = surfaceKey(words.x), id = ownerOf(key);
    if (id == NO_LINE || isCovered(words.y) || lines[id].opacity == 1.0) return NO_VEIL;
    return Veil(id, coverageOf(key) == 1.0 ? farness(surfaceDepth(words.y)) : NOTHING);
}

// Where the nearest bare veil has this pixel in its picture, or -1.
ivec2 placeInBareVeil(ivec2 pixel) {
    uint id = veilIn(maskOfBareVeils(), pixel).id;
    return id == NO_LINE ? ivec2(-1) : placeInPicture(id, pixel);
}

Veil veilAt(ivec2 pixel) {
    Veil veil = veilIn(maskWithVeils(), pixel);
    if (veil.id != NO_LINE || !roundHas(ROUND_HAS_BARE_VEILS)) return veil;
    return Veil(veilIn(maskOfBareVeils(), pixel).id, farthestInPicture(placeInBareVeil(pixel)));
}

// A veil changes a seed that it covers, and one that it lies beside.
void voteForVeilBy(ivec2 pixel, uint ownId, uint turn) {
    for (int i = 0; i < (roundHas(ROUND_HAS_BARE_VEILS) ? 10 : 5); i++) {
        uint veil = veilIn(i < 5 ? maskWithVeils() : maskOfBareVeils(), pixel + (i % 5 == 4 ? ivec2(0) : sideStep(i % 5))).id;
        if (veil != NO_LINE && veil != ownId) atomicMax(veilVote, turn << 16 | veil);
    }
}

uint veilVotedSince(uint turn) { return veilVote >= turn << 16 ? veilVote & NO_LINE : NO_LINE; }

#endif
