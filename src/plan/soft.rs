//! Soft sprites that cross-fade reach the cutoff together where neither does alone. A subject lists those of its own
//! that overlap, and the mask takes their joint alpha: see `jointInset` in `silhouette.glsl`.

use glam::Vec2;

use super::{camera::meet, placed::Placed, records::part_flag, subjects::Subjects};

/// Each pixel of one reads all the others. A larger cloud of them keeps to each one's own alpha.
const MOST_JOINED: usize = 8;

pub(super) struct SoftSprite {
    pub subject: u32,
    pub part: u32,
    pub corners: [Vec2; 2],
    pub words: [u32; 14],
}

#[derive(Default)]
pub(super) struct SoftSprites(pub Vec<SoftSprite>);

impl SoftSprites {
    pub fn join(&mut self, parts: &mut [Placed], subjects: &mut Subjects, words: &mut Vec<u32>) {
        self.0.sort_unstable_by_key(|sprite| (sprite.subject, sprite.part));
        for own in self.0.chunk_by(|a, b| a.subject == b.subject).filter(|own| own.len() <= MOST_JOINED) {
            let overlaps = |one: &&SoftSprite| {
                own.iter().any(|other| other.part != one.part && meet(one.corners, other.corners))
            };
            let count = own.iter().filter(overlaps).count() as u32;
            if count > 0 {
                subjects.all[own[0].subject as usize].soft_sprites = words.len() as u32;
                words.push(count);
            }
            for sprite in own.iter().filter(overlaps) {
                words.extend(sprite.words);
                let part = &mut parts[sprite.part as usize];
                (part.is_joined, part.flags) = (true, part.flags & !part_flag::FIELD);
            }
        }
    }
}
