//! The library on Bevy's device, and its commands in Bevy's frame.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use ash_outline::{
    DrawList, Encoding, HostDevice, HostImage, IdImage, Renderer, TargetFormat, Uses, View,
    ash::vk::{self, ImageLayout as Layout},
    limits,
};
use bevy::{
    camera::{CompositingSpace, MainPassResolutionOverride},
    ecs::query::QueryData,
    platform::cell::SyncCell,
    prelude::*,
    render::{
        camera::TemporalJitter,
        diagnostic::RecordDiagnostics,
        renderer::{RenderAdapter, RenderContext, RenderDevice, RenderQueue, ViewQuery},
        view::{ExtractedView, ViewDepthTexture, ViewTarget},
    },
};
use wgpu::{TextureTransition, TextureUses, hal::api::Vulkan};

use crate::{
    extract::{Cast, Shot},
    ids::IdPass,
};

#[derive(Resource)]
pub struct Lines {
    renderer: SyncCell<Renderer>,
    /// These outlive the renderer.
    device: RenderDevice,
    adapter: RenderAdapter,
    /// The frame that is being recorded, and the newest that the GPU has finished, which starts as one with no commands.
    frame: u64,
    completed: Arc<AtomicU64>,
    /// wgpu does not see our commands, so we keep what they use.
    lent: Vec<wgpu::TextureView>,
}

pub fn start(mut commands: Commands, device: Res<RenderDevice>, adapter: Res<RenderAdapter>) {
    commands.remove_resource::<Lines>();
    match Lines::new(&device, &adapter) {
        Ok(lines) => commands.insert_resource(lines),
        Err(error) => {
            warn!("no outlines will be drawn: {}", error.to_string().lines().next().unwrap_or_default())
        }
    }
}

impl Lines {
    fn new(device: &RenderDevice, adapter: &RenderAdapter) -> Result<Self> {
        let backend = adapter.get_info().backend;
        // SAFETY: we destroy none of wgpu's handles, keep its device, and wait for that as we are dropped.
        let mut renderer = unsafe {
            let hal = device.wgpu_device().as_hal::<Vulkan>();
            let hal = hal.ok_or_else(|| {
                format!("they need Vulkan, and Bevy is on {backend}. Try WGPU_BACKEND=vulkan")
            })?;
            let instance = hal.shared_instance();
            let mut host = HostDevice::new(
                instance.raw_instance(),
                hal.raw_physical_device(),
                hal.raw_device(),
                hal.queue_family_index(),
            );
            host.debug_utils = instance.extensions().contains(&vk::EXT_DEBUG_UTILS_NAME);
            Renderer::new(&host)?
        };
        renderer.begin_frame(1, None)?;
        let (device, adapter) = (device.clone(), adapter.clone());
        Ok(Self {
            renderer: SyncCell::new(renderer),
            device,
            adapter,
            frame: 1,
            completed: default(),
            lent: Vec::new(),
        })
    }

    /// Has wgpu put the image into a layout that we know, and that the library leaves it in.
    fn lend(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        state: TextureUses,
    ) -> Result<(HostImage, vk::Format)> {
        let texture = view.texture();
        encoder.transition_resources(
            [].into_iter(),
            [TextureTransition { texture, selector: None, state }].into_iter(),
        );
        let layout = match state {
            TextureUses::COLOR_TARGET => Layout::COLOR_ATTACHMENT_OPTIMAL,
            _ if texture.format().has_depth_aspect() => Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
            _ => Layout::SHADER_READ_ONLY_OPTIMAL,
        };
        self.lent.push(view.clone());
        // SAFETY: the handles are only borrowed, and `lent` keeps them until the frame completes.
        let raw = || unsafe {
            // Each holds a lock, so they come one at a time.
            let image = texture.as_hal::<Vulkan>()?.raw_handle();
            let view = view.as_hal::<Vulkan>()?.raw_handle();
            Some((
                HostImage::new(image, view, layout),
                self.adapter.as_hal::<Vulkan>()?.texture_format_as_raw(texture.format()),
            ))
        };
        Ok(raw().ok_or("a texture has been destroyed")?)
    }

    fn record(&mut self, camera: &CameraItem, cast: &Cast, time: f32, context: &mut RenderContext) -> Result {
        // A camera that was spawned late in a frame is only made ready in the next.
        if !camera.depth.texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
            return Ok(());
        }
        let mut lend = |view, state| self.lend(context.command_encoder(), view, state);
        let color = lend(camera.target.main_texture_view(), TextureUses::COLOR_TARGET)?;
        let depth = lend(camera.depth.view(), TextureUses::RESOURCE)?;
        let id_depth = lend(&camera.ids.depth.default_view, TextureUses::RESOURCE)?;
        let images = camera.ids.images.iter().map(|image| lend(&image.default_view, TextureUses::RESOURCE));
        let images = images.collect::<Result<Vec<_>>>()?;

