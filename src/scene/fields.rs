//! The one table of a line's fields. Scene files, saving, the viewer and the flags all follow it.

use std::ops::RangeInclusive;

use super::{
    error::{Error, Result},
    limits::NUMBER,
    style::same_word,
};
use crate::{
    Borders, Color, Corners, Occlusion, Outline, Side, Unit, ZBias,
    limits::{LINE_WIDTH, WORLD_LENGTH},
};

/// What an [`OutlineField`] holds, and so which control suits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// A [`FieldValue::Flag`].
    Flag,
    /// A [`FieldValue::Whole`].
    Whole,
    /// A [`FieldValue::Number`] in the line's own unit.
    Length,
    /// A [`FieldValue::Number`] of pixels.
    Pixels,
    /// A [`FieldValue::Number`] of world units.
    World,
    /// A [`FieldValue::Number`] of degrees.
    Angle,
    /// A [`FieldValue::Number`] of at most 1.
    Share,
    /// A [`FieldValue::Pair`] of pixels.
    Pair,
    /// A [`FieldValue::Color`].
    Color,
    /// A [`FieldValue::Word`] among these.
    Choice(&'static [&'static str]),
}

/// The value of an [`OutlineField`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldValue {
    /// On or off.
    Flag(bool),
    /// A whole number.
    Whole(u32),
    /// A number.
    Number(f32),
    /// x and y.
    Pair([f32; 2]),
    /// A colour.
    Color(Color),
    /// A choice, or the field's [`unset`](OutlineField::unset) word.
    Word(&'static str),
}

/// One field of [`Outline`], for a tool that treats them all alike.
///
/// ```
/// use ash_outline::{Outline, scene::{FieldValue, OutlineField}};
/// let gap = OutlineField::all().iter().find(|field| field.key == "gap").unwrap();
/// let mut outline = Outline::default();
/// gap.set(&mut outline, FieldValue::Number(2.0)).unwrap();
/// assert_eq!(outline.gap, 2.0);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OutlineField {
    /// Its name in Rust, in C and in a scene file.
    pub key: &'static str,
    /// One line of help.
    pub about: &'static str,
    /// What it holds.
    pub kind: FieldKind,
    /// The word for "no value", if it can do without one.
    pub unset: Option<&'static str>,
    /// Whether the stencil method ignores it.
    pub distance_only: bool,
    /// Whether it needs a camera, depth or a line function, and so means nothing for a finished picture.
    pub scene_only: bool,
    bounds: [f32; 2],
    get: fn(&Outline) -> FieldValue,
    set: fn(&mut Outline, FieldValue) -> Option<()>,
}

impl OutlineField {
    /// Every field but `method`, which decides which of them apply. Later releases add more, anywhere.
    pub fn all() -> &'static [Self] {
        FIELDS
    }

    /// Its value in a line.
    pub fn get(&self, outline: &Outline) -> FieldValue {
        (self.get)(outline)
    }

    /// Fails on a value of another kind. Ranges are left to [`Outline::check`].
    pub fn set(&self, outline: &mut Outline, value: FieldValue) -> Result<()> {
        (self.set)(outline, value).ok_or_else(|| Error::new(format!("{} cannot be {value:?}", self.key)))
    }

    /// The numbers that it takes, in a line that is measured in `unit`.
    pub fn range(&self, unit: Unit) -> RangeInclusive<f32> {
        let [least, most] = self.bounds;
        least..=if self.kind == FieldKind::Length { longest(unit) } else { most }
    }

    /// The choice that `text` spells, or the `unset` word, in any letter case.
    pub fn word(&self, text: &str) -> Option<FieldValue> {
        let text = SPELLINGS.iter().find(|(other, _)| same_word(text, other)).map_or(text, |(_, word)| word);
        let choices = if let FieldKind::Choice(words) = self.kind { words } else { &[] };
        choices.iter().copied().chain(self.unset).find(|word| same_word(text, word)).map(FieldValue::Word)
    }
}

/// The limit on a width or a gap.
#[inline]
pub(super) fn longest(unit: Unit) -> f32 {
    if unit == Unit::World { WORLD_LENGTH } else { LINE_WIDTH }
}

/// A type that a field has in Rust.
trait Stored: Copy {
    const UNSET: Option<&str> = None;
    fn to_value(self) -> FieldValue;
    fn from_value(value: FieldValue) -> Option<Self>;
}

macro_rules! plain {
    ($($type:ty => $variant:ident,)*) => {$(
        impl Stored for $type {
            fn to_value(self) -> FieldValue {
                FieldValue::$variant(self)
            }
            fn from_value(value: FieldValue) -> Option<Self> {
                if let FieldValue::$variant(inner) = value { Some(inner) } else { None }
            }
        }
    )*};
}

plain! { bool => Flag, u32 => Whole, f32 => Number, [f32; 2] => Pair, Color => Color, }

