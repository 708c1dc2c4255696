//! The compute pipelines.

use crate::{Result, Uses, gpu::Pipeline, passes::setup::PipelineContext, plan::Search};

/// What a layer is read from. Each has samplers of other types, and so a program of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Mask,
    /// The ids and their depth have one sample each.
    Ids,
    /// These two are for a multisampled target: the depth has its samples, or both have.
    IdsOnSampledDepth,
    SampledIds,
}

/// `VARIANT` in `layers.glsl`: a step of `distance_layer.comp` or a kind of search, and a bit for line art.
const FIND_TILES: u32 = 0;
const RESOLVE: u32 = 1;
const RESOLVE_RESAMPLED: u32 = 2;
const FULL_SEARCH: u32 = 1;
const LINE_ART: u32 = 4;

/// Without line art, and with it.
type Pair = [Pipeline; 2];

pub(super) struct Kernels {
    /// In the order of [`Source`]: one finds the tiles in use, and the others resolve them.
    layers: Vec<(Pipeline, Pair)>,
    resolve_resampled: Pair,
    edges_by_id: Pipeline,
    edges_by_depth: Pair,
    search_by_id: Pipeline,
    plain_search: Pair,
    full_search: Pair,
}

/// What picks a round's kernels.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub search: Search,
    pub line_art: bool,
}

impl Kernels {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let (formats, ids) = (context.formats, Uses::FLAT_IDS | Uses::SOLID_IDS);
        let build = |context: PipelineContext, [single, many]: [&'static str; 2], variant| {
            let constants = [formats.depth_samples.as_raw(), variant];
            Pipeline::compute(
                context.compiler,
                formats.variant(single, many),
                constants,
                &context.layouts.kernels,
            )
        };
        let pair = |context: PipelineContext, programs, variant| -> Result<Pair> {
            Ok([
                build(context, programs, variant)?,
                build(context.serving(Uses::LINE_ART), programs, variant | LINE_ART)?,
            ])
        };
        let [for_parts, for_ids, for_both] =
            [Uses::DISTANCE, ids, Uses::DISTANCE | ids].map(|uses| context.serving(uses));
        let sources = [
            (for_parts, ["distance_layer.comp", "distance_layer_ms.comp"]),
            (for_ids, ["distance_ids.comp", "distance_ids_ms_scene.comp"]),
            (for_ids, ["distance_ids_ms_depth.comp"; 2]),
            (for_ids, ["distance_ids_ms.comp"; 2]),
        ];
        let steps = |&(context, programs): &_| {
            Ok((build(context, programs, FIND_TILES)?, pair(context, programs, RESOLVE)?))
        };
        let search_by_depth = ["distance_search_by_depth.comp", "distance_search_by_depth_ms.comp"];
        let resampling = if formats.can_resample() { Uses::RENDER_SIZE } else { Uses::NOTHING };
        Ok(Self {
            layers: sources[..if formats.is_multisampled() { 4 } else { 2 }]
                .iter()
                .map(steps)
                .collect::<Result<_>>()?,
            resolve_resampled: pair(for_ids.serving(resampling), sources[1].1, RESOLVE_RESAMPLED)?,
            edges_by_id: build(for_parts, ["distance_edges_by_id.comp", "distance_edges_by_id_ms.comp"], 0)?,
            edges_by_depth: pair(
                for_both,
                ["distance_edges_by_depth.comp", "distance_edges_by_depth_ms.comp"],
                0,
            )?,
            search_by_id: build(
                for_parts,
                ["distance_search_by_id.comp", "distance_search_by_id_ms.comp"],
                0,
            )?,
            plain_search: pair(for_both, search_by_depth, 0)?,
            full_search: pair(for_both, search_by_depth, FULL_SEARCH)?,
        })
    }

    pub fn find_tiles(&self, source: Source) -> &Pipeline {
        &self.layers[source as usize].0
    }

    pub fn resolve(&self, source: Source, is_resampled: bool, choice: Choice) -> &Pipeline {
        let pair = if is_resampled { &self.resolve_resampled } else { &self.layers[source as usize].1 };
        &pair[usize::from(choice.line_art)]
    }

    pub fn edges(&self, Choice { search, line_art }: Choice) -> &Pipeline {
        if search == Search::ById { &self.edges_by_id } else { &self.edges_by_depth[usize::from(line_art)] }
    }

    pub fn search(&self, Choice { search, line_art }: Choice) -> &Pipeline {
        match search {
            Search::ById => &self.search_by_id,
            Search::Plain => &self.plain_search[usize::from(line_art)],
            Search::Full => &self.full_search[usize::from(line_art)],
        }
    }
}
