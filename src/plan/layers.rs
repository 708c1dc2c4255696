//! Shares out a round's silhouettes among layers.
//!
//! A layer holds one silhouette a pixel, so what is covered there casts no line. Solids have a layer for what is visible,
//! one for x-ray, and one for what fades, however many they are. Covered flat art must cast its line wherever that could
//! show, and so must what lies behind glass. Those are parted by their bounds.

use glam::{IVec2, Vec2};

use super::{camera::Camera, items::Items, needs::Needs};
use crate::Bounds;

/// Of the kinds that are parted by bounds. Past that, a silhouette shares the layer where it is least in the way.
pub(super) const LAYERS_OF_A_KIND: usize = 4;
/// `tiles.glsl` has the same. Flat and see-through have four each, and the other drawn kinds one. A view with ids
/// draws only blockers, which leaves room for its layer.
pub(crate) const MOST_LAYERS: usize = 2 * LAYERS_OF_A_KIND + 3;
/// Overlaps are judged on a grid of this many cells a side.
const CELLS: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayerKind {
    /// These two draw ids as depth, so that the frontmost line wins.
    Flat,
    FlatXray,
    /// These three draw ids as colour, with their true depth.
    Solid,
    /// What has x-ray, and what blocks it. The nearer one counts, seen or hidden.
    Xray,
    /// Solids that hide nothing. The first such layer has all that fade.
    SeeThrough,
    /// The host's id image.
    Ids,
}

impl LayerKind {
    pub(super) const DRAWN: [Self; 5] =
        [Self::Flat, Self::FlatXray, Self::Solid, Self::Xray, Self::SeeThrough];

    pub fn is_flat(self) -> bool {
        matches!(self, Self::Flat | Self::FlatXray)
    }
}

pub(crate) struct Layer {
    pub kind: LayerKind,
    pub items: Items,
    /// Whether line art needs to know its pieces. Those of flat art are drawn once more for that, from back to front.
    pub has_pieces: bool,
    pub flat_pieces: Items,
    pub bounds: Bounds,
    /// Whether the host draws any of its silhouettes.
    pub has_host_parts: bool,
}

impl Layer {
    /// Solids' pieces come with their keys, so they need no mask beside them unless the host draws there.
    pub fn has_mask(&self) -> bool {
        self.kind != LayerKind::Ids && (!self.has_pieces || self.kind.is_flat() || self.has_host_parts)
    }

    /// Whether that mask has its keys as colour.
    pub fn has_keys(&self) -> bool {
        self.has_mask() && !self.kind.is_flat()
    }
}

/// The distance lines that are searched for together.
pub(crate) struct Round {
    /// Those in use come first. The rest are kept for their memory.
    layers: Vec<Layer>,
    pub needs: Needs,
    /// Round the silhouettes that have lines.
    pub bounds: Bounds,
    pub fading_layer: Option<usize>,
}

impl Default for Round {
    fn default() -> Self {
        Self { layers: Vec::new(), needs: Needs::default(), bounds: Bounds::EMPTY, fading_layer: None }
    }
}

impl Round {
    pub(super) fn clear(&mut self) {
        *self = Self { layers: std::mem::take(&mut self.layers), ..Self::default() };
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers[..self.needs.layer_count]
    }

    pub(super) fn layers_mut(&mut self) -> &mut [Layer] {
        &mut self.layers[..self.needs.layer_count]
    }

    pub(super) fn add_layer(&mut self, kind: LayerKind) -> usize {
        let index = self.needs.layer_count;
        let old =
            self.layers.get_mut(index).map(|old| [&mut old.items, &mut old.flat_pieces].map(std::mem::take));
        let mut lists = old.unwrap_or_default();
        lists.iter_mut().for_each(Items::clear);
        let [items, flat_pieces] = lists;
        let layer = Layer {
            kind,
            items,
            has_pieces: false,
            flat_pieces,
            bounds: Bounds::EMPTY,
            has_host_parts: false,
        };
        match self.layers.get_mut(index) {
            Some(old) => *old = layer,
            None => self.layers.push(layer),
        }
        self.needs.layer_count += 1;
        self.needs.unordered |= kind != LayerKind::Flat;
        index
    }
}

/// What decides whether two silhouettes can share a layer. Both are in pixels from the silhouette.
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

    /// Whether this may lie behind `other` in one layer.
    pub fn fits_behind(self, other: Self) -> bool {
        other == Self::NOTHING || self.shows_to <= other.hides_to
    }
}

/// The claims that each layer of one kind has so far, cell by cell.
#[derive(Default)]
pub(super) struct Occupancy {
    cells: Vec<LineExtent>,
}

impl Occupancy {
    pub fn clear(&mut self) {
        self.cells.clear();
    }

    /// Which of the first `choices` layers takes a silhouette. Each comes behind all before it.
    pub fn place(&mut self, extent: LineExtent, bounds: Bounds, choices: usize, camera: &Camera) -> usize {
        let [low, high] = camera.screen_bounds(bounds);
        let cell = |pixel: Vec2| {
            (pixel / camera.size * CELLS as f32).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(CELLS - 1))
        };
        let [low, high] = [cell(low - 1.0), cell(high + 1.0)];
        let rows = |layer: usize| {
            let starts =
                (low.y..=high.y).map(move |y| layer * (CELLS * CELLS) as usize + (y * CELLS) as usize);
            starts.map(move |start| start + low.x as usize..=start + high.x as usize)
        };
        let is_in_the_way = |there: &&LineExtent| !extent.fits_behind(**there);
        let mut best = (usize::MAX, 0);
        for layer in 0..choices {
            let in_the_way =
                rows(layer).filter_map(|row| self.cells.get(row)).flatten().filter(is_in_the_way).count();
            best = best.min((in_the_way, layer));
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
                LAYERS_OF_A_KIND,
                &camera,
            )
        };
        lines.iter().map(place).collect()
    }

    #[test]
    fn only_a_line_that_could_show_past_its_cover_takes_another_layer() {
        assert_eq!(place(&[(0.0, 8.0, 8.0), (20.0, 4.0, 4.0)]), [0, 0]);
        assert_eq!(place(&[(0.0, 4.0, 4.0), (20.0, 8.0, 8.0), (300.0, 8.0, 8.0)]), [0, 1, 0]);
    }

    #[test]
    fn the_layers_are_bounded() {
        assert_eq!(place(&[(0.0, -1.0, 4.0); 6]), [0, 1, 2, 3, 0, 0]);
    }
}
