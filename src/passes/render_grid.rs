//! Where the host's ids and depth have the viewport's picture.

use ash::vk;
use glam::{IVec2, UVec2, Vec2};

use super::area::Area;
use crate::View;

#[derive(Clone, Copy)]
pub(crate) struct RenderGrid {
    /// Whether their texels are other than the target's pixels.
    pub resamples: bool,
    pub scale: Vec2,
    pub jitter: Vec2,
    /// The texels whose centres the viewport covers, jitter aside, and at least one.
    pub area: Area,
    /// Those of them that can hold an id.
    pub id_area: Option<Area>,
}

impl RenderGrid {
    pub fn of_ids(view: &View, viewport: vk::Rect2D) -> Self {
        match view.ids {
            Some(ids) if ids.full_size => {
                Self::of_depth(&View { render_size: None, jitter: [0.0; 2], ..*view }, viewport)
            }
            _ => Self::of_depth(view, viewport),
        }
    }

    pub fn of_depth(view: &View, viewport: vk::Rect2D) -> Self {
        let [size, rendered] =
            [view.size, view.render_size.unwrap_or(view.size)].map(|it| UVec2::from(it).as_ivec2());
        let (viewport, scaled) =
            (Area::of_rect(viewport), |corner: IVec2| (corner * rendered + size / 2) / size);
        let first = scaled(viewport.first).min(rendered - 1);
        let area = Area { first, last: (scaled(viewport.last + 1) - 1).max(first) };
        let clipped = |vk::Rect2D { offset, extent }| {
            let first = IVec2::new(offset.x, offset.y);
            let end = first.saturating_add_unsigned(UVec2::new(extent.width, extent.height));
            Area { first, last: end.max(IVec2::ZERO) - 1 }.within(area)
        };
        Self {
            resamples: view.render_size.is_some() || view.jitter != [0.0; 2],
            scale: rendered.as_vec2() / size.as_vec2(),
            jitter: view.jitter.into(),
            area,
            id_area: view.ids.and_then(|ids| ids.bounds).map_or(Some(area), clipped),
        }
    }

    /// The corners, on the target, of all that these texels can give to.
    pub fn reach_of(&self, texels: Area) -> [Vec2; 2] {
        let texels = texels.grown(self.resamples.into());
        [texels.first, texels.last + 1].map(|corner| (corner.as_vec2() - self.jitter) / self.scale)
    }

    /// Where a rectangle of the target lies among the texels: x, y, width and height.
    pub fn place(&self, on_target: vk::Rect2D) -> [f32; 4] {
        let area = Area::of_rect(on_target);
        let [corner, size] = [area.first, area.size()].map(|pair| pair.as_vec2() * self.scale);
        bytemuck::cast([corner + self.jitter, size].map(|pair| pair.to_array()))
    }
}
