// Draws a mesh's id where Bevy draws the mesh, and for line art its normal and its colour.

#import bevy_pbr::mesh_types::{MorphAttributes, MorphDescriptor}

// `mod.rs` has the same.
struct Instance {
    world_from_local: mat4x4f,
    color: vec4f,
    uv_transform: mat3x3f,
    id: u32,
    first_joint: u32,
    morph: u32,
    first_vertex: u32,
    cutoff: f32,
}

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;
@group(0) @binding(1) var<storage> instances: array<Instance>;
@group(0) @binding(2) var<storage> joints: array<mat4x4f>;
@group(0) @binding(3) var<storage> morph_weights: array<f32>;
@group(0) @binding(4) var<storage> morphs: array<MorphDescriptor>;
@group(1) @binding(0) var<storage> morph_targets: array<MorphAttributes>;
@group(1) @binding(1) var base_color: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;

struct Vertex {
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
#ifdef NORMALS
    @location(1) normal: vec3f,
#endif
#ifdef UVS
    @location(2) uv: vec2f,
#endif
#ifdef COLORS
    @location(3) color: vec4f,
#endif
#ifdef SKINNED
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
#endif
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) id: u32,
#ifdef PAINTED
    @location(1) @interpolate(flat) cutoff: f32,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) normal: vec3f,
#endif
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let instance = instances[in.instance];
    var position = in.position;
    var normal = vec3f();
#ifdef NORMALS
    normal = in.normal;
#endif
#ifdef MORPHED
    let morph = morphs[instance.morph];
    for (var i = 0u; i < morph.weight_count; i++) {
        let weight = morph_weights[morph.current_weights_offset + i];
        if weight != 0.0 {
            let step = morph_targets[morph.targets_offset + i * morph.vertex_count + in.index - instance.first_vertex];
            position += weight * step.position;
            normal += weight * step.normal;
        }
    }
#endif
#ifdef SKINNED
    let own = in.joints + instance.first_joint;
    let world = in.weights.x * joints[own.x] + in.weights.y * joints[own.y] + in.weights.z * joints[own.z] + in.weights.w * joints[own.w];
#else
    let world = instance.world_from_local;
#endif

    var out: Varyings;
    out.position = clip_from_world * vec4((world * vec4(position, 1.0)).xyz, 1.0);
    out.id = instance.id;
#ifdef PAINTED
    out.cutoff = instance.cutoff;
    out.color = instance.color;
    let cofactors = mat3x3(cross(world[1].xyz, world[2].xyz), cross(world[2].xyz, world[0].xyz), cross(world[0].xyz, world[1].xyz));
    out.normal = unit(cofactors * normal) * sign(dot(world[0].xyz, cofactors[0]));
#ifdef UVS
    out.uv = (instance.uv_transform * vec3(in.uv, 1.0)).xy;
#endif
#ifdef COLORS
    out.color *= in.color;
#endif
#endif
    return out;
}

// The library takes a normal of zero for none.
fn unit(vector: vec3f) -> vec3f {
    return select(vec3f(), normalize(vector), dot(vector, vector) > 0.0);
}

struct Outputs {
    @location(0) id: u32,
#ifdef LINE_ART
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
#endif
}

@fragment
fn fragment(in: Varyings) -> Outputs {
    var out: Outputs;
    out.id = in.id;
#ifdef PAINTED
    let color = in.color * textureSample(base_color, base_color_sampler, in.uv);
    if color.a < in.cutoff {
        discard;
    }
#endif
#ifdef LINE_ART
    out.normal = vec4(0.5 + 0.5 * unit(in.normal), 1.0);
    out.color = color;
#endif
    return out;
}
