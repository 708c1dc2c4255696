//! Takes the styles of an id image in place of lines of our own. Each stretch of them lies at the depth of its own edge.

use super::{
    band::{self, Setting},
    entities::Entities,
    inputs::{Inputs, NONE},
    layers::{LayerKind, Round},
    pieces::{MaterialKey, Pieces, Styling, tag},
    records::{LineRecord, flag_if, line_flag as flag},
    stack::{Purpose, finer, in_stack_order},
};
use crate::{
    Borders, Error, IdImage, Method, Occlusion, Outline, PieceStyle, Result, Unit, ZBias,
    error::{at_most, require},
    limits,
};

#[derive(Default)]
pub(crate) struct IdStyles {
    pub entities: Entities,
    /// `tags` in `id_source.glsl`.
    pub tags: Vec<u32>,
    /// The stacked lines, as their style's place in the table and their own index.
    stacked: Vec<(u32, usize)>,
    /// By style.
    first_lines: Vec<u32>,
}

fn check(outline: &Outline, name: impl Fn() -> String, inputs: &Inputs) -> Result<()> {
    outline.check()?;
    require(
        outline.method == Method::Distance && matches!(outline.unit, Unit::Pixels | Unit::World),
        || format!("{} must be a distance line measured in pixels or world units", name()),
    )?;
    require(outline.unit != Unit::World || inputs.has_host_depth || !inputs.camera.is_perspective(), || {
        format!("{} is in world units, which in perspective need the view's depth", name())
    })
}

impl IdStyles {
    fn style_of(&self, id: u32, ids: &IdImage) -> Result<u32> {
        self.entities.style_of(id).ok_or_else(|| {
            Error::Invalid(match ids.entities {
                Some(_) => format!("id {id} is not among the entities"),
                None => format!("id {id} is not in the style table of {}", ids.styles.len()),
            })
        })
    }

    fn tag_pieces(&mut self, ids: &IdImage, pieces: &mut Pieces) -> Result<()> {
        at_most("the number of pieces", ids.pieces.len() as u64, limits::ENTITIES as u64)?;
        pieces.clear();
        self.tags.clear();
        let stacked = ids.stacked.iter().map(|(_, outline)| outline);
        if ids.pieces.is_empty()
            && ids
                .styles
                .iter()
                .chain(stacked)
                .all(|outline| outline.borders == Borders::None && outline.crease.is_none())
        {
            self.tags.push(0);
            return Ok(());
        }
        let borders = |style: u32| {
            let first = self.stacked.partition_point(|&(owner, _)| owner < style);
            let behind = self.stacked[first..].iter().take_while(|&&(owner, _)| owner == style);
            behind.fold(ids.styles[style as usize].borders, |all, &(_, at)| {
                finer(all, ids.stacked[at].1.borders)
            })
        };
        let mut parts = 0..;
        self.tags.extend(self.entities.styles().map(|style| {
            style.map_or(0, |style| {
                tag((borders(style) != Borders::Part).then_some(0), parts.next().unwrap_or(0), 0)
            })
        }));
        pieces.material_number(MaterialKey::Numbered(0));
        for piece in ids.pieces {
            require(piece.style.width_map.is_none(), || {
                format!("id {} has a width map, but no coordinates", piece.id)
            })?;
            let (owner, slot) = (self.style_of(piece.id, ids)?, self.entities.slot_of(piece.id));
            let number =
                if piece.style == PieceStyle::default() { 0 } else { pieces.number(owner, &piece.style)? };
            self.tags[slot] = match borders(owner) {
                Borders::Material => tag(
                    Some(pieces.material_number(MaterialKey::Numbered(piece.material))),
                    self.tags[slot] >> 8,
                    number,
                ),
                _ => self.tags[slot] & !0xff | number,
            };
        }
        Ok(())
    }

