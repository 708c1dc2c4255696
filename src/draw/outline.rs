//! The styles of the three methods.

use crate::{
    Color, Result,
    error::{require, within},
    limits,
};

/// How a character's line is found. The third method, [`KeyColor`], belongs to a whole view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Round and smooth at any width, with every style.
    #[default]
    Distance,
    /// Nine alpha taps through the stencil buffer: hard, opaque, and best when thin.
    Stencil,
}

/// What [`Outline::width`] is measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Target pixels, times [`View::scale`](crate::View::scale).
    #[default]
    Pixels,
    /// Texels of the art, so that the line scales with it. A hard line keeps to the texel grid.
    Texels,
    /// Fractions of each texture's size.
    Uv,
    /// World units, so that the line shrinks with distance.
    World,
}

/// How far behind its character a line lies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ZBias {
    /// A distance line round a solid follows its surface. Any other lies just behind the rearmost part, and
    /// in front of whatever that part covers.
    #[default]
    Auto,
    /// World units behind each part (stencil), or behind the rearmost part (distance).
    World(f32),
}

/// Which side of the silhouette's edge a distance line takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// Round the art.
    #[default]
    Outside,
    /// On the art.
    Inside,
    /// Half on each side.
    Center,
}

/// What can hide a distance line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occlusion {
    /// Whatever is nearer than the line.
    #[default]
    Depth,
    /// Opaque scenery hides the line only by hiding the art that casts it.
    Source,
    /// Nothing.
    None,
}

/// The shape of a line round a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Corners {
    /// An arc. In [`Unit::Texels`], a one-texel line leaves the corner texel out.
    #[default]
    Round,
    /// A right angle, upright on the screen.
    Square,
}

/// Between which pieces of a character a line runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Borders {
    /// Between none.
    #[default]
    None,
    /// Between any two parts, or two ids.
    Part,
    /// Between two [materials](crate::Part::material).
    Material,
}

/// A character's line. The fields from `cutoff` on apply to [`Method::Distance`] alone.
///
/// ```
/// use ash_outline::{Color, Outline};
/// let mut glow = Outline::distance(24.0, Color::hex(0x66ccff));
/// glow.softness = 1.0;
/// assert!(glow.check().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// Distance by default.
    pub method: Method,
    /// In `unit`, from 0 to [`limits::LINE_WIDTH`], or to [`limits::WORLD_LENGTH`] in world units.
    pub width: f32,
    /// The least width in pixels, whatever the unit. 0 by default.
    pub min_width: f32,
    /// The most width in pixels, whatever the unit. It is not below `min_width`.
    pub max_width: Option<f32>,
    /// The stencil method ignores its alpha.
    pub color: Color,
    /// Pixels by default.
    pub unit: Unit,
    /// Automatic by default.
    pub z_bias: ZBias,
    /// Round by default.
    pub corners: Corners,
    /// 0 for a flat colour. Any other value goes to the line function of the renderer's
    /// [`Shaders`](crate::Shaders), which then colours the line.
    pub effect: u32,
    /// The alpha from which a part counts as silhouette: above 0, at most 1, and 0.5 by default.
    pub cutoff: f32,
    /// A smooth rim (the default), or hard pixels.
    pub antialias: bool,
    /// Backs the whole silhouette with the line's colour.
    pub fill: bool,
    /// Space between the art and the line, in `unit`.
    pub gap: f32,
    /// The share of the width that fades out, 0 to 1.
    pub softness: f32,
    /// Outside by default.
    pub side: Side,
    /// Moves the line right and down by whole pixels. Without a gap it is filled, as a drop shadow.
    pub offset: [f32; 2],
    /// The line's colour where something covers it.
    pub hidden_color: Option<Color>,
    /// The silhouette's colour where something covers it.
    pub hidden_fill: Option<Color>,
    /// Draws a line where a solid passes in front of itself, on the farther surface. It has its full width from a step
    /// of this many world units, and tapers to nothing at half of that.
    pub inner: Option<f32>,
    /// Draws a line along the edges where a solid's faces meet at more than this many degrees, above 0 and below 180.
    pub crease: Option<f32>,
    /// Draws a line where two pieces meet on screen.
    pub borders: Borders,
    /// The whole width of those three, in `unit`. By default it is `width`.
    pub inner_width: Option<f32>,
    /// Their colour. By default it is `color`.
    pub inner_color: Option<Color>,
    /// Multiplies each stretch of line by the unlit colour of the art that casts it, by this share from 0 to 1.
    pub art_color: f32,
    /// By depth by default.
    pub occlusion: Occlusion,
}

