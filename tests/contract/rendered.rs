//! An id image and its depth, as an engine would render them, from a function of the place on the target.

use ash::vk::{Format, ImageLayout as Layout};
use ash_outline::{IdImage, Outline, View};
use glam::Vec2;

use crate::{
    host::Image,
    picture::{contains, positions},
    rig::Rig,
    stage::Block,
};

pub struct Rendered<'a> {
    pub ids: Image<'a>,
    pub depth: Image<'a>,
    /// The size and the jitter, unless both are the target's.
    grid: Option<([u32; 2], [f32; 2])>,
}

impl<'a> Rendered<'a> {
    /// `scene` gives an id and a z.
    pub fn new(
        rig: &Rig<'a>,
        grid: Option<([u32; 2], [f32; 2])>,
        scene: impl Fn(Vec2) -> (u32, f32),
    ) -> Self {
        // A view is about to name the rig's own depth, and then be given ours instead.
        rig.depth.iter().for_each(|depth| depth.use_as(Layout::TRANSFER_SRC_OPTIMAL));
        let (size, jitter) = grid.unwrap_or((rig.color.size, [0.0; 2]));
        let on_target = |[x, y]: [i32; 2]| {
            let along = |texel, axis: usize| {
                (texel as f32 + 0.5 - jitter[axis]) * rig.color.size[axis] as f32 / size[axis] as f32
            };
            Vec2::new(along(x, 0), along(y, 1))
        };
        let texels = positions(size).map(on_target).map(scene).map(|(id, z)| (id, rig.camera.depth(z)));
        let (ids, depths): (Vec<_>, Vec<_>) = texels.unzip();
        Self {
            ids: Image::filled(rig.host, Format::R32_UINT, size, &ids),
            depth: Image::filled(rig.host, Format::D32_SFLOAT, size, &depths),
            grid,
        }
    }

    /// `blocks` run from back to front.
    pub fn of_blocks(rig: &Rig<'a>, grid: Option<([u32; 2], [f32; 2])>, blocks: &[(Block, u32)]) -> Self {
        Self::new(rig, grid, |place| {
            let pixel =
                place.max(Vec2::ZERO).as_ivec2().min(glam::UVec2::from(rig.color.size).as_ivec2() - 1);
            let shown =
                blocks.iter().rfind(|(block, _)| contains(block.within(rig.viewports[0]), pixel.into()));
            shown.map(|&(block, id)| (id, block.z)).expect("a ground")
        })
    }

    /// Puts the depth in place of the view's, if it has one.
    pub fn lend_depth(&self, view: &mut View) {
        view.depth = view.depth.map(|_| self.depth.lend(Layout::TRANSFER_SRC_OPTIMAL));
        (view.render_size, view.jitter) = (self.grid.map(|(size, _)| size), self.grid.unwrap_or_default().1);
    }

    pub fn lend<'v>(&self, view: &mut View<'v>, styles: &'v [Outline]) {
        self.lend_depth(view);
        view.ids = Some(IdImage::new(self.ids.lend(Layout::GENERAL), self.ids.format, styles));
    }
}
