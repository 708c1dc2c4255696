//! Gives the parts to the passes that draw them, in drawing order.

use super::{
    Bindings, Inputs, Items, NONE, Variant,
    lines::Lines,
    masks::{BLOCKER_SLOT, MaskKind},
    order::Layer,
    parts::Placed,
    pictures::Pictures,
    records::{PartRecord, part_flag, threshold_and_opacity},
    stencil,
    subjects::{MAIN_ROUND, OVERLAY_ROUND, Subjects},
};
use crate::{Art, Blend, Result};

/// What the passes on the target itself draw.
#[derive(Default)]
pub(crate) struct Lists {
    pub stencil: Items,
    pub opaque: Items,
    /// Blended parts behind every distance line, which need not give way to any.
    pub behind_lines: Items,
    pub transparent: Items,
    /// By picture: the farness of its nearest and its farthest point.
    ends: Vec<[f32; 2]>,
}

/// The parts in their final order.
#[derive(Clone, Copy)]
pub(super) struct OrderedParts<'a> {
    pub layers: &'a [Layer],
    pub parts: &'a [Placed],
    pub subjects: &'a Subjects,
}

impl<'a> OrderedParts<'a> {
    /// From back to front, each with its place among the layers and its index.
    fn drawn(self) -> impl DoubleEndedIterator<Item = (usize, usize, &'a Placed)> {
        let parts = self.layers.iter().enumerate().filter(|(_, layer)| !layer.is_line());
        parts
            .map(|(place, layer)| (place, layer.part(), &self.parts[layer.part()]))
            .filter(|(.., part)| part.index_count > 0)
    }

    /// The places among the layers of the rearmost and the frontmost distance line that depth can hide.
    fn line_places(self, lines: &Lines, inputs: &Inputs) -> [usize; 2] {
        let needs = lines.rounds[MAIN_ROUND].needs;
        let is_main_line = |layer: &Layer| {
            let stroke = self.subjects.strokes.get(layer.stroke as usize);
            stroke.is_some_and(|stroke| {
                stroke.round == MAIN_ROUND && !self.subjects.all[stroke.subject as usize].is_stencil
            })
        };
        // The CPU does not know where these lie.
        if inputs.has_ids || needs.surfaces {
            return [0, usize::MAX];
        }
        let first = self.layers.iter().position(is_main_line).unwrap_or(0);
        // Any part can cover a line that has a hidden colour.
        [first, if needs.xray { usize::MAX } else { self.layers.iter().rposition(is_main_line).unwrap_or(0) }]
    }
}

