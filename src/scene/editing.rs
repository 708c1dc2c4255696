//! What may change about a loaded scene: its lines, its key-colour pass and its models' animations.

use super::{
    error::{Error, Result},
    extent::Extent,
    loaded::Scene,
    style::{Line, LineMethod, Style, find_animation, usual_key},
};
use crate::{
    CharacterId, Color, KeyColor, Method, Outline, Unit,
    limits::{LINE_WIDTH, STACKED_LINES},
};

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

    fn style_mut(&mut self, character: usize) -> Result<&mut Style> {
        let count = self.styles.len();
        let style = self.styles.get_mut(character);
        style.ok_or_else(|| Error::new(format!("there is no character {character} among {count}")))
    }

    /// A character's stencil or distance line, or the first of its stack, before keyframes.
    pub fn outline(&self, character: usize) -> Option<Outline> {
        self.styles.get(character)?.line.as_ref()?.drawn()
    }

    /// Gives a character another first line, or no line at all. A new width or colour beats keyframes.
    pub fn set_outline(&mut self, character: usize, outline: Option<Outline>) -> Result<()> {
        let style = self.style_mut(character)?;
        let Some(outline) = outline else {
            style.line.iter_mut().for_each(|line| line.method = LineMethod::None);
            return Ok(());
        };
        outline.check().map_err(Error::new)?;
        let method =
            if outline.method == Method::Stencil { LineMethod::Stencil } else { LineMethod::Distance };
        let line = style.line.get_or_insert(Line { method, outline, behind: Vec::new(), group: None });
        style.pins_width |= outline.width != line.outline.width;
        style.pins_color |= outline.color != line.outline.color;
        (line.method, line.outline) = (method, outline);
        Ok(())
    }

    /// All of a character's lines, front first, before keyframes.
    pub fn outlines(&self, character: usize) -> Vec<Outline> {
        let line = self.styles.get(character).and_then(|style| style.line.as_ref());
        line.map_or(Vec::new(), |line| line.drawn().iter().chain(line.drawn_behind()).copied().collect())
    }

    /// Gives a character no line, one line, or a stack of up to [`STACKED_LINES`] distance lines.
    pub fn set_outlines(&mut self, character: usize, outlines: &[Outline]) -> Result<()> {
        let count = outlines.len();
        if count > STACKED_LINES {
            return Err(Error::new(format!("there are {count} lines, and the limit is {STACKED_LINES}")));
        }
        if count > 1 && outlines.iter().any(|outline| outline.method != Method::Distance) {
            return Err(Error::new("only distance lines can be stacked"));
        }
        outlines.iter().try_for_each(Outline::check).map_err(Error::new)?;
        self.set_outline(character, outlines.first().copied())?;
        if let (Some(line), [_, behind @ ..]) = (&mut self.style_mut(character)?.line, outlines) {
            line.behind = behind.into();
        }
        Ok(())
    }

    /// A character's `art` key: false where it draws its lines alone.
    pub fn draws_art(&self, character: usize) -> bool {
        self.styles.get(character).is_some_and(|style| style.art)
    }

    /// Changes that key.
    pub fn set_draws_art(&mut self, character: usize, art: bool) -> Result<()> {
        self.style_mut(character).map(|style| style.art = art)
    }

    /// A character's `blocks_xray` key.
    pub fn blocks_xray(&self, character: usize) -> bool {
        self.styles.get(character).is_some_and(|style| style.blocks_xray)
    }

    /// Changes that key.
    pub fn set_blocks_xray(&mut self, character: usize, blocks: bool) -> Result<()> {
        self.style_mut(character).map(|style| style.blocks_xray = blocks)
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

    /// Changes every line, those of a stack and the key-colour pass's included. `width` is in pixels, and
    /// beats `min_width` and `max_width`. Any method but distance draws the first line of a stack alone.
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
                    self.styles.iter_mut().for_each(|style| {
                        style.line = Some(Line { method, outline, behind: Vec::new(), group: Some(0) })
                    });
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
            for outline in [&mut line.outline].into_iter().chain(&mut line.behind) {
                outline.color = color.unwrap_or(outline.color);
                if let Some(width) = width {
                    let (unit, gap) = (Unit::Pixels, outline.gap.min(LINE_WIDTH));
                    *outline = Outline { width, unit, gap, min_width: 0.0, max_width: None, ..*outline };
                }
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
        self.extent = Extent::measure(&self.content, &self.styles);
        Ok(())
    }
}
