//! Textures that we hold, and textures that the host lends.

use ash::vk;

use super::{
    atlas::{self, Atlas, Room},
    coverage,
    crop::{self, Crop},
    field,
    mipmap::{self, Level, Texel},
    slots::{Slots, slot_id},
};
use crate::{
    Encoding, Result,
    error::{at_most, non_null, require},
    limits,
};

slot_id!(
    /// A texture in a renderer's [`Assets`](super::Assets).
    TextureId
);

/// A picture in memory.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextureData<'a> {
    /// Width and height.
    pub size: [u32; 2],
    /// Four sRGB bytes a texel, top row first.
    pub rgba: &'a [u8],
    /// Whether the encoded colour is already multiplied by alpha, as packing tools export it.
    pub premultiplied: bool,
    /// True by default. Art that is never shrunk can do without.
    pub mipmaps: bool,
    /// For art that is drawn [`Masked`](crate::Blend::Masked), that cutoff. Each mip level then keeps the share of the
    /// picture that reaches it, so that leaves and hair do not thin out with distance.
    pub cutoff: Option<f32>,
}

impl<'a> TextureData<'a> {
    /// A picture with straight alpha.
    pub fn new(size: [u32; 2], rgba: &'a [u8]) -> Self {
        Self { size, rgba, premultiplied: false, mipmaps: true, cutoff: None }
    }

    pub(crate) fn crop(&self) -> Crop {
        Some(Crop::of(self)).filter(|crop| is_packable(&crop.size())).unwrap_or(Crop::whole(self.size))
    }
}

/// A 2D image of the host's, with `SAMPLED` usage and a format that can be filtered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LentTexture {
    /// A view of it.
    pub view: vk::ImageView,
    /// The width and height of the view's first level.
    pub size: [u32; 2],
    /// How many levels the view has. 1 by default.
    pub mip_levels: u32,
    /// The layout that it is in whenever a view draws it. `SHADER_READ_ONLY_OPTIMAL` by default.
    pub layout: vk::ImageLayout,
    /// What sampling returns: linear for an sRGB format (the default), gamma for a PNG's bytes in a UNORM one.
    pub encoding: Encoding,
    /// Whether the values that sampling returns are already multiplied by alpha.
    pub premultiplied: bool,
}

impl LentTexture {
    /// A view with one level, an sRGB format and straight alpha.
    pub fn new(view: vk::ImageView, size: [u32; 2]) -> Self {
        let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
        Self { view, size, mip_levels: 1, layout, encoding: Encoding::Linear, premultiplied: false }
    }
}

pub(crate) enum TextureStorage {
    /// For the atlas, where the next view finds it a place.
    Waiting(Room),
    Packed(Room),
    /// Too large for the atlas. The first view after its arrival creates an image, which the renderer holds.
    Own(Option<vk::ImageView>),
    Lent(LentTexture),
}

/// A rectangle of texels on its way to the GPU.
pub(crate) struct Patch {
    /// From the corner of the texture's room or image.
    pub origin: [u32; 2],
    pub size: [u32; 2],
    pub mip_level: u32,
    pub texels: Vec<Texel>,
    /// The same rectangle of the atlas of fields, or nothing.
    pub field: Vec<u8>,
}

impl Patch {
    fn of_levels(chain: Vec<Level>, fields: Vec<Vec<u8>>) -> Vec<Self> {
        let mut fields = fields.into_iter();
        let patch = |(Level { size, texels }, mip_level)| Self {
            origin: [0, 0],
            size,
            mip_level,
            texels,
            field: fields.next().unwrap_or_default(),
        };
        chain.into_iter().zip(0..).map(patch).collect()
    }

    /// A level as it goes into the atlas. Level 0 has `full_size`.
    fn packed(self, full_size: [u32; 2], is_cropped: [bool; 2]) -> Self {
        let mut size = self.size.map(|side| side + 2);
        let (mut texels, mut field) = (atlas::with_border(&self.texels, self.size, is_cropped), self.field);
        drop(self.texels);
        if full_size != atlas::lying(full_size) {
            (texels, field) = (atlas::transposed(&texels, size[0]), atlas::transposed(&field, size[0]));
            size.reverse();
        }
        let origin = atlas::level_origin(atlas::lying(full_size), self.mip_level);
        Self { origin, size, mip_level: 0, texels, field }
    }
}

