//! Gives the parts to the passes that draw them, in drawing order.

use super::{
    bindings::Bindings,
    inputs::{Inputs, NONE},
    items::{Items, Variant},
    lines::Lines,
    order::Ordered,
    pictures::{PictureItems, Pictures},
    placed::Placed,
    quads::Quads,
    records::{PartRecord, line_flag, part_flag, threshold_and_opacity},
    stencil,
    subjects::MAIN_ROUND,
};
use crate::{Art, Result};

/// What the passes on the target itself draw.
#[derive(Default)]
pub(crate) struct Lists {
    pub stencil: Items,
    pub opaque: Items,
    /// Blended parts behind every distance line, which need not give way to any.
    pub behind_lines: Items,
    pub transparent: Items,
}

/// The places of the rearmost and the frontmost distance line that depth can hide.
fn line_places(ordered: Ordered, lines: &Lines) -> [u32; 2] {
    let needs = lines.rounds[MAIN_ROUND].needs;
    // The CPU does not know where these lie.
    if needs.has_any(line_flag::SHAPE_FOLLOWED) {
        return [0, NONE];
    }
    let places = ordered
        .subjects
        .strokes
        .iter()
        .filter(|stroke| stroke.is_in(MAIN_ROUND))
        .map(|stroke| stroke.record.place);
    // Any part can cover a line that has a hidden colour.
    [places.clone().min().unwrap_or(0), if needs.xray { NONE } else { places.max().unwrap_or(0) }]
}

/// Fills each layer's items, front to back so that the depth test spares what is covered.
pub(super) fn list_silhouettes(ordered: Ordered, lines: &mut Lines, words: &mut Vec<u32>) -> Result<()> {
    let Lines { seats, rounds, .. } = lines;
    for (number, round) in rounds.iter_mut().enumerate().filter(|(_, round)| round.needs.line_count > 0) {
        for (index, part) in ordered.drawn().rev().filter(|(_, part)| part.is_silhouette) {
            let Some(layer) = round.layers_mut().get_mut(seats[part.subject as usize][number].layer as usize)
            else {
                continue;
            };
            let is_flat = layer.kind.is_flat();
            layer.items.add(
                index,
                part,
                if is_flat { Variant::of_silhouette(part) } else { Variant::of_surface(part) },
                1,
            );
            if part.is_faceted && !is_flat {
                layer.items.add_wires(index, part);
            }
        }
        if round.layers().iter().any(|layer| layer.has_pieces && layer.kind.is_flat()) {
            for (index, part) in ordered.drawn().filter(|(_, part)| part.is_silhouette) {
                let layer = round.layers_mut().get_mut(seats[part.subject as usize][number].layer as usize);
                if let Some(layer) = layer.filter(|layer| layer.has_pieces && layer.kind.is_flat()) {
                    layer.flat_pieces.add(index, part, Variant::default(), 1);
                }
            }
        }
        for layer in round.layers_mut() {
            layer.items.group();
            layer.items.batch(words)?;
            layer.flat_pieces.batch(words)?;
        }
    }
    Ok(())
}

/// What listing the art writes to, beside the lists.
pub(super) struct Outputs<'a> {
    pub pictures: &'a mut Pictures,
    pub bindings: &'a mut Bindings,
    pub records: &'a mut [PartRecord],
    pub words: &'a mut Vec<u32>,
}

impl Lists {
    pub(super) fn fill(
        &mut self,
        ordered: Ordered,
        lines: &Lines,
        quads: &Quads,
        inputs: &Inputs,
        outputs: Outputs,
    ) -> Result<()> {
        let Outputs { pictures, bindings, records, words } = outputs;
        let [first_line, last_line] = line_places(ordered, lines);
        let Self { stencil, opaque, behind_lines, transparent } = self;
        [&mut *stencil, opaque, behind_lines, transparent].into_iter().for_each(Items::clear);

        let (mut quads, mut atop) = (quads.all.iter().peekable(), quads.atop.iter().peekable());
        let mut add_quads_before = |place: u32, list: &mut Items| {
            while let Some(quad) = quads.next_if(|quad| quad.place < place) {
                list.add_picture(
                    quad.word,
                    bindings.of_pictures(quad.page),
                    lines.rounds[MAIN_ROUND].needs.line_count > 0,
                );
            }
        };
        for (index, part) in ordered.drawn() {
            let place = part.place;
            let subject = ordered.subjects.all.get(part.subject as usize);
            let by_stencil = part.is_silhouette && subject.is_some_and(|subject| subject.is_stencil);
            if !pictures.all().is_empty() {
                add_quads_before(place, transparent);
                while let Some(&(_, picture)) = atop.next_if(|(at, _)| *at == place) {
                    pictures.all_mut()[picture as usize].items.blended.add(
                        index,
                        part,
                        Variant::atop(part),
                        1,
                    );
                }
                if let Some(holder) = pictures.holder_of(part) {
                    add_to_picture(pictures, holder, index, part, by_stencil);
                    continue;
                }
                if let Some(picture) = pictures.all().get(pictures.index_of(part.character) as usize) {
                    records[index].threshold_and_opacity = threshold_and_opacity(0.0, picture.opacity);
                }
            }
            if by_stencil {
                stencil.add(index, part, Variant::default(), stencil::copies(part));
            }
            if inputs.art == Art::Ours && inputs.list.characters[part.character as usize].art {
                // A part with depth of its own may reach in front of a line that its middle is behind.
                let is_flat = part.has(part_flag::FLAT);
                let (list, gives_way) = match place < first_line && is_flat {
                    _ if part.writes_depth => (&mut *opaque, false),
                    true if transparent.is_empty() && !part.blends_with_depth => (&mut *behind_lines, false),
                    _ => (&mut *transparent, place < last_line || !is_flat && last_line > 0),
                };
                list.add(index, part, Variant::of(part, gives_way), 1);
            }
        }
        add_quads_before(NONE, transparent);

        batch_art([stencil, opaque, behind_lines, transparent], words)?;
        pictures.all_mut().iter_mut().filter(|picture| picture.is_shown()).try_for_each(|picture| {
            let PictureItems { stencil, opaque, behind_lines, blended } = &mut picture.items;
            batch_art([stencil, opaque, behind_lines, blended], words)
        })
    }
}

/// The rearmost slice holds every part, and the stencil line behind them.
fn add_to_picture(pictures: &mut Pictures, rearmost: u32, index: usize, part: &Placed, by_stencil: bool) {
    if by_stencil {
        pictures.all_mut()[rearmost as usize].items.stencil.add(
            index,
            part,
            Variant::default(),
            stencil::copies(part),
        );
    }
    let mut next = Some(rearmost);
    while let Some(slice) = next.filter(|&slice| pictures.all()[slice as usize].first_place <= part.place) {
        let picture = &mut pictures.all_mut()[slice as usize];
        let list = match picture.lines {
            _ if part.writes_depth => &mut picture.items.opaque,
            Some(lines) if part.place < lines.place => &mut picture.items.behind_lines,
            _ => &mut picture.items.blended,
        };
        list.add(index, part, Variant::of(part, false), 1);
        next = pictures.slice_after(slice);
    }
}

fn batch_art([stencil, opaque, behind_lines, blended]: [&mut Items; 4], words: &mut Vec<u32>) -> Result<()> {
    stencil.group();
    // Front to back, so that hidden surfaces fail the depth test before they are shaded.
    opaque.reverse();
    opaque.group();
    behind_lines.limit_switches();
    blended.limit_switches();
    [stencil, opaque, behind_lines, blended].into_iter().try_for_each(|list| list.batch(words))
}
