#version 450
#define STENCIL
#define IMAGE utexture2DMS
#define SAMPLES(image) textureSamples(image)
#include "inspect.glsl"
