#version 450
#define STENCIL
#define IMAGE utexture2D
#define SAMPLES(image) 1
#include "inspect.glsl"
