//! The pass that draws the outlined meshes as ids, without the scenery and without jitter.

mod pipeline;

use std::ops::Range;

use bevy::{
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    ecs::system::SystemParam,
    pbr::{MorphIndices, MorphUniforms, RenderMaterialInstances, SkinUniforms},
    prelude::*,
    render::{
        camera::ExtractedCamera,
        diagnostic::RecordDiagnostics,
        mesh::{RenderMesh, allocator::MeshAllocator},
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        sync_world::MainEntity,
        texture::{CachedTexture, FallbackImage, GpuImage, TextureCache},
        view::ExtractedView,
    },
};
pub use pipeline::start;
use pipeline::{FORMATS, IdPipeline, Key};

use crate::extract::{Cast, Shot};

/// `ids.wgsl` has the same.
#[derive(ShaderType)]
struct Instance {
    world_from_local: Mat4,
    color: Vec4,
    uv_transform: Mat3,
    id: u32,
    first_joint: u32,
    morph: u32,
    first_vertex: u32,
    cutoff: f32,
}

/// What the instances of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    pipeline: CachedRenderPipelineId,
    mesh: AssetId<Mesh>,
    texture: Option<AssetId<Image>>,
}

/// On a view that has outlined meshes, for one frame.
#[derive(Component)]
pub struct IdPass {
    /// In the order of [`FORMATS`].
    pub images: Vec<CachedTexture>,
    pub depth: CachedTexture,
    pub clip_from_world: Mat4,
    view_group: BindGroup,
    draws: Vec<(Batch, BindGroup, Range<u32>)>,
}

/// Where Bevy keeps what its own passes draw with.
#[derive(SystemParam)]
pub struct Art<'w> {
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    allocator: Res<'w, MeshAllocator>,
    images: Res<'w, RenderAssets<GpuImage>>,
    white: Res<'w, FallbackImage>,
    skins: Res<'w, SkinUniforms>,
    morph_indices: Res<'w, MorphIndices>,
    morphs: Res<'w, MorphUniforms>,
    materials: Res<'w, RenderMaterialInstances>,
}

impl Art<'_> {
    /// A layout's every buffer must be bound, so any that is missing gives way to one that never is.
    fn binding<'a>(&'a self, buffer: Option<&'a Buffer>) -> BindingResource<'a> {
        buffer.unwrap_or(&self.skins.current_buffer).as_entire_binding()
    }
}

#[derive(SystemParam)]
pub struct Pipelines<'w> {
    ids: Res<'w, IdPipeline>,
    specialized: ResMut<'w, SpecializedMeshPipelines<IdPipeline>>,
    cache: ResMut<'w, PipelineCache>,
}

/// `None` for a mesh that Bevy does not draw, or not yet.
fn instance(
    cast: &Cast,
    index: usize,
    (view, samples, has_line_art): (&ExtractedView, u32, bool),
    art: &Art,
    pipelines: &mut Pipelines,
) -> Option<(Batch, Instance)> {
    let own = &cast.meshes[index];
    art.materials.instances.get(&MainEntity::from(own.entity))?;
    let (mesh, surface) = (art.meshes.get(own.mesh)?, own.surface);
    let first_joint = art.skins.skin_index(own.entity.into());
    let morph =
        art.morph_indices.morph_descriptor_index(own.entity.into()).filter(|_| mesh.has_morph_targets());
    let turned = |face| if view.invert_culling == (face == Face::Back) { Face::Front } else { Face::Back };
    let key = Key {
        samples,
        has_line_art,
        topology: mesh.primitive_topology(),
        index_format: mesh.index_format(),
        cull: surface.cull.map(turned),
        depth_bias: surface.depth_bias,
        is_cut_out: surface.cutoff > 0.0,
        uses_second_uvs: surface.uses_second_uvs,
        is_skinned: first_joint.is_some(),
        is_morphed: morph.is_some(),
    };
    let pipeline =
        pipelines.specialized.specialize(&pipelines.cache, &pipelines.ids, key, &mesh.layout).ok()?;
    if pipelines.cache.get_render_pipeline(pipeline).is_none() {
        // Otherwise every line would be gone for some frames when line art comes into view.
        pipelines.cache.block_on_render_pipeline(pipeline);
    }
    let texture = surface.texture.filter(|_| key.is_cut_out || has_line_art);
    let instance = Instance {
        world_from_local: own.world_from_local,
        color: surface.color.to_vec4(),
        uv_transform: surface.uv_transform.into(),
        id: index as u32 + 1,
        first_joint: first_joint.unwrap_or(0),
        morph: morph.map_or(0, |index| index.0),
        first_vertex: art.allocator.mesh_vertex_slice(&own.mesh)?.range.start,
        cutoff: surface.cutoff,
    };
    // Bevy draws nothing until a material has its textures.
    surface
        .texture
        .is_none_or(|id| art.images.get(id).is_some())
        .then_some((Batch { pipeline, mesh: own.mesh, texture }, instance))
}

