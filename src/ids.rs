//! Silhouettes that the host has rendered, in whichever image it has them.

use ash::vk::{self, Format};

use crate::{HostImage, Outline, PieceStyle, gpu::format};

/// Silhouettes that the host has rendered, to outline by the distance method.
///
/// The image has the view's [`render_size`](crate::View::render_size) and `SAMPLED` usage. Its format says where a
/// pixel's id is:
///
/// | Format | The id is |
/// |---|---|
/// | `R8_UINT`, `R16_UINT`, `R32_UINT` | the texel's [`bits`](Self::bits) |
/// | Any with a stencil | the stencil's `bits`. The image may be the view's own depth |
/// | Depth alone, or with a stencil and no `bits` | 1 wherever the depth is not the farthest. It is its own [`depth`](Self::depth) |
/// | `R8_UNORM` | the byte. With one style and no `entities`, 1 wherever the mask is set, and its edge may be anti-aliased |
/// | `R32_SFLOAT` | the one that a shader gave to `ashOutlineMaskDepth` of [`MaskPass::GLSL`](crate::MaskPass::GLSL), which keeps a cut-out's edge exact |
///
/// 0 is empty, and id `n` takes `styles[n - 1]`; an id past the table counts as empty. For ids that are not small
/// numbers, give [`entities`](Self::entities).
///
/// With depth and a [camera](crate::View::view_projection), lines follow the surfaces of their ids. With the default 2D
/// one, each stretch lies at the depth of its own edge. Without any depth, lower ids are in front.
///
/// ```
/// # use ash_outline::{ash::vk, *};
/// # unsafe fn frame(renderer: &mut Renderer, commands: vk::CommandBuffer, target: TargetId, [color, ids]: [HostImage; 2]) -> Result<()> {
/// let styles = [Outline::distance(4.0, Color::hex(0xffa000)), Outline::distance(2.0, Color::WHITE)];
/// // A rider and a horse are selected together, and a chest is under the pointer.
/// let entities = [(0x5eed_0001, 0), (0x5eed_0002, 0), (0xc0ff_ee00, 1)];
/// let mut ids = IdImage::new(ids, vk::Format::R32_UINT, &styles);
/// ids.entities = Some(&entities);
///
/// let mut view = View::new(target, [1920, 1080], color);
/// view.ids = Some(ids);
/// // SAFETY: `commands` is recording outside a render pass, and both images outlive the frame.
/// unsafe { renderer.record(commands, &view, &DrawList::new()) }
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IdImage<'a> {
    /// The ids.
    pub image: HostImage,
    /// Their format.
    pub format: Format,
    /// The style table, of at most [`limits::DISTANCE_LINES`](crate::limits::DISTANCE_LINES) distance lines.
    pub styles: &'a [Outline],
    /// The bits of an integer or a stencil that hold the id, which counts from the lowest of them. All by default.
    pub bits: u32,
    /// Whether the image has as many samples as the view's depth. Otherwise (the default) it has one.
    pub multisampled: bool,
    /// Says that the ids and their own `depth` have the target's size and no jitter, whatever the view's depth has.
    /// Their lines then stand still under TAA or an upscaler. False by default.
    pub full_size: bool,
    /// The ids' own depth and its format, for ids that were drawn apart from what covers them. That is what
    /// `hidden_color` and `hidden_fill` need. It has the ids' sample count and `SAMPLED` usage, and the view must
    /// have a depth image too. For a custom depth whose stencil has the ids, it is `image` again.
    pub depth: Option<(HostImage, Format)>,
    /// More lines for some ids, each behind those before it, as [`DrawList::add_outline`](crate::DrawList::add_outline).
    pub stacked: &'a [(u32, Outline)],
    /// The ids that [block x-ray](crate::Character::blocks_xray).
    pub blocks_xray: &'a [u32],
    /// For an image of the engine's own ids: pairs of any 32-bit id, 0 included, and an index into `styles`, from 0. Up to
    /// [`limits::ENTITIES`](crate::limits::ENTITIES), in any order. Every other id is empty, and the CPU's work follows
    /// the number of pairs.
    ///
    /// Ids with the same index share one outline, as the meshes of one object do. Repeat a style to keep two
    /// objects apart. An id that is listed twice takes its first pair. `stacked` and `blocks_xray` then name a listed
    /// id, and hold for all that share its outline.
    pub entities: Option<&'a [(u32, u32)]>,
    /// A rectangle of the image that holds every outlined id, such as the selection's bounds on screen. Time and memory
    /// then follow it. What lies outside is never read, and counts as empty.
    pub bounds: Option<vk::Rect2D>,
    /// The materials and the styles of some ids that share an outline, as pieces of one character.
    pub pieces: &'a [IdPiece],
    /// For [`Outline::crease`]: the surfaces' normals as x, y and z in any one space, from 0 to 1 in a `UNORM` format.
    /// Without them, creases come from depth, which shows a smooth surface's facets. They have the ids' size and sample
    /// count, and `SAMPLED` usage.
    pub normals: Option<(HostImage, Format)>,
    /// For [`Outline::art_color`]: the art's colours, in any format that a target may have, and otherwise as `normals`.
    pub colors: Option<(HostImage, Format)>,
}

