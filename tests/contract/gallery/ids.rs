//! The gallery's id images, and the other masks that stand for one.

use ash::vk::{self, Format, ImageUsageFlags as Usage, SampleCountFlags as Samples};
use ash_outline::{Art, DrawList, IdImage, IdPiece, Renderer};

use super::{ART, Gallery, SURFACE, Way};
use crate::{
    host::{ID_BITS, Image},
    room::{line, with},
};

const ID: &[u8] = include_bytes!("../shaders/id.frag.spv");
const BYTE: &[u8] = include_bytes!("../shaders/byte.frag.spv");

/// Where the ids are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mask {
    Integers,
    Bytes,
    Keys,
    /// That of the view's depth.
    OwnStencil,
    Stencil,
    /// These two outline the first listed thing alone.
    Coverage,
    Depth,
}

impl Way {
    fn mask(self) -> Mask {
        if let Self::Among(mask) | Self::Apart(mask) = self { mask } else { Mask::Integers }
    }
}

impl<'a> Gallery<'a> {
    /// The art once more, as a G-buffer has it.
    fn colors(&self, size: [u32; 2]) -> Image<'a> {
        let [colors, depth] = [self.rig.format.color, Format::D32_SFLOAT]
            .map(|format| Image::new(self.rig.host, format, size, self.rig.color.samples, Usage::SAMPLED));
        self.clear([&colors, &depth], vk::ClearValue::default());
        self.paint([&colors, &depth], ART, false, |_| Some(0));
        colors
    }

    pub(super) fn record_ids(&self, renderer: &mut Renderer, way: Way) {
        let (rig, things, mask) = (self.rig, &self.room.things, way.mask());
        let is_apart = !matches!(way, Way::Ids | Way::IdPieces | Way::Among(_));
        let samples = if way == Way::SingleIdsApart { Samples::TYPE_1 } else { rig.color.samples };
        // The members of a group share the first one's id.
        let first = |thing: usize| {
            let group = things[thing].character.group;
            things.iter().position(|it| group.is_some() && it.character.group == group).unwrap_or(thing)
                as u32
        };
        let id = |thing: usize| {
            self.is_listed(thing)
                .then_some(if way == Way::IdPieces { thing as u32 } else { first(thing) } + 1)
        };
        let rendered = self.rendered.as_ref().filter(|_| way != Way::FullSizeIds);
        let (painter, size) = rendered.map_or((self, rig.color.size), |(small, depth)| (small, depth.size));
        let with_stencil = rig.host.depth_format([Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT]);
        let (format, depth_format, fragment) = match mask {
            Mask::Bytes | Mask::Coverage => (Format::R8_UNORM, Format::D32_SFLOAT, BYTE),
            Mask::Keys => (Format::R32_SFLOAT, Format::D32_SFLOAT, SURFACE),
            Mask::Stencil => (Format::R16_UINT, with_stencil, ID),
            _ => (Format::R16_UINT, Format::D32_SFLOAT, ID),
        };
        let [ids, depth] =
            [format, depth_format].map(|format| Image::new(rig.host, format, size, samples, Usage::SAMPLED));
        let written = |thing| id(thing).map(|id| if mask == Mask::Coverage { 255 } else { id });
        depth.paint(depth.aspects(), [(depth.area(), vk::ClearValue::default())]);
        painter.clear([&ids, &depth], vk::ClearValue::default());
        painter.paint([&ids, &depth], fragment, mask == Mask::Stencil, |thing| {
            written(thing).or((!is_apart).then_some(0))
        });
        self.paint_art_marking(|thing| id(thing).filter(|_| mask == Mask::OwnStencil));

        let mut styles: Vec<_> =
            things.iter().map(|it| it.character.outline.unwrap_or(line(0.0, 0))).collect();
        if matches!(mask, Mask::Coverage | Mask::Depth) {
            styles = Vec::from_iter(things.iter().find_map(|it| it.character.outline));
        }
        let numbered = things.iter().zip(1..);
        let stacked: Vec<_> =
            numbered.clone().flat_map(|(it, id)| it.stacked.iter().map(move |&line| (id, line))).collect();
        let blockers: Vec<_> =
            numbered.filter(|(it, _)| it.character.blocks_xray).map(|(_, id)| id).collect();
        let mut view = self.view(Art::HostBefore);
        let [ids, depth] = [&ids, &depth].map(|image| (image.lend(image.attachment_layout()), image.format));
        let (image, format) = match mask {
            Mask::OwnStencil => view.depth.zip(rig.format.depth).unwrap(),
            Mask::Stencil | Mask::Depth => depth,
            _ => ids,
        };
        let mut image = IdImage::new(image, format, &styles);
        (image.stacked, image.blocks_xray) = (&stacked, &blockers);
        // The renderer knows the samples of its own stencil, and that a depth is its own.
        image.multisampled = samples != Samples::TYPE_1 && mask != Mask::OwnStencil;
        image.depth = (is_apart && mask != Mask::Depth).then_some(depth);
        image.full_size = way == Way::FullSizeIds;
        if matches!(mask, Mask::OwnStencil | Mask::Stencil) {
            image.bits = ID_BITS;
        }
        let entities: Vec<_> = (0..things.len()).map(|thing| (thing as u32 + 1, first(thing))).collect();
        let pieces: Vec<_> = things
            .iter()
            .zip(1..)
            .map(|(it, id)| with(IdPiece::new(id), |piece| piece.style = it.style.unwrap_or_default()))
            .collect();
        let colors = (way == Way::IdPieces).then(|| self.colors(size));
        let normals =
            self.normals.as_ref().map(|texels| Image::filled(rig.host, Format::R8G8B8A8_UNORM, size, texels));
        [image.colors, image.normals] = [&colors, &normals]
            .map(|it| it.as_ref().map(|it| (it.lend(vk::ImageLayout::GENERAL), it.format)));
        if way == Way::IdPieces {
            (image.entities, image.pieces) = (Some(&entities[..]), &pieces[..]);
        }
        view.ids = Some(image);
        rig.host.record(renderer, &view, &DrawList::new()).unwrap();
    }
}
