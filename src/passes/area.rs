//! Rectangles of pixels, as the shaders have them.

use ash::vk;
use glam::{IVec2, UVec2};

/// Its first and its last pixel. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub first: IVec2,
    pub last: IVec2,
}

impl Area {
    pub fn of_size(size: IVec2) -> Self {
        Self { first: IVec2::ZERO, last: size - 1 }
    }

    pub fn of_rect(vk::Rect2D { offset, extent }: vk::Rect2D) -> Self {
        Self::of_size(UVec2::new(extent.width, extent.height).as_ivec2())
            .moved(IVec2::new(offset.x, offset.y))
    }

    pub fn size(self) -> IVec2 {
        self.last + 1 - self.first
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self { first: self.first + by, last: self.last + by }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { first: self.first - by, last: self.last + by }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    pub fn within(self, other: Self) -> Option<Self> {
        let (first, last) = (self.first.max(other.first), self.last.min(other.last));
        first.cmple(last).all().then_some(Self { first, last })
    }

    /// The cells of a grid that it touches.
    pub fn cells(self, side: i32) -> Self {
        Self {
            first: self.first.div_euclid(IVec2::splat(side)),
            last: self.last.div_euclid(IVec2::splat(side)),
        }
    }

    pub fn words(self) -> [i32; 4] {
        [self.first.x, self.first.y, self.last.x, self.last.y]
    }

    pub fn rect(self) -> vk::Rect2D {
        let [width, height] = self.size().as_uvec2().into();
        vk::Rect2D {
            offset: vk::Offset2D { x: self.first.x, y: self.first.y },
            extent: vk::Extent2D { width, height },
        }
    }
}
