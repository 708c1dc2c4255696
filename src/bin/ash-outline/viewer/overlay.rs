//! egui's input from winit, and its output through Vulkan.

use std::time::Duration;

use anyhow::Result;
use ash_outline::{
    Encoding,
    ash::vk,
    standalone::{Gpu, Offscreen, window::Screen},
};
use egui::{ClippedPrimitive, Event, Key, TexturesDelta, ViewportId, epaint::ImageDelta};
use egui_ash_renderer::{Options, RenderMode, Renderer, allocator::DefaultAllocator};

use super::ui::theme;

pub struct Overlay {
    input: egui_winit::State,
    waiting: Vec<Event>,
    renderer: Renderer<DefaultAllocator>,
    upload_pool: vk::CommandPool,
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    /// The frame that let go of these still draws with them.
    unwanted: Vec<egui::TextureId>,
    gpu: Gpu,
}

/// A slider misses a press and a release in one frame, so a press ends a frame's events and a release begins them.
/// So does Enter, which the file dialog reads before the keys that came first.
fn one_frames_events(events: &[Event]) -> usize {
    let end = |(index, event): (usize, &Event)| match event {
        Event::PointerButton { pressed: true, .. } => Some(index + 1),
        Event::PointerButton { .. } | Event::Key { key: Key::Enter, pressed: true, .. } if index > 0 => {
            Some(index)
        }
        _ => None,
    };
    events.iter().enumerate().find_map(end).unwrap_or(events.len())
}

impl Overlay {
    pub fn new(screen: &Screen) -> Result<Self> {
        let (gpu, context) = (screen.gpu(), egui::Context::default());
        theme::apply(&context);
        // egui times a click by its frames, which may be slow.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let largest = gpu.info().properties.limits.max_image_dimension2_d as usize;
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            screen.window(),
            Some(screen.scale()),
            None,
            Some(largest),
        );
        let (host, (pass, encoding)) = (gpu.host_device(), screen.overlay_pass());
        let options = Options {
            in_flight_frames: 2,
            srgb_framebuffer: encoding == Encoding::Linear,
            ..Options::default()
        };
        let (device, mode) = (host.device.clone(), RenderMode::RenderPass(pass));
        let renderer =
            Renderer::with_default_allocator(host.instance, host.physical_device, device, mode, options)?;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(host.queue_family);
        // SAFETY: the family is the device's.
        let upload_pool = unsafe { host.device.create_command_pool(&pool, None) }?;
        Ok(Self {
            input,
            waiting: Vec::new(),
            renderer,
            upload_pool,
            primitives: Vec::new(),
            pixels_per_point: 1.0,
            unwanted: Vec::new(),
            gpu: gpu.clone(),
        })
    }

    /// Runs the interface on the frame's events, and says how long it can do without another frame.
    pub fn run(&mut self, screen: &Screen, interface: impl FnMut(&mut egui::Ui)) -> Result<Duration> {
        for event in screen.events() {
            let _ = self.input.on_window_event(screen.window(), event);
        }
        let context = self.input.egui_ctx().clone();
        let mut input = self.input.take_egui_input(screen.window());
        self.waiting.append(&mut input.events);
        input.events.extend(self.waiting.drain(..one_frames_events(&self.waiting)));
        if !self.waiting.is_empty() {
            context.request_repaint();
        }
        let mut output = context.run_ui(input, interface);
        let updated = self.update_textures(&context, &output.textures_delta);
        output.textures_delta.clear();
        updated?;
        self.input.handle_platform_output(screen.window(), output.platform_output);
        self.pixels_per_point = output.pixels_per_point;
        self.primitives = context.tessellate(output.shapes, output.pixels_per_point);
        Ok(output
            .viewport_output
            .get(&ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay))
    }

    fn update_textures(&mut self, context: &egui::Context, changes: &TexturesDelta) -> Result<()> {
        if !changes.set.is_empty() || !self.unwanted.is_empty() {
            // The backend destroys a texture at once.
            self.gpu.wait_idle()?;
        }
        self.unwanted.drain(..).try_for_each(|id| self.renderer.free_texture(id))?;
        self.unwanted.extend(&changes.free);
        for (id, deltas) in &changes.set {
            let Some(last) = deltas.last() else { continue };
            // Only the font is patched. The backend patches from an undefined layout, which may lose the rest.
            let font = (!last.is_whole())
                .then(|| ImageDelta::full(context.fonts(|fonts| fonts.image()), last.options));
            self.renderer.set_texture(
                *self.gpu.queue(),
                self.upload_pool,
                *id,
                font.as_ref().unwrap_or(last),
            )?;
        }
        Ok(())
    }

    pub fn present(&mut self, screen: &mut Screen, offscreen: &Offscreen, area: vk::Rect2D) -> Result<()> {
        let ([width, height], mut drawn) = (screen.size(), Ok(()));
        let draw = |cmd| {
            drawn = self.renderer.cmd_draw(
                cmd,
                vk::Extent2D { width, height },
                self.pixels_per_point,
                &self.primitives,
            )
        };
        // SAFETY: the backend was made for this render pass and keeps two frames' buffers, and textures change
        // only after a wait.
        unsafe { screen.present_in(offscreen, area, draw) }?;
        Ok(drawn?)
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        // Waiting fails on a lost device, whose objects may be destroyed at once.
        let _ = self.gpu.wait_idle();
        // SAFETY: the queue is idle.
        unsafe { self.gpu.device().destroy_command_pool(self.upload_pool, None) };
    }
}
