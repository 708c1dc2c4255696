//! The art itself: `opaque`, `transparent-behind` and `transparent`.
//!
//! Distance lines are composited between the last two. A blended part among them reads them back and
//! gives way to those in front (`giveWay` in `paint.glsl`), so the picture is as if every line were sorted among the
//! parts, at no draw call for each.

use ash::vk::{self, BlendFactor as Factor};

use super::{
    parts::{BatchConstants, PartPipelines, PartSets},
    setup::PipelineContext,
};
use crate::{
    Result,
    gpu::{Commands, Factors, Graphics, Pipeline},
    plan::{
        Batch, PipelineKind, Profile,
        records::{flag_if, part_flag},
    },
};

pub(crate) const OVER: Factors = (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA);

/// Bits of `VARIANT` in `paint.glsl`.
pub(super) const SORTS_BY_DEPTH: u32 = 1;
const HIDES_NOTHING: u32 = 2;
const WRITES_BLENDED_DEPTH: u32 = 4;

/// In the order of [`PipelineKind`], each with the profiles that are worth pipelines of their own.
const BLENDS: [(&str, Factors, &[Profile]); 5] = [
    ("transparent: alpha", OVER, &[Profile::UNLIT_SPRITES, Profile::SPRITES, Profile::BLENDED]),
    ("transparent: additive", (Factor::ONE, Factor::ONE), &[Profile::UNLIT_SPRITES]),
    ("transparent: soft additive", (Factor::ONE_MINUS_DST_COLOR, Factor::ONE), &[]),
    ("transparent: multiply", (Factor::DST_COLOR, Factor::ONE_MINUS_SRC_ALPHA), &[]),
    ("transparent: alpha with depth", OVER, &[]),
];
/// None of these discards, so their depth is tested and written before they are shaded.
const SOLIDS: [Profile; 3] =
    [Profile::LARGE_BARE.without_toon(), Profile::LARGE_SOLID.without_toon(), Profile::SOLID.without_toon()];

/// A view's distance lines, as blended parts read them.
#[derive(Clone, Copy)]
pub(crate) struct Paint {
    pub set: vk::DescriptorSet,
    /// Whether each is only an id and a coverage.
    pub sorts_by_id: bool,
}

pub(crate) struct Pipelines {
    two_sided: PartPipelines,
    one_sided: PartPipelines,
    blended: Vec<PartPipelines>,
    giving_way: Vec<PartPipelines>,
    /// For alpha-blended parts, the usual kind.
    giving_way_to_plain: PartPipelines,
    /// For a character's finished picture: as it is, and giving way.
    pictures: [Pipeline; 2],
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let base = |what, fragment, layout| Graphics {
            depth_test: Some(context.formats.nearer_or_equal()),
            variant: SORTS_BY_DEPTH,
            ..Graphics::new(what, ["color.vert", fragment], layout, context.scene)
        };
        let opaque =
            |what| Graphics { writes_depth: true, ..base(what, "color.frag", &context.layouts.parts) };
        let culled = Graphics { cull: vk::CullModeFlags::BACK, ..opaque("opaque: one-sided") };
        let blended = |fragment, layout| -> Result<_> {
            let build = |(kind, (what, factors, profiles))| {
                let writes_depth = kind == PipelineKind::AlphaWithDepth as usize;
                let variant = SORTS_BY_DEPTH
                    | flag_if(factors != OVER, HIDES_NOTHING)
                    | flag_if(writes_depth, WRITES_BLENDED_DEPTH);
                PartPipelines::new(
                    context,
                    Graphics { blend: Some(factors), variant, writes_depth, ..base(what, fragment, layout) },
                    profiles,
                )
            };
            BLENDS.into_iter().enumerate().map(build).collect()
        };
        let two_sided_solids = SOLIDS.map(|profile| profile.without(part_flag::ONE_SIDED));
        let picture = |fragment, layout| {
            let shaders = ["picture.vert", fragment];
            Graphics {
                shaders,
                blend: Some(OVER),
                depth_test: None,
                ..base("transparent: picture", fragment, layout)
            }
            .build(context.compiler)
        };
        Ok(Self {
            pictures: [
                picture(context.formats.variant("picture.frag", "picture_ms.frag"), &context.layouts.parts)?,
                picture(
                    context.formats.variant("picture_lines.frag", "picture_lines_ms.frag"),
                    &context.layouts.parts_behind_lines,
                )?,
            ],
            two_sided: PartPipelines::new(context, opaque("opaque"), &two_sided_solids)?,
            one_sided: PartPipelines::new(context, culled, &SOLIDS)?,
            blended: blended("color.frag", &context.layouts.parts)?,
            giving_way_to_plain: PartPipelines::new(
                context,
                Graphics {
                    blend: Some(OVER),
                    variant: 0,
                    ..base("transparent: alpha", "color_lines.frag", &context.layouts.parts_behind_lines)
                },
                &[Profile::UNLIT_SPRITES, Profile::SPRITES],
            )?,
            giving_way: blended("color_lines.frag", &context.layouts.parts_behind_lines)?,
        })
    }

    /// `paint` has this view's distance lines, if it has any on screen.
    pub fn draw(&self, commands: &Commands, sets: &PartSets, batches: &[Batch], paint: Option<Paint>) {
        sets.draw(commands, batches, BatchConstants::default(), |batch| {
            let paint = paint.filter(|_| batch.variant.gives_way);
            (self.for_batch(batch, paint), paint.map(|paint| paint.set))
        });
    }

    pub fn for_batch(&self, batch: &Batch, paint: Option<Paint>) -> &Pipeline {
        let gives_way = paint.is_some();
        match batch.variant.kind {
            PipelineKind::Picture => &self.pictures[usize::from(gives_way)],
            PipelineKind::TwoSided => self.two_sided.for_batch(batch),
            PipelineKind::OneSided => self.one_sided.for_batch(batch),
            PipelineKind::Alpha if paint.is_some_and(|paint| paint.sorts_by_id) => {
                self.giving_way_to_plain.for_batch(batch)
            }
            kind if gives_way => self.giving_way[kind as usize].for_batch(batch),
            kind => self.blended[kind as usize].for_batch(batch),
        }
    }
}
