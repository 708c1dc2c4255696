//! Hands out ranges of words in the one buffer that holds all our meshes.

use std::ops::Range;

#[derive(Default)]
pub(crate) struct Arena {
    /// Sorted, and never touching each other or `end`.
    holes: Vec<Range<u32>>,
    end: u32,
}

impl Arena {
    /// One past the last word in use.
    pub fn end(&self) -> u32 {
        self.end
    }

    pub fn take(&mut self, words: u32, capacity: u32) -> Option<Range<u32>> {
        let Some(index) = self.holes.iter().position(|hole| hole.end - hole.start >= words) else {
            let taken = self.end..self.end.checked_add(words).filter(|&end| end <= capacity)?;
            self.end = taken.end;
            return Some(taken);
        };
        let start = self.holes[index].start;
        self.holes[index].start += words;
        self.holes.retain(|hole| !hole.is_empty());
        Some(start..start + words)
    }

    pub fn give_back(&mut self, range: Range<u32>) {
        let index = self.holes.partition_point(|hole| hole.start < range.start);
        self.holes.insert(index, range);
        self.holes.dedup_by(|next, previous| {
            let touches = previous.end == next.start;
            if touches {
                previous.end = next.end;
            }
            touches
        });
        if let Some(last) = self.holes.pop_if(|last| last.end == self.end) {
            self.end = last.start;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_never_overlap_and_all_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut arena, mut held) = (Arena::default(), Vec::<Range<u32>>::new());
        for _ in 0..2000 {
            if held.len() > 20 {
                arena.give_back(held.swap_remove(random.usize(..held.len())));
            }
            let taken = arena.take(random.u32(1..50), 5000).unwrap();
            assert!(held.iter().all(|other| other.end <= taken.start || taken.end <= other.start));
            held.push(taken);
        }
        assert_eq!(arena.take(5001, 5000), None);
        held.into_iter().for_each(|range| arena.give_back(range));
        assert_eq!((arena.end(), arena.holes.len()), (0, 0));
    }
}
