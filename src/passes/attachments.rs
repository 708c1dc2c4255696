//! One view's colour and depth: their layouts, and the render pass that most passes draw in.

use ash::vk::{self, ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage};

use super::{
    render_passes::{AttachmentOps, RenderPasses},
    setup::Setup,
};
use crate::{
    HostImage, Result, View,
    gpu::{Barrier, Commands, Image, ImageSpec, PassBegin, Scratch, Tracked, Use},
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

/// How the view's depth reaches our passes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DepthRoute {
    /// The host has none.
    Own,
    /// We draw with the host's.
    Shared,
    /// We draw with a copy.
    Copied,
    /// There are only distance lines, whose shaders read the host's.
    Sampled,
    /// There are only distance lines, and the host has no depth.
    Absent,
}

impl DepthRoute {
    /// Whether the target's render pass has a depth attachment.
    pub fn is_attached(self) -> bool {
        !matches!(self, Self::Sampled | Self::Absent)
    }
}

/// What a view asks of its depth.
#[derive(Clone, Copy)]
pub(crate) struct DepthNeeds {
    /// Whether anything is drawn with a depth test.
    pub any: bool,
    /// Whether that is more than distance lines in one composite.
    pub attached: bool,
}

#[derive(Clone)]
pub(crate) struct Attachments {
    pub color: Borrowed,
    pub host_depth: Option<Borrowed>,
    pub resolve: Option<Borrowed>,
    pub key_source: Option<Borrowed>,
    /// The id image and its companions, each once, but for the one that is `host_depth`.
    pub ids: [Option<Borrowed>; 4],
    pub has_ids_in_depth: bool,
    /// Absent where we share the host's, or no pass needs depth. With [`DepthRoute::Absent`], a speck for
    /// descriptors to name.
    pub own_depth: Option<Tracked>,
    /// What `depth-resample` makes of the host's depth.
    pub resampled_depth: Option<(Tracked, vk::ImageView)>,
    pub route: DepthRoute,
    depth_view: vk::ImageView,
    /// The target alone, and with the image that it is resolved into.
    begins: [Option<PassBegin>; 2],
    /// Where we write the host's depth without sharing it.
    pub host_depth_begin: Option<PassBegin>,
    pub cleared: Aspects,
    clears_host_depth: bool,
}

impl Attachments {
    pub fn prepare(
        setup: &mut Setup,
        [own_depth, resampled]: &mut [Scratch<Image>; 2],
        view: &View,
        needs: DepthNeeds,
    ) -> Result<Self> {
        let formats = setup.formats;
        let color = |image| Borrowed::new(&image, formats.host.color);
        let with_format = |(image, format)| Borrowed::new(&image, format);
        let discards_depth = view.depth.is_some_and(|depth| depth.entry_layout == Layout::UNDEFINED);
        let route = match view.depth {
            None if !needs.attached => DepthRoute::Absent,
            None => DepthRoute::Own,
            Some(_) if formats.shares_depth => DepthRoute::Shared,
            Some(_) if !needs.attached => DepthRoute::Sampled,
            Some(_) => DepthRoute::Copied,
        };
        let mut id_images = view.ids.map(|ids| ids.images()).unwrap_or_default();
        let holds_ids = |image: &HostImage| view.ids.is_some_and(|ids| ids.image.is_same_as(image));
        let has_ids_in_depth = view.depth.as_ref().is_some_and(holds_ids);
        id_images[0].take_if(|_| has_ids_in_depth);
        id_images[1].take_if(|(depth, _)| holds_ids(depth));
        let mut this = Self {
            color: color(view.color),
            host_depth: view.depth.zip(formats.host.depth).map(with_format),
            resolve: view.resolve.map(color),
            key_source: view.key_source.map(color),
            ids: id_images.map(|image| image.map(with_format)),
            has_ids_in_depth,
            own_depth: None,
            resampled_depth: None,
            route,
            depth_view: vk::ImageView::null(),
            begins: [None; 2],
            host_depth_begin: None,
            cleared: if view.clear.is_some() { Aspects::COLOR | Aspects::DEPTH } else { Aspects::empty() },
            clears_host_depth: view.clear.is_some() || discards_depth,
        };
        let resolves = formats.has_color_samples() && (view.resolve.is_some() || view.key_color.is_some());
        if !needs.any && view.clear.is_none() && !resolves {
            return Ok(this);
        }

        if let Some(shared) = view.depth.filter(|_| formats.shares_depth) {
            this.depth_view = shared.view;
        } else if route != DepthRoute::Sampled {
            let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSFER_SRC;
            let spec = ImageSpec {
                samples: formats.depth_samples,
                ..ImageSpec::new("depth and stencil", formats.depth, usage)
            };
            let size = if route.is_attached() { setup.viewport_end() } else { [1, 1] };
            let own = own_depth.fit(setup.frame, size, |frame, size| Image::working(frame, spec, size))?;
            (this.own_depth, this.depth_view) =
                (Some(own.discarded(Use::DEPTH.and(Use::SAMPLED))), own.view.handle);
        }
        if needs.any && view.depth.is_some() && setup.grid.resamples {
            let spec = ImageSpec::new("resampled depth", vk::Format::R32_SFLOAT, Usage::STORAGE);
            let size = if route.is_attached() {
                setup.viewport_end()
            } else {
                setup.depth_area.size().as_uvec2().into()
            };
            let image = resampled.fit(setup.frame, size, |frame, size| Image::working(frame, spec, size))?;
            this.resampled_depth = Some((image.discarded(Use::COMPUTE.and(Use::SAMPLED)), image.view.handle));
        }
        if discards_depth || matches!(route, DepthRoute::Own | DepthRoute::Copied) {
            this.cleared |= Aspects::DEPTH | Aspects::STENCIL;
        }
        let begin = this.scene_begin(setup, None)?;
        let clear_color = Some(view.clear.map_or([0.0; 4], |color| premultiplied(color, formats.encoding)));
        let clear_depth = formats.farthest_depth();
        this.begins[0] = Some(PassBegin { clear_color, clear_depth, ..begin });
        if let Some(([render_pass, _], depth)) = setup.render_passes.host_depth.as_ref().zip(view.depth) {
            let begin = render_pass.begin_with(setup.frame, &[depth.view], setup.grid.area.rect())?;
            this.host_depth_begin = Some(PassBegin { clear_depth, ..begin });
        }
        Ok(this)
    }

