//! `[[character.style]]`, read and written.

use std::path::Path;

use super::{
    Reader,
    outline::{color, number},
    table::Table,
    textures::Recipe,
    value::Value,
};
use crate::scene::{
    content::Figure,
    error::Result,
    pieces::{NamedStyle, PieceKind, PieceStyles, find_pieces},
};

const KEYS: &[&str] = &["part", "node", "material", "width", "color", "width_map"];

pub(super) fn tables<'a>(character: &Table<'a>) -> Result<Vec<Table<'a>>> {
    let rows = character.optional("style", Table::rows)?.into_iter().flatten();
    rows.map(|row| Table::new(row, KEYS)).collect()
}

impl Reader {
    /// `widest` is the limit on a width, in the unit of the character's line.
    pub(super) fn piece_styles(
        &mut self,
        character: &Table,
        figure: &Figure,
        widest: f32,
    ) -> Result<PieceStyles> {
        let mut named = Vec::new();
        for table in tables(character)? {
            let names = table
                .one_of(&KEYS[..3])?
                .ok_or_else(|| table.error("it needs `part`, `node` or `material`"))?;
            let kind = PieceKind::KEYS
                .into_iter()
                .find(|&(_, key)| key == names.key)
                .map_or(PieceKind::Part, |it| it.0);
            let model = figure.model.map(|model| &self.library.models[model]);
            let find = |value: Value| {
                let name = value.name()?;
                value.blame(find_pieces(kind, &name, figure, model)).map(|_| name)
            };
            let mut style =
                NamedStyle::new(kind, names.one_or_many().into_iter().map(find).collect::<Result<_>>()?);
            style.width = table.optional("width", |width| width.within(0.0..=widest))?;
            style.color = table.optional("color", Value::color)?;
            if let Some(file) = table.get("width_map") {
                let image = file.path()?;
                let recipe = Recipe {
                    image: image.clone(),
                    moment: 0,
                    cut: None,
                    premultiplied: false,
                    opaque: true,
                    cutoff: None,
                };
                let map = (image.clone(), self.library.texture(recipe, file, file)?);
                self.width_maps.extend((!self.width_maps.contains(&map)).then_some(map));
                style.width_map = Some(image);
            }
            named.push(style);
        }
        PieceStyles::new(
            named,
            figure,
            figure.model.map(|model| &self.library.models[model]),
            &self.width_maps,
        )
    }
}

/// `written` gives a path as the scene's own file must have it.
pub(in crate::scene) fn write_styles(
    styles: &[NamedStyle],
    written: impl Fn(&Path) -> String,
) -> toml_edit::Value {
    let table = |style: &NamedStyle| {
        let key = PieceKind::KEYS.into_iter().find(|&(kind, _)| kind == style.kind).map_or("part", |it| it.1);
        let keys = [
            Some((key, style.names.iter().collect())),
            style.width.map(|width| ("width", number(width))),
            style.color.map(|own| ("color", color(Some(own)))),
            style.width_map.as_deref().map(|path| ("width_map", written(path).into())),
        ];
        toml_edit::InlineTable::from_iter(keys.into_iter().flatten())
    };
    styles.iter().map(table).collect()
}
