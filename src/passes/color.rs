//! The art itself: `opaque`, `transparent-behind` and `transparent`.
//!
//! Distance lines are composited between the last two. A blended part among them reads them back and
//! gives way to those in front (`giveWay` in `color.frag`), so the picture is as if every line were sorted among the
//! parts, at no draw call for each.

use ash::vk::{self, BlendFactor as Factor};

use super::{
    parts::{BatchConstants, PartSets},
    target::Workshop,
};
use crate::{
    Result,
    gpu::{Commands, Factors, Graphics, Pipeline},
    plan::{Finish, Items, Variant},
};

pub(crate) const OVER: Factors = (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA);

/// In the order of [`Finish`].
const BLENDS: [(&str, Factors); 4] = [
    ("transparent: alpha", OVER),
    ("transparent: additive", (Factor::ONE, Factor::ONE)),
    ("transparent: soft additive", (Factor::ONE_MINUS_DST_COLOR, Factor::ONE)),
    ("transparent: multiply", (Factor::DST_COLOR, Factor::ONE_MINUS_SRC_ALPHA)),
];

struct Blended {
    plain: Pipeline,
    by_finish: Vec<Pipeline>,
}

pub(crate) struct Pipelines {
    plain_opaque: Pipeline,
    two_sided: Pipeline,
    one_sided: Pipeline,
    blended: Blended,
    giving_way: Blended,
}

impl Pipelines {
    pub fn new(shop: Workshop) -> Result<Self> {
        let build = |pipeline: Graphics| pipeline.build(shop.device, shop.shaders);
        let base = |what, fragment, layout| Graphics {
            depth_test: Some(shop.formats.nearer_or_equal()),
            ..Graphics::new(what, ["color.vert", fragment], layout, &shop.render_passes.scene)
        };
        let opaque =
            |what, fragment| Graphics { writes_depth: true, ..base(what, fragment, &shop.layouts.parts) };
        let blended = |[plain, full]: [&'static str; 2], layout| -> Result<Blended> {
            let build = |fragment, (what, factors)| {
                build(Graphics { blend: Some(factors), ..base(what, fragment, layout) })
            };
            Ok(Blended {
                plain: build(plain, ("transparent: plain", OVER))?,
                by_finish: BLENDS.into_iter().map(|blend| build(full, blend)).collect::<Result<_>>()?,
            })
        };
        Ok(Self {
            plain_opaque: build(opaque("opaque: plain", "color_plain.frag"))?,
            two_sided: build(opaque("opaque", "color.frag"))?,
            one_sided: build(Graphics {
                cull: vk::CullModeFlags::BACK,
                ..opaque("opaque: one-sided", "color.frag")
            })?,
            blended: blended(["color_plain.frag", "color.frag"], &shop.layouts.parts)?,
            giving_way: blended(
                ["color_plain_lines.frag", "color_lines.frag"],
                &shop.layouts.parts_behind_lines,
            )?,
        })
    }

    /// `layers` is the set that holds this view's distance lines, if it has any on screen.
    pub fn draw(
        &self,
        commands: &Commands,
        sets: &PartSets,
        items: &Items,
        layers: Option<vk::DescriptorSet>,
    ) {
        sets.draw(commands, items, BatchConstants::NO_GUARD, |batch| {
            let Variant { finish, plain, gives_way } = batch.variant;
            let layers = layers.filter(|_| gives_way);
            let blended = if layers.is_some() { &self.giving_way } else { &self.blended };
            let pipeline = match finish {
                Finish::TwoSided if plain => &self.plain_opaque,
                Finish::TwoSided => &self.two_sided,
                Finish::OneSided => &self.one_sided,
                _ if plain => &blended.plain,
                finish => &blended.by_finish[finish as usize],
            };
            (pipeline, layers)
        });
    }
}
