#version 450
// `depth-copy`, `depth-copy-back`, and the start of each of `pictures`.
// The sample mask stands in for per-sample shading, an optional feature.

#ifdef MULTISAMPLED
layout(set = 1, binding = 0) uniform sampler2DMS source;
#else
layout(set = 1, binding = 0) uniform sampler2D source;
#endif
layout(push_constant) uniform Copy {
    ivec2 shift;
    int sampleIndex;
};

void main() {
    gl_FragDepth = texelFetch(source, ivec2(gl_FragCoord.xy) + shift, sampleIndex).x;
#ifdef MULTISAMPLED
    gl_SampleMask[0] = 1 << sampleIndex;
#endif
}