impl<T: Stored> Stored for Option<T> {
    const UNSET: Option<&str> = Some("none");
    fn to_value(self) -> FieldValue {
        self.map_or(FieldValue::Word("none"), T::to_value)
    }
    fn from_value(value: FieldValue) -> Option<Self> {
        if value == FieldValue::Word("none") { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl Stored for ZBias {
    const UNSET: Option<&str> = Some("auto");
    fn to_value(self) -> FieldValue {
        match self {
            Self::Auto => FieldValue::Word("auto"),
            Self::World(bias) => FieldValue::Number(bias),
        }
    }
    fn from_value(value: FieldValue) -> Option<Self> {
        if value == FieldValue::Word("auto") {
            Some(Self::Auto)
        } else {
            f32::from_value(value).map(Self::World)
        }
    }
}

/// A variant that has no word here does not compile.
macro_rules! choices {
    ($($kind:ident: $type:ty { $($variant:ident $word:literal),* })*) => {$(
        const $kind: FieldKind = FieldKind::Choice(&[$($word),*]);
        impl Stored for $type {
            fn to_value(self) -> FieldValue {
                FieldValue::Word(match self { $(Self::$variant => $word),* })
            }
            fn from_value(value: FieldValue) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|choice| choice.to_value() == value)
            }
        }
    )*};
}

choices! {
    UNITS: Unit { Pixels "px", Texels "texel", Uv "uv", World "world" }
    CORNERS: Corners { Round "round", Square "square" }
    SIDES: Side { Outside "outside", Center "center", Inside "inside" }
    BORDERS: Borders { None "none", Part "part", Material "material" }
    OCCLUSIONS: Occlusion { Depth "depth", Source "source", None "none" }
}

/// Other ways to write a choice.
const SPELLINGS: &[(&str, &str)] = &[
    ("pixel", "px"),
    ("pixels", "px"),
    ("texels", "texel"),
    ("centre", "center"),
    ("parts", "part"),
    ("materials", "material"),
];

const fn unset<T: Stored>(_field: fn(&Outline) -> T) -> Option<&'static str> {
    T::UNSET
}

/// A row is the field, its kind, its bounds, what it needs, and its help. The pattern has no `..`, so a field
/// of `Outline` that has no row does not compile.
macro_rules! table {
    ($($field:ident: $kind:expr, $bounds:expr, $needs:expr, $about:literal;)*) => {{
        use FieldKind::*;
        let _ = |Outline { method: _, $($field: _),* }| ();
        &[$(const { OutlineField {
            key: stringify!($field),
            about: $about,
            kind: $kind,
            unset: unset(|outline| outline.$field),
            distance_only: $needs & DISTANCE != 0,
            scene_only: $needs & SCENE != 0,
            bounds: $bounds,
            get: |outline| outline.$field.to_value(),
            set: |outline, value| Stored::from_value(value).map(|value| outline.$field = value),
        }}),*]
    }};
}

const ANY: u8 = 0;
const DISTANCE: u8 = 1;
const SCENE: u8 = 2;
const NO_BOUNDS: [f32; 2] = [-NUMBER, NUMBER];
const WIDTHS: [f32; 2] = [0.0, LINE_WIDTH];
const ABOVE_ZERO: f32 = f32::MIN_POSITIVE;

// `unit` comes before the lengths, whose range it sets.
const FIELDS: &[OutlineField] = table! {
    unit: UNITS, NO_BOUNDS, SCENE, "Texels and UV scale with the art, and world units shrink with distance";
    width: Length, WIDTHS, ANY, "How wide the line is";
    color: Color, NO_BOUNDS, ANY, "The line's colour. The stencil method ignores its alpha";
    min_width: Pixels, WIDTHS, SCENE, "The least width in pixels, whatever the unit";
    max_width: Pixels, WIDTHS, SCENE, "The most width in pixels, whatever the unit";
    z_bias: World, NO_BOUNDS, SCENE, "How far behind its character a flat line lies, in world units";
    corners: CORNERS, NO_BOUNDS, ANY, "The line's shape round a corner";
    effect: Whole, NO_BOUNDS, SCENE, "0 is flat colour. The line function gets any other number";
    side: SIDES, NO_BOUNDS, DISTANCE, "Which side of the edge the line takes; inside and center paint on the art";
    gap: Length, WIDTHS, DISTANCE, "Space between the art and the line";
    softness: Share, [0.0, 1.0], DISTANCE, "The share of the width that fades out: a glow";
    offset: Pair, [-LINE_WIDTH, LINE_WIDTH], DISTANCE, "Moves the line right and down: a drop shadow";
    inner: World, [ABOVE_ZERO, WORLD_LENGTH], DISTANCE | SCENE,
        "A line where a solid passes this many world units in front of itself. It tapers to nothing at half of that";
    crease: Angle, [ABOVE_ZERO, 179.0], DISTANCE | SCENE, "A line where faces meet at more than this many degrees";
    borders: BORDERS, NO_BOUNDS, DISTANCE | SCENE, "A line where two parts, or two materials, meet";
    inner_width: Length, WIDTHS, DISTANCE | SCENE, "The width of inner lines, creases and borders, if not the line's own";
    inner_color: Color, NO_BOUNDS, DISTANCE | SCENE, "The colour of inner lines, creases and borders, if not the line's own";
    art_color: Share, [0.0, 1.0], DISTANCE, "How far the colour of the art beside it multiplies the line's";
    occlusion: OCCLUSIONS, NO_BOUNDS, DISTANCE | SCENE,
        "What can hide the line: nearer things, only what hides its art, or nothing";
    hidden_color: Color, NO_BOUNDS, DISTANCE | SCENE, "The line's colour where something covers it";
    hidden_fill: Color, NO_BOUNDS, DISTANCE | SCENE, "The silhouette's colour where something covers it";
    cutoff: Share, [ABOVE_ZERO, 1.0], DISTANCE, "The alpha from which art counts as silhouette";
    antialias: Flag, NO_BOUNDS, DISTANCE, "The smooth rim. Without it, pixels are hard";
    fill: Flag, NO_BOUNDS, DISTANCE, "Backs the whole silhouette with the line's colour";
};
