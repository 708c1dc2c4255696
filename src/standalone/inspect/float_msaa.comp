#version 450
#define IMAGE texture2DMS
#define SAMPLES(image) textureSamples(image)
#include "inspect.glsl"
