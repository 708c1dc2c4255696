//! The atlas and the mesh buffer on the GPU, and `upload`, which brings them up to date.
//!
//! Uploads are ordered after all earlier work on the queue, so room that a removed asset leaves can be
//! reused at once. `prepare` gives each new texture its place or its image, and leaves the GPU's atlas alone. Texels and
//! vertices stay pending until the pass is recorded, so after a view that fails the next one uploads them all.

use std::{collections::BTreeMap, ops::Range};

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{
    Assets, Result,
    assets::{MeshStorage, Patch, TextureStorage},
    gpu::{Barrier, Buffer, BufferRange, Commands, Frame, Image, ImageSpec, Retired, Tracked, Use},
};

const SMALLEST_MESH_BUFFER: u64 = 64 << 10;

/// What parts are drawn from.
#[derive(Clone, Copy, Default)]
pub(crate) struct AssetViews {
    pub atlas: vk::ImageView,
    pub fields: vk::ImageView,
    pub atlas_size: [u32; 2],
    pub meshes: BufferRange,
}

#[derive(Default)]
pub(crate) struct ResidentAssets {
    /// The texels, and their silhouettes' fields in the same places.
    atlas: Option<[Image; 2]>,
    meshes: Option<Buffer>,
    /// The textures outside the atlas.
    pub own: BTreeMap<vk::ImageView, Image>,
}

impl ResidentAssets {
    pub fn bytes(&self) -> u64 {
        self.own.values().chain(self.atlas.iter().flatten()).map(Image::bytes).sum::<u64>()
            + self.meshes.as_ref().map_or(0, |buffer| buffer.size)
    }

    /// What a view draws from, once its upload, if it has one, is recorded.
    pub fn asset_views(&self, upload: Option<&Upload>) -> AssetViews {
        let grown = upload.map(|upload| &upload.grown);
        let atlas = grown.and_then(|grown| grown.atlas.as_ref()).or(self.atlas.as_ref());
        let meshes = grown.and_then(|grown| grown.meshes.as_ref()).or(self.meshes.as_ref());
        atlas.zip(meshes).map_or_else(AssetViews::default, |([atlas, fields], meshes)| AssetViews {
            atlas: atlas.view.handle,
            fields: fields.view.handle,
            atlas_size: atlas.size,
            meshes: meshes.whole(),
        })
    }
}

pub(crate) struct Upload {
    staging: Buffer,
    /// Replacements for what has been outgrown or packed again.
    grown: ResidentAssets,
    /// From the old atlas to its replacement.
    moves: Vec<vk::ImageCopy>,
    atlas_copies: [Vec<vk::BufferImageCopy>; 2],
    own_copies: Vec<vk::BufferImageCopy>,
    own_images: Vec<(Tracked, Range<usize>)>,
    mesh_copies: Vec<vk::BufferCopy>,
}

fn color_layer(mip_level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers {
        aspect_mask: vk::ImageAspectFlags::COLOR,
        mip_level,
        base_array_layer: 0,
        layer_count: 1,
    }
}

fn offset([x, y]: [u32; 2]) -> vk::Offset3D {
    vk::Offset3D { x: x as i32, y: y as i32, z: 0 }
}

fn extent([width, height]: [u32; 2]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth: 1 }
}

