//! One camera's picture on one target.

use ash::vk;

use crate::{Color, HostImage, HostMemory, IdImage, KeyColor, Matrix, TargetId};

/// Who draws the parts' art.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Art {
    /// We do, in the `opaque` and `transparent` passes.
    #[default]
    Ours,
    /// The host has drawn it all. Distance lines go round it in one composite; stencil lines rely on
    /// the host's depth to stay behind it.
    HostBefore,
    /// The host draws it between our passes: opaque art before [`Pass::StencilOutline`](crate::Pass),
    /// blended art after [`Pass::DistanceComposite`](crate::Pass), which then writes the depth of solid
    /// line pixels. Rims and glows follow in `distance-composite-blend`, where glass does not tint them.
    HostBetween,
}

/// Where and how to draw a [`DrawList`](crate::DrawList). A frame may have any number of views.
///
/// ```
/// # use ash_outline::{ash::vk, *};
/// /// Lines round a 3D scene that the host has drawn, on a target whose format has a depth.
/// fn after_the_scene(target: TargetId, [color, depth]: [HostImage; 2], camera: Matrix) -> View<'static> {
///     let mut view = View::new(target, [1920, 1080], color.leave_in(vk::ImageLayout::PRESENT_SRC_KHR));
///     view.depth = Some(depth);
///     view.view_projection = Some(camera);
///     view.art = Art::HostBefore;
///     view
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The images' formats.
    pub target: TargetId,
    /// The images' width and height, but for those that `render_size` describes.
    pub size: [u32; 2],
    /// Needs `COLOR_ATTACHMENT` usage, and `SAMPLED` for `key_color` in place on one sample.
    pub color: HostImage,
    /// Present exactly when the target's format has a depth. It needs `SAMPLED` usage, and
    /// `DEPTH_STENCIL_ATTACHMENT` with `depth_writes`.
    pub depth: Option<HostImage>,
    /// A single-sample image of the same format to resolve `color` into, with `COLOR_ATTACHMENT` usage.
    pub resolve: Option<HostImage>,
    /// The pixels that we may touch. All of them by default.
    pub viewport: Option<vk::Rect2D>,
    /// From the world to clip space, with depth from 0 to 1. By default, [`View::pixel_camera`] over the
    /// viewport.
    pub view_projection: Option<Matrix>,
    /// Whether clip-space y points up in `view_projection`, as with wgpu or a flipped viewport.
    pub y_up: bool,
    /// Clears the viewport to this colour first, and the host's depth too if we may write it.
    pub clear: Option<Color>,
    /// Multiplies sizes in pixels, such as a line's width: a window's scale factor. From 0.01 to 8.
    pub scale: f32,
    /// Seconds, for line functions.
    pub time: f32,
    /// Ours by default.
    pub art: Art,
    /// Runs the key-colour method last.
    pub key_color: Option<KeyColor>,
    /// A finished picture for `key_color` to read, which saves the copy that working in place costs. It has
    /// one sample, the target's size and encoding, and `SAMPLED` usage. It replaces the whole viewport.
    pub key_source: Option<HostImage>,
    /// Outlines an id image. The draw list must then have no distance lines of its own.
    pub ids: Option<IdImage<'a>>,
    /// Says that nothing needs the samples of `color` once they are resolved, so they need not be stored.
    pub discard_samples: bool,
    /// Gives each pass a render pass of its own. That is slower, but a tile-based GPU can time passes no other way.
    pub split_passes: bool,
    /// The size at which `depth`, `ids` and their depth were rendered, where that is less than `size`, as under FSR
    /// or DLSS. The picture starts at their top left, they may be larger than it, and `viewport` scales with it. Lines
    /// are drawn, and measured, in the target's pixels. It may change with every view.
    ///
    /// # In a frame with TAA or an upscaler
    /// Record us after it, on its output, and before bloom, tone mapping and the interface. Lines have no motion
    /// vectors, so before it they would smear. Give the ids and depth as they were rendered, this frame's `jitter`,
    /// and a `view_projection` without the jitter.
    ///
    /// - **Lines from geometry** are rasterised without jitter at the target's size, so they are exact and still.
    ///   Only where something covers them do they end to within a rendered pixel.
    /// - **Lines from ids** are smoothed, and on a curve lie within about a third of a pixel at half size. But one
    ///   frame's ids know each edge only to a rendered pixel, and we keep no history. So a level or upright edge moves
    ///   by up to half a rendered pixel with the jitter, corners are slightly rounded, and what is thinner than a
    ///   rendered pixel comes and goes. A line overlaps its art by up to half a rendered pixel, so that no gap opens.
    ///   For lines that are wholly still, give the geometry, or ids of [`full_size`](IdImage::full_size).
    ///
    /// With this or a jitter, the target has one sample and grants no `stencil_bits`. The depth is read once, by the
    /// first call that goes past [`SyncPoint::Cleared`](crate::SyncPoint::Cleared), and only `clear` and `line_depth`
    /// write it.
    pub render_size: Option<[u32; 2]>,
    /// How far the picture in `depth` and `ids` was moved right and down, in their own pixels, from -1 to 1. With y
    /// down, that is a projection which adds `2 * jitter / render_size` to x / w and y / w.
    pub jitter: [f32; 2],
    /// Writes the distance lines into `depth` once they are drawn, for depth of field and fog. It needs
    /// [`depth_writes`](crate::TargetFormat::depth_writes), and works with every [`Art`] and
    /// [`Occlusion`](crate::Occlusion).
    ///
    /// A pixel that a line covers by half or more, alpha included, gets that line's own depth, also where the line is
    /// drawn over something nearer. `hidden_color` and `hidden_fill` leave the depth of what covers them. Stencil lines
    /// write their depth without this, unless there is a `render_size` or a `jitter`.
    pub line_depth: bool,
    /// Where this view's working images go. By default we allocate them, and keep them from frame to frame.
    pub memory: Option<HostMemory>,
}

impl View<'_> {
    /// A 2D view of the whole image, which keeps what the image holds.
    pub fn new(target: TargetId, size: [u32; 2], color: HostImage) -> Self {
        Self {
            target,
            size,
            color,
            depth: None,
            resolve: None,
            viewport: None,
            view_projection: None,
            y_up: false,
            clear: None,
            scale: 1.0,
            time: 0.0,
            art: Art::Ours,
            key_color: None,
            key_source: None,
            ids: None,
            discard_samples: false,
            split_passes: false,
            render_size: None,
            jitter: [0.0; 2],
            line_depth: false,
            memory: None,
        }
    }

    /// With all that its fields imply.
    pub(crate) fn completed(&self) -> Self {
        Self { ids: self.ids.map(|ids| ids.beside(self.depth)), ..*self }
    }

    /// A 2D camera that shows `size` units from the origin at the top left. y points down, and z runs from
    /// -2048 (near, depth 0) to 2048 (far, depth 1).
    pub fn pixel_camera([width, height]: [f32; 2]) -> Matrix {
        [
            [2.0 / width, 0.0, 0.0, 0.0],
            [0.0, 2.0 / height, 0.0, 0.0],
            [0.0, 0.0, 1.0 / 4096.0, 0.0],
            [-1.0, -1.0, 0.5, 1.0],
        ]
    }
}
