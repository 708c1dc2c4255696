//! The key-colour method, after the outline post-process of the game Desktop Garden (Ludum Dare 46), and
//! `resolve`, which comes just before it.
//!
//! One full-screen pass reads a single-sample picture and writes another. In place, the picture goes to an
//! image of ours first: by `key-color-copy`, or for free where the samples must be resolved anyway.

use ash::vk::{self, Format};
use glam::Vec3;

use super::{
    attachments::{Attachments, Borrowed},
    setup::{PipelineContext, Setup},
};
use crate::{
    Color, Encoding, KeyColor, Result, View,
    color::decode_srgb,
    gpu::{
        Barrier, Commands, Descriptor, Graphics, Image, ImageSpec, PassBegin, Pipeline, Scratch, Tracked, Use,
    },
    plan::{
        premultiplied,
        records::{flag_if, shared_layout},
    },
    workarounds::{SRGB_ROUNDING, SRGB_STRAIGHT_TOE},
};

const BY_ALPHA: u32 = 1;
const TRANSPARENT: u32 = 2;

shared_layout!(
    /// `KeyRule` in `key_color.frag`.
    KeyRule {
        color: [f32; 4],
        sloped_key: [f32; 3],
        threshold: f32,
        slopes: [f32; 3],
        doubt: f32,
        encoded: [f32; 3],
        bias: f32,
        size: u32,
        flags: u32,
        effect: u32,
    }
);

impl KeyRule {
    /// `source` is the format of the image that is read, where we know it.
    fn new(settings: &KeyColor, encoding: Encoding, source: Option<Format>, scale: f32) -> Self {
        let bias = settings.bias;
        let [r, g, b, _] = settings.key.unwrap_or(Color::BLACK).to_srgb8().map(f32::from);
        let encoded = Vec3::new(r, g, b) / 255.0;
        let store = |color: Vec3| if encoding == Encoding::Linear { color.map(decode_srgb) } else { color };
        let stored = store(encoded);
        let holds_saved_bytes = match source {
            Some(Format::R8G8B8A8_UNORM | Format::B8G8R8A8_UNORM) => encoding == Encoding::Gamma,
            Some(Format::R8G8B8A8_SRGB | Format::B8G8R8A8_SRGB) => {
                encoding == Encoding::Linear && encoded.max_element() + bias < SRGB_STRAIGHT_TOE
            }
            _ => false,
        };
        // Workaround: sRGB curves.
        let slack = if holds_saved_bytes { SRGB_ROUNDING / 32.0 } else { SRGB_ROUNDING };
        let slopes = 2.0 * (bias + slack) / (store(encoded + bias + slack) - store(encoded - bias - slack));
        // The curve is convex: a step down from the key spans the least light, and a step up the most.
        let least = (slopes * (stored - store(encoded - (bias - slack).max(0.0)))).min_element();
        let most = (slopes * (store(encoded + bias + slack) - stored)).max_element();
        // A little more doubt, for the rounding of floats.
        let [within, beyond] = [0.997 * least * least, 1.003 * most * most];
        Self {
            color: premultiplied(settings.color, encoding),
            sloped_key: (slopes * stored).into(),
            slopes: slopes.into(),
            threshold: within.midpoint(beyond),
            encoded: encoded.into(),
            doubt: (beyond - within) / 2.0,
            bias,
            size: (settings.size * scale).round().max(settings.size.ceil().min(1.0)) as u32,
            flags: flag_if(settings.key.is_none(), BY_ALPHA) | flag_if(settings.transparent, TRANSPARENT),
            effect: settings.effect,
        }
    }
}

/// `WRITES` in `key_color.frag`.
const EVERY_PIXEL: u32 = 0;
const LINES_ONLY: u32 = 1;
const COPY: u32 = 2;

pub(crate) struct Pipelines {
    copy: Pipeline,
    /// Each has one that writes every pixel, then one that writes only the lines.
    onto_one_sample: [Pipeline; 2],
    onto_many_samples: Option<[Pipeline; 2]>,
}

impl Pipelines {
    pub fn new(context: PipelineContext) -> Result<Self> {
        let build = |what, variant, render_pass| {
            let base = Graphics::new(
                what,
                ["fullscreen.vert", "key_color.frag"],
                &context.layouts.fullscreen,
                render_pass,
            );
            Graphics { variant, ..base }.build(context.compiler)
        };
        let rule = |render_pass| -> Result<_> {
            Ok([
                build("key-color", EVERY_PIXEL, render_pass)?,
                build("key-color: in place", LINES_ONLY, render_pass)?,
            ])
        };
        let passes = context.render_passes;
        Ok(Self {
            copy: build("key-color-copy", COPY, &passes.single_sample_color)?,
            onto_one_sample: rule(&passes.single_sample_color)?,
            onto_many_samples: context
                .formats
                .has_color_samples()
                .then(|| rule(&passes.color))
                .transpose()?,
        })
    }
}

/// A full-screen draw that reads one image.
#[derive(Clone, Copy)]
struct Step {
    begin: PassBegin,
    sets: [vk::DescriptorSet; 2],
}

