//! A stock wgpu application that gets outlines from its images alone: its characters' from an id image and
//! its depth, and its skyline's from the sky's colour. `outlines.rs` is all that it adds for them.
//!
//! `cargo run -- OUT.png [--no-lines]`

mod garden;
mod outlines;

use std::{env, fs::File, io::BufWriter, sync::mpsc};

use anyhow::{Result, bail};
use wgpu::{TextureFormat as Format, TextureUsages as Usages, util::DeviceExt};

use crate::{garden::Garden, outlines::Outlines};

const SIZE: [u32; 2] = [640, 400];
const SKY: u32 = 0xa8dcf5;
const FRAMES: u64 = 3;

struct Images {
    color: wgpu::TextureView,
    ids: wgpu::TextureView,
    depth: wgpu::TextureView,
}

struct Application {
    device: wgpu::Device,
    queue: wgpu::Queue,
    images: Images,
    pipeline: wgpu::RenderPipeline,
    balls: wgpu::Buffer,
    ball_count: u32,
}

fn image(device: &wgpu::Device, format: Format, usage: Usages) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

fn pipeline(device: &wgpu::Device, Images { color, ids, depth }: &Images) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("balls"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: 28,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Uint32, 3 => Uint32],
            })],
        },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: depth.texture().format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[color, ids].map(|view| Some(view.texture().format().into())),
        }),
        multiview_mask: None,
        cache: None,
    })
}

impl Application {
    async fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            // Older validation layers reject the debug information that wgpu puts into its shaders.
            flags: wgpu::InstanceFlags::default() - wgpu::InstanceFlags::DEBUG,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let images = Images {
            color: image(&device, Format::Rgba8UnormSrgb, Usages::COPY_SRC),
            ids: image(&device, Format::R16Uint, Usages::empty()),
            depth: image(&device, Format::Depth32Float, Usages::empty()),
        };
        let garden = Garden::new();
        let balls = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("balls"),
            contents: &garden.bytes,
            usage: wgpu::BufferUsages::VERTEX,
        });
        Ok(Self {
            pipeline: pipeline(&device, &images),
            device,
            queue,
            images,
            balls,
            ball_count: garden.count,
        })
    }

    fn draw_scene(&self, encoder: &mut wgpu::CommandEncoder) {
        let [r, g, b, a] = ash_outline::Color::hex(SKY).to_linear().map(f64::from);
        let cleared =
            [(&self.images.color, wgpu::Color { r, g, b, a }), (&self.images.ids, Default::default())];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &cleared.map(|(view, color)| {
                let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(color), store: wgpu::StoreOp::Store };
                Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
            }),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.images.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.balls.slice(..));
        pass.draw(0..4, 0..self.ball_count);
    }

    fn run(&self, outlines: &mut Outlines, has_lines: bool) -> Result<()> {
        let (done, finished_frames) = mpsc::channel();
        let mut completed = None;
        for frame in 0..FRAMES {
            completed = finished_frames.try_iter().last().or(completed);
            outlines.renderer.begin_frame(frame, completed)?;

            let mut encoders = [(); 2].map(|()| self.device.create_command_encoder(&Default::default()));
            self.draw_scene(&mut encoders[0]);
            if has_lines {
                // SAFETY: the images live as long as the application.
                unsafe { outlines.record(&mut encoders, &self.images) }?;
            }
            self.queue.submit(encoders.map(wgpu::CommandEncoder::finish));
            let done = done.clone();
            self.queue.on_submitted_work_done(move || _ = done.send(frame));
        }
        Ok(())
    }

    fn read_pixels(&self) -> Result<Vec<u8>> {
        let (texture, row) = (self.images.color.texture(), SIZE[0] * 4);
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("pixels"),
            size: (row * SIZE[1]).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let (path, has_lines) = match &arguments[..] {
        [path] => (path, true),
        [path, flag] if flag == "--no-lines" => (path, false),
        _ => bail!("usage: ash-outline-wgpu-host OUT.png [--no-lines]"),
    };
    let application = pollster::block_on(Application::new())?;
    // SAFETY: it is dropped first, after the wait below.
    let mut outlines = unsafe { Outlines::new(&application.device) }?;
    let drawn = application.run(&mut outlines, has_lines);
    application.device.poll(wgpu::PollType::wait_indefinitely())?;
    drawn?;

    let pixels = application.read_pixels()?;
    let mut png = png::Encoder::new(BufWriter::new(File::create(path)?), SIZE[0], SIZE[1]);
    png.set_color(png::ColorType::Rgba);
    let mut writer = png.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
