//! One camera's picture on one target.

use ash::vk;

use crate::{Color, HostImage, KeyColor, Matrix, Outline, TargetId};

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

/// Silhouettes that the host rendered as ids, to outline by the distance method.
///
/// The image has the target's size, `SAMPLED` usage, and the format `R8_UINT`, `R16_UINT` or `R32_UINT`.
/// 0 is empty, and id `n` takes `styles[n - 1]`; an id past the table counts as empty.
///
/// With depth and [`View::view_projection`], lines follow the surfaces of their ids. With the default 2D camera, each
/// lies just behind the farthest depth that its id shows. Without any depth, lower ids are in front.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IdImage<'a> {
    /// The ids.
    pub image: HostImage,
    /// Their format.
    pub format: vk::Format,
    /// The style table, of at most [`limits::DISTANCE_LINES`](crate::limits::DISTANCE_LINES) distance lines.
    pub styles: &'a [Outline],
    /// Whether the image has the target's sample count. Otherwise (the default) it has one sample.
    pub multisampled: bool,
    /// The ids' own depth and its format, for ids that were drawn apart from what covers them. That is what
    /// `hidden_color` and `hidden_fill` need. It has the ids' sample count and `SAMPLED` usage, and the view must
    /// have a depth image too.
    pub depth: Option<(HostImage, vk::Format)>,
    /// More lines for some ids, each behind those before it, as [`DrawList::add_outline`](crate::DrawList::add_outline).
    pub stacked: &'a [(u32, Outline)],
    /// The ids that [block x-ray](crate::Character::blocks_xray).
    pub blocks_xray: &'a [u32],
}

impl<'a> IdImage<'a> {
    /// An id image with one sample.
    pub fn new(image: HostImage, format: vk::Format, styles: &'a [Outline]) -> Self {
        Self { image, format, styles, multisampled: false, depth: None, stacked: &[], blocks_xray: &[] }
    }
}

/// Where and how to draw a [`DrawList`](crate::DrawList). A frame may have any number of views.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The images' formats.
    pub target: TargetId,
    /// The images' width and height.
    pub size: [u32; 2],
    /// Needs `COLOR_ATTACHMENT` usage, and `SAMPLED` for `key_color` in place on one sample.
    pub color: HostImage,
    /// Present exactly when the target's format has a depth. It needs `SAMPLED` usage, and
    /// `DEPTH_STENCIL_ATTACHMENT` with `depth_writes`. Where the host also grants stencil bits, `SAMPLED` is
    /// needed only for `ids`, [`Occlusion::Source`](crate::Occlusion::Source) and
    /// [`depth_sampled`](crate::TargetFormat::depth_sampled).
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
        }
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
