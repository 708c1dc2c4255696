#version 450
// One triangle over the viewport. Passes that work sample by sample draw an instance for each.

layout(location = 0) flat out int vSample;

void main() {
    vSample = gl_InstanceIndex;
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
