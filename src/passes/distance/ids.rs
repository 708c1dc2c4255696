//! Makes a mask from the host's id image.
//!
//! The search takes lines in the order of their ids, and the CPU does not know where the host's things are.
//! So the GPU finds each id's depth, ranks the ids by it, and the mask holds the ranks.

use ash::vk;

use super::{mask::into_mask, scratch::Scratches};
use crate::{
    IdImage, Result, Uses,
    gpu::{Barrier, BufferRange, Commands, Descriptor, Graphics, Pipeline, Use},
    passes::{
        attachments::Attachments,
        setup::{PipelineContext, Setup},
    },
    plan::{Plan, records::LineRecord},
};

/// The steps that read the id image, for one combination of sample counts.
struct Readers {
    depths: Pipeline,
    flat_mask: Pipeline,
    surface: Pipeline,
}

/// The programs of `Readers`: with one sample throughout, and then on a multisampled target, as the ids and their
/// depth have one sample each, only the depth has many, and both have.
const READERS: [[&str; 3]; 4] = [
    ["distance_depths.comp", "distance_ids.frag", "distance_id_surface.comp"],
    ["distance_depths.comp", "distance_ids.frag", "distance_id_surface_ms.comp"],
    ["distance_depths_ms.comp", "distance_ids.frag", "distance_id_surface_ms2.comp"],
    ["distance_depths_ms2.comp", "distance_ids_ms.frag", "distance_id_surface_ms3.comp"],
];

pub(crate) struct Pipelines {
    readers: Vec<Readers>,
    order: Pipeline,
}

impl Pipelines {
    pub(super) fn new(context: PipelineContext) -> Result<Self> {
        let PipelineContext { compiler, layouts, formats, .. } = context;
        let readers = |&[depths, fragment, surface]: &[&'static str; 3]| {
            let mask = Graphics::new(
                "distance-mask: ids",
                ["fullscreen_samples.vert", fragment],
                &layouts.ids,
                &context.render_passes.mask,
            );
            Ok(Readers {
                depths: Pipeline::compute(compiler, depths, &layouts.ids)?,
                flat_mask: into_mask(mask).build(context.serving(Uses::FLAT_IDS).compiler)?,
                surface: Pipeline::compute(
                    context.serving(Uses::SOLID_IDS).compiler,
                    surface,
                    &layouts.id_surfaces,
                )?,
            })
        };
        let programs = if formats.is_multisampled() { &READERS[1..] } else { &READERS[..1] };
        Ok(Self {
            readers: programs.iter().map(readers).collect::<Result<_>>()?,
            order: Pipeline::compute(compiler, "distance_order.comp", &layouts.ids)?,
        })
    }
}

#[derive(Clone)]
pub(crate) struct IdPasses {
    sets: [vk::DescriptorSet; 2],
    pub samples_set: vk::DescriptorSet,
    summaries: vk::Buffer,
    /// The lines in order, after those of the list's blockers.
    pub(super) lines: BufferRange,
    blockers: BufferRange,
    style_count: u32,
    /// An index into the target's readers.
    readers: usize,
    /// Of the id image.
    samples: u32,
    pub(super) has_own_depth: bool,
    size: [u32; 2],
}

impl IdPasses {
    /// `blockers` holds the plan's own lines, which in a view with ids are those of blockers alone.
    pub(super) fn prepare(
        setup: &mut Setup,
        scratch: &mut Scratches,
        attachments: &mut Attachments,
        (ids, plan): (&IdImage, &Plan),
        blockers: BufferRange,
    ) -> Result<Self> {
        let (styles, own) = (&plan.id_styles.records, &plan.lines.records);
        let [summaries, lines] = scratch.fit_sorting(setup.frame, (styles.len() + own.len()) as u32)?;
        let depth = match attachments.id_depth.or(attachments.host_depth.filter(|_| setup.grid.resamples)) {
            Some(own) => own.sampled_depth(setup)?,
            None => attachments.sampled_scene_depth(setup)?,
        };
        let descriptors = [
            Descriptor::Storage(summaries),
            Descriptor::sampled(ids.image.view),
            Descriptor::sampled(depth),
            Descriptor::Storage(setup.frame.write(&plan.id_styles.entities.slots)?),
            Descriptor::Storage(setup.frame.write(styles)?),
            Descriptor::Storage(lines),
        ];
        let has_own_depth = ids.depth.is_some();
        let samples = if ids.multisampled { setup.formats.host.samples.as_raw() } else { 1 };
        Ok(Self {
            sets: [setup.view_set, setup.frame.descriptor_set("ids", &setup.layouts.ids_set, &descriptors)?],
            samples_set: setup.frame.descriptor_set(
                "id samples",
                &setup.layouts.id_samples_set,
                &descriptors[..4],
            )?,
            summaries: summaries.buffer,
            lines,
            blockers: BufferRange { range: (own.len() * size_of::<LineRecord>()) as u64, ..blockers },
            style_count: ids.styles.len() as u32,
            readers: if samples > 1 {
                2
            } else {
                usize::from(setup.formats.is_multisampled() && !has_own_depth)
            },
            samples,
            has_own_depth,
            size: [setup.grid.area.extent.width, setup.grid.area.extent.height],
        })
    }

    pub fn depths(&self, commands: &Commands, pipelines: &Pipelines) {
        Barrier::default()
            .memory(Use::READ.and(Use::COMPUTE).and(Use::COPY_TO), Use::COPY_TO)
            .record(commands);
        commands.zero(self.summaries, 0, vk::WHOLE_SIZE);
        if self.blockers.range > 0 {
            let region =
                vk::BufferCopy { src_offset: self.blockers.offset, dst_offset: 0, size: self.blockers.range };
            commands.copy_buffer(self.blockers.buffer, self.lines.buffer, &[region]);
        }
        Barrier::default().memory(Use::COPY_TO, Use::COMPUTE).record(commands);
        commands.bind(&pipelines.readers[self.readers].depths, &self.sets);
        commands.dispatch([self.size[0].div_ceil(16), self.size[1].div_ceil(8)]);
    }

    pub fn order(&self, commands: &Commands, pipelines: &Pipelines) {
        commands.bind(&pipelines.order, &self.sets);
        let first_rank = (self.blockers.range / size_of::<LineRecord>() as u64) as u32;
        for ranking in [0, 1] {
            Barrier::default().memory(Use::COMPUTE, Use::COMPUTE).record(commands);
            commands.push(&pipelines.order, &[ranking, first_rank]);
            commands.dispatch([self.style_count.div_ceil(64), 1]);
        }
        Barrier::default().memory(Use::COMPUTE, Use::READ).record(commands);
    }

    pub(super) fn draw_flat_mask(
        &self,
        commands: &Commands,
        pipelines: &Pipelines,
        view_set: vk::DescriptorSet,
    ) {
        commands.bind(&pipelines.readers[self.readers].flat_mask, &[view_set, self.sets[1]]);
        commands.draw(3, self.samples);
    }

    pub(super) fn surface_pipeline<'a>(&self, pipelines: &'a Pipelines) -> &'a Pipeline {
        &pipelines.readers[self.readers].surface
    }
}
