//! Where the host's ids and depth have the viewport's picture.

use ash::vk;
use glam::{IVec2, UVec2, Vec2};

use crate::View;

#[derive(Clone, Copy)]
pub(crate) struct RenderGrid {
    /// Whether their texels are other than the target's pixels.
    pub resamples: bool,
    pub scale: Vec2,
    pub jitter: Vec2,
    /// The texels whose centres the viewport covers, jitter aside, and at least one.
    pub area: vk::Rect2D,
}

impl RenderGrid {
    pub fn new(view: &View, viewport: vk::Rect2D) -> Self {
        let (size, rendered) = (UVec2::from(view.size), UVec2::from(view.render_size.unwrap_or(view.size)));
        let [start, extent] = corner_and_size(viewport).map(|pair| pair.as_uvec2());
        let scaled = |corner: UVec2| (corner * rendered + size / 2) / size;
        let first = scaled(start).min(rendered - 1);
        let [width, height] = (scaled(start + extent) - first).max(UVec2::ONE).into();
        Self {
            resamples: view.render_size.is_some() || view.jitter != [0.0; 2],
            scale: rendered.as_vec2() / size.as_vec2(),
            jitter: view.jitter.into(),
            area: vk::Rect2D {
                offset: vk::Offset2D { x: first.x as i32, y: first.y as i32 },
                extent: vk::Extent2D { width, height },
            },
        }
    }

    /// The area's first and last texel.
    pub fn corners(&self) -> [i32; 4] {
        let [first, size] = corner_and_size(self.area);
        bytemuck::cast([first, first + size - 1].map(|corner| corner.to_array()))
    }

    /// Where a rectangle of the target lies among the texels: x, y, width and height.
    pub fn place(&self, on_target: vk::Rect2D) -> [f32; 4] {
        let [corner, size] = corner_and_size(on_target).map(|pair| pair.as_vec2() * self.scale);
        bytemuck::cast([corner + self.jitter, size].map(|pair| pair.to_array()))
    }
}

fn corner_and_size(vk::Rect2D { offset, extent }: vk::Rect2D) -> [IVec2; 2] {
    [IVec2::new(offset.x, offset.y), UVec2::new(extent.width, extent.height).as_ivec2()]
}