/// Fills each mask's items, front to back so that the depth test spares what is covered.
pub(super) fn list_silhouettes(ordered: OrderedParts, lines: &mut Lines, words: &mut Vec<u32>) -> Result<()> {
    let Lines { mask_entries, rounds, .. } = lines;
    if rounds.iter().all(|round| round.masks().is_empty()) {
        return Ok(());
    }
    for (_, index, part) in ordered.drawn().rev().filter(|(.., part)| part.is_silhouette) {
        for (slot, round) in
            [(MAIN_ROUND, MAIN_ROUND), (OVERLAY_ROUND, OVERLAY_ROUND), (BLOCKER_SLOT, MAIN_ROUND)]
        {
            let entry = mask_entries[part.subject as usize][slot];
            if entry.mask != NONE
                && (slot != BLOCKER_SLOT || ordered.subjects.roles[part.character as usize].blocks_xray)
            {
                let mask = &mut rounds[round].masks_mut()[entry.mask as usize];
                let variant = if mask.kind.has_true_depth() {
                    Variant::of_surface(part)
                } else {
                    Variant::of_silhouette(part)
                };
                mask.items.add(index, part, variant, 1);
                if part.is_faceted && mask.kind == MaskKind::Rendered {
                    mask.items.add_wires(index, part);
                }
            }
        }
    }
    rounds.iter_mut().flat_map(|round| round.masks_mut()).try_for_each(|mask| {
        mask.items.group();
        mask.items.batch(words)
    })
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
        ordered: OrderedParts,
        lines: &Lines,
        inputs: &Inputs,
        outputs: Outputs,
    ) -> Result<()> {
        let Outputs { pictures, bindings, records, words } = outputs;
        self.span_pictures(ordered, pictures, inputs);
        let [first_line, last_line] = ordered.line_places(lines, inputs);
        let Self { stencil, opaque, behind_lines, transparent, ends } = self;
        [&mut *stencil, opaque, behind_lines, transparent].into_iter().for_each(Items::clear);

        for (place, index, part) in ordered.drawn() {
            let subject = ordered.subjects.all.get(part.subject as usize);
            let by_stencil = part.is_silhouette && subject.is_some_and(|subject| subject.is_stencil);
            let number = pictures.index_of(part.character);
            if let Some(picture) = pictures.all_mut().get_mut(number as usize) {
                let [first, last] = picture.layers;
                // A shadow behind the rest, or a glow in front, acts on the scene and so cannot be drawn apart.
                let is_outside =
                    place > last || first > last || place < first && part.blend != Blend::Additive;
                if !is_outside || hides_what_is_behind(part) {
                    if by_stencil {
                        picture.stencil.add(index, part, Variant::default(), stencil::copies(part));
                    }
                    let list = if part.writes_depth { &mut picture.opaque } else { &mut picture.blended };
                    list.add(index, part, Variant::of(part, false), 1);
                    if place == last && picture.is_shown() {
                        let handle = subject.map_or(NONE, |subject| subject.handle);
                        pictures.write_words(
                            number,
                            part,
                            ends[number as usize].map(|far| inputs.camera.farness(far)),
                            handle,
                            inputs,
                            words,
                        );
                        transparent.add_picture(
                            pictures.word_of(number),
                            bindings.of_pictures(),
                            last_line > 0,
                        );
                    }
                    continue;
                }
                records[index].threshold_and_opacity = threshold_and_opacity(0.0, picture.opacity);
            }
            if by_stencil {
                stencil.add(index, part, Variant::default(), stencil::copies(part));
            }
            if inputs.art == Art::Ours && inputs.list.characters[part.character as usize].art {
                // A part with depth of its own may reach in front of a line that its middle is behind.
                let is_flat = part.has(part_flag::FLAT);
                let (list, gives_way) = match place < first_line && is_flat {
                    _ if part.writes_depth => (&mut *opaque, false),
                    true if transparent.is_empty() => (&mut *behind_lines, false),
                    _ => (&mut *transparent, place < last_line || !is_flat && last_line > 0),
                };
                list.add(index, part, Variant::of(part, gives_way), 1);
            }
        }

        batch_art([stencil, opaque, transparent], words)?;
        behind_lines.limit_switches();
        behind_lines.batch(words)?;
        let mut shown = pictures.all_mut().iter_mut().filter(|picture| picture.is_shown());
        shown.try_for_each(|picture| {
            batch_art([&mut picture.stencil, &mut picture.opaque, &mut picture.blended], words)
        })
    }

    fn span_pictures(&mut self, ordered: OrderedParts, pictures: &mut Pictures, inputs: &Inputs) {
        let camera = &inputs.camera;
        self.ends.clear();
        self.ends.resize(pictures.all().len(), [f32::INFINITY, f32::NEG_INFINITY]);
        if self.ends.is_empty() {
            return;
        }
        for (place, _, part) in ordered.drawn() {
            let number = pictures.index_of(part.character) as usize;
            let Some(picture) = pictures.all_mut().get_mut(number) else { continue };
            if hides_what_is_behind(part) {
                picture.layers = [picture.layers[0].min(place), place];
            }
            let depths = if part.has(part_flag::FLAT) {
                [part.depth; 2]
            } else {
                part.reach.map(|end| camera.depth_at(end))
            };
            let ([near, far], own) = (depths.map(|depth| camera.farness(depth)), &mut self.ends[number]);
            *own = [own[0].min(near), own[1].max(far)];
        }
    }
}

/// A clipped part, however it blends, shades its own character.
fn hides_what_is_behind(part: &Placed) -> bool {
    part.is_clipped || !matches!(part.blend, Blend::Additive | Blend::SoftAdditive | Blend::Multiply)
}

fn batch_art([stencil, opaque, blended]: [&mut Items; 3], words: &mut Vec<u32>) -> Result<()> {
    stencil.group();
    // Front to back, so that hidden surfaces fail the depth test before they are shaded.
    opaque.reverse();
    opaque.group();
    blended.limit_switches();
    [stencil, opaque, blended].into_iter().try_for_each(|list| list.batch(words))
}