impl Default for Outline {
    /// A white distance line, 4 pixels wide.
    fn default() -> Self {
        Self::distance(4.0, Color::WHITE)
    }
}

impl Outline {
    pub(crate) fn has_xray(&self) -> bool {
        self.hidden_color.is_some() || self.hidden_fill.is_some()
    }

    /// A distance line, `width` pixels wide.
    pub fn distance(width: f32, color: Color) -> Self {
        Self {
            method: Method::Distance,
            width,
            min_width: 0.0,
            max_width: None,
            color,
            unit: Unit::Pixels,
            z_bias: ZBias::Auto,
            corners: Corners::Round,
            effect: 0,
            cutoff: 0.5,
            antialias: true,
            fill: false,
            gap: 0.0,
            softness: 0.0,
            side: Side::Outside,
            offset: [0.0; 2],
            hidden_color: None,
            hidden_fill: None,
            inner: None,
            crease: None,
            borders: Borders::None,
            inner_width: None,
            inner_color: None,
            art_color: 0.0,
            occlusion: Occlusion::Depth,
        }
    }

    /// A stencil line, `width` pixels wide.
    pub fn stencil(width: f32, color: Color) -> Self {
        Self { method: Method::Stencil, ..Self::distance(width, color) }
    }

    /// Names the first field that is out of range. Recording a view makes the same check.
    pub fn check(&self) -> Result<()> {
        let longest = if self.unit == Unit::World { limits::WORLD_LENGTH } else { limits::LINE_WIDTH };
        within("width", self.width, 0.0, longest)?;
        within("gap", self.gap, 0.0, longest)?;
        within("min_width", self.min_width, 0.0, limits::LINE_WIDTH)?;
        if let Some(most) = self.max_width {
            within("max_width", most, self.min_width, limits::LINE_WIDTH)?;
        }
        if let Some(step) = self.inner {
            require(step > 0.0 && step <= limits::WORLD_LENGTH, || {
                format!("inner is {step}, and must be above 0 and at most {}", limits::WORLD_LENGTH)
            })?;
        }
        if let Some(angle) = self.crease {
            require(angle > 0.0 && angle < 180.0, || {
                format!("crease is {angle}, and must be above 0 and below 180")
            })?;
        }
        within("inner_width", self.inner_width.unwrap_or(0.0), 0.0, longest)?;
        within("art_color", self.art_color, 0.0, 1.0)?;
        within("softness", self.softness, 0.0, 1.0)?;
        require(self.cutoff > 0.0 && self.cutoff <= 1.0, || {
            format!("cutoff is {}, and must be above 0 and at most 1", self.cutoff)
        })?;
        for axis in self.offset {
            within("offset", axis, -limits::LINE_WIDTH, limits::LINE_WIDTH)?;
        }
        if let ZBias::World(bias) = self.z_bias {
            require(bias.is_finite(), || format!("z_bias is {bias}, and must be a finite number"))?;
        }
        let finite = self.color.is_finite()
            && self.inner_color.is_none_or(Color::is_finite)
            && self.hidden_color.is_none_or(Color::is_finite)
            && self.hidden_fill.is_none_or(Color::is_finite);
        require(finite, || "a line's color is not finite".into())
    }
}

/// The key-colour method: a line wherever the finished picture passes from background to anything else.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyColor {
    /// The background's colour. With `None`, background is where alpha is below `bias`.
    pub key: Option<Color>,
    /// How near to `key` counts as background, as a distance in sRGB-encoded RGB. 0.01 by default.
    pub bias: f32,
    /// How far away the four neighbours are, in pixels, rounded after [`View::scale`](crate::View::scale).
    pub size: f32,
    /// The line's colour.
    pub color: Color,
    /// Gives alpha 0 to background pixels that did not become line.
    pub transparent: bool,
    /// As [`Outline::effect`].
    pub effect: u32,
}

impl KeyColor {
    /// A line of `color` round everything that is not `key`, with `size` 1.
    pub fn new(key: Option<Color>, color: Color) -> Self {
        Self { key, bias: 0.01, size: 1.0, color, transparent: false, effect: 0 }
    }

    /// Names the first field that is out of range. Recording a view makes the same check.
    pub fn check(&self) -> Result<()> {
        within("size", self.size, 0.0, limits::LINE_WIDTH)?;
        within("bias", self.bias, 0.0, 2.0)?;
        let finite = self.color.is_finite() && self.key.is_none_or(Color::is_finite);
        require(finite, || "the key colour or its line's color is not finite".into())
    }
}
