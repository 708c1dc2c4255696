//! A host's images for one target format, and the check that a frame left them as it should.

use ash::vk::{
    self, Format, ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage,
    SampleCountFlags as Samples,
};
use ash_outline::{Color, DrawList, Renderer, TargetFormat, TargetId, Uses, View};

use crate::{
    host::{Host, Image, Readback},
    picture::{Picture, contains, opaque, positions, rect},
    stage::{Block, Camera, Lens, SIZE},
};

/// What the images hold outside the viewports. There, even the granted stencil bits are in use.
const OUTSIDE_COLOR: u32 = 0xff00ff;
const OUTSIDE_DEPTH: vk::ClearDepthStencilValue = vk::ClearDepthStencilValue { depth: 0.625, stencil: 0x5b };
const GRANTED_BITS: u8 = 0x18;
pub const HOSTS_BITS: u32 = 0xa5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Depth {
    #[default]
    Absent,
    /// Written, with stencil bits granted.
    Shared,
    WithoutStencil(Format),
    ReadOnly,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sampling {
    #[default]
    One,
    Four,
    FourResolved,
    /// The host resolves its colour before our view.
    FourThenOne,
}

#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub color: Format,
    pub depth: Depth,
    pub sampling: Sampling,
    pub lens: Lens,
    /// Two viewports at odd places in a larger target, or one over all of it.
    pub split: bool,
    /// Nothing by default, since a software driver takes seconds to build every pipeline.
    pub uses: Uses,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            color: Format::R8G8B8A8_UNORM,
            depth: Depth::Absent,
            sampling: Sampling::One,
            lens: Lens::default(),
            split: false,
            uses: Uses::NOTHING,
        }
    }
}

impl Config {
    pub fn format(&self, host: &Host) -> TargetFormat {
        let mut format = TargetFormat::new(self.color);
        match self.sampling {
            Sampling::One => {}
            Sampling::FourThenOne => format.depth_samples = Some(Samples::TYPE_4),
            _ => format.samples = Samples::TYPE_4,
        }
        format.reverse_z = self.lens.reverse_z;
        format.uses = self.uses;
        format.depth = match self.depth {
            Depth::Absent => None,
            Depth::Shared => Some(host.depth_format([Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT])),
            Depth::WithoutStencil(format) => Some(format),
            Depth::ReadOnly => {
                Some(host.depth_format([Format::D32_SFLOAT_S8_UINT, Format::D24_UNORM_S8_UINT]))
            }
        };
        format.depth_writes = matches!(self.depth, Depth::Shared | Depth::WithoutStencil(_));
        format.stencil_bits = if self.depth == Depth::Shared { GRANTED_BITS } else { 0 };
        format
    }
}

pub struct Rig<'a> {
    pub host: &'a Host,
    pub config: Config,
    pub format: TargetFormat,
    pub target: TargetId,
    pub camera: Camera,
    pub viewports: Vec<vk::Rect2D>,
    pub color: Image<'a>,
    pub depth: Option<Image<'a>>,
    pub resolve: Option<Image<'a>>,
}

pub fn color_value(format: Format, color: Color) -> vk::ClearValue {
    let is_gamma = matches!(format, Format::R8G8B8A8_UNORM | Format::B8G8R8A8_UNORM);
    vk::ClearValue {
        color: vk::ClearColorValue { float32: if is_gamma { color.to_srgb() } else { color.to_linear() } },
    }
}

impl<'a> Rig<'a> {
    pub fn new(host: &'a Host, renderer: &mut Renderer, config: Config) -> Self {
        Self::sized(host, renderer, config, SIZE)
    }

    /// With viewports of this size.
    pub fn sized(host: &'a Host, renderer: &mut Renderer, config: Config, [width, height]: [u32; 2]) -> Self {
        let format = config.format(host);
        let (size, corners) = match config.split {
            true => ([2 * width + 19, height + 21], vec![[5, 3], [width as i32 + 10, 17]]),
            false => ([width, height], vec![[0, 0]]),
        };
        let sampled = if config.sampling == Sampling::One { Usage::SAMPLED } else { Usage::empty() };
        let samples = format.depth_samples.unwrap_or(format.samples);
        Self {
            host,
            config,
            format,
            target: renderer.add_target(&format).unwrap(),
            camera: Camera { lens: config.lens, size: [width, height] },
            viewports: corners.into_iter().map(|[x, y]| rect(x, y, width, height)).collect(),
            color: Image::new(host, format.color, size, samples, sampled),
            depth: format.depth.map(|depth| Image::new(host, depth, size, samples, Usage::SAMPLED)),
            resolve: matches!(config.sampling, Sampling::FourResolved | Sampling::FourThenOne)
                .then(|| Image::new(host, format.color, size, Samples::TYPE_1, Usage::empty())),
        }
    }

    /// Gives every image known contents, with `blocks` in each viewport.
    pub fn reset(&self, blocks: &[Block]) {
        for image in self.resolve.iter().chain([&self.color]) {
            image.paint(
                Aspects::COLOR,
                [(image.area(), color_value(image.format, Color::hex(OUTSIDE_COLOR)))],
            );
        }
        if let Some(image) = &self.depth {
            let inside = vk::ClearDepthStencilValue { stencil: HOSTS_BITS, ..OUTSIDE_DEPTH };
            let areas = [(image.area(), OUTSIDE_DEPTH)]
                .into_iter()
                .chain(self.viewports.iter().map(|&area| (area, inside)));
            image.paint(
                image.aspects(),
                areas.map(|(area, depth_stencil)| (area, vk::ClearValue { depth_stencil })),
            );
        }
        self.viewports.iter().for_each(|&viewport| self.draw(viewport, blocks));
    }

