//! What may change about a loaded scene: its lines and styles, its key-colour pass and its models' nodes and animations.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    content::Texture,
    error::{Error, Result},
    extent::Extent,
    loaded::Scene,
    model::{Branches, Model, ModelNode},
    picture::Picture,
    pieces::{NamedStyle, PieceKind, PieceStyles},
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

    /// All of a character's lines, front first, before keyframes.
    pub fn outlines(&self, character: usize) -> Vec<Outline> {
        let line = self.styles.get(character).and_then(|style| style.line.as_ref());
        line.map_or(Vec::new(), |line| line.drawn().iter().chain(line.drawn_behind()).copied().collect())
    }

    /// Gives a character no line, one line, or a stack of up to [`STACKED_LINES`] distance lines. A new
    /// width or colour of the first beats keyframes.
    pub fn set_outlines(&mut self, character: usize, outlines: &[Outline]) -> Result<()> {
        let count = outlines.len();
        if count > STACKED_LINES {
            return Err(Error::new(format!("there are {count} lines, and the limit is {STACKED_LINES}")));
        }
        if count > 1 && outlines.iter().any(|outline| outline.method != Method::Distance) {
            return Err(Error::new("only distance lines can be stacked"));
        }
        outlines.iter().try_for_each(Outline::check).map_err(Error::new)?;
        let [outline, ref behind @ ..] = *outlines else {
            return self.set_method(character, LineMethod::None);
        };
        let style = self.style_mut(character)?;
        let method =
            if outline.method == Method::Stencil { LineMethod::Stencil } else { LineMethod::Distance };
        let line = style.line.get_or_insert(Line::new(method, outline));
        style.pins_width |= outline.width != line.outline.width;
        style.pins_color |= outline.color != line.outline.color;
        (line.method, line.outline) = (method, outline);
        if method == LineMethod::Distance {
            line.behind = behind.into();
        }
        Ok(())
    }

    /// Changes how a character's lines are drawn, and keeps their styles and their stack for a change back.
    pub fn set_method(&mut self, character: usize, method: LineMethod) -> Result<()> {
        let line = &mut self.style_mut(character)?.line;
        if line.is_none() && method != LineMethod::None {
            *line = Some(Line::new(method, Outline::default()));
        }
        line.iter_mut().for_each(|line| line.method = method);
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
    /// beats `min_width` and `max_width`. It and `color` beat styles too, but for a width of 0, and either replaces a
    /// model's own lines by the usual one. Any method but distance draws the first line of a stack alone.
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
                        style.line = Some(Line { group: Some(0), ..Line::new(method, outline) })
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
            if line.own.take_if(|_| width.is_some() || color.is_some()).is_some() {
                line.outline = Outline::default();
            }
            for outline in [&mut line.outline].into_iter().chain(&mut line.behind) {
                outline.color = color.unwrap_or(outline.color);
                outline.inner_color.take_if(|_| color.is_some());
                if let Some(width) = width {
                    let (unit, gap) = (Unit::Pixels, outline.gap.min(LINE_WIDTH));
                    let inner_width = outline.inner_width.filter(|_| outline.unit == unit);
                    *outline = Outline {
                        width,
                        unit,
                        gap,
                        inner_width,
                        min_width: 0.0,
                        max_width: None,
                        ..*outline
                    };
                }
            }
            style.pins_width |= width.is_some();
            style.pins_color |= color.is_some();
        }
        for character in 0..self.styles.len() {
            let mut styles = self.styles(character).to_vec();
            for style in &mut styles {
                style.width.take_if(|own| *own > 0.0 && width.is_some());
                style.color.take_if(|_| color.is_some());
            }
            self.set_styles(character, styles)?;
        }
        Ok(())
    }

    /// A character's `[[character.style]]` tables.
    pub fn styles(&self, character: usize) -> &[NamedStyle] {
        self.styles.get(character).map_or(&[], |style| &style.pieces.named)
    }

    /// Replaces them.
    pub fn set_styles(&mut self, character: usize, styles: Vec<NamedStyle>) -> Result<()> {
        self.style_mut(character)?;
        let (figure, model) = (&self.content.figures[character], self.model_of(character));
        self.styles[character].pieces = PieceStyles::new(styles, figure, model, &self.content.width_maps)?;
        Ok(())
    }

    /// The names that a character's styles can have, each once.
    pub fn piece_names(&self, character: usize, kind: PieceKind) -> Vec<String> {
        let mut names: Vec<_> = match kind {
            PieceKind::Node => self.nodes(character).into_iter().map(|node| node.key).collect(),
            PieceKind::Material => {
                self.model_of(character).map_or(Vec::new(), |model| model.material_names().into())
            }
            PieceKind::Part => self
                .content
                .figures
                .get(character)
                .into_iter()
                .flat_map(|it| it.part_names.iter().flatten().cloned())
                .collect(),
        };
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    /// The pictures that a style can have as its `width_map`.
    pub fn width_maps(&self) -> Vec<PathBuf> {
        self.content.width_maps.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Adds one to those. The scene must not have been cloned or uploaded yet.
    pub fn add_width_map(&mut self, path: &Path) -> Result<()> {
        if self.width_maps().iter().any(|known| known == path) {
            return Ok(());
        }
        let mut picture = Picture::open(path)?;
        picture.make_opaque();
        let content = Arc::get_mut(&mut self.content)
            .ok_or_else(|| Error::new("a scene that is in use can take no more art"))?;
        content.width_maps.push((path.into(), content.textures.len()));
        content.textures.push(Texture {
            size: picture.size(),
            picture: Some(picture),
            premultiplied: false,
            cutoff: None,
        });
        Ok(())
    }

    /// Whether a character has `outline = "model"`, or `None` if it has no model with MToon lines.
    pub fn has_own_lines(&self, character: usize) -> Option<bool> {
        let has_any = self.model_of(character)?.has_own_lines();
        has_any.then(|| self.styles[character].line.as_ref().is_some_and(|line| line.own.is_some()))
    }

    /// Gives a character its model's own lines, or the usual line in their place.
    pub fn set_own_lines(&mut self, character: usize, wanted: bool) -> Result<()> {
        let own = self
            .model_of(character)
            .filter(|_| wanted)
            .and_then(|model| model.own_lines(self.content.size[1]));
        if wanted && own.is_none() {
            return Err(Error::new(format!("character {character} has no model with MToon lines")));
        }
        let outline = own.map_or(Outline::default(), |own| own.outline);
        let line = self.style_mut(character)?.line.get_or_insert(Line::new(LineMethod::Distance, outline));
        (line.outline, line.own) = (outline, own);
        Ok(())
    }

    fn model_of(&self, character: usize) -> Option<&Model> {
        Some(&self.content.models[self.content.figures.get(character)?.model?])
    }

    /// Whether a character has a `model`.
    pub fn has_model(&self, character: usize) -> bool {
        self.model_of(character).is_some()
    }

    /// The nodes of a character's model that have a mesh or fork toward several, each before those below it.
    pub fn nodes(&self, character: usize) -> Vec<ModelNode> {
        self.model_of(character).map_or(Vec::new(), |model| model.list_nodes(&self.styles[character].nodes))
    }

    fn branches(&self, character: usize, names: &[String]) -> Result<Branches> {
        let model = self
            .model_of(character)
            .ok_or_else(|| Error::new(format!("character {character} has no model")))?;
        let found: Vec<_> =
            names.iter().map(|name| model.find_nodes(name)).collect::<Result<_, _>>().map_err(Error::new)?;
        Ok(model.branches(found.concat()))
    }

    /// A character's `hide` key, as the nodes' [keys](ModelNode::key).
    pub fn hidden_nodes(&self, character: usize) -> &[String] {
        self.styles.get(character).map_or(&[], |style| style.nodes.hidden.names())
    }

    /// Changes that key, and frames what is left.
    pub fn set_hidden_nodes(&mut self, character: usize, names: &[String]) -> Result<()> {
        self.styles[character].nodes.hidden = self.branches(character, names)?;
        self.extent = Extent::measure(&self.content, &self.styles);
        Ok(())
    }

    /// A character's `outlined` key, in the same way. With none, the whole model makes the line.
    pub fn outlined_nodes(&self, character: usize) -> &[String] {
        self.styles.get(character).map_or(&[], |style| style.nodes.outlined.names())
    }

    /// Changes that key.
    pub fn set_outlined_nodes(&mut self, character: usize, names: &[String]) -> Result<()> {
        self.styles[character].nodes.outlined = self.branches(character, names)?;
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
