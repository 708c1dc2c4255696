// What every pass knows about the view. `plan/records.rs` holds the Rust side of each shared layout.
#ifndef VIEW_GLSL
#define VIEW_GLSL

// The target's. Constant 1 is each program's own choice of variant, and `part.glsl` has the rest.
layout(constant_id = 0) const int SAMPLES = 1;

const uint VIEW_GAMMA = 1u;
const uint VIEW_REVERSE_Z = 2u;
// The host's depth has a size or a jitter of its own.
const uint VIEW_RESAMPLES = 4u;
// The ids come with no depth, and all are as far away as can be.
const uint VIEW_IDS_LACK_DEPTH = 8u;

struct Light {
    vec3 color;
    uint kind;
    vec3 vector;
    float range;
};

layout(set = 0, binding = 0, std140) uniform View {
    mat4 viewProjection;
    ivec2 origin;
    ivec2 size;
    // The camera's position, or with w = 0 the direction toward it.
    vec4 eye;
    // Depth is horizonDepth + depthCurve / w in perspective, and grows by depthSlope a unit otherwise.
    float depthCurve;
    float depthSlope;
    float wSlope;
    float wNear;
    // The depth format's smallest safe step, as a floor and as a share of the depth.
    vec2 depthStep;
    float time;
    uint flags;
    uint lightCount;
    float horizonDepth;
    // In world units: in perspective, at a distance of 1.
    float pixelSize;
    // The rasteriser snaps vertices to this share of a pixel.
    float subPixel;
    // A place on the target, times the scale and plus the jitter, is a place in the host's depth.
    vec2 renderScale;
    vec2 jitter;
    // Areas are a first and a last pixel. These are its texels that show the viewport.
    ivec4 renderArea;
    // The same three for its ids, and the texels that hold any.
    vec2 idScale;
    vec2 idJitter;
    ivec4 idViewport;
    ivec4 idArea;
    // The viewport's pixels that the scene's depth image has, and where the viewport starts in that image.
    ivec4 depthArea;
    Light lights[32];
    ivec2 depthOrigin;
    // See `ids.glsl`.
    uint idTexels;
    uint idBits;
} view;

bool viewHas(uint flag) { return (view.flags & flag) != 0u; }

bool isWithin(ivec4 area, ivec2 pixel) { return pixel == clamp(pixel, area.xy, area.zw); }

// Depth that grows with distance under either convention, and back. Every `z` in the shaders is this.
float forwardZ(float depth) { return viewHas(VIEW_REVERSE_Z) ? -depth : depth; }

vec4 forwardZ(vec4 depths) { return depths * forwardZ(1.0); }

float nearestDepth() { return viewHas(VIEW_REVERSE_Z) ? 1.0 : 0.0; }

float depthStepAt(float depth) { return max(view.depthStep.x, view.depthStep.y * depth); }

// How much depth changes when a point with this clip w moves `bias` world units away from the camera.
float depthShift(float w, float bias) {
    float inPerspective = view.depthCurve / max(w + bias * view.wSlope, view.wNear) - view.depthCurve / w;
    // Not an `if`. Workaround: uniform branches.
    return mix(inPerspective, bias * view.depthSlope, view.wSlope == 0.0);
}

#endif
