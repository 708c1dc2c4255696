//! `pictures`: each fading character, drawn in full into its own rectangle of one image. `plan/pictures.rs` says why.
//!
//! A rectangle starts with the scene's depth, so that scenery hides what it should. The picture then takes its
//! place among the blended parts as one quad. It is never resolved, since each sample has its own scene behind it.

use ash::vk::{self, BlendFactor as Factor, ImageUsageFlags as Usage};

use super::{
    attachments::Attachments,
    color, depth_copy,
    parts::{BatchConstants, PartPipelines, PartSets},
    setup::{PipelineContext, Setup},
    stencil,
};
use crate::{
    Result,
    gpu::{Barrier, Canvas, Commands, Frame, Graphics, Image, ImageSpec, Pipeline, Scratch, Tracked, Use},
    plan::{Batch, Picture, Pictures, PipelineKind},
};

pub(crate) struct Pipelines {
    /// Where the target's own do not suit the pictures' format.
    own: Option<(stencil::Pipelines, color::Pipelines)>,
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
        let own = || Ok((stencil::Pipelines::new(context)?, color::Pipelines::new(context)?));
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
        targets: (&'a stencil::Pipelines, &'a color::Pipelines),
    ) -> PicturePipelines<'a> {
        let (stencil, color) = self.own.as_ref().map_or(targets, |(stencil, color)| (stencil, color));
        PicturePipelines { special: self, stencil, color }
    }
}

impl<'a> PicturePipelines<'a> {
    fn for_batch(self, batch: &Batch, erases: bool) -> &'a Pipeline {
        let Pipelines { glows, atop, erasers, .. } = self.special;
        match batch.variant.kind {
            kind if batch.variant.is_atop => atop[kind as usize].for_batch(batch),
            kind if erases => erasers[usize::from(kind != PipelineKind::Alpha)].for_batch(batch),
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
    canvas: Canvas,
    /// Both have the colour, and then the depth.
    images: [Tracked; 2],
    views: [vk::ImageView; 2],
    scene_depth: Option<[vk::DescriptorSet; 2]>,
    viewport: vk::Rect2D,
    samples: u32,
}

impl PicturePass {
    pub fn prepare(
        setup: &mut Setup,
        images: &mut Images,
        attachments: &mut Attachments,
        pictures: &Pictures,
    ) -> Result<Option<Self>> {
        if !pictures
            .all()
            .iter()
            .any(|picture| picture.is_shown() && !(picture.opaque.is_empty() && picture.blended.is_empty()))
        {
            return Ok(None);
        }
        let formats = setup.formats;
        let samples = formats.host.samples;
        let color = ImageSpec::new("pictures", formats.pictures, Usage::COLOR_ATTACHMENT);
        let depth = ImageSpec::new("pictures' depth", formats.depth, Usage::DEPTH_STENCIL_ATTACHMENT);
        let [color, depth] = images.0.fit(setup.frame, pictures.image_size, |frame, size| {
            let mut image = |spec| Image::working(frame, ImageSpec { samples, ..spec }, size);
            Ok([image(color)?, image(depth)?])
        })?;
        let views = [color.view.handle, depth.view.handle];
        let [width, height] = pictures.image_size;
        let canvas = setup.render_passes.pictures.canvas(
            setup.frame,
            &views,
            vk::Extent2D { width, height }.into(),
        )?;
        let scene_depth = attachments
            .can_read_depth
            .then(|| attachments.sampled_depth(setup).and_then(|view| depth_copy::sets(setup, view)));
        let drawn = Use::COLOR.and(Use::SAMPLED);
        let depth = depth.discarded(Use::DEPTH.and(Use::SAMPLED));
        let sampled_depth = setup.frame.view_of(&depth, formats.depth, vk::ImageAspectFlags::DEPTH, 0)?;
        Ok(Some(Self {
            canvas: Canvas { clear_depth: formats.farthest_depth(), ..canvas },
            images: [color.discarded(drawn), depth],
            views: [views[0], sampled_depth],
            scene_depth: scene_depth.transpose()?,
            viewport: setup.viewport,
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

    pub fn draw(
        &mut self,
        commands: &Commands,
        pipelines: PicturePipelines,
        sets: &PartSets,
        pictures: &Pictures,
    ) {
        let [color, depth] = &mut self.images;
        Barrier::default().image(color, Use::COLOR).image(depth, Use::DEPTH).record(commands);
        commands.render_pass(&self.canvas, || {
            for picture in pictures.all().iter().filter(|picture| picture.is_shown()) {
                self.draw_one(commands, pipelines, sets, picture);
            }
        });
    }

    fn draw_one(&self, commands: &Commands, pipelines: PicturePipelines, sets: &PartSets, picture: &Picture) {
        let ([from, size], [to, stored_size]) =
            (picture.on_screen.map(|pair| pair.as_vec2()), picture.stored);
        let scale = stored_size.as_vec2() / size;
        let corner = to.as_vec2() - from * scale;
        let vk::Rect2D { offset, extent } = self.viewport;
        let scissor = vk::Rect2D {
            offset: vk::Offset2D { x: to.x as i32, y: to.y as i32 },
            extent: vk::Extent2D { width: stored_size.x, height: stored_size.y },
        };
        commands.set_viewport(
            [corner.x, corner.y, extent.width as f32 * scale.x, extent.height as f32 * scale.y],
            scissor,
        );

        let (shrink, shift) = (scale.recip(), -corner / scale);
        if let Some(depth) = &self.scene_depth {
            let mapping = [shrink.x, shrink.y, shift.x + offset.x as f32, shift.y + offset.y as f32];
            depth_copy::draw(commands, &pipelines.special.scene_depth, depth, mapping, self.samples);
        }
        let constants =
            BatchConstants { clip_transform: [shrink.x, shrink.y, shift.x, shift.y], ..Default::default() };
        let art = |items| {
            sets.draw(commands, items, constants, |batch| (pipelines.for_batch(batch, picture.erases), None))
        };
        pipelines.stencil.mark(commands, sets, &picture.stencil);
        art(&picture.opaque);
        pipelines.stencil.outline(commands, sets, &picture.stencil, constants);
        art(&picture.blended);
    }
}
