//! `pictures`: each fading character, drawn in full into its own rectangle of one image. `plan/pictures.rs` says why.
//!
//! A rectangle starts with the scene's depth, so that scenery hides what it should. The picture then takes its
//! place among the blended parts as one quad. It is never resolved, since each sample has its own scene behind it.

use ash::vk::{self, BlendFactor as Factor, ImageUsageFlags as Usage};
use glam::IVec2;

use super::{
    area::Area,
    attachments::Attachments,
    color, depth_copy,
    distance::{DistancePasses, composite},
    parts::{BatchConstants, PartPipelines, PartSets},
    setup::{PipelineContext, Setup},
    stencil,
};
use crate::{
    Result,
    gpu::{Barrier, Commands, Frame, Graphics, Image, ImageSpec, PassBegin, Pipeline, Scratch, Tracked, Use},
    plan::{Batch, CharacterPicture, PipelineKind, Plan},
};

pub(crate) struct Pipelines {
    /// Where the target's own do not suit the pictures' format.
    own: Option<(stencil::Pipelines, color::Pipelines, composite::Pipelines)>,
    scene_depth: Pipeline,
    /// Additive and soft-additive parts add light, and hide no more of the scene for it.
    glows: [PartPipelines; 2],
    /// For the blended parts of others, in the order of [`PipelineKind`].
    atop: [PartPipelines; 4],
    /// For blended parts and for opaque ones.
    erasers: [PartPipelines; 2],
}

/// All that draws a picture.
#[derive(Clone, Copy)]
pub(crate) struct PicturePipelines<'a> {
    special: &'a Pipelines,
    stencil: &'a stencil::Pipelines,
    color: &'a color::Pipelines,
    lines: &'a composite::Pipelines,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let context = PipelineContext { scene: &context.render_passes.pictures, ..context };
        let build = |what, blend, keeps_alpha, writes_depth| {
            let base =
                Graphics::new(what, ["color.vert", "color.frag"], &context.layouts.parts, context.scene);
            let depth_test = Some(context.formats.nearer_or_equal());
            PartPipelines::new(
                context,
                Graphics { blend: Some(blend), keeps_alpha, writes_depth, depth_test, ..base },
                &[],
            )
        };
        let glow = |source| build("pictures: glow", (source, Factor::ONE), true, false);
        let atop = |source, destination| build("pictures: atop", (source, destination), true, false);
        let eraser = |is_opaque| {
            build("pictures: eraser", (Factor::ZERO, Factor::ONE_MINUS_SRC_ALPHA), false, is_opaque)
        };
        let own = || {
            Ok((
                stencil::Pipelines::new(context)?,
                color::Pipelines::new(context)?,
                composite::Pipelines::new(context)?,
            ))
        };
        Ok(Self {
            own: (context.formats.pictures != context.formats.host.color).then(own).transpose()?,
            scene_depth: depth_copy::pipeline(context, "pictures: depth", context.scene)?,
            glows: [glow(Factor::ONE)?, glow(Factor::ONE_MINUS_DST_COLOR)?],
            atop: [
                atop(Factor::DST_ALPHA, Factor::ONE_MINUS_SRC_ALPHA)?,
                atop(Factor::DST_ALPHA, Factor::ONE)?,
                atop(Factor::DST_ALPHA, Factor::ONE_MINUS_SRC_COLOR)?,
                atop(Factor::DST_COLOR, Factor::ONE_MINUS_SRC_ALPHA)?,
            ],
            erasers: [eraser(false)?, eraser(true)?],
        })
    }

    pub fn with<'a>(
        &'a self,
        targets: (&'a stencil::Pipelines, &'a color::Pipelines, &'a composite::Pipelines),
    ) -> PicturePipelines<'a> {
        let (stencil, color, lines) =
            self.own.as_ref().map_or(targets, |(stencil, color, lines)| (stencil, color, lines));
        PicturePipelines { special: self, stencil, color, lines }
    }
}

impl<'a> PicturePipelines<'a> {
    fn for_batch(self, batch: &Batch, erases: bool) -> &'a Pipeline {
        let Pipelines { glows, atop, erasers, .. } = self.special;
        match batch.variant.kind {
            kind if batch.variant.is_atop => atop[kind as usize].for_batch(batch),
            kind if erases => erasers[usize::from(kind >= PipelineKind::TwoSided)].for_batch(batch),
            PipelineKind::Additive => glows[0].for_batch(batch),
            PipelineKind::SoftAdditive => glows[1].for_batch(batch),
            _ => self.color.for_batch(batch, None),
        }
    }
}

/// The colour and the depth.
#[derive(Default)]
pub(crate) struct Images(Scratch<[Image; 2]>);

impl Images {
    pub fn trim(&mut self, frame: &mut Frame) {
        self.0.trim(frame);
    }

    pub fn bytes(&self) -> u64 {
        self.0.get().into_iter().flatten().map(Image::bytes).sum()
    }
}

