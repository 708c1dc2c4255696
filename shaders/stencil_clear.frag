#version 450
// `stencil-clear`: the stencil state does the work.

void main() {}
