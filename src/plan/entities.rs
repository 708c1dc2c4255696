//! From an engine's own ids to styles: a hash table that the CPU fills and the shaders read.

use super::NONE;
use crate::{
    Result,
    error::{at_most, require},
    limits,
};

/// Most pixels have an id that is not listed, and their search ends at the first free slot.
const SLOTS_PER_ENTITY: usize = 4;

#[derive(Default)]
pub(crate) struct Entities {
    /// `entities` in `ids.glsl`: an id and its style. Their number is a power of two.
    pub slots: Vec<[u32; 2]>,
}

impl Entities {
    pub(super) fn fill(&mut self, pairs: &[(u32, u32)], style_count: usize) -> Result<()> {
        at_most("the number of entities", pairs.len() as u64, limits::ENTITIES as u64)?;
        self.slots.clear();
        self.slots.resize((pairs.len().max(1) * SLOTS_PER_ENTITY).next_power_of_two(), [0, NONE]);
        for &(id, style) in pairs {
            require((style as usize) < style_count, || {
                format!("entity {id} has style {style}, which is not in the style table of {style_count}")
            })?;
            let slot = self.slot_of(id);
            if self.slots[slot][1] == NONE {
                self.slots[slot] = [id, style];
            }
        }
        Ok(())
    }

    pub(super) fn style_of(&self, id: u32) -> Option<u32> {
        Some(self.slots[self.slot_of(id)][1]).filter(|&style| style != NONE)
    }

    /// The id's own, or else the free one that it would take. `styleOfEntity` in `ids.glsl` is its twin.
    fn slot_of(&self, id: u32) -> usize {
        let hash = (id ^ id >> 16).wrapping_mul(0x9e37_79b1);
        let mut slot = (hash >> (32 - self.slots.len().ilog2())) as usize;
        while self.slots[slot][0] != id && self.slots[slot][1] != NONE {
            slot = (slot + 1) % self.slots.len();
        }
        slot
    }
}
