//! Lists each pass's parts in drawing order, in as few draw calls as their bindings and blending allow.

use super::{Inputs, Plan, lines::Line, order::Layer, parts::Placed, records::part_flag};
use crate::{Art, Blend, Result, error::at_most};

/// Up to this many draws in a blended pass are worth a cheaper shader for the parts that can have one.
const MOST_SWITCHES: usize = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finish {
    #[default]
    Alpha,
    Additive,
    SoftAdditive,
    Multiply,
    TwoSided,
    OneSided,
}

/// What decides a part's pipeline in the passes that draw art.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    pub finish: Finish,
    /// Alpha-blended or opaque, two-sided, and not lit, clipped, masked or wrapped.
    pub plain: bool,
    /// Whether a distance line may be in front of it.
    pub gives_way: bool,
}

impl Variant {
    #[inline]
    fn of(part: &Placed, gives_way: bool) -> Self {
        use part_flag::{LIT, MASKED, MIRROR, ONE_SIDED, REPEAT, SHADED};
        let finish = match part.blend {
            _ if part.writes_depth && part.has(ONE_SIDED) => Finish::OneSided,
            _ if part.writes_depth => Finish::TwoSided,
            Blend::Additive => Finish::Additive,
            Blend::SoftAdditive => Finish::SoftAdditive,
            Blend::Multiply => Finish::Multiply,
            _ => Finish::Alpha,
        };
        let has_extras =
            part.has(LIT | SHADED | MASKED | ONE_SIDED | REPEAT[0] | REPEAT[1] | MIRROR[0] | MIRROR[1]);
        let plain = matches!(finish, Finish::Alpha | Finish::TwoSided) && !has_extras && !part.is_clipped;
        Self { finish, plain, gives_way }
    }
}

/// One draw call.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub variant: Variant,
    pub binding: u32,
    pub item_word: u32,
    pub item_count: u32,
    pub vertex_count: u32,
}

#[derive(Clone, Copy)]
struct Item {
    variant: Variant,
    binding: u32,
    order: u32,
    part: u32,
    vertex_count: u32,
}

#[derive(Default)]
pub(crate) struct Items {
    pub batches: Vec<Batch>,
    items: Vec<Item>,
}

impl Items {
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    #[inline]
    fn add(&mut self, index: usize, part: &Placed, variant: Variant, copies: u32) {
        let vertex_count = part.index_count.saturating_mul(copies);
        self.items.push(Item {
            variant,
            binding: part.binding,
            order: self.items.len() as u32,
            part: index as u32,
            vertex_count,
        });
    }

    /// For a pass where depth, and not the order, decides the picture.
    fn group(&mut self) {
        self.items.sort_unstable_by_key(|item| (item.variant, item.binding, item.order));
    }

    /// Gives up the cheaper shaders where parts with and without them alternate too often.
    fn limit_switches(&mut self) {
        if self.items.chunk_by(|a, b| a.variant == b.variant).nth(MOST_SWITCHES).is_some() {
            let gives_way = self.items.iter().any(|item| item.variant.gives_way);
            self.items
                .iter_mut()
                .for_each(|item| item.variant = Variant { plain: false, gives_way, ..item.variant });
        }
    }

    /// Writes the pairs of words that `findItem` in `geometry.glsl` searches.
    fn batch(&mut self, words: &mut Vec<u32>) -> Result<()> {
        for run in self.items.chunk_by(|a, b| (a.variant, a.binding) == (b.variant, b.binding)) {
            let (item_word, mut vertices) = (words.len() as u32, 0_u64);
            words.resize(words.len() + 2 * run.len(), 0);
            for (pair, item) in words[item_word as usize..].as_chunks_mut().0.iter_mut().zip(run) {
                *pair = [vertices as u32, item.part];
                vertices += u64::from(item.vertex_count);
            }
            at_most("the number of vertices in one pass", vertices, i32::MAX as u64)?;
            words.push(vertices as u32);
            let Item { variant, binding, .. } = run[0];
            self.batches.push(Batch {
                variant,
                binding,
                item_word,
                item_count: run.len() as u32,
                vertex_count: vertices as u32,
            });
        }
        Ok(())
    }
}

impl Plan {
    pub(super) fn list_items(&mut self, inputs: &Inputs) -> Result<()> {
        let [main, overlay] = &mut self.rounds;
        let is_main_line = |layer: &Layer| {
            layer.is_line() && self.lines[self.parts[layer.part()].line as usize].distance_round() == Some(0)
        };
        let first_line =
            if main.line_count > 0 { self.layers.iter().position(is_main_line).unwrap_or(0) } else { 0 };
        // Any part can cover a line that has a hidden colour, and the CPU does not know where an id's line lies.
        let last_line = match main.line_count {
            0 if !inputs.has_ids => 0,
            _ if inputs.has_ids || main.any_hidden_color => usize::MAX,
            _ => self.layers.iter().rposition(is_main_line).unwrap_or(0),
        };

        let Self { stencil, opaque, behind_lines, transparent, .. } = self;
        let mut lists = [&mut main.items, &mut overlay.items, stencil, opaque, behind_lines, transparent];
        for list in &mut lists {
            list.items.clear();
            list.batches.clear();
        }
        let [main, overlay, stencil, opaque, behind_lines, transparent] = &mut lists;
        for (position, layer) in self.layers.iter().enumerate().filter(|(_, layer)| !layer.is_line()) {
            let (index, part) = (layer.part(), &self.parts[layer.part()]);
            if part.index_count == 0 {
                continue;
            }
            match self.lines.get(part.line as usize).filter(|_| part.makes_line).map(Line::distance_round) {
                Some(Some(0)) => main.add(index, part, Variant::default(), 1),
                Some(Some(_)) => overlay.add(index, part, Variant::default(), 1),
                Some(None) => {
                    let grows = part.has(part_flag::AFFINE) && !part.has(part_flag::OPAQUE);
                    stencil.add(index, part, Variant::default(), if grows { 1 } else { 9 });
                }
                None => {}
            }
            if inputs.art == Art::Ours {
                // A part with depth of its own may reach in front of a line that its middle is behind.
                let is_flat = part.has(part_flag::FLAT);
                let (list, gives_way) = match position < first_line && is_flat {
                    _ if part.writes_depth => (&mut *opaque, false),
                    true if transparent.items.is_empty() => (&mut *behind_lines, false),
                    _ => (&mut *transparent, position < last_line || !is_flat && last_line > 0),
                };
                list.add(index, part, Variant::of(part, gives_way), 1);
            }
        }
        // Front to back, so that hidden surfaces fail the depth test before they are shaded.
        opaque.items.iter_mut().for_each(|item| item.order = !item.order);
        opaque.group();
        [behind_lines, transparent].into_iter().for_each(|list| list.limit_switches());
        if self.bindings.all.len() > 1 {
            [main, overlay, stencil].into_iter().for_each(|list| list.group());
        }
        lists.into_iter().try_for_each(|list| list.batch(&mut self.words))
    }
}
