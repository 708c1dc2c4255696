//! The art itself: `opaque`, then `transparent`.
//!
//! Distance lines are composited between the two. A blended part that lies behind one reads it back and
//! gives way to it (`giveWay` in `color.frag`), so the picture is as if every line were sorted among the
//! parts, at no draw call for each.

use ash::vk::{self, BlendFactor as Factor};

use super::{
    parts::{BatchConstants, PartSets},
    target::Workshop,
};
use crate::{
    Result,
    gpu::{Commands, Factors, Graphics, Pipeline},
    plan::{Finish, Items},
};

pub(crate) const OVER: Factors = (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA);

/// In the order of [`Finish`].
const BLENDS: [(&str, Factors); 4] = [
    ("transparent: alpha", OVER),
    ("transparent: additive", (Factor::ONE, Factor::ONE)),
    ("transparent: soft additive", (Factor::ONE_MINUS_DST_COLOR, Factor::ONE)),
    ("transparent: multiply", (Factor::DST_COLOR, Factor::ONE_MINUS_SRC_ALPHA)),
];

pub(crate) struct Pipelines {
    two_sided: Pipeline,
    one_sided: Pipeline,
    blended: Vec<Pipeline>,
    blended_behind_lines: Vec<Pipeline>,
}

impl Pipelines {
    pub fn new(shop: Workshop) -> Result<Self> {
        let build = |pipeline: Graphics| pipeline.build(shop.device, shop.shaders);
        let plain = Graphics {
            depth_test: Some(shop.formats.nearer_or_equal()),
            ..Graphics::new(
                "opaque",
                ["color.vert", "color.frag"],
                &shop.layouts.parts,
                &shop.render_passes.scene,
            )
        };
        let behind_lines = Graphics {
            shaders: ["color.vert", "color_lines.frag"],
            layout: shop.layouts.parts_behind_lines.handle,
            ..plain
        };
        let each_blend = |base: Graphics| {
            BLENDS
                .iter()
                .map(|&(what, factors)| build(Graphics { what, blend: Some(factors), ..base }))
                .collect::<Result<_>>()
        };
        Ok(Self {
            two_sided: build(Graphics { writes_depth: true, ..plain })?,
            one_sided: build(Graphics {
                what: "opaque: one-sided",
                writes_depth: true,
                cull: vk::CullModeFlags::BACK,
                ..plain
            })?,
            blended: each_blend(plain)?,
            blended_behind_lines: each_blend(behind_lines)?,
        })
    }

    /// `layers` is the set that holds this view's distance lines, if blended parts must give way to any.
    pub fn draw(
        &self,
        commands: &Commands,
        sets: &PartSets,
        items: &Items,
        layers: Option<vk::DescriptorSet>,
    ) {
        let blended = if layers.is_some() { &self.blended_behind_lines } else { &self.blended };
        sets.draw(commands, items, layers, BatchConstants::NO_GUARD, |batch| match batch.finish {
            Finish::TwoSided => &self.two_sided,
            Finish::OneSided => &self.one_sided,
            finish => &blended[finish as usize],
        });
    }
}
