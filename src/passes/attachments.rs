//! One view's colour and depth: their layouts, `clear`, and the render pass that most passes draw in.

use ash::vk::{self, ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage};

use super::target::Setup;
use crate::{
    HostImage, Result, View,
    gpu::{Barrier, Canvas, Commands, Image, ImageSpec, Retired, Tracked, Use, format},
    plan::premultiplied,
};

/// An image of the host's, which each recording call hands back in the layout that it asked for.
#[derive(Clone, Copy)]
pub(crate) struct Borrowed {
    pub state: Tracked,
    pub view: vk::ImageView,
    exit: Use,
}

impl Borrowed {
    fn new(image: &HostImage, format: vk::Format) -> Self {
        Self {
            state: Tracked::of_host(image, format),
            view: image.view,
            exit: Use::unknown(image.exit_layout),
        }
    }
}

pub(crate) struct Attachments {
    pub color: Borrowed,
    pub host_depth: Option<Borrowed>,
    pub resolve: Option<Borrowed>,
    pub key_source: Option<Borrowed>,
    pub ids: Option<Borrowed>,
    /// Absent where we share the host's, or no pass needs depth.
    pub own_depth: Option<(Tracked, vk::ImageView)>,
    scene: Option<Canvas>,
    /// Where we write the host's depth without sharing it.
    pub host_depth_canvas: Option<Canvas>,
    clear_color: Option<[f32; 4]>,
    cleared_depth_aspects: Aspects,
    clears_host_depth: bool,
    farthest_depth: f32,
}

impl Attachments {
    pub fn prepare(setup: &mut Setup, view: &View, needs_depth: bool) -> Result<Self> {
        let formats = setup.formats;
        let color = |image| Borrowed::new(&image, formats.host.color);
        let mut this = Self {
            color: color(view.color),
            host_depth: view
                .depth
                .zip(formats.host.depth)
                .map(|(image, format)| Borrowed::new(&image, format)),
            resolve: view.resolve.map(color),
            key_source: view.key_source.map(color),
            ids: view.ids.map(|ids| Borrowed::new(&ids.image, ids.format)),
            own_depth: None,
            scene: None,
            host_depth_canvas: None,
            clear_color: view.clear.map(|color| premultiplied(color, formats.encoding)),
            cleared_depth_aspects: Aspects::empty(),
            clears_host_depth: view.clear.is_some()
                || view.depth.is_some_and(|depth| depth.entry_layout == Layout::UNDEFINED),
            farthest_depth: if formats.host.reverse_z { 0.0 } else { 1.0 },
        };
        if !needs_depth && view.clear.is_none() {
            return Ok(this);
        }

        let depth_view = match view.depth.filter(|_| formats.shares_depth) {
            Some(shared) => {
                if shared.entry_layout == Layout::UNDEFINED {
                    this.cleared_depth_aspects = Aspects::DEPTH | Aspects::STENCIL;
                } else if view.clear.is_some() {
                    this.cleared_depth_aspects = Aspects::DEPTH;
                }
                shared.view
            }
            None => {
                let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSFER_SRC;
                let spec = ImageSpec {
                    samples: formats.host.samples,
                    ..ImageSpec::new("depth and stencil", formats.depth, usage)
                };
                let size = setup.viewport_end();
                let own = setup
                    .images
                    .depth
                    .fit(setup.frame, size, |frame, size| Image::new(&frame.device, spec, size))?;
                this.own_depth = Some((own.discarded(), own.view.handle));
                this.cleared_depth_aspects = Aspects::DEPTH | Aspects::STENCIL;
                own.view.handle
            }
        };
        this.scene = Some(setup.render_passes.scene.canvas(
            setup.frame,
            &[view.color.view, depth_view],
            setup.viewport,
        )?);
        if let Some((render_pass, depth)) = setup.render_passes.host_depth.as_ref().zip(view.depth) {
            this.host_depth_canvas = Some(render_pass.canvas(setup.frame, &[depth.view], setup.viewport)?);
        }
        Ok(this)
    }

