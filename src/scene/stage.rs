//! A scene's art in a renderer, and its draw list at any moment.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};

use super::{
    camera::Navigation,
    content::{Cel, Content, Details, Figure, FixedKeys, Instance, Piece},
    fields::longest,
    lights::studio,
    loaded::Scene,
    model::{self, LineOfDraw, ModelAssets, Scratch},
    pieces::Look,
    style::{Line, Style},
};
use crate::{
    Assets, Borders, Character, CharacterId, ClipId, Color, DrawList, Error, Geometry, MeshId, Outline, Part,
    PieceStyle, Result, Shading, StyleId, TextureId, Unit, Vertex,
};

/// What a renderer has of a scene, in the order of its content.
#[derive(Default)]
pub(super) struct SceneAssets {
    pub textures: Vec<TextureId>,
    pub meshes: Vec<MeshId>,
    pub models: Vec<ModelAssets>,
}

impl SceneAssets {
    /// A piece's look, over the style that it has without one.
    fn style(&self, look: Option<&Look>, under: PieceStyle) -> PieceStyle {
        let look = look.copied().unwrap_or_default();
        PieceStyle {
            width: look.width.or(under.width),
            color: look.color.or(under.color),
            width_map: look.width_map.map(|texture| self.textures[texture]).or(under.width_map),
        }
    }

    pub fn remove(self, assets: &mut Assets) -> Result<()> {
        self.textures.into_iter().try_for_each(|texture| assets.remove_texture(texture))?;
        self.meshes.into_iter().try_for_each(|mesh| assets.remove_mesh(mesh))?;
        self.models.into_iter().try_for_each(|model| model.remove(assets))
    }
}

/// A scene's textures and meshes in one renderer's [`Assets`], from [`Scene::upload`].
/// They stay there until [`remove`](Self::remove), or the renderer's end.
pub struct Stage {
    content: Arc<Content>,
    added: SceneAssets,
    needs_studio: bool,
    nodes: Vec<Affine3A>,
    /// For each piece, the clip that it last made, and in which character.
    clips: Vec<Option<(CharacterId, ClipId)>>,
    vertices: Vec<Vertex>,
    scratch: Scratch,
}

/// One piece of one instance, in one frame.
#[derive(Clone, Copy)]
struct PiecePose<'a> {
    figure: &'a Figure,
    index: usize,
    character: CharacterId,
    tint: Vec4,
    style: Option<StyleId>,
    clock: f32,
}

impl Style {
    #[inline]
    fn character(&self, figure: &Figure, instance: &Instance, time: f32, root: &Affine3A) -> Character {
        let mut outline = self.line.as_ref().and_then(|line| line.drawn());
        if let Some(outline) = &mut outline {
            if let Some(width) = figure.outline_width.as_ref().filter(|_| !self.pins_width) {
                outline.width = width.at(time).clamp(0.0, longest(outline.unit));
            }
            let keyed = figure.outline_color.as_ref().map(|color| Color::linear(color.at(time).into()));
            outline.color =
                instance.outline_color.or(keyed).filter(|_| !self.pins_color).unwrap_or(outline.color);
        }
        let group = self.line.as_ref().and_then(|line| line.group);
        let layer = figure.is_layer.then(|| root.translation.into());
        Character {
            outline,
            group,
            opacity: figure.opacity.at(time).clamp(0.0, 1.0),
            art: self.art,
            blocks_xray: self.blocks_xray,
            layer,
        }
    }
}

/// A model's own lines grow with it, or on screen with the picture.
fn fit_own_lines(outline: &mut Outline, root: &Affine3A, scene: &Scene) {
    let scale = root.matrix3.determinant().abs().cbrt();
    let growth =
        if outline.unit == Unit::World { scale } else { scene.size[1] as f32 / scene.content.size[1] as f32 };
    outline.width = (outline.width * growth).min(longest(outline.unit));
    outline.inner = outline.inner.map(|step| (step * scale).clamp(f32::MIN_POSITIVE, longest(Unit::World)));
}

