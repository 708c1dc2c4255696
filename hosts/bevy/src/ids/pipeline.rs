//! The pipelines that draw ids.

use bevy::{
    asset::load_embedded_asset,
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    mesh::{MeshVertexBufferLayoutRef, VertexAttributeDescriptor},
    prelude::*,
    render::render_resource::{binding_types::*, *},
};

/// Ids, and for line art normals and colours.
pub const FORMATS: [TextureFormat; 3] =
    [TextureFormat::R16Uint, TextureFormat::Rgb10a2Unorm, TextureFormat::Rgba8UnormSrgb];

#[derive(Resource)]
pub struct IdPipeline {
    shader: Handle<Shader>,
    pub view_layout: BindGroupLayoutDescriptor,
    pub batch_layout: BindGroupLayoutDescriptor,
}

#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub struct Key {
    pub samples: u32,
    pub has_line_art: bool,
    pub topology: PrimitiveTopology,
    pub index_format: Option<IndexFormat>,
    pub cull: Option<Face>,
    pub depth_bias: i32,
    pub is_cut_out: bool,
    pub uses_second_uvs: bool,
    pub is_skinned: bool,
    pub is_morphed: bool,
}

pub fn start(mut commands: Commands, assets: Res<AssetServer>) {
    let storage = || storage_buffer_read_only_sized(false, None);
    let view = (uniform_buffer::<Mat4>(false), storage(), storage(), storage(), storage());
    let texture = texture_2d(TextureSampleType::Float { filterable: true });
    let batch = (storage(), texture, sampler(SamplerBindingType::Filtering));
    commands.insert_resource(SpecializedMeshPipelines::<IdPipeline>::default());
    commands.insert_resource(IdPipeline {
        shader: load_embedded_asset!(assets.as_ref(), "ids.wgsl"),
        view_layout: BindGroupLayoutDescriptor::new(
            "outline view",
            &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX, view),
        ),
        batch_layout: BindGroupLayoutDescriptor::new(
            "outline batch",
            &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, batch),
        ),
    });
}

impl SpecializedMeshPipeline for IdPipeline {
    type Key = Key;

    fn specialize(
        &self,
        key: Key,
        mesh: &MeshVertexBufferLayoutRef,
    ) -> Result<RenderPipelineDescriptor, SpecializedMeshPipelineError> {
        let is_painted = key.is_cut_out || key.has_line_art;
        let uvs = if key.uses_second_uvs { Mesh::ATTRIBUTE_UV_1 } else { Mesh::ATTRIBUTE_UV_0 };
        let optional = [
            ("NORMALS", Mesh::ATTRIBUTE_NORMAL, key.has_line_art),
            ("UVS", uvs, is_painted),
            ("COLORS", Mesh::ATTRIBUTE_COLOR, is_painted),
            ("SKINNED", Mesh::ATTRIBUTE_JOINT_INDEX, key.is_skinned),
            ("SKINNED", Mesh::ATTRIBUTE_JOINT_WEIGHT, key.is_skinned),
        ];
        let read = optional
            .into_iter()
            .zip(1..)
            .filter(|((_, attribute, is_wanted), _)| *is_wanted && mesh.0.contains(attribute.id));
        let (mut names, mut attributes): (Vec<_>, Vec<VertexAttributeDescriptor>) = read
            .map(|((name, attribute, _), location)| (name, attribute.at_shader_location(location)))
            .unzip();
        attributes.push(Mesh::ATTRIBUTE_POSITION.at_shader_location(0));
        let switches = [("PAINTED", is_painted), ("LINE_ART", key.has_line_art), ("MORPHED", key.is_morphed)];
        names.extend(switches.into_iter().filter_map(|(name, is_on)| is_on.then_some(name)));
        // Bevy's morph types are behind this.
        let shader_defs: Vec<_> = names.into_iter().chain(["MORPH_TARGETS"]).map(Into::into).collect();
        let targets = FORMATS[..if key.has_line_art { 3 } else { 1 }]
            .iter()
            .map(|&format| Some(format.into()))
            .collect();
        Ok(RenderPipelineDescriptor {
            label: Some("outline ids".into()),
            layout: vec![self.view_layout.clone(), self.batch_layout.clone()],
            vertex: VertexState {
                shader: self.shader.clone(),
                shader_defs: shader_defs.clone(),
                buffers: vec![mesh.0.get_layout(&attributes)?],
                ..default()
            },
            fragment: Some(FragmentState { shader: self.shader.clone(), shader_defs, targets, ..default() }),
            primitive: PrimitiveState {
                topology: key.topology,
                strip_index_format: key.index_format.filter(|_| key.topology.is_strip()),
                cull_mode: key.cull,
                ..default()
            },
            depth_stencil: Some(DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: DepthBiasState { constant: key.depth_bias, ..default() },
            }),
            multisample: MultisampleState { count: key.samples, ..default() },
            ..default()
        })
    }
}
