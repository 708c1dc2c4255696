// What the two stages of `distance_composite` share.

layout(push_constant) uniform Selection {
    // For a picture, its first tile and how many it has each way. Otherwise 0.
    ivec4 tiles;
    // Of the viewport, in the image that is drawn to.
    ivec2 origin;
    // A picture has its own subject's lines from this place on. The target has those that are in no picture.
    uint subject;
    uint firstPlace;
    // Fragments with any of these traits are left out.
    uint refused;
    // For TESTS_DEPTH: whether the scene's depth has yet to be held against these lines.
    uint testsDepth;
} selection;

#define COMPOSITE_VARYINGS(direction) \
    layout(location = 0) flat direction uint vSlot; \
    layout(location = 1) flat direction ivec4 vBox;