impl Stage {
    pub(super) fn new(content: Arc<Content>, added: SceneAssets) -> Self {
        let is_shaded = |figure: &Figure| {
            figure.model_is_lit && figure.model.is_some_and(|model| content.models[model].is_lit())
                || figure.pieces.iter().any(|piece| piece.fixed_keys.shading == Shading::Shaded)
        };
        let most_pieces = content.figures.iter().map(|figure| figure.pieces.len()).max().unwrap_or(0);
        Self {
            added,
            needs_studio: content.lamps.is_empty() && content.figures.iter().any(is_shaded),
            nodes: vec![Affine3A::IDENTITY; most_pieces],
            clips: vec![None; most_pieces],
            vertices: Vec::new(),
            scratch: Scratch::default(),
            content,
        }
    }

    /// Frees the scene's art. Frames in flight keep what they need.
    pub fn remove(self, assets: &mut Assets) -> Result<()> {
        self.added.remove(assets)
    }

    /// Empties `list` and fills it with the scene at `seconds`. Once warm, this allocates nothing.
    ///
    /// `scene` is the one that was uploaded, or a clone of it, with any changes made since.
    pub fn pose(&mut self, scene: &Scene, seconds: f32, list: &mut DrawList) -> Result<()> {
        self.pose_from(scene, seconds, &Navigation::default(), list)
    }