    fn scene_begin(&self, setup: &mut Setup, resolve: Option<vk::ImageView>) -> Result<PassBegin> {
        let ops = AttachmentOps {
            resolves: resolve.is_some(),
            has_depth: self.route.is_attached(),
            ..AttachmentOps::KEEP_ALL
        };
        let resolve = resolve.unwrap_or_default();
        let views = [self.color.view, if ops.has_depth { self.depth_view } else { resolve }, resolve];
        let count = 1 + usize::from(ops.has_depth) + usize::from(ops.resolves);
        setup.render_passes.scene(ops).begin_with(setup.frame, &views[..count], setup.viewport)
    }

    /// Lets a stretch of drawing end by averaging the samples into this image.
    pub fn resolve_into(&mut self, setup: &mut Setup, destination: vk::ImageView) -> Result<()> {
        let PassBegin { framebuffer, .. } = self.scene_begin(setup, Some(destination))?;
        self.begins[1] = self.begins[0].map(|begin| PassBegin { framebuffer, ..begin });
        Ok(())
    }

    /// The depth that we draw with.
    pub fn depth(&mut self) -> Option<&mut Tracked> {
        self.own_depth.as_mut().or(self.host_depth.as_mut().map(|depth| &mut depth.state))
    }

    /// A view that shaders can read of the depth that we draw with.
    pub fn sampled_depth(&mut self, setup: &mut Setup) -> Result<vk::ImageView> {
        let format = setup.formats.depth;
        self.depth()
            .map_or(Ok(vk::ImageView::null()), |depth| setup.frame.view_of(depth, format, Aspects::DEPTH, 0))
    }

    /// The same of whichever depth holds the whole scene.
    pub fn sampled_scene_depth(&mut self, setup: &mut Setup) -> Result<vk::ImageView> {
        if self.route == DepthRoute::Sampled {
            self.sampled_host_depth(setup)
        } else {
            self.sampled_depth(setup)
        }
    }

    /// The same of the host's depth, at the target's pixels.
    pub fn sampled_host_depth(&self, setup: &mut Setup) -> Result<vk::ImageView> {
        match self.resampled_depth {
            Some((_, view)) => Ok(view),
            None => setup.sampled_host_depth(),
        }
    }

    /// Begins the render pass with the target's colour and depth, after `barrier` and our own.
    pub fn begin(
        &mut self,
        commands: &Commands,
        barrier: &mut Barrier,
        render_passes: &RenderPasses,
        ops: AttachmentOps,
    ) {
        let begin = self.begins[usize::from(ops.resolves)].expect("a view that draws has a framebuffer");
        if let Some(depth) = self.depth().filter(|_| ops.has_depth) {
            barrier.image(depth, Use::DEPTH);
        }
        barrier.image(&mut self.color.state, Use::COLOR).record(commands);
        commands.begin_render_pass(&PassBegin { render_pass: render_passes.scene(ops).raw.handle, ..begin });
    }

    /// Runs `body` in a render pass with the host's depth alone.
    pub fn draw_host_depth(&mut self, commands: &Commands, begin: &PassBegin, body: impl FnOnce()) {
        if let Some(depth) = &mut self.host_depth {
            Barrier::default().image(&mut depth.state, Use::DEPTH).record(commands);
            commands.render_pass(begin, body);
        }
    }

    pub fn needs_clear(&self) -> bool {
        !self.cleared.is_empty()
    }

    /// The part of `clear` that the target's own render pass cannot do.
    pub fn clear_host_depth(&mut self, commands: &Commands, render_passes: &RenderPasses) {
        if let Some((begin, [_, clearing])) = self.host_depth_begin.zip(render_passes.host_depth.as_ref())
            && self.clears_host_depth
        {
            self.draw_host_depth(commands, &PassBegin { render_pass: clearing.raw.handle, ..begin }, || {});
        }
    }

    /// Leaves the host's images as it asked, and visible to whatever it does next.
    pub fn hand_back(&mut self, commands: &Commands) {
        let mut barrier = Barrier::default();
        let others = [&mut self.host_depth, &mut self.resolve, &mut self.key_source];
        for image in others
            .into_iter()
            .chain(&mut self.ids)
            .flatten()
            .chain([&mut self.color])
            .filter(|image| image.state.last != image.exit)
        {
            barrier.image(&mut image.state, image.exit);
        }
        barrier.record(commands);
    }
}
