//! `[[character.style]]`: a line of their own for some parts, nodes or materials of a character.

use std::path::PathBuf;

use super::{
    content::Figure,
    error::{Error, Result, listing},
    model::Model,
};
use crate::{Color, PieceStyle};

/// What a style's names are names of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceKind {
    /// `[[character.part]]` tables.
    Part,
    /// A model's nodes, with all that is below them.
    Node,
    /// A model's materials.
    Material,
}

impl PieceKind {
    /// Each, with its key in a scene file.
    pub const KEYS: [(Self, &str); 3] =
        [(Self::Part, "part"), (Self::Node, "node"), (Self::Material, "material")];
}

/// One `[[character.style]]`. Where several name one piece, the later wins, key by key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedStyle {
    /// What it names.
    pub kind: PieceKind,
    /// As [`Scene::piece_names`](super::Scene::piece_names) gives them.
    pub names: Vec<String>,
    /// In the unit of the character's first line. With 0 the pieces cast no line.
    pub width: Option<f32>,
    /// In place of the first line's.
    pub color: Option<Color>,
    /// One of [`Scene::width_maps`](super::Scene::width_maps).
    pub width_map: Option<PathBuf>,
}

impl NamedStyle {
    /// One that changes nothing yet.
    pub fn new(kind: PieceKind, names: Vec<String>) -> Self {
        Self { kind, names, width: None, color: None, width_map: None }
    }
}

/// All that one piece's styles come to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Look {
    pub width: Option<f32>,
    pub color: Option<Color>,
    /// In the scene's textures.
    pub width_map: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PieceStyles {
    pub named: Vec<NamedStyle>,
    /// By part, and by draw of the model. Both are empty without any style.
    pub of_parts: Vec<Look>,
    pub of_draws: Vec<Look>,
}

/// The numbers of the parts, or of the model's draws, that a name finds.
pub(super) fn find_pieces(
    kind: PieceKind,
    name: &str,
    figure: &Figure,
    model: Option<&Model>,
) -> Result<Vec<usize>> {
    let model = model.ok_or_else(|| Error::new("it needs `model`"));
    match kind {
        PieceKind::Node => model?.draws_under(name).map_err(Error::new),
        PieceKind::Material => model?.draws_of_material(name).map_err(Error::new),
        PieceKind::Part => {
            let names = &figure.part_names;
            let found: Vec<_> =
                (0..names.len()).filter(|&part| names[part].as_deref() == Some(name)).collect();
            let others = || listing(names.iter().flatten().map(String::as_str));
            (!found.is_empty())
                .then_some(found)
                .ok_or_else(|| Error::new(format!("no part has that name; there are {}", others())))
        }
    }
}

impl PieceStyles {
    /// `maps` are the scene's width maps, each with its texture.
    pub fn new(
        named: Vec<NamedStyle>,
        figure: &Figure,
        model: Option<&Model>,
        maps: &[(PathBuf, usize)],
    ) -> Result<Self> {
        if named.is_empty() {
            return Ok(Self::default());
        }
        let [mut of_parts, mut of_draws] = [figure.pieces.len(), model.map_or(0, Model::draw_count)]
            .map(|count| vec![Look::default(); count]);
        for style in &named {
            PieceStyle { width: style.width, color: style.color, width_map: None }
                .check()
                .map_err(Error::new)?;
            let map = style.width_map.as_ref().map(|path| {
                let found = maps.iter().find(|(known, _)| known == path).map(|&(_, texture)| texture);
                found.ok_or_else(|| Error::new("it is not among the scene's width maps").in_file(path))
            });
            let (width_map, looks) =
                (map.transpose()?, if style.kind == PieceKind::Part { &mut of_parts } else { &mut of_draws });
            for name in &style.names {
                for piece in find_pieces(style.kind, name, figure, model)? {
                    let old = looks[piece];
                    looks[piece] = Look {
                        width: style.width.or(old.width),
                        color: style.color.or(old.color),
                        width_map: width_map.or(old.width_map),
                    };
                }
            }
        }
        Ok(Self { named, of_parts, of_draws })
    }
}
