#version 450
#define IMAGE texture2D
#define SAMPLES(image) 1
#include "inspect.glsl"
