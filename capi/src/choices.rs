//! The enums that C passes in. Their values are fixed for ever.
//!
//! C may pass any number, so no field or parameter has one of these types. It has the `u32` alias of the same
//! name in [`raw`], which cbindgen takes for the enum, and [`decode`] checks it.

use crate::error::{AshOutlineResult, Result};

/// How a character's line is found. The third method, AshOutlineKeyColor, belongs to a whole view.
#[repr(u32)]
pub enum AshOutlineMethod {
    /// Round and smooth at any width, with every style.
    Distance = 0,
    /// Nine alpha taps through the stencil buffer: hard, opaque, and best when thin.
    Stencil = 1,
}

/// What a line's width is measured in.
#[repr(u32)]
pub enum AshOutlineUnit {
    /// Target pixels, times the view's scale.
    Pixels = 0,
    /// Texels of the art, so that the line scales with it.
    Texels = 1,
    /// Fractions of each texture's size.
    Uv = 2,
    /// World units, so that the line shrinks with distance.
    World = 3,
}

/// The shape of a line round a corner.
#[repr(u32)]
pub enum AshOutlineCorners {
    /// An arc.
    Round = 0,
    /// A right angle, upright on the screen.
    Square = 1,
}

/// Between which pieces of a character a line runs.
#[repr(u32)]
pub enum AshOutlineBorders {
    /// Between none.
    None = 0,
    /// Between any two parts, or two ids.
    Part = 1,
    /// Between two materials.
    Material = 2,
}

/// Which side of the silhouette's edge a distance line takes.
#[repr(u32)]
pub enum AshOutlineSide {
    /// Round the art.
    Outside = 0,
    /// On the art.
    Inside = 1,
    /// Half on each side.
    Center = 2,
}

/// The end of a stage of a view, in order. Each keeps its meaning in later versions, whatever passes the stage then
/// has. ash_outline_finish ends the last stage, with the overlay, the resolve, the line depth and the key colour.
#[repr(u32)]
pub enum AshOutlineSyncPoint {
    /// Assets are uploaded, and the view is cleared. We have not read the host's ids or depth. Draw opaque art next.
    Cleared = 0,
    /// Our opaque parts and the stencil lines are drawn, and the host's stencil bits are zero again.
    Opaque = 1,
    /// The distance lines that depth can hide are drawn. With ASH_OUTLINE_ART_HOST_BETWEEN that is their solid
    /// pixels: draw blended art next.
    Lines = 2,
    /// Our blended parts are drawn, and all rims and glows. Lines that nothing hides are still to come.
    Blended = 3,
}

/// What can hide a distance line.
#[repr(u32)]
pub enum AshOutlineOcclusion {
    /// Whatever is nearer than the line.
    Depth = 0,
    /// Opaque scenery hides the line only by hiding the art that casts it.
    Source = 1,
    /// Nothing.
    None = 2,
}

/// A part's shape.
#[repr(u32)]
pub enum AshOutlineGeometry {
    /// A quad from the origin to the texture's (or the region's) size in texels, or else one unit square.
    Sprite = 0,
    /// The part's `mesh`.
    Mesh = 1,
    /// The part's `posed` vertices.
    Posed = 2,
    /// A silhouette within the part's bounds, which the view's `draw_silhouettes` draws. It is for flat art:
    /// under a 3D camera, bounds with a volume are refused.
    HostDrawn = 3,
    /// The same, drawn with its depth by a pipeline for ash_outline_surface_pass. Take this for 3D. A character
    /// cannot have both kinds.
    HostSurface = 4,
}

/// How a part meets what is behind it. The factors are (source, destination), on premultiplied colour.
#[repr(u32)]
pub enum AshOutlineBlend {
    /// (1, 1 - source alpha).
    Alpha = 0,
    /// (1, 1). Makes no line.
    Additive = 1,
    /// (1 - destination, 1). Makes no line.
    SoftAdditive = 2,
    /// (destination, 1 - source alpha). Makes no line.
    Multiply = 3,
    /// Ignores alpha and writes depth.
    Opaque = 4,
    /// Opaque where alpha reaches the part's `alpha_cutoff`, and absent elsewhere.
    Masked = 5,
}

/// How texels are read.
#[repr(u32)]
pub enum AshOutlineFilter {
    /// Bilinear, and trilinear when shrunk.
    Linear = 0,
    /// The nearest texel, without mipmaps.
    Nearest = 1,
}

/// What a mesh reads outside 0 to 1 on one texture axis. A part with a region always clamps.
#[repr(u32)]
pub enum AshOutlineWrap {
    /// The edge texel.
    Clamp = 0,
    /// The texture again.
    Repeat = 1,
    /// The texture again, mirrored each time.
    Mirror = 2,
}