    /// Adds to `records`, which has the list's blockers, and gives `round` the layer of the ids.
    pub(super) fn build(
        &mut self,
        ids: &IdImage,
        pieces: &mut Pieces,
        inputs: &Inputs,
        records: &mut Vec<LineRecord>,
        round: &mut Round,
    ) -> Result<()> {
        let count = ids.styles.len();
        at_most("the length of the style table", count as u64, limits::DISTANCE_LINES as u64)?;
        match ids.entities {
            Some(pairs) => self.entities.fill(pairs.iter().copied(), count),
            None => self.entities.fill((0..count as u32).map(|style| (style + 1, style)), count),
        }?;
        self.stacked.clear();
        for (index, (id, _)) in ids.stacked.iter().enumerate() {
            self.stacked.push((self.style_of(*id, ids)?, index));
        }
        self.stacked.sort_unstable();
        self.tag_pieces(ids, pieces)?;
        let (layer, front_depth) = (round.add_layer(LayerKind::Ids) as u32, inputs.camera.nearest_depth());
        records.iter_mut().for_each(|blocker| blocker.front_depth = front_depth);
        self.first_lines.clear();
        let mut rest = &self.stacked[..];
        for (first, style) in ids.styles.iter().zip(0..) {
            let behind;
            (behind, rest) = rest.split_at(rest.partition_point(|&(owner, _)| owner == style));
            at_most("the number of lines on an id", behind.len() as u64 + 1, limits::STACKED_LINES as u64)?;
            let stack = [first].into_iter().chain(behind.iter().map(|&(_, index)| &ids.stacked[index].1));
            let name = || match ids.entities {
                Some(_) => format!("style {style}"),
                None => format!("the style for id {}", style + 1),
            };
            stack.clone().try_for_each(|outline| check(outline, name, inputs))?;

            let start = records.len();
            self.first_lines.push(start as u32);
            require(ids.colors.is_some() || stack.clone().all(|outline| outline.art_color == 0.0), || {
                format!("{} has art_color, which needs the id image's colors", name())
            })?;
            let styling = pieces.styling(style);
            in_stack_order(stack.clone().enumerate(), styling.widest > 0.0, |at, outline, purpose| {
                if purpose != Purpose::Inner || inputs.has_host_depth || outline.borders != Borders::None {
                    records.push(record(outline, purpose, (styling, first.width, at == 0), inputs));
                }
            });
            if records.len() == start {
                // It has no line, and still hides those behind it.
                records.push(LineRecord::occluder());
            }
            let is_solid = inputs.has_host_depth && inputs.has_camera && first.z_bias == ZBias::Auto;
            let by_source = stack.clone().any(|outline| outline.occlusion == Occlusion::Source);
            let shape = flag::SHAPE_HIDES
                | flag::SHAPE_SOME_OPAQUE
                | flag::SHAPE_ALL_OPAQUE
                | flag::SHAPE_FOLLOWED
                | flag_if(inputs.has_camera, flag::SHAPE_HAS_DEPTH)
                | flag_if(inputs.camera.is_flat_on(), flag::SHAPE_MAY_BE_FLAT)
                | flag_if(!is_solid && !by_source, flag::SHAPE_CASTS_COVERED);
            LineRecord::unite(&mut records[start..], |line| Some(line), shape);
            for line in &mut records[start..] {
                let (subject, allowance) = (NONE - 1 - style, if is_solid { line.allowance } else { 0.0 });
                *line = LineRecord { layer, subject, allowance, front_depth, ..*line };
                round.needs.include(line);
            }
        }
        for &id in ids.blocks_xray {
            let first = self.first_lines[self.style_of(id, ids)? as usize] as usize;
            let count = records[first].line_count as usize;
            records[first..][..count].iter_mut().for_each(|line| line.flags |= flag::SHAPE_STOPS_XRAY);
        }
        if ids.entities.is_some_and(<[_]>::is_empty) {
            round.clear();
        }
        at_most("the number of distance lines", records.len() as u64, limits::DISTANCE_LINES as u64)?;
        let first_width = |style: u32| ids.styles[style as usize].width;
        pieces.write(records, inputs, first_width, |style| [self.first_lines[style as usize], NONE]);
        self.entities.number(&self.first_lines);
        Ok(())
    }
}

fn record(
    outline: &Outline,
    purpose: Purpose,
    (styling, first_width, is_first): (Styling, f32, bool),
    inputs: &Inputs,
) -> LineRecord {
    let is_world = outline.unit == Unit::World;
    let overlap = band::overlap(outline, purpose, inputs.edge_blur);
    let setting = Setting {
        purpose,
        // In perspective, as wide as it is at the near plane.
        unit_pixels: if is_world { inputs.camera.pixel_size_at(0.0).recip() } else { inputs.scale },
        grid_origin: None,
        covered_by_art: overlap == 0.0 && inputs.has_host_depth,
        overlap,
        ends_sharply: false,
        underlap: band::USUAL_UNDERLAP,
        has_art: true,
        opacity: 1.0,
        is_solid: inputs.has_host_depth,
        scales: is_world && inputs.camera.is_perspective(),
        styling,
        first_width,
        is_first,
    };
    LineRecord {
        z_bias: if let (ZBias::World(bias), false) = (outline.z_bias, purpose.lies_on_art(outline)) {
            bias
        } else {
            0.0
        },
        ..band::line_record(outline, &setting, inputs)
    }
}
