//! Lists each pass's parts in drawing order, in as few draw calls as their bindings and blending allow.

use super::{Inputs, Plan, parts::Placed, records::part_flag};
use crate::{Art, Blend, Result, error::at_most};

/// What decides a part's pipeline in `opaque` and `transparent`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finish {
    Alpha,
    Additive,
    SoftAdditive,
    Multiply,
    TwoSided,
    OneSided,
}

/// One draw call.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub finish: Finish,
    pub binding: u32,
    pub item_word: u32,
    pub item_count: u32,
    pub vertex_count: u32,
}

#[derive(Clone, Copy)]
struct Item {
    finish: Finish,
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
    fn add(&mut self, index: usize, part: &Placed, finish: Finish, copies: u32) {
        let vertex_count = part.index_count.saturating_mul(copies);
        self.items.push(Item {
            finish,
            binding: part.binding,
            order: self.items.len() as u32,
            part: index as u32,
            vertex_count,
        });
    }

    /// For a pass where depth, and not the order, decides the picture.
    fn group(&mut self) {
        self.items.sort_unstable_by_key(|item| (item.finish, item.binding, item.order));
    }

    /// Writes the pairs of words that `findItem` in `geometry.glsl` searches.
    fn batch(&mut self, words: &mut Vec<u32>) -> Result<()> {
        for run in self.items.chunk_by(|a, b| (a.finish, a.binding) == (b.finish, b.binding)) {
            let (item_word, mut vertices) = (words.len() as u32, 0_u64);
            words.extend(run.iter().flat_map(|item| {
                let first = vertices as u32;
                vertices += u64::from(item.vertex_count);
                [first, item.part]
            }));
            at_most("the number of vertices in one pass", vertices, i32::MAX as u64)?;
            words.push(vertices as u32);
            let Item { finish, binding, .. } = run[0];
            self.batches.push(Batch {
                finish,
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
        let mut lists =
            [&mut main.items, &mut overlay.items, &mut self.stencil, &mut self.opaque, &mut self.transparent];
        for list in &mut lists {
            list.items.clear();
            list.batches.clear();
        }
        let [main, overlay, stencil, opaque, transparent] = &mut lists;
        for index in self.layers.iter().filter(|layer| !layer.is_line()).map(|layer| layer.part()) {
            let part = &self.parts[index];
            if part.index_count == 0 {
                continue;
            }
            match self.lines.get(part.line as usize).filter(|_| part.makes_line) {
                Some(line) if line.is_distance && line.round == 0 => main.add(index, part, Finish::Alpha, 1),
                Some(line) if line.is_distance => overlay.add(index, part, Finish::Alpha, 1),
                Some(_) => {
                    let grows = part.has(part_flag::AFFINE) && !part.has(part_flag::OPAQUE);
                    stencil.add(index, part, Finish::Alpha, if grows { 1 } else { 9 });
                }
                None => {}
            }
            match part.blend {
                _ if inputs.art != Art::Ours => {}
                _ if part.writes_depth && part.has(part_flag::ONE_SIDED) => {
                    opaque.add(index, part, Finish::OneSided, 1)
                }
                _ if part.writes_depth => opaque.add(index, part, Finish::TwoSided, 1),
                Blend::Additive => transparent.add(index, part, Finish::Additive, 1),
                Blend::SoftAdditive => transparent.add(index, part, Finish::SoftAdditive, 1),
                Blend::Multiply => transparent.add(index, part, Finish::Multiply, 1),
                _ => transparent.add(index, part, Finish::Alpha, 1),
            }
        }
        // Front to back, so that hidden surfaces fail the depth test before they are shaded.
        opaque.items.iter_mut().for_each(|item| item.order = !item.order);
        opaque.group();
        if self.bindings.all.len() > 1 {
            [main, overlay, stencil].into_iter().for_each(|list| list.group());
        }
        lists.into_iter().try_for_each(|list| list.batch(&mut self.words))
    }
}
