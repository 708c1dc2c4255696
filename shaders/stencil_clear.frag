#version 450
// `stencil-clear`: the stencil state does the work.

layout(location = 0) flat in int vSample;

void main() {}