/// How a part takes the list's lights.
#[repr(u32)]
pub enum AshOutlineShading {
    /// Not at all.
    Unlit = 0,
    /// By distance alone, whichever way it faces: for 2D art.
    Lit = 1,
    /// By distance and by its normals: for 3D.
    Shaded = 2,
    /// Unlit, and all in the tint's colour: the texture and the vertices give only their alpha.
    Silhouette = 3,
}

/// A kind of light.
#[repr(u32)]
pub enum AshOutlineLightKind {
    /// Reaches every surface alike.
    Ambient = 0,
    /// Parallel rays that travel along `vector`.
    Directional = 1,
    /// Shines from `vector`, and fades to nothing at `range`.
    Point = 2,
}

/// What the colour values in an image mean, which is also the space that blending happens in.
#[repr(u32)]
pub enum AshOutlineEncoding {
    /// For a target, gamma with a UNORM format and otherwise linear. For a lent texture, linear.
    Default = 0,
    /// Linear light: sRGB formats, which convert by themselves, and floating-point ones.
    Linear = 1,
    /// sRGB-encoded values: UNORM formats, as a rule.
    Gamma = 2,
}

/// Who draws the parts' art.
#[repr(u32)]
pub enum AshOutlineArt {
    /// We do.
    Ours = 0,
    /// The host has drawn it all.
    HostBefore = 1,
    /// The host draws it between our passes: opaque art before ASH_OUTLINE_PASS_STENCIL_OUTLINE, and blended
    /// art after ASH_OUTLINE_PASS_DISTANCE_COMPOSITE.
    HostBetween = 2,
}

pub trait Choice: Sized {
    const NAME: &str;
    fn from_raw(raw: u32) -> Option<Self>;
}

pub fn decode<C: Choice>(field: &str, raw: u32) -> Result<C> {
    let unknown = || AshOutlineResult::Invalid.because(format!("{field} is {raw}, which is no {}", C::NAME));
    C::from_raw(raw).ok_or_else(unknown)
}

/// After `=>` comes the core's enum, where it has the same variants.
macro_rules! choices {
    ($($name:ident $variants:tt $(=> $core:ident)?,)*) => {
        pub mod raw {
            $(pub type $name = u32;)*
            pub type AshOutlinePass = u32;
        }
        $(choices!(@one $name $variants $($core)?);)*
    };
    (@one $name:ident [$($variant:ident)*] $core:ident) => {
        choices!(@impl $name [$($variant)*] ash_outline::$core);
    };
    (@one $name:ident [$($variant:ident)*]) => {
        choices!(@impl $name [$($variant)*] $name);
    };
    (@impl $name:ident [$($variant:ident)*] $decoded:ty) => {
        impl Choice for $decoded {
            const NAME: &str = stringify!($name);
            fn from_raw(raw: u32) -> Option<Self> {
                None$(.or((raw == $name::$variant as u32).then_some(Self::$variant)))*
            }
        }
    };
}

choices! {
    AshOutlineMethod [Distance Stencil] => Method,
    AshOutlineUnit [Pixels Texels Uv World] => Unit,
    AshOutlineCorners [Round Square] => Corners,
    AshOutlineBorders [None Part Material] => Borders,
    AshOutlineSide [Outside Inside Center] => Side,
    AshOutlineOcclusion [Depth Source None] => Occlusion,
    AshOutlineFilter [Linear Nearest] => Filter,
    AshOutlineWrap [Clamp Repeat Mirror] => Wrap,
    AshOutlineShading [Unlit Lit Shaded Silhouette] => Shading,
    AshOutlineArt [Ours HostBefore HostBetween] => Art,
    AshOutlineSyncPoint [Cleared Opaque Lines Blended] => SyncPoint,
    AshOutlineGeometry [Sprite Mesh Posed HostDrawn HostSurface],
    AshOutlineBlend [Alpha Additive SoftAdditive Multiply Opaque Masked],
    AshOutlineLightKind [Ambient Directional Point],
    AshOutlineEncoding [Default Linear Gamma],
}

pub fn encoding(raw: raw::AshOutlineEncoding) -> Result<Option<ash_outline::Encoding>> {
    Ok(match decode("encoding", raw)? {
        AshOutlineEncoding::Default => None,
        AshOutlineEncoding::Linear => Some(ash_outline::Encoding::Linear),
        AshOutlineEncoding::Gamma => Some(ash_outline::Encoding::Gamma),
    })
}

/// "None", for an index or an offset.
pub const ASH_OUTLINE_NONE: u32 = 0xffff_ffff;

pub fn optional(value: u32) -> Option<u32> {
    (value != ASH_OUTLINE_NONE).then_some(value)
}
