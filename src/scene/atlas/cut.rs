//! Where a picture lies on a page, and how to restore it.

use std::sync::Arc;

use glam::{DVec2, I64Vec2, IVec2, UVec2};
use image::{GenericImageView, RgbaImage, imageops};

use crate::scene::{
    error::{Error, Result},
    picture::check_size,
    shapes::for_each_pixel,
};

/// Of a texel, in a polygon's corners.
pub(super) const POLYGON_STEPS: f32 = 16.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::scene) struct Cut {
    /// Its top left on the page.
    pub origin: [u32; 2],
    /// Upright, after trimming.
    pub size: [u32; 2],
    /// Clockwise quarter turns that set it upright.
    pub turns: u8,
    /// From the top left of the untrimmed picture.
    pub offset: [i64; 2],
    pub untrimmed: [u32; 2],
    /// Whether the untrimmed picture is then mirrored, in x and in y.
    pub flips: [bool; 2],
    /// Where the rectangle holds parts of other frames too: the triangles that are this one's, from `origin`.
    pub polygon: Option<Arc<[[IVec2; 3]]>>,
}

impl Cut {
    pub fn region([x, y, width, height]: [u32; 4]) -> Self {
        let size = [width, height];
        Self {
            origin: [x, y],
            size,
            turns: 0,
            offset: [0, 0],
            untrimmed: size,
            flips: [false; 2],
            polygon: None,
        }
    }

    pub(super) fn size_on_page(&self) -> [u32; 2] {
        let [width, height] = self.size;
        if self.turns % 2 == 1 { [height, width] } else { [width, height] }
    }

    /// The same share of a page that has grown by these factors. No format has both that and polygons.
    pub(super) fn resized(&self, factors: DVec2) -> Self {
        let upright = |pair: DVec2| if self.turns % 2 == 1 { DVec2::new(pair.y, pair.x) } else { pair };
        let [origin, on_page, kept, whole] = [self.origin, self.size_on_page(), self.size, self.untrimmed]
            .map(|pair| UVec2::from(pair).as_dvec2());
        let end = ((origin + on_page) * factors).round().max(DVec2::ONE);
        let origin = (origin * factors).round().min(end - 1.0);
        let (size, offset) = (upright(end - origin), I64Vec2::from(self.offset).as_dvec2());
        let [before, after] =
            [offset, whole - kept - offset].map(|margin| (margin * upright(factors)).round());
        let [origin, size, untrimmed] =
            [origin, size, before + size + after].map(|pair| pair.as_uvec2().into());
        Self { origin, size, offset: before.as_i64vec2().into(), untrimmed, ..self.clone() }
    }

    pub(super) fn is_trimmed(&self) -> bool {
        self.size != self.untrimmed || self.offset != [0, 0]
    }

    /// Whether some of it lies outside the untrimmed picture.
    pub(super) fn is_cropped(&self) -> bool {
        let room = |axis: usize| i64::from(self.untrimmed[axis]) - i64::from(self.size[axis]);
        (0..2).any(|axis| !(0..=room(axis)).contains(&self.offset[axis]))
    }

    pub fn check(&self, [across, down]: [u32; 2]) -> Result<()> {
        check_size("its size", self.untrimmed)?;
        let ([x, y], [width, height]) = (self.origin, self.size_on_page());
        if x.saturating_add(width) <= across && y.saturating_add(height) <= down {
            return Ok(());
        }
        Err(Error::new(format!("{width}x{height} texels at {x}, {y} lie outside the {across}x{down} image")))
    }

    /// The picture as it was before packing. The cut must have passed `check`.
    pub fn restore(&self, page: &RgbaImage) -> RgbaImage {
        let ([x, y], [width, height]) = (self.origin, self.size_on_page());
        let rectangle = page.view(x, y, width, height);
        let packed = match &self.polygon {
            None => rectangle.to_image(),
            Some(triangles) => {
                let mut own = RgbaImage::new(width, height);
                for triangle in triangles.iter() {
                    let corners = triangle.map(|corner| corner.as_vec2() / POLYGON_STEPS);
                    for_each_pixel(corners, [width, height], |x, y| own[(x, y)] = rectangle.get_pixel(x, y));
                }
                own
            }
        };
        let upright = match self.turns {
            1 => imageops::rotate90(&packed),
            2 => imageops::rotate180(&packed),
            3 => imageops::rotate270(&packed),
            _ => packed,
        };
        let mut whole = upright;
        if self.is_trimmed() {
            let kept = std::mem::replace(&mut whole, RgbaImage::new(self.untrimmed[0], self.untrimmed[1]));
            imageops::replace(&mut whole, &kept, self.offset[0], self.offset[1]);
        }
        if self.flips[0] {
            imageops::flip_horizontal_in_place(&mut whole);
        }
        if self.flips[1] {
            imageops::flip_vertical_in_place(&mut whole);
        }
        whole
    }
}
