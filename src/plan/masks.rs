//! Shares out a round's silhouettes among masks.
//!
//! A mask holds one silhouette a pixel, so what is covered there casts no line. Mostly that line could not show
//! anyway, and one mask serves. Where it could, the two silhouettes go into different masks.

use glam::{IVec2, Vec2};

use super::{Camera, Items, figure::Figure};
use crate::Bounds;

/// Of each kind. Past that, a silhouette shares the mask where it is least in the way.
pub(crate) const MASKS_OF_A_KIND: usize = 4;
/// Overlaps are judged on a grid of this many cells a side.
const CELLS: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MaskKind {
    /// Ids as depth, so that the frontmost line wins.
    Flat,
    /// Drawn like a flat mask, and then held against the view's depth by each silhouette's bounds.
    Bounded,
    /// Ids as colour, with their true depth.
    Rendered,
    /// Fading solids and those that they meet, once more and all together. See `veils.rs`.
    WithVeils,
    /// The host's id image, with its depth.
    Ids,
    /// Fading solids with no distance line. From here on, masks cast no line.
    BareVeils,
    /// These two hold what blocks x-ray.
    BoundedBlockers,
    RenderedBlockers,
}

impl MaskKind {
    pub fn casts_lines(self) -> bool {
        self < Self::BareVeils
    }

    pub fn has_true_depth(self) -> bool {
        matches!(self, Self::Rendered | Self::WithVeils | Self::BareVeils | Self::RenderedBlockers)
    }
}

pub(crate) struct Mask {
    pub kind: MaskKind,
    pub items: Items,
    pub bounds: Bounds,
    /// Whether the host draws any of its silhouettes.
    pub has_host_parts: bool,
}

/// Which of a subject's ids it has as a blocker, or as a bare veil. Those before it are for the two rounds.
pub(super) const BLOCKER_SLOT: usize = 2;

impl Mask {
    pub(super) fn include(&mut self, figure: &Figure) {
        self.bounds.include(figure.bounds.min);
        self.bounds.include(figure.bounds.max);
        self.has_host_parts |= figure.any_host_drawn || figure.any_host_surface;
    }

    /// Which of its subject's ids a part has in this mask.
    pub fn id_slot(&self, round: usize) -> u32 {
        (if self.kind.casts_lines() { round } else { BLOCKER_SLOT }) as u32
    }
}

/// What decides whether two silhouettes can share a mask. Both are in pixels from the silhouette.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LineExtent {
    /// How far out it hides all that is behind it. Negative where even its art hides nothing.
    pub hides_to: f32,
    /// How far from a covered edge its lines could show.
    pub shows_to: f32,
}

impl LineExtent {
    pub const NOTHING: Self = Self { hides_to: f32::INFINITY, shows_to: f32::NEG_INFINITY };

    pub fn joined(self, other: Self) -> Self {
        Self { hides_to: self.hides_to.min(other.hides_to), shows_to: self.shows_to.max(other.shows_to) }
    }

    /// Whether this may lie behind `other` in one mask.
    pub fn fits_behind(self, other: Self) -> bool {
        other == Self::NOTHING || self.shows_to <= other.hides_to
    }
}

/// The claims that each mask of one kind has so far, cell by cell.
#[derive(Default)]
pub(super) struct Occupancy {
    cells: Vec<LineExtent>,
}

impl Occupancy {
    pub fn clear(&mut self) {
        self.cells.clear();
    }

    /// Which of the first `choices` masks takes a silhouette. With `in_order`, each comes behind all before it.
    pub fn place(
        &mut self,
        extent: LineExtent,
        bounds: Bounds,
        choices: usize,
        in_order: bool,
        camera: &Camera,
    ) -> usize {
        let [low, high] = camera.screen_bounds(bounds);
        let cell = |pixel: Vec2| {
            (pixel / camera.size * CELLS as f32).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(CELLS - 1))
        };
        let [low, high] = [cell(low - 1.0), cell(high + 1.0)];
        let rows = |mask: usize| {
            let starts =
                (low.y..=high.y).map(move |y| mask * (CELLS * CELLS) as usize + (y * CELLS) as usize);
            starts.map(move |start| start + low.x as usize..=start + high.x as usize)
        };
        let is_in_the_way = |there: &&LineExtent| {
            **there != LineExtent::NOTHING
                && !(extent.fits_behind(**there) && (in_order || there.fits_behind(extent)))
        };
        let mut best = (usize::MAX, 0);
        for mask in 0..choices {
            let in_the_way =
                rows(mask).filter_map(|row| self.cells.get(row)).flatten().filter(is_in_the_way).count();
            best = best.min((in_the_way, mask));
            if in_the_way == 0 {
                break;
            }
        }
        let needed = (best.1 + 1) * (CELLS * CELLS) as usize;
        self.cells.resize(self.cells.len().max(needed), LineExtent::NOTHING);
        for row in rows(best.1) {
            self.cells[row].iter_mut().for_each(|cell| *cell = cell.joined(extent));
        }
        best.1
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat4;

    use super::*;
    use crate::View;

    fn place(lines: &[(f32, f32, f32)]) -> Vec<usize> {
        let matrix = Mat4::from_cols_array_2d(&View::pixel_camera([640.0; 2]));
        let (camera, mut grid) =
            (Camera::new(matrix, Vec2::splat(640.0), false, [0.0; 2]).unwrap(), Occupancy::default());
        let place = |&(x, hides_to, shows_to): &(f32, f32, f32)| {
            grid.place(
                LineExtent { hides_to, shows_to },
                Bounds::new([x, 0.0, 0.0], [x + 50.0, 50.0, 0.0]),
                MASKS_OF_A_KIND,
                true,
                &camera,
            )
        };
        lines.iter().map(place).collect()
    }

    #[test]
    fn only_a_line_that_could_show_past_its_cover_takes_another_mask() {
        assert_eq!(place(&[(0.0, 8.0, 8.0), (20.0, 4.0, 4.0)]), [0, 0]);
        assert_eq!(place(&[(0.0, 4.0, 4.0), (20.0, 8.0, 8.0), (300.0, 8.0, 8.0)]), [0, 1, 0]);
    }

    #[test]
    fn the_masks_are_bounded() {
        assert_eq!(place(&[(0.0, -1.0, 4.0); 6]), [0, 1, 2, 3, 0, 0]);
    }
}