impl Upload {
    pub fn prepare(
        frame: &Frame,
        assets: &mut Assets,
        resident: &mut ResidentAssets,
        has_parts: bool,
    ) -> Result<Option<Self>> {
        let Assets { textures, meshes, .. } = assets;
        if !(textures.has_pending || meshes.has_pending || has_parts && resident.atlas.is_none()) {
            return Ok(None);
        }
        let device = &frame.device;
        let spec =
            |what| ImageSpec::new(what, vk::Format::R8G8B8A8_SRGB, Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let mut grown = ResidentAssets::default();
        if textures.has_pending {
            textures.arrange();
        }
        let kept = textures.slots.values().filter_map(|texture| match &texture.storage {
            TextureStorage::Packed(room) => Some(vk::ImageCopy {
                src_subresource: color_layer(0),
                src_offset: offset(room.uploaded?),
                dst_subresource: color_layer(0),
                dst_offset: offset(room.corner?),
                extent: extent(room.extent),
            }),
            _ => None,
        });
        let moves: Vec<_> = kept.collect();
        if resident.atlas.as_ref().is_none_or(|[atlas, _]| atlas.size != textures.atlas.size())
            || moves.iter().any(|copy| copy.src_offset != copy.dst_offset)
        {
            let fields = ImageSpec { format: vk::Format::R8_UNORM, ..spec("atlas of fields") };
            let size = textures.atlas.size();
            grown.atlas = Some([Image::new(device, spec("atlas"), size)?, Image::new(device, fields, size)?]);
        }
        let mesh_bytes = meshes.bytes();
        if resident.meshes.as_ref().is_none_or(|buffer| buffer.size < mesh_bytes) {
            let size = mesh_bytes
                .next_power_of_two()
                .clamp(SMALLEST_MESH_BUFFER, u64::from(meshes.largest_buffer & !3));
            grown.meshes = Some(Buffer::on_gpu(device, "meshes", size)?);
        }

        let new_meshes = meshes.slots.values().filter_map(|mesh| match &mesh.storage {
            MeshStorage::Held { words, pending, .. } if !pending.is_empty() => Some((words.start, pending)),
            _ => None,
        });
        let new_meshes: Vec<_> = new_meshes.collect();
        let texels = textures
            .slots
            .values()
            .flat_map(|texture| &texture.pending)
            .map(|patch| patch.texels.len() + patch.field.len().div_ceil(4));
        let words: usize = texels.chain(new_meshes.iter().map(|(_, pending)| pending.len())).sum();
        let mut staging = Buffer::mapped(device, "upload staging", words.max(1) as u64 * 4)?;
        let mut used = 0;
        let mut stage = |bytes: &[u8]| {
            staging.bytes_mut()[used..][..bytes.len()].copy_from_slice(bytes);
            let next = (used + bytes.len()).next_multiple_of(4);
            std::mem::replace(&mut used, next) as u64
        };

        let mesh_copies = new_meshes.into_iter().map(|(first_word, pending)| vk::BufferCopy {
            src_offset: stage(bytemuck::cast_slice(pending)),
            dst_offset: u64::from(first_word) * 4,
            size: pending.len() as u64 * 4,
        });
        let mesh_copies = mesh_copies.collect();
        let (mut atlas_copies, mut own_copies, mut own_images) =
            ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
        for texture in textures.slots.values_mut().filter(|texture| !texture.pending.is_empty()) {
            let [left, top] = match &texture.storage {
                TextureStorage::Packed(room) => room.corner.unwrap_or_default(),
                _ => [0, 0],
            };
            let mut copy = |patch: &Patch, bytes: &[u8]| vk::BufferImageCopy {
                buffer_offset: stage(bytes),
                image_subresource: color_layer(patch.mip_level),
                image_offset: offset([left + patch.origin[0], top + patch.origin[1]]),
                image_extent: extent(patch.size),
                ..Default::default()
            };
            let fields = texture.pending.iter().filter(|patch| !patch.field.is_empty());
            atlas_copies[1].extend(fields.map(|patch| copy(patch, &patch.field)));
            let copies = texture.pending.iter().map(|patch| copy(patch, patch.texels.as_flattened()));
            if let TextureStorage::Own(slot) = &mut texture.storage {
                let spec = ImageSpec { levels: texture.levels, ..spec("large texture") };
                let image = Image::new(device, spec, texture.size)?;
                // An earlier one is from a view that was never recorded.
                slot.replace(image.view.handle).inspect(|earlier| _ = resident.own.remove(earlier));
                let image = resident.own.entry(image.view.handle).or_insert(image);
                own_images.push((
                    image.discarded(Use::READ),
                    own_copies.len()..own_copies.len() + texture.pending.len(),
                ));
                own_copies.extend(copies);
            } else {
                atlas_copies[0].extend(copies);
            }
        }
        Ok(Some(Self { staging, grown, moves, atlas_copies, own_copies, own_images, mesh_copies }))
    }

    pub fn record(
        mut self,
        commands: &Commands,
        frame: &mut Frame,
        assets: &mut Assets,
        resident: &mut ResidentAssets,
    ) {
        let staging = self.staging.handle();
        let old_atlas = self.grown.atlas.take().map(|grown| resident.atlas.replace(grown));
        let old_meshes = self.grown.meshes.take().and_then(|grown| resident.meshes.replace(grown));
        let (Some(atlas), Some(meshes)) = (&resident.atlas, &resident.meshes) else { return };
        let in_use =
            |image: &Image| Tracked::new(image.handle(), image.range, Layout::SHADER_READ_ONLY_OPTIMAL);

        let mut states = atlas
            .each_ref()
            .map(|image| if old_atlas.is_some() { image.discarded(Use::READ) } else { in_use(image) });
        let mut barrier = Barrier::default();
        states.iter_mut().for_each(|state| _ = barrier.image(state, Use::COPY_TO));
        barrier.memory(Use::ANYTHING, Use::ANYTHING).record(commands);
        for (old, new) in old_atlas.iter().flatten().flatten().zip(atlas).filter(|_| !self.moves.is_empty()) {
            Barrier::default().image(&mut in_use(old), Use::COPY_FROM).record(commands);
            commands.copy_image(old.handle(), new.handle(), &self.moves);
        }
        if let Some(old) = &old_meshes {
            commands.copy_buffer(old.handle(), meshes.handle(), &[vk::BufferCopy::default().size(old.size)]);
        }
        Barrier::default().memory(Use::COPY_TO, Use::COPY_TO).record(commands);

        for (image, copies) in atlas.iter().zip(&self.atlas_copies).filter(|(_, copies)| !copies.is_empty()) {
            commands.copy_to_image(staging, image.handle(), copies);
        }
        if !self.mesh_copies.is_empty() {
            commands.copy_buffer(staging, meshes.handle(), &self.mesh_copies);
        }
        for (image, copies) in &mut self.own_images {
            Barrier::default().image(image, Use::COPY_TO).record(commands);
            commands.copy_to_image(staging, image.image, &self.own_copies[copies.clone()]);
            Barrier::default().image(image, Use::READ).record(commands);
        }
        let mut barrier = Barrier::default();
        states.iter_mut().for_each(|state| _ = barrier.image(state, Use::READ));
        barrier.memory(Use::COPY_TO, Use::ANYTHING).record(commands);

        frame.retire(Retired::other((self.staging, old_atlas, old_meshes)));
        assets.forget_pending();
    }
}
