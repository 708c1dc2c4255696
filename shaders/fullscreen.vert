#version 450
// One triangle over the viewport. With BY_SAMPLE, a pass draws an instance for each sample.

#ifdef BY_SAMPLE
layout(location = 0) flat out int vSample;
#endif

void main() {
#ifdef BY_SAMPLE
    vSample = gl_InstanceIndex;
#endif
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
