// What the two stages of `distance_mask` share. `passes/distance/mask.rs` has the same bits.

layout(constant_id = 1) const uint VARIANT = 1u;
const bool IS_FLAT = (VARIANT & 1u) != 0u;
const bool PIECES = (VARIANT & 2u) != 0u;

// vTrueDepth: clip z and w, by which the fragment stage cuts what the near and far planes would have.
// vNormal: carried past a small triangle to the pixel's centre, it could point anywhere.
#define MASK_VARYINGS(direction) \
    layout(location = 5) direction vec2 vTrueDepth; \
    layout(location = 9) direction vec3 vWorld; \
    layout(location = 10) centroid direction vec3 vNormal; \
    layout(location = 8, component = 1) flat direction uint vDetails;