pub(crate) struct Texture {
    pub storage: TextureStorage,
    pub size: [u32; 2],
    /// Only the atlas holds less than the whole.
    pub crop: Crop,
    pub levels: u32,
    /// Within the crop: the corners of the box round every texel that shows anything.
    pub shown: [[u32; 2]; 2],
    /// How many texels inside its edge the art is still translucent.
    pub fringe: f32,
    /// The least and the most that it may have.
    pub alphas: [f32; 2],
    /// Whether the atlas of fields has its silhouette: see [`field`].
    pub has_field: bool,
    pub pending: Vec<Patch>,
}

fn is_packable(size: &[u32; 2]) -> bool {
    size.iter().all(|side| (1..=limits::PACKED_TEXTURE_SIDE).contains(side))
}

fn check_size(size: [u32; 2], largest_side: u32) -> Result<()> {
    require(!size.contains(&0), || format!("a texture of {}x{} texels is empty", size[0], size[1]))?;
    at_most("a texture's longer side", size[0].max(size[1]).into(), largest_side.into())
}

impl Texture {
    fn new(size: [u32; 2], crop: Crop, chain: Vec<Level>, room: Option<Room>) -> Self {
        let (first, levels) = (&chain[0], chain.len() as u32);
        let fields = room.as_ref().and_then(|_| field::build(first, levels));
        let [least, most] = first.alphas();
        Self {
            storage: room.map_or(TextureStorage::Own(None), TextureStorage::Waiting),
            size,
            crop,
            levels,
            shown: crop::shown(&first.texels, first.size, |texel| *texel != [0; 4]),
            fringe: first.fringe(),
            alphas: [if first.size == size { least } else { 0.0 }, most],
            has_field: fields.is_some(),
            pending: Patch::of_levels(chain, fields.unwrap_or_default()),
        }
    }

    /// Ends its wait for the atlas, once that is arranged.
    fn settle(&mut self) {
        self.storage = match std::mem::replace(&mut self.storage, TextureStorage::Own(None)) {
            TextureStorage::Waiting(room) if room.corner.is_some() => {
                let stored = self.crop.size();
                let is_cropped = [0, 1].map(|axis| stored[axis] != self.size[axis]);
                self.pending = self.pending.drain(..).map(|patch| patch.packed(stored, is_cropped)).collect();
                TextureStorage::Packed(room)
            }
            TextureStorage::Waiting(_) => {
                let whole = self.crop.restore(&self.pending[0].texels, self.size);
                *self =
                    Self::new(self.size, Crop::whole(self.size), mipmap::chain(whole, self.levels > 1), None);
                return;
            }
            settled => settled,
        };
    }

    pub fn lent(lent: &LentTexture) -> Result<Self> {
        non_null("a lent texture's view", lent.view)?;
        check_size(lent.size, limits::IMAGE_SIDE)?;
        require((1..=lent.size[0].max(lent.size[1]).ilog2() + 1).contains(&lent.mip_levels), || {
            format!("a lent texture of {:?} texels cannot have {} mip levels", lent.size, lent.mip_levels)
        })?;
        Ok(Self {
            storage: TextureStorage::Lent(*lent),
            size: lent.size,
            crop: Crop::whole(lent.size),
            levels: lent.mip_levels,
            shown: [[0, 0], lent.size],
            fringe: mipmap::USUAL_FRINGE,
            alphas: [0.0, 1.0],
            has_field: false,
            pending: Vec::new(),
        })
    }
}

pub(crate) struct Textures {
    pub slots: Slots<Texture>,
    pub atlas: Atlas,
    /// Images of removed textures, which frames in flight may still read.
    pub released: Vec<vk::ImageView>,
    /// Rooms for textures that are still to come, with the next one last.
    reserved: Vec<Room>,
    /// Whether any has come or gone since the last upload.
    pub has_pending: bool,
    largest_side: u32,
}

