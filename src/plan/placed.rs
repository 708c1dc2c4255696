//! A part once it has its place in the view.

use crate::Blend;

/// A part's depth may vary by this share of its distance and size, and still count as one depth.
pub(super) const FLAT_TOLERANCE: f32 = 2e-6;

/// What the later steps need of a part. It is small, so that their walks over all parts stay in the cache.
pub(super) struct Placed {
    pub flags: u32,
    /// A flat part's depth, or what any other adds to that of its vertices.
    pub depth: f32,
    pub line_depth: f32,
    /// What it sorts by: that of its middle, until `planes` and `slabs` correct it.
    pub distance: f32,
    /// The distances of its nearest and its farthest point.
    pub reach: [f32; 2],
    /// Among all parts and lines, from the back.
    pub place: u32,
    pub character: u32,
    pub first_index: u32,
    pub index_count: u32,
    pub binding: u32,
    /// Its character's, or `NONE`.
    pub subject: u32,
    /// Whether it is part of that subject's silhouette.
    pub is_silhouette: bool,
    pub is_clipped: bool,
    /// Whether it is a soft sprite that overlaps another of its subject's.
    pub is_joined: bool,
    pub is_toon: bool,
    /// Blended, and yet it hides what is drawn later.
    pub blends_with_depth: bool,
    pub is_skinned: bool,
    /// Whether it is an opaque mesh whose straight edges and corners are large enough to see.
    pub is_faceted: bool,
    /// By the near or the far plane.
    pub may_be_cut: bool,
    pub blend: Blend,
    /// Opaque or masked, and not being faded by itself.
    pub writes_depth: bool,
}

impl Placed {
    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// Makes a float's bits order from high to low, and undoes that.
pub(super) fn flip_order(bits: u32) -> u32 {
    if bits >> 31 == 0 { bits ^ 0x7fff_ffff } else { bits }
}

/// Sorts from back to front: by distance, and then by `rank`.
#[inline]
pub(super) fn sort_key(distance: f32, rank: u32) -> u64 {
    // Adding 0 makes one value of the two zeroes.
    u64::from(flip_order((distance + 0.0).to_bits())) << 32 | u64::from(rank)
}