/// One id among those that share an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IdPiece {
    /// As in the image.
    pub id: u32,
    /// Any number, for [`Borders::Material`](crate::Borders::Material). 0 by default, as for an id that is no piece.
    pub material: u32,
    /// An id has no coordinates, and so takes no width map.
    pub style: PieceStyle,
}

impl IdPiece {
    /// With no style of its own.
    pub fn new(id: u32) -> Self {
        Self { id, material: 0, style: PieceStyle::default() }
    }
}

impl<'a> IdImage<'a> {
    /// An id image with one sample.
    pub fn new(image: HostImage, format: Format, styles: &'a [Outline]) -> Self {
        Self {
            image,
            format,
            styles,
            bits: u32::MAX,
            multisampled: false,
            full_size: false,
            depth: None,
            stacked: &[],
            blocks_xray: &[],
            entities: None,
            bounds: None,
            pieces: &[],
            normals: None,
            colors: None,
        }
    }

    /// `None` for a format that holds no ids.
    pub(crate) fn texels(&self) -> Option<IdTexels> {
        let is_own_depth = self.depth.is_some_and(|(depth, _)| depth.is_same_as(&self.image));
        Some(match self.format {
            Format::R8_UINT | Format::R16_UINT | Format::R32_UINT | Format::S8_UINT => IdTexels::Integers,
            Format::R8_UNORM if self.styles.len() == 1 && self.entities.is_none() => IdTexels::Coverage,
            Format::R8_UNORM => IdTexels::Bytes,
            Format::R32_SFLOAT => IdTexels::Keys,
            _ if self.integer_bits() != 0 && !is_own_depth => IdTexels::Integers,
            depth => format::depth_step(depth).map(|_| IdTexels::Depths)?,
        })
    }

    /// Those of `bits` that the format has.
    pub(crate) fn integer_bits(&self) -> u32 {
        self.bits
            & match self.format {
                Format::R32_UINT => u32::MAX,
                Format::R16_UINT => 0xffff,
                Format::R8_UINT => 0xff,
                other if format::has_stencil(other) => 0xff,
                _ => 0,
            }
    }

    /// With what follows from the view's depth image.
    pub(crate) fn beside(mut self, depth: Option<HostImage>) -> Self {
        if let Some(depth) = depth {
            self.multisampled |= depth.is_same_as(&self.image);
            if self.texels() == Some(IdTexels::Depths) {
                self.depth.get_or_insert((self.image, self.format));
            }
        }
        self
    }

    /// The ids, their depth, their normals and their colours.
    pub(crate) fn images(&self) -> [Option<(HostImage, Format)>; 4] {
        [Some((self.image, self.format)), self.depth, self.normals, self.colors]
    }
}

/// How the shaders get from a texel to its id. `ids.glsl` has the same.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IdTexels {
    Integers,
    /// With or without a stencil.
    Depths,
    Bytes,
    Coverage,
    Keys,
}
