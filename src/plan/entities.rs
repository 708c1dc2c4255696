//! From the ids in a host's image to their lines: a hash table that the CPU fills and the shaders read.

use crate::{
    Result,
    error::{at_most, require},
    limits,
};

/// `NO_LINE` in `line.glsl`.
const FREE: u32 = 0xffff;
/// Most pixels have an id that is not listed, and their search ends at the first free slot.
const SLOTS_PER_ENTITY: usize = 4;

#[derive(Default)]
pub(crate) struct Entities {
    /// `entities` in `ids.glsl`: an id and its style, until that is numbered. Their number is a power of two.
    pub slots: Vec<[u32; 2]>,
}

impl Entities {
    pub(super) fn fill(
        &mut self,
        pairs: impl ExactSizeIterator<Item = (u32, u32)>,
        style_count: usize,
    ) -> Result<()> {
        at_most("the number of entities", pairs.len() as u64, limits::ENTITIES as u64)?;
        self.slots.clear();
        self.slots.resize((pairs.len().max(1) * SLOTS_PER_ENTITY).next_power_of_two(), [0, FREE]);
        for (id, style) in pairs {
            require((style as usize) < style_count, || {
                format!("entity {id} has style {style}, which is not in the style table of {style_count}")
            })?;
            let slot = self.slot_of(id);
            if self.slots[slot][1] == FREE {
                self.slots[slot] = [id, style];
            }
        }
        Ok(())
    }

    pub(super) fn style_of(&self, id: u32) -> Option<u32> {
        Some(self.slots[self.slot_of(id)][1]).filter(|&style| style != FREE)
    }

    /// By slot.
    pub(super) fn styles(&self) -> impl Iterator<Item = Option<u32>> {
        self.slots.iter().map(|&[_, style]| (style != FREE).then_some(style))
    }

    /// Replaces each style by the id of its first line.
    pub(super) fn number(&mut self, first_lines: &[u32]) {
        for [_, style] in self.slots.iter_mut().filter(|[_, style]| *style != FREE) {
            *style = first_lines[*style as usize];
        }
    }

    /// The id's own, or else the free one that it would take. `lineOf` in `ids.glsl` is its twin.
    pub(super) fn slot_of(&self, id: u32) -> usize {
        let hash = (id ^ id >> 16).wrapping_mul(0x9e37_79b1);
        let mut slot = (hash >> (32 - self.slots.len().ilog2())) as usize;
        while self.slots[slot][0] != id && self.slots[slot][1] != FREE {
            slot = (slot + 1) % self.slots.len();
        }
        slot
    }
}