/// The end of a view: whichever of `resolve`, `key-color-copy` and `key-color` it has.
#[derive(Clone, Default)]
pub(crate) struct FinalPasses {
    /// Our copy of the picture.
    picture: Option<Tracked>,
    resolves: bool,
    copy: Option<Step>,
    rule: Option<(Step, KeyRule)>,
    /// The destination already holds every pixel that is no line.
    lines_only: bool,
    has_resolve_image: bool,
}

impl FinalPasses {
    pub fn prepare(
        setup: &mut Setup,
        own_picture: &mut Scratch<Image>,
        attachments: &mut Attachments,
        view: &View,
    ) -> Result<Self> {
        let mut this = Self { has_resolve_image: view.resolve.is_some(), ..Self::default() };
        let (passes, viewport) = (setup.render_passes, setup.viewport);
        let step = |setup: &mut Setup, source, destination, single_sample: bool| -> Result<Step> {
            let render_pass = if single_sample { &passes.single_sample_color } else { &passes.color };
            let set = setup.frame.descriptor_set(
                "key colour",
                &setup.layouts.image_set,
                &[Descriptor::sampled(source)],
            )?;
            Ok(Step {
                begin: render_pass.begin_with(setup.frame, &[destination], viewport)?,
                sets: [setup.view_set, set],
            })
        };
        let mut resolved_into = view.resolve.map(|image| image.view);
        if let Some(settings) = &view.key_color {
            let source = match view.key_source {
                Some(source) => {
                    resolved_into = None;
                    source.view
                }
                None => {
                    let spec = ImageSpec::new(
                        "picture copy",
                        setup.formats.host.color,
                        vk::ImageUsageFlags::COLOR_ATTACHMENT,
                    );
                    let size = setup.viewport_end();
                    let image = own_picture
                        .fit(setup.frame, size, |frame, size| Image::working(frame, spec, size))?;
                    let own = image.view.handle;
                    this.picture = Some(image.discarded(Use::COLOR.and(Use::SAMPLED)));
                    resolved_into = Some(own);
                    if !setup.formats.has_color_samples() {
                        this.copy = Some(step(setup, view.color.view, own, true)?);
                    }
                    own
                }
            };
            this.lines_only = view.key_source.is_none() && view.resolve.is_none() && !settings.transparent;
            let single_sample = view.resolve.is_some() || !setup.formats.has_color_samples();
            let format = view.key_source.is_none().then_some(setup.formats.host.color);
            let rule = KeyRule::new(settings, setup.formats.encoding, format, view.scale);
            this.rule =
                Some((step(setup, source, view.resolve.unwrap_or(view.color).view, single_sample)?, rule));
        }
        if let Some(destination) = resolved_into.filter(|_| setup.formats.has_color_samples()) {
            attachments.resolve_into(setup, destination)?;
            this.resolves = true;
        }
        Ok(this)
    }

    /// Which of `resolve`, `key-color-copy` and `key-color` there are.
    pub fn passes(&self) -> [bool; 3] {
        [self.resolves, self.copy.is_some(), self.rule.is_some()]
    }

    /// Whether the picture ends in another image than the multisampled one.
    pub fn leaves_samples_alone(&self) -> bool {
        self.has_resolve_image
    }

    /// Readies the image that the samples are averaged into.
    pub fn before_resolve(&mut self, barrier: &mut Barrier, attachments: &mut Attachments) {
        if let Some(destination) = self.picture.as_mut().or(state_of(&mut attachments.resolve)) {
            barrier.image(destination, Use::COLOR);
        }
    }

    pub fn copy(&mut self, commands: &Commands, pipelines: &Pipelines, attachments: &mut Attachments) {
        if let (Some(step), Some((_, rule)), Some(picture)) = (self.copy, self.rule, &mut self.picture) {
            step.record(commands, &pipelines.copy, [&mut attachments.color.state, picture], &rule);
        }
    }

    pub fn outline(&mut self, commands: &Commands, pipelines: &Pipelines, attachments: &mut Attachments) {
        let source = self.picture.as_mut().or(state_of(&mut attachments.key_source));
        let Some(((step, rule), source)) = self.rule.zip(source) else { return };
        let many_samples = pipelines.onto_many_samples.as_ref().filter(|_| attachments.resolve.is_none());
        let destination = state_of(&mut attachments.resolve).unwrap_or(&mut attachments.color.state);
        step.record(
            commands,
            &many_samples.unwrap_or(&pipelines.onto_one_sample)[usize::from(self.lines_only)],
            [source, destination],
            &rule,
        );
    }
}

fn state_of(image: &mut Option<Borrowed>) -> Option<&mut Tracked> {
    image.as_mut().map(|image| &mut image.state)
}

impl Step {
    fn record(
        &self,
        commands: &Commands,
        pipeline: &Pipeline,
        [source, destination]: [&mut Tracked; 2],
        rule: &KeyRule,
    ) {
        Barrier::default().image(source, Use::SAMPLED).image(destination, Use::COLOR).record(commands);
        commands.render_pass(&self.begin, || {
            commands.bind(pipeline, &self.sets);
            commands.push(pipeline, rule);
            commands.draw(3, 1);
        });
    }
}
