//! Finds room for pictures on a page.

use std::cmp::Reverse;

use crate::{limits::IMAGE_SIDE, scene::picture::area};

/// Clear texels between frames, so that filtering never reads a neighbour.
const GAP: u32 = 2;

/// Where a frame is on its new page, upright and without its padding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub origin: [u32; 2],
    pub size: [u32; 2],
    /// From the top left of the untrimmed picture.
    pub offset: [u32; 2],
    pub untrimmed: [u32; 2],
}

/// All that a format needs to write an atlas again. The lists follow the old atlas's.
pub(super) struct Packing {
    /// How much every frame has grown on each side.
    pub margin: u32,
    pub places: Vec<Place>,
    /// Each one's file name and size.
    pub pages: Vec<(String, [u32; 2])>,
    pub documents: Vec<String>,
}

/// Fills rows in turn. Gives each rectangle's corner, and the size of the whole.
fn shelves(sizes: &[[u32; 2]], order: &[usize], width: u32) -> (Vec<[u32; 2]>, [u32; 2]) {
    let (mut corners, mut used, mut next) = (vec![[0; 2]; sizes.len()], [1_u32; 2], [0, 0]);
    for &index in order {
        let [across, down] = sizes[index];
        if next[0] + across > width {
            next = [0, used[1].saturating_add(GAP)];
        }
        corners[index] = next;
        used = [used[0].max(next[0] + across), used[1].max(next[1].saturating_add(down))];
        next[0] += across + GAP;
    }
    (corners, used)
}

/// The corners and the page's size, or `None` if no page within the limit has room. Of a range of widths, it takes
/// the one whose page is smallest and squarest.
pub(super) fn pack(sizes: &[[u32; 2]], powers_of_two: bool) -> Option<(Vec<[u32; 2]>, [u32; 2])> {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse(sizes[index][1]));
    let widest = sizes.iter().map(|size| size[0]).max().unwrap_or(1);
    let square = sizes.iter().map(|size| area(size.map(|side| side + GAP))).sum::<u64>().isqrt();
    let widths = (6..=16).map(|eighths| (square * eighths / 8).min(IMAGE_SIDE.into()) as u32).map(|width| {
        let width = width.max(widest);
        if powers_of_two { width.next_power_of_two() } else { width }
    });
    let pages = widths.map(|width| shelves(sizes, &order, width));
    let pages = pages.filter(|(_, size)| size.iter().all(|&side| side <= IMAGE_SIDE));
    pages
        .map(|(corners, size)| (corners, if powers_of_two { size.map(u32::next_power_of_two) } else { size }))
        .min_by_key(|&(_, size)| area(size) + area([size[0].max(size[1]); 2]) / 4)
}
