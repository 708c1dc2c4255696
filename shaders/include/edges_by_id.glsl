// Which pixels are seeds where all lines are flat: those on the edge of their silhouette.

#include "edge_fit.glsl"

uint loadCell(ivec2 tile, ivec2 local) { return keys[cellOf(local)] = flatKey(layer, tile * TILE + local); }

bool mayMatter(int cell) { return keysMayMatter(cell); }

bool isInFront(int other, int cell) { return keyId(keys[other]) < keyId(keys[cell]); }

uint makeSeed(ivec2 tile, ivec2 local, uint id, uint flags, inout uint spread) { return flatSeed(local, id, sharesAround(cellOf(local), id, true)); }

bool isFilled(int cell, uint flags) { return lineHas(flags, SHAPE_FILLED); }
