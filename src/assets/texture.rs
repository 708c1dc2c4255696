//! Textures that we hold, and textures that the host lends.

use ash::vk;
use guillotiere::AllocId;

use super::{
    atlas::{self, Atlas},
    field,
    mipmap::{self, Texel},
    slots::{Slots, slot_id},
};
use crate::{
    Encoding, Result,
    error::{at_most, non_null, require},
    gpu::Image,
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
}

impl<'a> TextureData<'a> {
    /// A picture with straight alpha.
    pub fn new(size: [u32; 2], rgba: &'a [u8]) -> Self {
        Self { size, rgba, premultiplied: false, mipmaps: true }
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
    Packed {
        room: AllocId,
        origin: [u32; 2],
    },
    /// Too large for the atlas. The first view after its arrival creates the image.
    Own(Option<Image>),
    Lent(LentTexture),
}

/// A rectangle of texels on its way to the GPU.
pub(crate) struct Patch {
    pub origin: [u32; 2],
    pub size: [u32; 2],
    pub mip_level: u32,
    pub texels: Vec<Texel>,
    /// The same rectangle of the atlas of fields, or nothing.
    pub field: Vec<u8>,
}

pub(crate) struct Texture {
    pub storage: TextureStorage,
    pub size: [u32; 2],
    pub levels: u32,
    /// The corners of the box round every texel that shows anything.
    pub shown: [[u32; 2]; 2],
    /// How many texels inside its edge the art is still translucent.
    pub fringe: f32,
    /// Whether the atlas of fields has its silhouette: see [`field`].
    pub has_field: bool,
    pub pending: Vec<Patch>,
}

fn check_size(size: [u32; 2], largest_side: u32) -> Result<()> {
    require(!size.contains(&0), || format!("a texture of {}x{} texels is empty", size[0], size[1]))?;
    at_most("a texture's longer side", size[0].max(size[1]).into(), largest_side.into())
}

impl Texture {
    pub fn lent(lent: &LentTexture) -> Result<Self> {
        non_null("a lent texture's view", lent.view)?;
        check_size(lent.size, limits::IMAGE_SIDE)?;
        require((1..=lent.size[0].max(lent.size[1]).ilog2() + 1).contains(&lent.mip_levels), || {
            format!("a lent texture of {:?} texels cannot have {} mip levels", lent.size, lent.mip_levels)
        })?;
        Ok(Self {
            storage: TextureStorage::Lent(*lent),
            size: lent.size,
            levels: lent.mip_levels,
            shown: [[0, 0], lent.size],
            fringe: mipmap::USUAL_FRINGE,
            has_field: false,
            pending: Vec::new(),
        })
    }
}

pub(crate) struct Textures {
    pub slots: Slots<Texture>,
    pub atlas: Atlas,
    /// Images of removed textures, which frames in flight may still read.
    pub released: Vec<Image>,
    pub has_pending: bool,
    largest_side: u32,
}

impl Textures {
    pub fn new(largest_image_side: u32) -> Self {
        Self {
            slots: Slots::default(),
            atlas: Atlas::new(largest_image_side),
            released: Vec::new(),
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
        let chain = mipmap::build(data);
        let (levels, shown, fringe) = (chain.len() as u32, chain[0].shown(), chain[0].fringe());
        let packable = width.max(height) <= limits::PACKED_TEXTURE_SIDE;
        let place = if packable { self.atlas.place(data.size, levels) } else { None };
        let fields = place.and_then(|_| field::build(&chain[0], levels));
        let (has_field, mut fields) = (fields.is_some(), fields.into_iter().flatten());
        let patches = chain.into_iter().zip(0..).map(|(level, index)| match place {
            Some((_, [x, y])) => {
                let ([right, down], level) =
                    (atlas::level_origin(data.size, index), atlas::with_border(&level));
                Patch {
                    origin: [x + right - 1, y + down - 1],
                    size: level.size,
                    mip_level: 0,
                    texels: level.texels,
                    field: fields.next().unwrap_or_default(),
                }
            }
            None => Patch {
                origin: [0, 0],
                size: level.size,
                mip_level: index,
                texels: level.texels,
                field: Vec::new(),
            },
        });
        self.has_pending = true;
        let storage =
            place.map_or(TextureStorage::Own(None), |(room, origin)| TextureStorage::Packed { room, origin });
        Ok(Texture { storage, size: data.size, levels, shown, fringe, has_field, pending: patches.collect() })
    }

    pub fn reserve(&mut self, sizes: impl Iterator<Item = [u32; 2]>) {
        let sides = 1..=limits::PACKED_TEXTURE_SIDE;
        self.atlas.reserve(sizes.filter(|size| size.iter().all(|side| sides.contains(side))));
    }

    pub fn release(&mut self, texture: Texture) {
        match texture.storage {
            TextureStorage::Packed { room, .. } => self.atlas.free(room),
            TextureStorage::Own(image) => self.released.extend(image),
            TextureStorage::Lent(_) => {}
        }
    }
}
