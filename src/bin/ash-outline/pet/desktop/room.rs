//! The room that a scene and its lines take through their motion. It is found by drawing them small, which holds
//! for every method, unit and style.

use anyhow::Result;
use ash_outline::standalone::Screenshot;
use glam::{UVec2, Vec2};

/// Cells along each side of a trial picture.
const CELLS: u32 = 192;
/// Moments to look at for each second of motion, and the fewest and the most of them.
const MOMENTS_A_SECOND: f32 = 15.0;
const MOMENTS: [u32; 2] = [24, 300];
/// Loops of different lengths meet in new ways after the longest has ended.
const LOOPS: f32 = 3.0;
/// Steps of this share fall in time with no loop.
const GOLDEN_SHARE: f32 = 0.618_034;
/// For motion between the moments, as a share of the longer side.
const MOTION_MARGIN: f32 = 0.06;
const MOST_TRIALS: usize = 6;
/// Pixels round the scene's picture in which the first trial looks, at least.
const LEAST_SURROUND: f32 = 64.0;

/// A rectangle in pixels of the scene's own picture, which it may overhang.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    low: Vec2,
    high: Vec2,
}

impl Room {
    pub fn size(self) -> Vec2 {
        self.high - self.low
    }

    pub fn middle(self) -> Vec2 {
        self.low.midpoint(self.high)
    }

    fn side(self) -> f32 {
        self.size().max_element()
    }

    /// To whole pixels, which keep art sharp.
    fn grown(self, by: f32) -> Self {
        Self { low: (self.low - by).floor(), high: (self.high + by).ceil() }
    }

    fn square(self, margin: f32) -> Self {
        let half = self.side() / 2.0 + margin;
        Self { low: self.middle() - half, high: self.middle() + half }
    }

    /// `draw` gives a moment's picture of a rectangle, at a size. A scene that shows nothing, or has no end, gets
    /// its own picture.
    pub fn find(
        size: [u32; 2],
        duration: f32,
        mut draw: impl FnMut(f32, Self, [u32; 2]) -> Result<Screenshot>,
    ) -> Result<Self> {
        let moments = ((duration * MOMENTS_A_SECOND) as u32).clamp(MOMENTS[0], MOMENTS[1]);
        let (moments, margin) = if duration > 0.0 { (moments, MOTION_MARGIN) } else { (1, 0.0) };
        let mut room = Self { low: Vec2::ZERO, high: UVec2::from(size).as_vec2() };
        let mut field = room.square((room.side() / 2.0).max(LEAST_SURROUND));
        for _ in 0..MOST_TRIALS {
            let (mut low, mut high) = (UVec2::MAX, UVec2::ZERO);
            let is_at_border =
                |low: UVec2, high: UVec2| low.min_element() == 0 || high.max_element() == CELLS;
            for moment in 0..moments {
                let seconds = (moment as f32 * GOLDEN_SHARE).fract() * duration * LOOPS;
                let picture = draw(seconds, field, [CELLS; 2])?;
                for (index, _) in (0..).zip(picture.pixels()).filter(|(_, pixel)| pixel[3] > 0) {
                    let cell = UVec2::new(index % CELLS, index / CELLS);
                    (low, high) = (low.min(cell), high.max(cell + 1));
                }
                if is_at_border(low, high) {
                    break;
                }
            }
            if high == UVec2::ZERO {
                break;
            }
            if is_at_border(low, high) {
                field = field.square(field.side() / 2.0);
                continue;
            }
            let cell = field.side() / CELLS as f32;
            let [low, high] = [low, high].map(|corner| field.low + corner.as_vec2() * cell);
            let seen = Self { low, high };
            room = seen.grown(2.0 * cell + seen.side() * margin);
            // Coarse cells can miss a thin tip, so what fills little of the field gets a closer look.
            if room.side() * 3.0 >= field.side() {
                break;
            }
            field = room.square(room.side() / 3.0);
        }
        Ok(room)
    }
}
