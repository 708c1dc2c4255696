//! Gives the parts to the passes that draw them, in drawing order.

use super::{
    Bindings, Inputs, Items, NONE, Variant,
    lines::Lines,
    masks::{BLOCKER_SLOT, Mask, MaskKind},
    order::Layer,
    parts::Placed,
    picture_order::PictureOrder,
    pictures::Pictures,
    records::{PartRecord, part_flag, threshold_and_opacity},
    stencil,
    subjects::{MAIN_ROUND, OVERLAY_ROUND, Subjects},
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

/// The parts in their final order.
#[derive(Clone, Copy)]
pub(super) struct OrderedParts<'a> {
    pub layers: &'a [Layer],
    pub parts: &'a [Placed],
    pub subjects: &'a Subjects,
}

impl<'a> OrderedParts<'a> {
    /// From back to front, each with its place among the layers and its index.
    pub fn drawn(self) -> impl DoubleEndedIterator<Item = (usize, usize, &'a Placed)> {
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
                add_silhouette(&mut rounds[round].masks_mut()[entry.mask as usize], index, part);
            }
            if entry.is_among_veils && (slot != BLOCKER_SLOT || part.writes_depth) {
                let kind = if slot == BLOCKER_SLOT { MaskKind::BareVeils } else { MaskKind::WithVeils };
                rounds[round]
                    .mask_of_kind(kind)
                    .into_iter()
                    .for_each(|mask| add_silhouette(mask, index, part));
            }
        }
    }
    rounds.iter_mut().flat_map(|round| round.masks_mut()).try_for_each(|mask| {
        mask.items.group();
        mask.items.batch(words)
    })
}

#[inline]
fn add_silhouette(mask: &mut Mask, index: usize, part: &Placed) {
    let has_true_depth = mask.kind.has_true_depth();
    let variant = if has_true_depth { Variant::of_surface(part) } else { Variant::of_silhouette(part) };
    mask.items.add(index, part, variant, 1);
    if part.is_faceted && has_true_depth && mask.kind.casts_lines() {
        mask.items.add_wires(index, part);
    }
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
        order: &PictureOrder,
        inputs: &Inputs,
        outputs: Outputs,
    ) -> Result<()> {
        let Outputs { pictures, bindings, records, words } = outputs;
        let [first_line, last_line] = ordered.line_places(lines, inputs);
        let Self { stencil, opaque, behind_lines, transparent } = self;
        [&mut *stencil, opaque, behind_lines, transparent].into_iter().for_each(Items::clear);

        let (mut quads, mut atop) = (order.quads.iter().peekable(), order.atop.iter().peekable());
        let mut add_quads_before = |place: usize, pictures: &Pictures, list: &mut Items| {
            while let Some(quad) = quads.next_if(|quad| quad.place < place) {
                list.add_picture(pictures.word_of(quad.picture), bindings.of_pictures(), last_line > 0);
            }
        };
        for (place, index, part) in ordered.drawn() {
            let subject = ordered.subjects.all.get(part.subject as usize);
            let by_stencil = part.is_silhouette && subject.is_some_and(|subject| subject.is_stencil);
            if !pictures.all().is_empty() {
                add_quads_before(place, pictures, transparent);
                while let Some(cue) = atop.next_if(|cue| cue.place == place) {
                    pictures.all_mut()[cue.picture as usize].blended.add(index, part, Variant::atop(part), 1);
                }
                if let Some(holder) = pictures.holder_of(place, part) {
                    add_to_picture(pictures, holder, (place, index, part), by_stencil);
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
                    true if transparent.is_empty() => (&mut *behind_lines, false),
                    _ => (&mut *transparent, place < last_line || !is_flat && last_line > 0),
                };
                list.add(index, part, Variant::of(part, gives_way), 1);
            }
        }
        add_quads_before(usize::MAX, pictures, transparent);

        batch_art([stencil, opaque, transparent], words)?;
        behind_lines.limit_switches();
        behind_lines.batch(words)?;
        let mut shown = pictures.all_mut().iter_mut().filter(|picture| picture.is_shown());
        shown.try_for_each(|picture| {
            batch_art([&mut picture.stencil, &mut picture.opaque, &mut picture.blended], words)
        })
    }
}

/// The rearmost slice holds every part, and the stencil line behind them.
fn add_to_picture(
    pictures: &mut Pictures,
    rearmost: u32,
    (place, index, part): (usize, usize, &Placed),
    by_stencil: bool,
) {
    if by_stencil {
        pictures.all_mut()[rearmost as usize].stencil.add(
            index,
            part,
            Variant::default(),
            stencil::copies(part),
        );
    }
    let mut next = Some(rearmost);
    while let Some(slice) = next.filter(|&slice| pictures.all()[slice as usize].first_place <= place) {
        let picture = &mut pictures.all_mut()[slice as usize];
        let list = if part.writes_depth { &mut picture.opaque } else { &mut picture.blended };
        list.add(index, part, Variant::of(part, false), 1);
        next = pictures.slice_after(slice);
    }
}

fn batch_art([stencil, opaque, blended]: [&mut Items; 3], words: &mut Vec<u32>) -> Result<()> {
    stencil.group();
    // Front to back, so that hidden surfaces fail the depth test before they are shaded.
    opaque.reverse();
    opaque.group();
    blended.limit_switches();
    [stencil, opaque, blended].into_iter().try_for_each(|list| list.batch(words))
}
