//! The host's images, and the conventions that it draws by.

use ash::vk;

use crate::assets::slots::slot_id;

slot_id!(
    /// The pipelines for one [`TargetFormat`], from [`Renderer::add_target`](crate::Renderer::add_target).
    TargetId
);

/// What a shader's colour values mean on an image, which is also the space that blending happens in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Linear light: sRGB formats, which convert by themselves, and floating-point ones.
    Linear,
    /// sRGB-encoded values: UNORM formats, as a rule.
    Gamma,
}

bitflags::bitflags! {
    /// What a host will draw on a target. Combine these with `|`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Uses: u32 {
        /// Nothing in particular.
        const NOTHING = 0;
        /// Whatever this release or a later one can draw.
        const EVERYTHING = u32::MAX;
        /// The parts' art, with [`Art::Ours`](crate::Art::Ours).
        const ART = 1;
        /// Stencil lines.
        const STENCIL = 2;
        /// Distance lines round the draw list's parts.
        const DISTANCE = 4;
        /// The key-colour method.
        const KEY_COLOR = 8;
        /// An id image with the default 2D camera, or with no depth.
        const FLAT_IDS = 16;
        /// An id image with depth and a camera.
        const SOLID_IDS = 32;
        /// Characters whose art fades, and stencil lines without their art.
        const FADING = 64;
        /// With any of the above: views with a [`render_size`](crate::View::render_size) or a jitter.
        const RENDER_SIZE = 128;
        /// Views with [`line_depth`](crate::View::line_depth).
        const LINE_DEPTH = 256;
        /// With distance lines or ids: inner lines, creases, borders, styles for pieces, and colour from the art.
        const LINE_ART = 512;
    }
}

/// Everything about a target that pipelines depend on. Its size and its images may change with every view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetFormat {
    /// The colour view's format: any that the device can blend to. It holds premultiplied alpha.
    pub color: vk::Format,
    /// `None`, the default, means gamma for a UNORM format and linear for the others.
    pub encoding: Option<Encoding>,
    /// Of the colour and the depth image. One by default.
    pub samples: vk::SampleCountFlags,
    /// The depth's own count, where `color` has been resolved to one sample, as after tone mapping. Such a target takes
    /// distance lines round the host's art, and the key colour. It has no `depth_writes`. `None` by default.
    pub depth_samples: Option<vk::SampleCountFlags>,
    /// The format of the host's depth image. With `None`, the default, we use one of our own.
    pub depth: Option<vk::Format>,
    /// Whether we may write the host's depth: with opaque parts, stencil lines and
    /// [`line_depth`](crate::View::line_depth). False by default.
    pub depth_writes: bool,
    /// The host's stencil bits that we may use. They are zero on entry, and we zero them again.
    /// With none (the default), or without `depth_writes`, we work on a private copy of its depth.
    pub stencil_bits: u8,
    /// What the stencil method marks with, within `stencil_bits`. 5 by default, or all the granted bits
    /// where they have none of its bits.
    pub stencil_reference: u8,
    /// Whether depth 1 is near and 0 is far.
    pub reverse_z: bool,
    /// What to build pipelines for at once: everything, by default. The first view that needs any other builds it,
    /// which makes that frame slow.
    pub uses: Uses,
}

impl TargetFormat {
    /// One sample of this format, and no depth from the host.
    pub fn new(color: vk::Format) -> Self {
        Self {
            color,
            encoding: None,
            samples: vk::SampleCountFlags::TYPE_1,
            depth_samples: None,
            depth: None,
            depth_writes: false,
            stencil_bits: 0,
            stencil_reference: 5,
            reverse_z: false,
            uses: Uses::EVERYTHING,
        }
    }
}

/// An image of the host's. We keep neither handle after the frame, so they may recur or change freely.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HostImage {
    /// The image.
    pub image: vk::Image,
    /// A 2D view of one level and layer, with every aspect of its format.
    pub view: vk::ImageView,
    /// The layout that it is in when the view's first command runs. `UNDEFINED` discards its contents.
    pub entry_layout: vk::ImageLayout,
    /// The layout that each recording call leaves it in.
    pub exit_layout: vk::ImageLayout,
    /// The level that `view` shows. 0 by default.
    pub mip_level: u32,
    /// The layer that `view` shows. 0 by default.
    pub array_layer: u32,
}

impl HostImage {
    /// An image that we find in `layout` and leave in it.
    pub fn new(image: vk::Image, view: vk::ImageView, layout: vk::ImageLayout) -> Self {
        Self { image, view, entry_layout: layout, exit_layout: layout, mip_level: 0, array_layer: 0 }
    }

    /// The same image, left in another layout.
    #[must_use]
    pub fn leave_in(self, exit_layout: vk::ImageLayout) -> Self {
        Self { exit_layout, ..self }
    }

    /// Null handles, as a view that is only measured has, are the same as no others.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let place = |it: &Self| (it.image, it.mip_level, it.array_layer);
        self.image != vk::Image::null() && place(self) == place(other)
    }
}

/// Device memory of the host's for one view's working images, of the size that
/// [`Renderer::memory_needs`](crate::Renderer::memory_needs) gives.
///
/// We use it from the view's first command to its last, and set a barrier on each side. Before and after, it may hold
/// anything, so it can alias the host's transient images or serve the next view, but no image that this view is given.
/// It stays allocated until the frame completes. We keep no handle after that, so it may change with every view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HostMemory {
    /// Not dedicated to another resource.
    pub memory: vk::DeviceMemory,
    /// The index of the type that it was allocated from.
    pub memory_type: u32,
    /// Where our range starts: a multiple of the alignment that we ask for. 0 by default.
    pub offset: u64,
    /// Of our range, in bytes. A view that needs more fails with [`Error::Limit`](crate::Error::Limit).
    pub size: u64,
}

impl HostMemory {
    /// The first `size` bytes of an allocation.
    pub fn new(memory: vk::DeviceMemory, memory_type: u32, size: u64) -> Self {
        Self { memory, memory_type, offset: 0, size }
    }
}