    /// The host's own opaque pass.
    pub fn draw(&self, viewport: vk::Rect2D, blocks: &[Block]) {
        draw_colors(&self.color, viewport, blocks);
        if let Some(image) = &self.depth {
            let depth = |z| vk::ClearValue {
                depth_stencil: vk::ClearDepthStencilValue { depth: self.camera.depth(z), stencil: 0 },
            };
            image.paint(Aspects::DEPTH, blocks.iter().map(|block| (block.within(viewport), depth(block.z))));
        }
    }

    /// A view that leaves the images ready to be read back.
    pub fn view(&self, viewport: vk::Rect2D) -> View<'static> {
        self.view_leaving(viewport, |_| Layout::TRANSFER_SRC_OPTIMAL)
    }

    pub fn view_leaving(&self, viewport: vk::Rect2D, exit: impl Fn(&Image<'a>) -> Layout) -> View<'static> {
        let lend = |image| Image::lend(image, exit(image));
        let is_resolved = self.config.sampling == Sampling::FourThenOne;
        let color = self.resolve.as_ref().filter(|_| is_resolved).unwrap_or(&self.color);
        let mut view = View::new(self.target, color.size, lend(color));
        view.depth = self.depth.as_ref().map(lend);
        view.resolve = self.resolve.as_ref().filter(|_| !is_resolved).map(lend);
        view.viewport = self.config.split.then_some(viewport);
        view.view_projection = Some(self.camera.matrix());
        view.y_up = self.config.lens.y_up;
        view
    }

    /// Records a list into every viewport.
    pub fn record<'v>(&self, renderer: &mut Renderer, list: &DrawList, adjust: impl Fn(&mut View<'v>)) {
        for &viewport in &self.viewports {
            let mut view = self.view(viewport);
            adjust(&mut view);
            self.host.record(renderer, &view, list).unwrap();
        }
    }

    /// Copies the images, at this point of the frame.
    pub fn capture(&self) -> Capture<'a> {
        let read = |aspect| {
            self.depth
                .as_ref()
                .filter(|image| image.aspects().contains(aspect))
                .map(|image| image.read(aspect))
        };
        Capture {
            color: self.resolve.as_ref().unwrap_or(&self.color).read(Aspects::COLOR),
            depth: read(Aspects::DEPTH),
            stencil: read(Aspects::STENCIL),
            viewports: self.viewports.clone(),
            config: self.config,
        }
    }

    /// Ends the frame, and checks it as [`Capture::check`] does.
    #[track_caller]
    pub fn expect(&self, expected: &Picture, what: &str) -> Vec<f32> {
        let capture = self.capture();
        self.host.finish();
        capture.check(expected, what)
    }
}

pub fn draw_colors(image: &Image, viewport: vk::Rect2D, blocks: &[Block]) {
    let colors = blocks
        .iter()
        .map(|block| (block.within(viewport), color_value(image.format, Color::hex(block.color))));
    image.paint(Aspects::COLOR, colors);
}

pub struct Capture<'a> {
    pub color: Readback<'a>,
    depth: Option<Readback<'a>>,
    stencil: Option<Readback<'a>>,
    viewports: Vec<vk::Rect2D>,
    config: Config,
}

impl Capture<'_> {
    /// Each viewport shows `expected`, and the stencil and all that is outside are as [`Rig::reset`] left them.
    /// Gives the host's depths in the last viewport.
    #[track_caller]
    pub fn check(self, expected: &Picture, what: &str) -> Vec<f32> {
        let (what, size) = (format!("{what} on {:?}", self.config), self.color.size);
        let viewport_at = |pixel| self.viewports.iter().find(|&&viewport| contains(viewport, pixel));
        let whole = Picture::from_fn(size, |[x, y]| {
            viewport_at([x, y])
                .map_or(opaque(OUTSIDE_COLOR), |area| expected.at([x - area.offset.x, y - area.offset.y]))
        });
        self.color.picture().assert_like(&whole, 1, &what);
        if let Some(mut stencil) = self.stencil {
            for (pixel, &bits) in positions(size).zip(stencil.buffer.bytes().iter()) {
                let before = viewport_at(pixel).map_or(OUTSIDE_DEPTH.stencil, |_| HOSTS_BITS);
                assert_eq!(u32::from(bits), before, "{what}: the stencil at {pixel:?}");
            }
        }
        let depths = self.depth.map(Readback::depths).unwrap_or_default();
        let depths = || positions(size).zip(depths.iter().copied());
        for (pixel, depth) in depths().filter(|&(pixel, _)| viewport_at(pixel).is_none()) {
            assert!((depth - OUTSIDE_DEPTH.depth).abs() < 1e-5, "{what}: the depth at {pixel:?} is {depth}");
        }
        depths()
            .filter(|&(pixel, _)| viewport_at(pixel) == self.viewports.last())
            .map(|(_, depth)| depth)
            .collect()
    }
}
