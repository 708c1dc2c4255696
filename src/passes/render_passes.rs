//! Every render pass that a target can need. They are made with it, so that recording cannot fail.

use std::sync::Arc;

use ash::vk::{self, Format, ImageAspectFlags as Aspects};

use super::formats::Formats;
use crate::{
    Result, TargetFormat,
    gpu::{Attached, Device, RenderPass},
};

/// A key, and the three floats of `pieces.glsl`.
pub(crate) const PIECES_FORMAT: Format = Format::R32G32B32A32_SFLOAT;

/// How one stretch of drawing on the target begins and ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AttachmentOps {
    pub cleared: Aspects,
    pub stores_color: bool,
    pub stores_depth: bool,
    pub resolves: bool,
    /// Without it, `stores_depth` is true and `cleared` has colour at most.
    pub has_depth: bool,
}

impl AttachmentOps {
    pub const KEEP_ALL: Self = Self {
        cleared: Aspects::empty(),
        stores_color: true,
        stores_depth: true,
        resolves: false,
        has_depth: true,
    };
    pub const COLOR_ALONE: Self = Self { has_depth: false, ..Self::KEEP_ALL };

    fn all(formats: &Formats) -> impl Iterator<Item = Self> {
        let depths = [Aspects::empty(), Aspects::DEPTH, Aspects::DEPTH | Aspects::STENCIL];
        let clears = depths.into_iter().flat_map(|depth| [depth, depth | Aspects::COLOR]);
        let all = clears.flat_map(|cleared| {
            (0..16).map(move |bits| Self {
                cleared,
                stores_color: bits & 1 == 0,
                stores_depth: bits & 2 == 0,
                resolves: bits & 4 != 0,
                has_depth: bits & 8 == 0,
            })
        });
        all.filter(|ops| {
            let depth_fits = match formats.shares_depth {
                shares if !ops.has_depth => {
                    !shares && ops.stores_depth && Aspects::COLOR.contains(ops.cleared)
                }
                true => ops.stores_depth,
                false => ops.cleared.contains(Aspects::DEPTH) == ops.cleared.contains(Aspects::STENCIL),
            };
            depth_fits && if ops.resolves { formats.has_color_samples() } else { ops.stores_color }
        })
    }
}

pub(crate) struct RenderPasses {
    /// The target's colour, with the depth and stencil that we draw with or without any. One pipeline suits all of a kind.
    scenes: Vec<(AttachmentOps, RenderPass)>,
    pub color: RenderPass,
    pub single_sample_color: RenderPass,
    pub mask: RenderPass,
    /// The mask of solids: a key, and its depth.
    pub surface: RenderPass,
    /// The same with pieces: one that clears the depth, and one that finds it drawn.
    pub pieces: [RenderPass; 2],
    /// Characters' finished pictures. With the target's own colour format, the scene's pipelines suit it.
    pub pictures: RenderPass,
    /// The host's depth alone, where we write it by copying: one that loads it, and one that clears it.
    pub host_depth: Option<[RenderPass; 2]>,
    /// The host's depth alone, wherever we may write it.
    pub line_depth: Option<RenderPass>,
}

impl RenderPasses {
    pub fn new(device: &Arc<Device>, formats: &Formats) -> Result<Self> {
        let TargetFormat { color: format, samples, depth: host_depth, depth_writes, .. } = formats.host;
        let create = |what, attachments: &[Attached]| RenderPass::new(device, what, samples, attachments);
        let (color, depth) = (Attached::color(format), Attached::depth(formats.depth));
        let scene = |ops: AttachmentOps| {
            let color = color.cleared(ops.cleared & Aspects::COLOR).stored_if(ops.stores_color);
            let depth = depth.cleared(ops.cleared & !Aspects::COLOR).stored_if(ops.stores_depth);
            let all = [
                Some(color),
                ops.has_depth.then_some(depth),
                ops.resolves.then(|| Attached::resolve(format)),
            ];
            Ok((ops, create("scene", &Vec::from_iter(all.into_iter().flatten()))?))
        };
        let mask = Attached::depth(formats.mask).wholly_cleared();
        let masking = |what, attachments: &[Attached]| {
            RenderPass::new(device, what, formats.depth_samples, attachments)
        };
        let with_pieces =
            |depth| masking("distance pieces", &[Attached::color(PIECES_FORMAT).wholly_cleared(), depth]);
        let pictures = [Attached::color(formats.pictures).wholly_cleared(), depth.wholly_cleared()];
        let copied_back = host_depth.filter(|_| depth_writes && !formats.shares_depth).map(Attached::depth);
        let both = |depth: Attached| {
            Ok([create("host depth", &[depth])?, create("host depth", &[depth.cleared(Aspects::DEPTH)])?])
        };
        Ok(Self {
            scenes: AttachmentOps::all(formats).map(scene).collect::<Result<_>>()?,
            color: create("colour", &[color])?,
            single_sample_color: RenderPass::new(
                device,
                "one-sample colour",
                vk::SampleCountFlags::TYPE_1,
                &[color],
            )?,
            mask: masking("distance mask", &[mask])?,
            surface: masking(
                "distance surfaces",
                &[Attached::color(Format::R32_SFLOAT).wholly_cleared(), mask],
            )?,
            pieces: [with_pieces(mask)?, with_pieces(Attached::depth(formats.mask))?],
            pictures: create("pictures", &pictures)?,
            host_depth: copied_back.map(both).transpose()?,
            line_depth: (host_depth.filter(|_| depth_writes))
                .map(|format| create("line depth", &[Attached::depth(format)]))
                .transpose()?,
        })
    }

    pub fn scene(&self, ops: AttachmentOps) -> &RenderPass {
        let found = self.scenes.iter().find(|(own, _)| *own == ops);
        &found.expect("`AttachmentOps::all` has every way that a schedule can end").1
    }
}
