#version 450
// A mesh under a parallel camera.

layout(location = 0) in vec3 position;

layout(push_constant) uniform Scene { vec3 toClip; };

void main() { gl_Position = vec4(position * toClip + vec3(0.0, 0.0, 0.5), 1.0); }