pub fn prepare(
    mut commands: Commands,
    views: Query<(Entity, &Shot, &ExtractedView, &ExtractedCamera, &Msaa)>,
    (cast, art, mut pipelines): (Res<Cast>, Art, Pipelines),
    (device, queue, mut textures): (Res<RenderDevice>, Res<RenderQueue>, ResMut<TextureCache>),
) {
    let has_line_art = cast.any_line(|line| line.crease.is_some() || line.art_color > 0.0);
    for (entity, shot, view, camera, msaa) in &views {
        let setting = (view, msaa.samples(), has_line_art);
        let mut all: Vec<_> = shot
            .meshes
            .iter()
            .filter_map(|&index| instance(&cast, index, setting, &art, &mut pipelines))
            .collect();
        let Some(size) = camera.physical_target_size.filter(|_| !all.is_empty()) else { continue };
        all.sort_by_key(|&(batch, _)| batch);
        let [view_layout, batch_layout] = [&pipelines.ids.view_layout, &pipelines.ids.batch_layout]
            .map(|it| pipelines.cache.get_bind_group_layout(it));

        let mut end = 0;
        let draws = all.chunk_by(|a, b| a.0 == b.0).map(|run| {
            let batch = run[0].0;
            let image = batch.texture.and_then(|id| art.images.get(id)).unwrap_or(&art.white.d2);
            let targets =
                art.binding(art.allocator.mesh_morph_target_slice(&batch.mesh).map(|slice| slice.buffer));
            let entries = BindGroupEntries::sequential((targets, &image.texture_view, &image.sampler));
            end += run.len() as u32;
            (
                batch,
                device.create_bind_group("outline batch", &batch_layout, &entries),
                end - run.len() as u32..end,
            )
        });
        let draws = draws.collect();

        let clip_from_world = view
            .clip_from_world
            .unwrap_or_else(|| view.clip_from_view * view.world_from_view.to_matrix().inverse());
        let mut matrix = UniformBuffer::from(clip_from_world);
        let mut instances =
            StorageBuffer::from(Vec::from_iter(all.into_iter().map(|(_, instance)| instance)));
        matrix.write_buffer(&device, &queue);
        instances.write_buffer(&device, &queue);
        let entries = BindGroupEntries::sequential((
            &matrix,
            &instances,
            art.binding(None),
            art.binding(art.morphs.current_buffer.buffer()),
            art.binding(art.morphs.descriptors_buffer.as_ref().and_then(RawBufferVec::buffer)),
        ));
        let mut texture = |&format: &TextureFormat| {
            let descriptor = TextureDescriptor {
                label: Some("outline ids"),
                size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: msaa.samples(),
                dimension: TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            textures.get(&device, descriptor)
        };
        commands.entity(entity).insert(IdPass {
            depth: texture(&CORE_3D_DEPTH_FORMAT),
            images: FORMATS[..if has_line_art { 3 } else { 1 }].iter().map(texture).collect(),
            clip_from_world,
            view_group: device.create_bind_group("outline view", &view_layout, &entries),
            draws,
        });
    }
}

pub fn draw(
    view: ViewQuery<(&IdPass, &ExtractedCamera)>,
    art: Art,
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) {
    let (ids, camera) = view.into_inner();
    let colors = ids.images.iter().map(|image| {
        Some(RenderPassColorAttachment {
            view: &image.default_view,
            depth_slice: None,
            resolve_target: None,
            ops: default(),
        })
    });
    let diagnostics = context.diagnostic_recorder();
    let diagnostics = diagnostics.as_deref();
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("outline ids"),
        color_attachments: &Vec::from_iter(colors),
        depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
            view: &ids.depth.default_view,
            depth_ops: Some(default()),
            stencil_ops: None,
        }),
        ..default()
    });
    let span = diagnostics.pass_span(&mut pass, "outline_ids");
    if let Some(viewport) = &camera.viewport {
        pass.set_camera_viewport(viewport);
    }
    pass.set_bind_group(0, &ids.view_group, &[]);
    for (batch, group, instances) in &ids.draws {
        let mesh = art.meshes.get(batch.mesh).zip(art.allocator.mesh_vertex_slice(&batch.mesh));
        let Some((pipeline, (mesh, vertices))) = cache.get_render_pipeline(batch.pipeline).zip(mesh) else {
            continue;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(1, group, &[]);
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        match (&mesh.buffer_info, art.allocator.mesh_index_slice(&batch.mesh)) {
            (&bevy::render::mesh::RenderMeshBufferInfo::Indexed { count, index_format }, Some(indices)) => {
                pass.set_index_buffer(indices.buffer.slice(..), index_format);
                pass.draw_indexed(
                    indices.range.start..indices.range.start + count,
                    vertices.range.start as i32,
                    instances.clone(),
                );
            }
            _ => pass.draw(vertices.range, instances.clone()),
        }
    }
    span.end(&mut pass);
}

/// The next frame's cast has other indices, and its cameras may be others.
pub fn forget(mut commands: Commands, views: Query<Entity, With<Shot>>) {
    views.iter().for_each(|view| _ = commands.entity(view).remove::<(Shot, IdPass)>());
}
