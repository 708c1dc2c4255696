//! The part of a character that can change after loading: its lines and styles, and its model's nodes and animation.

use std::str::FromStr;

use super::{
    content::Figure,
    error::{Error, Result},
    model::{AnimationId, Model, ModelError, NodeChoice, OwnLines, Pose},
    pieces::PieceStyles,
    track::Timeline,
};
use crate::{Color, Method, Outline};

/// What an outline's `method` key may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineMethod {
    /// [`Method::Distance`].
    Distance,
    /// [`Method::Stencil`].
    Stencil,
    /// The [`KeyColor`](crate::KeyColor) pass, over the whole picture.
    KeyColor,
    /// No line.
    None,
}

impl LineMethod {
    pub(super) const WORDS: &[(&str, Self)] = &[
        ("distance", Self::Distance),
        ("stencil", Self::Stencil),
        ("key-color", Self::KeyColor),
        ("none", Self::None),
        ("key-colour", Self::KeyColor),
    ];
}

impl FromStr for LineMethod {
    type Err = Error;

    /// Reads `distance`, `stencil`, `key-color` or `none`, in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        let found = Self::WORDS.iter().find(|(word, _)| same_word(text, word)).map(|&(_, method)| method);
        found.ok_or_else(|| {
            Error::new(format!("{text:?} is not a method: write distance, stencil, key-color or none"))
        })
    }
}

/// Compares a choice without regard to case, spaces, hyphens or underscores.
pub(super) fn same_word(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// A character's `outline`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Line {
    /// It decides, whatever `outline.method` says.
    pub method: LineMethod,
    pub outline: Outline,
    /// The rest of a stack. It is kept while another method draws the first line alone.
    pub behind: Vec<Outline>,
    pub group: Option<u32>,
    /// Where the model's materials give its pieces their styles.
    pub own: Option<OwnLines>,
}

impl Line {
    pub fn new(method: LineMethod, outline: Outline) -> Self {
        Self { method, outline, behind: Vec::new(), group: None, own: None }
    }

    /// The line as a draw list takes it.
    #[inline]
    pub fn drawn(&self) -> Option<Outline> {
        match self.method {
            LineMethod::Distance => Some(Outline { method: Method::Distance, ..self.outline }),
            LineMethod::Stencil => Some(Outline { method: Method::Stencil, ..self.outline }),
            LineMethod::KeyColor | LineMethod::None => None,
        }
    }

    #[inline]
    pub fn drawn_behind(&self) -> &[Outline] {
        if self.method == LineMethod::Distance { &self.behind } else { &[] }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Style {
    pub line: Option<Line>,
    /// A width or colour set from outside beats the file's keyframes and crowd colours.
    pub pins_width: bool,
    pub pins_color: bool,
    pub art: bool,
    pub blocks_xray: bool,
    pub animation: Option<AnimationId>,
    pub nodes: NodeChoice,
    pub pieces: PieceStyles,
}

impl Style {
    /// The model's pose when its character's clock reads `seconds`.
    pub fn pose(&self, model: &Model, figure: &Figure, seconds: f32) -> Pose {
        Pose { animation: self.animation, seconds: self.model_timeline(model, figure).local(seconds) }
    }

    pub fn model_timeline(&self, model: &Model, figure: &Figure) -> Timeline {
        Timeline::new(
            self.animation.map_or(0.0, |animation| model.duration(animation)),
            figure.timeline.looping,
        )
    }
}

/// The animation of that name, or `None` for the rest pose.
pub(super) fn find_animation(model: &Model, name: &str) -> Result<Option<AnimationId>, ModelError> {
    match model.animation(name) {
        Err(_) if name.eq_ignore_ascii_case("none") => Ok(None),
        found => found.map(Some),
    }
}

/// The key of a pass that names none.
pub(super) fn usual_key(background: Color) -> Option<Color> {
    (background.alpha() > 0.0).then_some(background)
}