        let mut format = TargetFormat::new(color.1);
        format.depth = Some(depth.1);
        format.depth_samples = Some(vk::SampleCountFlags::from_raw(camera.depth.texture.sample_count()));
        format.reverse_z = true;
        // Whatever the format, Bevy's values are linear unless a camera asks otherwise.
        let is_gamma = camera.target.compositing_space == Some(CompositingSpace::Srgb)
            && !camera.view.target_format.is_srgb();
        format.encoding = Some(if is_gamma { Encoding::Gamma } else { Encoding::Linear });
        // Each view builds what it needs.
        format.uses = Uses::NOTHING;
        let renderer = self.renderer.get();
        let size = UVec2::new(camera.depth.texture.width(), camera.depth.texture.height());
        let corner = camera.view.viewport.xy();
        let viewport = URect::from_corners(corner, corner + camera.view.viewport.zw());

        let mut ids = IdImage::new(images[0].0, images[0].1, &cast.styles);
        (ids.depth, ids.normals, ids.colors) =
            (Some(id_depth), images.get(1).copied(), images.get(2).copied());
        (ids.entities, ids.pieces) = (Some(&cast.entities[..]), &cast.pieces);
        (ids.stacked, ids.blocks_xray) = (&cast.stacked, &cast.blocks_xray);
        (ids.multisampled, ids.full_size) = (true, true);
        ids.bounds = camera.shot.bounds(cast, camera.ids.clip_from_world, viewport.as_rect()).map(to_vulkan);

        let mut view = View::new(renderer.add_target(&format)?, size.into(), color.0);
        (view.depth, view.ids) = (Some(depth.0), Some(ids));
        (view.view_projection, view.y_up) = (Some(camera.ids.clip_from_world.to_cols_array_2d()), true);
        (view.viewport, view.scale, view.time) = (Some(to_vulkan(viewport)), camera.shot.scale_factor, time);
        if camera.depth.texture.sample_count() == 1
            && (camera.jitter.is_some() || camera.resolution.is_some())
        {
            view.render_size =
                Some(camera.resolution.map_or(size, |it| it.0 * size / viewport.size()).into());
            // Bevy's jitter under a parallel projection is a shear, which no one offset describes.
            let jitter = camera.jitter.filter(|_| camera.view.clip_from_view.w_axis.w != 1.0);
            view.jitter = jitter.map_or([0.0; 2], |jitter| (-jitter.offset).into());
        }

        // One encoder cannot take both wgpu's commands and raw ones.
        let mut encoder = self
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("outline lines") });
        // SAFETY: the buffer is outside a render pass, and is submitted after the transitions above.
        unsafe {
            encoder.as_hal_mut::<Vulkan, _, _>(|hal| -> Result {
                Ok(renderer.record(hal.ok_or("no command buffer")?.raw_handle(), &view, &DrawList::new())?)
            })?;
        }
        context.add_command_buffer(encoder.finish());
        Ok(())
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        // wgpu's own wait panics on a lost device, which has nothing left to wait for.
        // SAFETY: Bevy submits nothing while it drops its render world, or starts it again.
        unsafe {
            self.device.wgpu_device().as_hal::<Vulkan>().map(|hal| hal.raw_device().device_wait_idle())
        };
    }
}

fn to_vulkan(rect: URect) -> vk::Rect2D {
    let offset = vk::Offset2D { x: rect.min.x as i32, y: rect.min.y as i32 };
    vk::Rect2D { offset, extent: vk::Extent2D { width: rect.width(), height: rect.height() } }
}

#[derive(QueryData)]
pub struct Camera {
    shot: &'static Shot,
    ids: &'static IdPass,
    view: &'static ExtractedView,
    target: &'static ViewTarget,
    depth: &'static ViewDepthTexture,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
}

pub fn draw(
    camera: ViewQuery<Camera>,
    (mut lines, cast, time): (ResMut<Lines>, Res<Cast>, Res<Time>),
    mut context: RenderContext,
    mut last_error: Local<String>,
) {
    let diagnostics = context.diagnostic_recorder();
    let diagnostics = diagnostics.as_deref();
    let span = diagnostics.time_span(context.command_encoder(), "outline_lines");
    if let Err(error) = lines.record(&camera.into_inner(), &cast, time.elapsed_secs_wrapped(), &mut context)
        && error.to_string() != *last_error
    {
        *last_error = error.to_string();
        error!("could not draw outlines: {error}");
    }
    span.end(context.command_encoder());
}

/// After Bevy has submitted the frame.
pub fn end_frame(mut lines: ResMut<Lines>, queue: Res<RenderQueue>) -> Result {
    let (frame, completed, lent) = (lines.frame, lines.completed.clone(), std::mem::take(&mut lines.lent));
    queue.on_submitted_work_done(move || {
        completed.fetch_max(frame, Ordering::Release);
        drop(lent);
    });
    // With no window, nothing else keeps the CPU from running ahead.
    if frame - lines.completed.load(Ordering::Acquire) >= limits::FRAMES_IN_FLIGHT as u64 / 2 {
        lines.device.poll(wgpu::PollType::wait_indefinitely())?;
    }
    lines.frame += 1;
    let completed = lines.completed.load(Ordering::Acquire);
    Ok(lines.renderer.get().begin_frame(frame + 1, Some(completed))?)
}
