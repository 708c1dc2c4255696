//! What may change about a loaded scene: its lines, its key-colour pass and its models' animations.

use std::str::FromStr;

use super::{
    Scene,
    error::{Error, Result},
    file::{find_animation, usual_key},
    model::AnimationId,
};
use crate::{CharacterId, Color, KeyColor, Method, Outline, Unit};

/// What an outline's `method` key may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineMethod {
    /// [`Method::Distance`].
    Distance,
    /// [`Method::Stencil`].
    Stencil,
    /// The [`KeyColor`] pass, over the whole picture.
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

/// A character's `outline` table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Line {
    /// It decides, whatever `outline.method` says.
    pub method: LineMethod,
    pub outline: Outline,
    pub group: Option<u32>,
}

impl Line {
    /// The line as a draw list takes it.
    #[inline]
    pub fn drawn(&self) -> Option<Outline> {
        match self.method {
            LineMethod::Distance => Some(Outline { method: Method::Distance, ..self.outline }),
            LineMethod::Stencil => Some(Outline { method: Method::Stencil, ..self.outline }),
            LineMethod::KeyColor | LineMethod::None => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Style {
    pub line: Option<Line>,
    /// A width or colour set from outside beats the file's keyframes and crowd colours.
    pub pins_width: bool,
    pub pins_color: bool,
    pub animation: Option<AnimationId>,
}

impl Style {
    pub fn new(line: Option<Line>, animation: Option<AnimationId>) -> Self {
        Self { line, pins_width: false, pins_color: false, animation }
    }
}

impl Scene {
    /// How many `[[character]]` tables there are. A crowd counts once.
    pub fn character_count(&self) -> usize {
        self.styles.len()
    }

    /// A character's `name`.
    pub fn character_name(&self, character: usize) -> Option<&str> {
        self.content.figures.get(character)?.name.as_deref()
    }

    /// Which character of the scene gave rise to one of a posed draw list.
    pub fn character_of(&self, posed: CharacterId) -> Option<usize> {
        let mut end = 0;
        self.content.figures.iter().position(|figure| {
            end += figure.instances.len();
            (posed.index() as usize) < end
        })
    }

    /// A character's stencil or distance line, before keyframes.
    pub fn outline(&self, character: usize) -> Option<Outline> {
        self.styles.get(character)?.line?.drawn()
    }

    /// Gives a character another line, or none. A new width or colour beats keyframes.
    pub fn set_outline(&mut self, character: usize, outline: Option<Outline>) -> Result<()> {
        let count = self.styles.len();
        let style = self.styles.get_mut(character);
        let style =
            style.ok_or_else(|| Error::new(format!("there is no character {character} among {count}")))?;
        let Some(outline) = outline else {
            style.line.iter_mut().for_each(|line| line.method = LineMethod::None);
            return Ok(());
        };
        outline.check().map_err(Error::new)?;
        let before = style.line.map_or(outline, |line| line.outline);
        style.pins_width |= outline.width != before.width;
        style.pins_color |= outline.color != before.color;
        let method =
            if outline.method == Method::Stencil { LineMethod::Stencil } else { LineMethod::Distance };
        style.line = Some(Line { method, outline, group: style.line.and_then(|line| line.group) });
        Ok(())
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.styles.iter().filter_map(|style| style.line.as_ref())
    }

    /// For [`View::key_color`](crate::View::key_color).
    pub fn key_color(&self) -> Option<KeyColor> {
        self.key_color.or_else(|| {
            let Outline { width, color, unit, effect, .. } =
                self.lines().find(|line| line.method == LineMethod::KeyColor)?.outline;
            let usual = KeyColor::new(usual_key(self.background()), color);
            Some(KeyColor { size: if unit == Unit::Pixels { width } else { usual.size }, effect, ..usual })
        })
    }

    /// Changes the key-colour pass, or turns it off.
    pub fn set_key_color(&mut self, pass: Option<KeyColor>) -> Result<()> {
        pass.as_ref().map(KeyColor::check).transpose().map_err(Error::new)?;
        self.key_color = pass;
        let lines = self.styles.iter_mut().filter_map(|style| style.line.as_mut());
        for line in lines.filter(|line| pass.is_none() && line.method == LineMethod::KeyColor) {
            line.method = LineMethod::None;
        }
        Ok(())
    }

    /// Changes every line, the key-colour pass's included. `width` is in pixels.
    ///
    /// Scenery stays scenery. But where the key-colour pass was the only line, a mesh method takes its
    /// place round all the characters together.
    pub fn override_outlines(
        &mut self,
        method: Option<LineMethod>,
        width: Option<f32>,
        color: Option<Color>,
    ) -> Result<()> {
        Outline::distance(width.unwrap_or(0.0), color.unwrap_or(Color::WHITE)).check().map_err(Error::new)?;
        let has_lines = self.lines().next().is_some();
        match (method, self.key_color) {
            (Some(LineMethod::KeyColor), None) if !has_lines => {
                self.key_color = Some(KeyColor::new(usual_key(self.background()), Color::WHITE));
            }
            (None | Some(LineMethod::KeyColor), _) => {}
            (Some(method), pass) => {
                if let Some(pass) = pass.filter(|_| !has_lines && method != LineMethod::None) {
                    let outline = Outline { effect: pass.effect, ..Outline::distance(pass.size, pass.color) };
                    self.styles
                        .iter_mut()
                        .for_each(|style| style.line = Some(Line { method, outline, group: Some(0) }));
                }
                self.key_color = None;
            }
        }
        if let Some(pass) = &mut self.key_color {
            (pass.size, pass.color) = (width.unwrap_or(pass.size), color.unwrap_or(pass.color));
        }
        for style in &mut self.styles {
            let Some(line) = &mut style.line else { continue };
            line.method = method.unwrap_or(line.method);
            line.outline.color = color.unwrap_or(line.outline.color);
            if let Some(width) = width {
                (line.outline.width, line.outline.unit) = (width, Unit::Pixels);
            }
            style.pins_width |= width.is_some();
            style.pins_color |= color.is_some();
        }
        Ok(())
    }

    /// The names of the models' animations, each once.
    pub fn animation_names(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let names = self.content.models.iter().flat_map(|model| model.animation_names());
        names.filter(|name| seen.insert(*name)).collect()
    }

    /// Plays this animation on every model that has it; `"none"` is the rest pose. It fails if none has it.
    pub fn set_animation(&mut self, name: &str) -> Result<()> {
        let found: Vec<_> = self.content.models.iter().map(|model| find_animation(model, name)).collect();
        if !found.iter().any(Result::is_ok) {
            let no_model = format!("there is no model to play the animation {name:?}");
            let cause = found.into_iter().find_map(Result::err).map_or(no_model, |error| error.to_string());
            return Err(Error::new(cause).in_file(&self.origin.source.path));
        }
        for (style, figure) in self.styles.iter_mut().zip(&self.content.figures) {
            if let Some(&Ok(animation)) = figure.model.map(|model| &found[model]) {
                style.animation = animation;
            }
        }
        self.extent = super::extent::Extent::measure(&self.content, &self.styles);
        Ok(())
    }
}