    /// The depth that we draw with.
    pub fn depth(&mut self) -> Option<&mut Tracked> {
        self.own_depth
            .as_mut()
            .map(|(state, _)| state)
            .or(self.host_depth.as_mut().map(|depth| &mut depth.state))
    }

    /// A view that shaders can read of the depth that we draw with.
    pub fn sampled_depth(&mut self, setup: &mut Setup) -> Result<vk::ImageView> {
        let format = setup.formats.depth;
        self.depth().map_or(Ok(vk::ImageView::null()), |depth| depth_aspect(setup, depth, format))
    }

    /// The same of the host's depth.
    pub fn sampled_host_depth(&self, setup: &mut Setup) -> Result<Option<vk::ImageView>> {
        let Some((depth, format)) = self.host_depth.zip(setup.formats.host.depth) else { return Ok(None) };
        if format::has_stencil(format) {
            depth_aspect(setup, &depth.state, format).map(Some)
        } else {
            Ok(Some(depth.view))
        }
    }

    /// Runs `body` in the render pass with the target's colour and depth, after `barrier` and our own.
    pub fn draw(&mut self, commands: &Commands, barrier: &mut Barrier, body: impl FnOnce()) {
        let Some(scene) = self.scene else { return };
        if let Some(depth) = self.depth() {
            barrier.image(depth, Use::DEPTH);
        }
        barrier.image(&mut self.color.state, Use::COLOR).record(commands);
        commands.render_pass(&scene, body);
    }

    /// Runs `body` in a render pass with the host's depth alone.
    pub fn draw_host_depth(&mut self, commands: &Commands, barrier: &mut Barrier, body: impl FnOnce()) {
        if let Some((canvas, depth)) = self.host_depth_canvas.zip(self.host_depth.as_mut()) {
            barrier.image(&mut depth.state, Use::DEPTH).record(commands);
            commands.render_pass(&canvas, body);
        }
    }

    pub fn needs_clear(&self) -> bool {
        self.clear_color.is_some() || !self.cleared_depth_aspects.is_empty()
    }

    pub fn clear(&mut self, commands: &Commands) {
        let Some(Canvas { area, .. }) = self.scene else { return };
        let far = vk::ClearValue {
            depth_stencil: vk::ClearDepthStencilValue { depth: self.farthest_depth, stencil: 0 },
        };
        let (color, aspects) = (self.clear_color, self.cleared_depth_aspects);
        self.draw(commands, &mut Barrier::default(), || {
            if let Some(float32) = color {
                commands.clear(
                    Aspects::COLOR,
                    vk::ClearValue { color: vk::ClearColorValue { float32 } },
                    area,
                );
            }
            commands.clear(aspects, far, area);
        });
        if self.clears_host_depth {
            self.draw_host_depth(commands, &mut Barrier::default(), || {
                commands.clear(Aspects::DEPTH, far, area)
            });
        }
    }

    /// Leaves the host's images as it asked, and visible to whatever it does next.
    pub fn hand_back(&mut self, commands: &Commands) {
        let mut barrier = Barrier::default();
        let others = [&mut self.host_depth, &mut self.resolve, &mut self.key_source, &mut self.ids];
        for image in others
            .into_iter()
            .flatten()
            .chain([&mut self.color])
            .filter(|image| image.state.last != image.exit)
        {
            barrier.image(&mut image.state, image.exit);
        }
        barrier.record(commands);
    }
}

fn depth_aspect(setup: &mut Setup, image: &Tracked, format: vk::Format) -> Result<vk::ImageView> {
    let view = setup.frame.device.image_view(
        "sampled depth",
        image.image,
        format,
        image.range.aspect_mask(Aspects::DEPTH),
    )?;
    let handle = view.handle;
    setup.frame.retire(Retired::View(view));
    Ok(handle)
}
