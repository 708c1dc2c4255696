layout(push_constant) uniform Constants {
    mat4 viewProjection;
    // (1, 1, 0, 0), which changes nothing, outside a mask.
    vec4 clipTransform;
    vec4 color;
    // In an id image, or a line's in a mask.
    uint id;
    uint isLeaf;
};
