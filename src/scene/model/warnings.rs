//! What a model holds and we leave out.

use std::fmt::Display;

/// A file can give any number of different reasons, by inventing names.
const MOST_REASONS: usize = 64;

/// One warning for each reason, however many places give it.
#[derive(Default)]
pub(super) struct Warnings(Vec<Reason>);

struct Reason {
    text: String,
    first_place: String,
    others: usize,
}

impl Warnings {
    /// The warning reads as `place`, the number of other places, and then `reason`.
    pub fn add(&mut self, place: impl Display, reason: &str) {
        let has_room = self.0.len() < MOST_REASONS;
        match self.0.iter_mut().find(|known| known.text == reason) {
            Some(known) => known.others += 1,
            None if has_room => {
                self.0.push(Reason { text: reason.into(), first_place: place.to_string(), others: 0 })
            }
            None => {}
        }
    }

    pub fn finish(self) -> Vec<String> {
        let sentence = |Reason { text, first_place, others }| match others {
            0 => format!("{first_place}{text}"),
            _ => format!("{first_place} and {others} more{text}"),
        };
        self.0.into_iter().map(sentence).collect()
    }
}
