// `Draw` in engine.cpp.
layout(push_constant) uniform Draw {
    mat4 viewProjection;
    vec3 center;
    float roundness;
    vec3 halfSize;
    float glow;
    vec3 color;
    uint id;
};