    /// The same, for a view from [`Scene::view_projection_from`]: the studio light goes round with its camera.
    pub fn pose_from(
        &mut self,
        scene: &Scene,
        seconds: f32,
        navigation: &Navigation,
        list: &mut DrawList,
    ) -> Result<()> {
        if !Arc::ptr_eq(&self.content, &scene.content) {
            return Err(Error::Invalid("this stage was uploaded from another scene".into()));
        }
        crate::error::require(seconds.is_finite(), || format!("the time is {seconds}, and must be finite"))?;
        list.clear();
        self.clips.fill(None);
        let content = &*scene.content;
        content.lamps.iter().for_each(|lamp| list.add_light(lamp.at(seconds)));
        if self.needs_studio {
            studio(scene.eye_axes(seconds, navigation)).into_iter().for_each(|light| list.add_light(light));
        }
        for (figure, style) in content.figures.iter().zip(&scene.styles) {
            for instance in &figure.instances {
                let clock = instance.clock(seconds);
                let time = figure.timeline.local(clock);
                let (root, tint) = (figure.root(instance, time), figure.tint.at(time) * instance.tint);
                let mut drawn = style.character(figure, instance, time, &root);
                let own_lines = style.line.as_ref().and_then(|line| line.own);
                if let Some(outline) = drawn.outline.as_mut().filter(|_| own_lines.is_some()) {
                    fit_own_lines(outline, &root, scene);
                }
                let character = list.add_character(drawn);
                for &outline in style.line.iter().flat_map(Line::drawn_behind) {
                    list.add_outline(character, outline);
                }
                if let Some(index) = figure.model {
                    let model = &content.models[index];
                    let style_of = |draw: usize, line: LineOfDraw| {
                        let own = own_lines.zip(drawn.outline).map(|(all, outline)| PieceStyle {
                            width: Some(line.map_or(0.0, |(line, _)| outline.width * all.share(line))),
                            // A colour that has been changed holds for them all.
                            color: line
                                .map(|(line, _)| line.color)
                                .filter(|_| outline.color == all.outline.color),
                            width_map: line.and_then(|(_, map)| map),
                        });
                        self.added.style(style.pieces.of_draws.get(draw), own.unwrap_or_default())
                    };
                    let has_styles = own_lines.is_some() || !style.pieces.named.is_empty();
                    let mut lines =
                        drawn.outline.iter().chain(style.line.iter().flat_map(Line::drawn_behind));
                    let copy = model::Instance {
                        style: has_styles.then_some(&style_of),
                        has_borders: lines.any(|line| line.borders == Borders::Material),
                        pose: style.pose(model, figure, clock),
                        nodes: &style.nodes,
                        placement: figure.model_root(instance, time, model, content.space()).into(),
                        tint: Color::linear(tint.into()),
                        lit: figure.model_is_lit,
                        character,
                    };
                    model.add_parts(&self.added.models[index], &copy, &mut self.scratch, list)?;
                }
                figure.place_pieces(&root, clock, &mut self.nodes);
                for (index, piece) in figure.pieces.iter().enumerate() {
                    let look = style.pieces.of_parts.get(index).filter(|look| **look != Look::default());
                    let style = look.map(|_| list.add_style(self.added.style(look, PieceStyle::default())));
                    match (&piece.cel, &piece.details) {
                        (None, _) => {}
                        (Some(cel), None) => list.add_part(
                            character,
                            Part { style, ..self.part(piece, index, cel, piece.tint * tint) },
                        ),
                        (Some(_), Some(details)) => {
                            let pose = PiecePose { figure, index, character, tint, style, clock };
                            self.add_detailed(details, pose, list)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn part(&self, piece: &Piece, index: usize, cel: &Cel, tint: Vec4) -> Part {
        let FixedKeys { blend, filter, wrap, shading, double_sided, outlined } = piece.fixed_keys;
        Part {
            texture: cel.texture.map(|texture| self.added.textures[texture]),
            transform: Mat4::from(cel.stretch.under(&self.nodes[index])).to_cols_array_2d(),
            tint: Color::linear(tint.into()),
            blend,
            filter,
            wrap,
            shading,
            double_sided,
            outlined,
            ..Part::new(cel.mesh.map_or(Geometry::Sprite, |mesh| Geometry::Mesh(self.added.meshes[mesh])))
        }
    }

    /// The clip that a piece makes, added on first use.
    fn clip(
        &mut self,
        PiecePose { figure, index, character, clock, .. }: PiecePose,
        list: &mut DrawList,
    ) -> Option<ClipId> {
        if self.clips[index].is_none_or(|(owner, _)| owner != character) {
            let piece = &figure.pieces[index];
            let details = piece.details.as_ref()?;
            let mask = self.part(piece, index, &details.masks[details.shown_at(clock)], Vec4::ONE);
            self.clips[index] = Some((character, list.add_clip(mask)));
        }
        self.clips[index].map(|(_, clip)| clip)
    }

    fn add_detailed(&mut self, details: &Details, pose: PiecePose, list: &mut DrawList) -> Result<()> {
        let time = details.timeline.local(pose.clock);
        if !details.visible.stepped(time) {
            return Ok(());
        }
        let (piece, cel) = (&pose.figure.pieces[pose.index], &details.cels[details.shown_at(pose.clock)]);
        let mut part = self.part(piece, pose.index, cel, details.tint.at(time) * pose.tint);
        part.style = pose.style;
        part.clip = details.clip.and_then(|index| self.clip(PiecePose { index, ..pose }, list));
        if let (Some(track), Some(mesh)) = (&details.vertices, cel.mesh) {
            let (mesh, (from, to, share)) = (&self.content.meshes[mesh], track.between(time));
            let moved = mesh.vertices.iter().zip(from.iter().zip(to));
            self.vertices.clear();
            self.vertices
                .extend(moved.map(|(vertex, (from, to))| vertex.with_position(from.lerp(*to, share).into())));
            part.geometry = Geometry::Posed(list.add_posed(&self.vertices, &mesh.indices)?);
        }
        list.add_part(pose.character, part);
        Ok(())
    }
}

impl std::fmt::Debug for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stage")
            .field("textures", &self.added.textures)
            .field("meshes", &self.added.meshes)
            .finish_non_exhaustive()
    }
}
