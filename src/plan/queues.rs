//! Puts a character's blended parts in the order of their materials' queues.
//!
//! They swap distances among themselves, so the character still sorts among others as it did.

use super::placed::Placed;

#[derive(Default)]
pub(super) struct Queues {
    /// A character, a queue, and a part.
    pub parts: Vec<(u32, i32, u32)>,
    distances: Vec<f32>,
}

impl Queues {
    pub fn apply(&mut self, parts: &mut [Placed]) {
        self.parts.sort_unstable_by(|a, b| {
            let [first, second] = [a, b].map(|&(.., part)| parts[part as usize].distance);
            (a.0, a.1).cmp(&(b.0, b.1)).then(second.total_cmp(&first)).then(a.2.cmp(&b.2))
        });
        for queued in self.parts.chunk_by(|a, b| a.0 == b.0) {
            self.distances.clear();
            self.distances.extend(queued.iter().map(|&(.., part)| parts[part as usize].distance));
            self.distances.sort_unstable_by(|a, b| b.total_cmp(a));
            let mut last = f32::INFINITY;
            for (&(.., part), &distance) in queued.iter().zip(&self.distances) {
                // A tie would go by the list's order.
                last = distance.min(last.next_down());
                parts[part as usize].distance = last;
            }
        }
    }
}