/// One view's pictures.
#[derive(Clone)]
pub(crate) struct PicturePass {
    begin: PassBegin,
    /// Both have the colour, and then the depth.
    images: [Tracked; 2],
    views: [vk::ImageView; 2],
    scene_depth: [vk::DescriptorSet; 2],
    viewport: Area,
    samples: u32,
}

impl PicturePass {
    pub fn prepare(
        setup: &mut Setup,
        images: &mut Images,
        attachments: &mut Attachments,
        plan: &Plan,
    ) -> Result<Option<Self>> {
        if plan.quads.stored.is_empty() {
            return Ok(None);
        }
        let formats = setup.formats;
        let samples = formats.host.samples;
        let color = ImageSpec::new("pictures", formats.pictures, Usage::COLOR_ATTACHMENT);
        let depth = ImageSpec::new("pictures' depth", formats.depth, Usage::DEPTH_STENCIL_ATTACHMENT);
        let [color, depth] = images.0.fit(setup.frame, plan.quads.image_size, |frame, size| {
            let mut image = |spec| Image::working(frame, ImageSpec { samples, ..spec }, size);
            Ok([image(color)?, image(depth)?])
        })?;
        let views = [color.view.handle, depth.view.handle];
        let [width, height] = plan.quads.image_size;
        let begin = setup.render_passes.pictures.begin_with(
            setup.frame,
            &views,
            vk::Extent2D { width, height }.into(),
        )?;
        let scene_depth = attachments.sampled_depth(setup)?;
        let drawn = Use::COLOR.and(Use::SAMPLED);
        let depth = depth.discarded(Use::DEPTH.and(Use::SAMPLED));
        let sampled_depth = setup.frame.view_of(&depth, formats.depth, vk::ImageAspectFlags::DEPTH, 0)?;
        Ok(Some(Self {
            begin: PassBegin { clear_depth: formats.farthest_depth(), ..begin },
            images: [color.discarded(drawn), depth],
            views: [views[0], sampled_depth],
            scene_depth: depth_copy::sets(setup, scene_depth)?,
            viewport: Area::of_rect(setup.viewport),
            samples: samples.as_raw(),
        }))
    }

    /// Of the finished pictures, and of their depth.
    pub fn views(&self) -> [vk::ImageView; 2] {
        self.views
    }

    pub fn before_reading(&mut self, barrier: &mut Barrier) {
        barrier.image(&mut self.images[0], Use::SAMPLED).image(&mut self.images[1], Use::SAMPLED);
    }

    /// Fills the image with one page.
    pub fn draw(
        &mut self,
        commands: &Commands,
        pipelines: PicturePipelines,
        (plan, sets): (&Plan, &PartSets),
        lines: Option<&DistancePasses>,
        page: u32,
    ) {
        let [color, depth] = &mut self.images;
        Barrier::default().image(color, Use::COLOR).image(depth, Use::DEPTH).record(commands);
        let stored = &plan.quads.stored[plan.quads.stored.partition_point(|stored| stored.page < page)..];
        commands.render_pass(&self.begin, || {
            for stored in stored.iter().take_while(|stored| stored.page == page) {
                let picture = &plan.pictures.all()[stored.picture as usize];
                self.draw_one(commands, pipelines, sets, lines, picture, stored.corner);
            }
        });
    }

    /// The passes of a frame, for one character.
    fn draw_one(
        &self,
        commands: &Commands,
        pipelines: PicturePipelines,
        sets: &PartSets,
        round: Option<&DistancePasses>,
        picture: &CharacterPicture,
        corner: IVec2,
    ) {
        let ([on_screen, size], items) = (picture.on_screen, &picture.items);
        let viewport = Area::of_size(self.viewport.size()).moved(corner - on_screen);
        let place = [viewport.first, viewport.size()].map(|pair| pair.as_vec2().to_array());
        commands.set_viewport(bytemuck::cast(place), Area::of_size(size).moved(corner).rect());

        let constants = BatchConstants::at(viewport.rect().offset);
        let art = |batches| {
            sets.draw(commands, batches, constants, |batch| {
                (pipelines.for_batch(batch, picture.erases), None)
            })
        };
        let lines = |refused| {
            if let Some(round) = round {
                round.draw_in_picture(commands, pipelines.lines, picture, viewport.first, refused);
            }
        };
        // Lines on the art come last, unless others' blended parts are all that could come over them.
        let comes_last = picture.has_blended_parts && picture.lines.is_some_and(|lines| lines.any_on_art);
        let shift = self.viewport.first - viewport.first;
        depth_copy::draw(
            commands,
            &pipelines.special.scene_depth,
            &self.scene_depth,
            shift.into(),
            self.samples,
        );
        pipelines.stencil.mark(commands, sets, &items.stencil.batches);
        art(&items.opaque.batches);
        pipelines.stencil.outline(commands, sets, &items.stencil.batches, constants);
        art(&items.behind_lines.batches);
        lines(if comes_last { composite::ON_ART } else { 0 });
        art(&items.blended.batches);
        if comes_last {
            lines(composite::OFF_ART);
        }
    }
}
