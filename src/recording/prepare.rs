//! Everything about a view that can fail, done before its first command.

use super::{Recording, check, steps::Work};
use crate::{
    Art, DrawList, Error, Pass, Renderer, Result, Uses, View,
    error::at_most,
    gpu::{Commands, Compiler, Descriptor},
    limits,
    passes::{
        attachments::{Attachments, DepthNeeds},
        depth_copy::DepthCopy,
        distance::{Round, RoundInputs},
        key_color::Finishing,
        pictures::Gallery,
        setup::Setup,
        target::Target,
        upload::Upload,
    },
    plan::{Inputs, Plan},
};

fn depth_needs(plan: &Plan, view: &View) -> DepthNeeds {
    let [main, overlay] = &plan.lines.rounds;
    let lists = &plan.lists;
    let draws_parts = [&lists.stencil, &lists.opaque, &lists.behind_lines, &lists.transparent]
        .iter()
        .any(|list| !list.is_empty());
    DepthNeeds {
        any: draws_parts || !main.masks().is_empty() || !overlay.masks().is_empty(),
        attached: draws_parts || view.art == Art::HostBetween,
        implies_sampled: view.ids.is_some() || main.needs.source_occlusion,
    }
}

impl<'a> Recording<'a> {
    pub(crate) fn prepare(renderer: &'a mut Renderer, view: &View, list: &DrawList) -> Result<Self> {
        let Renderer { device, layouts, targets, assets, resident, frames, plan, part_sets, shaders, .. } =
            renderer;
        let frame = frames.current()?;
        let Target { formats, pipelines, render_passes, images } =
            targets.get_mut(view.target.0).ok_or(Error::UnknownId("target"))?;
        let viewport = check::check_view(view, formats, &device.limits)?;
        let camera = check::camera(view, viewport, formats)?;
        at_most("the number of parts", list.parts.len() as u64, limits::PARTS as u64)?;

        // First, because the plan names the images that this creates.
        let upload = Upload::prepare(frame, assets, resident, !list.parts.is_empty())?;
        let inputs = Inputs {
            list,
            assets,
            camera,
            has_camera: view.view_projection.is_some(),
            encoding: formats.encoding,
            scale: view.scale,
            art: view.art,
            has_ids: view.ids.is_some(),
            has_host_depth: view.depth.is_some(),
            largest_image: device.largest_attachment(),
        };
        let (parts, records) = frame.reserve(list.parts.len())?;
        let camera = plan.build(&inputs, view.ids.as_ref(), records)?;
        let view_record = check::view_record(view, viewport, &camera, formats, list)?;

        frame.stopwatch.prepare_view(device)?;
        let uniform = Descriptor::Uniform(frame.write(&[view_record])?);
        let view_set = frame.descriptor_set("view", &layouts.view_set, &[uniform])?;
        let setup = &mut Setup { frame, layouts, formats, render_passes, viewport, view_set };
        let needs = depth_needs(plan, view);
        let mut attachments = Attachments::prepare(setup, &mut images.depth, view, needs)?;
        let depth_copy = if needs.any { DepthCopy::prepare(setup, &mut attachments)? } else { None };
        let gallery = Gallery::prepare(setup, &mut images.pictures, &mut attachments, &plan.pictures)?;
        let pictures = gallery.as_ref().map(Gallery::views);
        if plan.has_parts() {
            part_sets.prepare(setup, plan, parts, resident.stores(upload.as_ref()), pictures)?;
        }
        let lines = RoundInputs::new(setup, view, &camera, plan, pictures.map(|[color, _]| color))?;
        let mut round = |index: usize| {
            Round::prepare(setup, &mut images.distance[index], &mut attachments, &lines, index)
        };
        let rounds = [round(0)?, round(1)?];
        let finishing = Finishing::prepare(setup, &mut images.color, &mut attachments, view)?;

        let work = Work {
            plan,
            attachments: &attachments,
            depth_copy: depth_copy.as_ref(),
            rounds: rounds.each_ref().map(Option::as_ref),
            finishing: &finishing,
            uploads: upload.is_some(),
            has_pictures: gallery.is_some(),
        };
        let mut recording = Self {
            schedule: work.schedule(view.split_passes),
            device,
            frame: frames.current()?,
            assets,
            resident,
            plan,
            part_sets,
            pipelines,
            render_passes,
            formats,
            view_set,
            viewport,
            upload,
            attachments,
            depth_copy,
            gallery,
            rounds,
            finishing,
            silhouettes: None,
            discards_samples: view.discard_samples,
            host_reports_depth: false,
            newest: None,
        };
        if recording.formats.host.uses != Uses::EVERYTHING {
            recording.build_pipelines(Compiler { device, shaders, defers: false })?;
        }
        Ok(recording)
    }

    /// Builds those that `add_target` left and this view needs, by going through its passes without recording them.
    fn build_pipelines(&mut self, compiler: Compiler) -> Result<()> {
        let (steps, upload) = (self.schedule.clone().take_through(Pass::KeyColor), self.upload.take());
        let before =
            (self.attachments.clone(), self.gallery.clone(), self.rounds.clone(), self.finishing.clone());
        let built = Commands::rehearse(compiler, |commands| {
            steps
                .stretches()
                .flat_map(|stretch| stretch.steps)
                .for_each(|step| _ = self.record_pass(commands, step.pass));
        });
        (self.upload, (self.attachments, self.gallery, self.rounds, self.finishing)) = (upload, before);
        built
    }
}
