// What every pass knows about the view. `plan/records.rs` holds the Rust side of each shared layout.
#ifndef VIEW_GLSL
#define VIEW_GLSL

const uint VIEW_GAMMA = 1u;
const uint VIEW_REVERSE_Z = 2u;
// The host's ids and depth have a size or a jitter of their own.
const uint VIEW_RESAMPLES = 4u;
const uint VIEW_HAS_ENTITIES = 8u;
// The ids come with no depth, and all are as far away as can be.
const uint VIEW_IDS_LACK_DEPTH = 16u;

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
    uint samples;
    uint lightCount;
    float horizonDepth;
    // The length of an id image's style table.
    uint styleCount;
    mat4 clipToWorld;
    Light lights[32];
    // In world units: in perspective, at a distance of 1.
    float pixelSize;
    uint unused;
    // A place on the target, times the scale and plus the jitter, is a place in the host's ids and depth.
    vec2 renderScale;
    // Their texels that show the viewport: first, and last.
    ivec4 renderArea;
    vec2 jitter;
} view;

bool viewHas(uint flag) { return (view.flags & flag) != 0u; }

// Grows with distance from the camera, under either convention.
float farness(float depth) { return viewHas(VIEW_REVERSE_Z) ? -depth : depth; }

float nearestDepth() { return viewHas(VIEW_REVERSE_Z) ? 1.0 : 0.0; }

float depthStepAt(float depth) { return max(view.depthStep.x, view.depthStep.y * depth); }

// How much depth changes when a point with this clip w moves `bias` world units away from the camera.
float depthShift(float w, float bias) {
    float inPerspective = view.depthCurve / max(w + bias * view.wSlope, view.wNear) - view.depthCurve / w;
    // Not an `if`. Workaround: uniform branches.
    return mix(inPerspective, bias * view.depthSlope, view.wSlope == 0.0);
}

#endif