impl Textures {
    pub fn new(largest_image_side: u32) -> Self {
        Self {
            slots: Slots::default(),
            atlas: Atlas::new(largest_image_side),
            released: Vec::new(),
            reserved: Vec::new(),
            has_pending: false,
            largest_side: largest_image_side.min(limits::IMAGE_SIDE),
        }
    }

    pub fn store(&mut self, data: &TextureData) -> Result<Texture> {
        let [width, height] = data.size;
        check_size(data.size, self.largest_side)?;
        require(data.rgba.len() == width as usize * height as usize * 4, || {
            format!("{} bytes are not a texture of {width}x{height} RGBA texels", data.rgba.len())
        })?;
        let crop = data.crop();
        let mut chain = mipmap::chain(mipmap::first_level(data, &crop), data.mipmaps);
        data.cutoff.into_iter().for_each(|cutoff| coverage::preserve(&mut chain, cutoff));
        let room = is_packable(&crop.size()).then(|| Room::new(crop.size(), chain.len() as u32));
        let room = room.map(|room| self.claim(room, data.size));
        self.has_pending = true;
        Ok(Texture::new(data.size, crop, chain, room))
    }

    /// The reserved room that is like this one. A texture that turns out to need less gives up the one for its `size`.
    fn claim(&mut self, room: Room, size: [u32; 2]) -> Room {
        let find = |extent| self.reserved.iter().rposition(|reserved| reserved.extent == extent);
        if let Some(index) = find(room.extent) {
            return self.reserved.remove(index);
        }
        if let Some(index) = find(Room::with_all_levels(size).extent) {
            self.atlas.free(self.reserved.remove(index));
        }
        room
    }

    pub fn reserve(&mut self, sizes: &[[u32; 2]]) {
        self.cancel_reservation();
        self.reserved = sizes
            .iter()
            .rev()
            .filter(|size| is_packable(size))
            .map(|&size| Room::with_all_levels(size))
            .collect();
    }

    fn cancel_reservation(&mut self) {
        self.reserved.drain(..).for_each(|room| self.atlas.free(room));
    }

    /// Finds the new textures their places, which may move the others.
    pub fn arrange(&mut self) {
        let rooms = self.slots.values_mut().filter_map(|texture| match &mut texture.storage {
            TextureStorage::Waiting(room) | TextureStorage::Packed(room) => Some(room),
            _ => None,
        });
        self.atlas.arrange(rooms.chain(&mut self.reserved).collect());
        self.reserved.retain(|room| room.corner.is_some());
        self.slots.values_mut().for_each(Texture::settle);
    }

    /// Frees the CPU's copies, once their upload is recorded.
    pub fn mark_uploaded(&mut self) {
        for texture in self.slots.values_mut() {
            texture.pending = Vec::new();
            if let TextureStorage::Packed(room) = &mut texture.storage {
                room.uploaded = room.corner;
            }
        }
        self.has_pending = false;
    }

    pub fn release(&mut self, texture: Texture) {
        match texture.storage {
            TextureStorage::Waiting(room) | TextureStorage::Packed(room) => {
                self.atlas.free(room);
                self.cancel_reservation();
                self.has_pending = true;
            }
            TextureStorage::Own(image) => self.released.extend(image),
            TextureStorage::Lent(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crop_that_the_atlas_turns_away_gets_its_margins_back() {
        let is_art = |index: usize| (index % 256).abs_diff(100).max((index / 256).abs_diff(150)) < 70;
        let texels = Vec::from_iter((0..256 * 256).map(|index| [if is_art(index) { 255 } else { 0 }; 4]));
        let mut textures = Textures::new(256);
        let keys = [(); 2].map(|()| {
            let texture = textures.store(&TextureData::new([256; 2], texels.as_flattened())).unwrap();
            textures.slots.insert(texture)
        });
        textures.arrange();
        let [packed, own] = keys.map(|key| textures.slots.get(key).unwrap());
        assert!(matches!(packed.storage, TextureStorage::Packed(_)) && packed.crop.size() == [160; 2]);
        assert!(matches!(own.storage, TextureStorage::Own(_)) && own.crop == Crop::whole([256; 2]));
        assert!(own.pending[0].texels == texels && own.pending.len() == 9 && !own.has_field);
    }
}
