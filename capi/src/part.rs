//! One textured mesh of a character.

use ash_outline::{
    Blend, Bounds, ClipId, Geometry, MaterialId, Matrix, MeshId, Part, PosedId, SkinId, StyleId, TextureId,
};

use crate::{
    choices::{
        ASH_OUTLINE_NONE, AshOutlineBlend, AshOutlineFilter, AshOutlineGeometry, AshOutlineShading,
        AshOutlineWrap, decode, optional, raw,
    },
    color::{AshOutlineColor, white},
    error::Result,
    ids::{AshOutlineMesh, AshOutlineTexture},
    pointers::{Growing, init},
    vulkan::VkBool32,
};

/// One textured mesh of a character.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlinePart {
    /// Set by init.
    pub struct_size: u32,
    /// From ash_outline_list_add_character. It must be set, except in a clip.
    pub character: u32,
    /// 0, the default, for plain white.
    pub texture: AshOutlineTexture,
    /// For ASH_OUTLINE_GEOMETRY_MESH.
    pub mesh: AshOutlineMesh,
    /// A sprite by default.
    pub geometry: raw::AshOutlineGeometry,
    /// For ASH_OUTLINE_GEOMETRY_POSED, from ash_outline_list_add_posed.
    pub posed: u32,
    /// For geometry that the host draws: one corner of a box round the silhouette, before `transform`.
    pub bounds_min: [f32; 3],
    /// The opposite corner.
    pub bounds_max: [f32; 3],
    /// From the part's space to the world. Affine, and the identity by default: 12 to 14 are the position.
    pub transform: [f32; 16],
    /// The texels to show, as x, y, width and height. All zero, the default, shows the whole texture.
    pub region: [u32; 4],
    /// Multiplies the texture. Its alpha counts toward the silhouette.
    pub tint: AshOutlineColor,
    /// Alpha by default.
    pub blend: raw::AshOutlineBlend,
    /// For ASH_OUTLINE_BLEND_MASKED. 0.5 by default.
    pub alpha_cutoff: f32,
    /// Linear by default.
    pub filter: raw::AshOutlineFilter,
    /// For u and for v. Clamp by default.
    pub wrap: [raw::AshOutlineWrap; 2],
    /// Unlit by default.
    pub shading: raw::AshOutlineShading,
    /// True by default. Otherwise only triangles that run counter-clockwise on screen are drawn, or
    /// clockwise under a mirroring transform.
    pub double_sided: VkBool32,
    /// True by default. False keeps the part out of its character's line: a shadow, say.
    pub outlined: VkBool32,
    /// From ash_outline_list_add_skin, or ASH_OUTLINE_NONE (the default).
    pub skin: u32,
    /// From ash_outline_list_add_clip, or ASH_OUTLINE_NONE (the default). A clipped part makes no line.
    pub clip: u32,
    /// From ash_outline_list_add_style, or ASH_OUTLINE_NONE (the default).
    pub style: u32,
    /// From ash_outline_list_add_material, or ASH_OUTLINE_NONE (the default). Parts that have none are of one material
    /// where they have the same texture and tint.
    pub material: u32,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlinePart {}

impl Default for AshOutlinePart {
    fn default() -> Self {
        Self {
            struct_size: 0,
            character: ASH_OUTLINE_NONE,
            texture: 0,
            mesh: 0,
            geometry: AshOutlineGeometry::Sprite as u32,
            posed: ASH_OUTLINE_NONE,
            bounds_min: [0.0; 3],
            bounds_max: [0.0; 3],
            transform: std::array::from_fn(|index| f32::from(index % 5 == 0)),
            region: [0; 4],
            tint: white(),
            blend: AshOutlineBlend::Alpha as u32,
            alpha_cutoff: 0.5,
            filter: AshOutlineFilter::Linear as u32,
            wrap: [AshOutlineWrap::Clamp as u32; 2],
            shading: AshOutlineShading::Unlit as u32,
            double_sided: 1,
            outlined: 1,
            skin: ASH_OUTLINE_NONE,
            clip: ASH_OUTLINE_NONE,
            style: ASH_OUTLINE_NONE,
            material: ASH_OUTLINE_NONE,
        }
    }
}

pub fn columns(matrix: &[f32; 16]) -> Matrix {
    std::array::from_fn(|column| matrix.as_chunks().0[column])
}

impl AshOutlinePart {
    pub fn convert(self) -> Result<Part> {
        let bounds = Bounds::new(self.bounds_min, self.bounds_max);
        let mut part = Part::new(match decode("geometry", self.geometry)? {
            AshOutlineGeometry::Sprite => Geometry::Sprite,
            AshOutlineGeometry::Mesh => Geometry::Mesh(MeshId::from_raw(self.mesh)),
            AshOutlineGeometry::Posed => Geometry::Posed(PosedId::from_index(self.posed)),
            AshOutlineGeometry::HostDrawn => Geometry::HostDrawn(bounds),
            AshOutlineGeometry::HostSurface => Geometry::HostSurface(bounds),
        });
        part.texture = (self.texture != 0).then_some(TextureId::from_raw(self.texture));
        part.transform = columns(&self.transform);
        part.region = (self.region != [0; 4]).then_some(self.region);
        part.tint = self.tint.into();
        part.blend = match decode("blend", self.blend)? {
            AshOutlineBlend::Alpha => Blend::Alpha,
            AshOutlineBlend::Additive => Blend::Additive,
            AshOutlineBlend::SoftAdditive => Blend::SoftAdditive,
            AshOutlineBlend::Multiply => Blend::Multiply,
            AshOutlineBlend::Opaque => Blend::Opaque,
            AshOutlineBlend::Masked => Blend::Masked(self.alpha_cutoff),
        };
        part.filter = decode("filter", self.filter)?;
        part.wrap = [decode("wrap[0]", self.wrap[0])?, decode("wrap[1]", self.wrap[1])?];
        part.shading = decode("shading", self.shading)?;
        part.double_sided = self.double_sided != 0;
        part.outlined = self.outlined != 0;
        part.skin = optional(self.skin).map(SkinId::from_index);
        part.clip = optional(self.clip).map(ClipId::from_index);
        part.style = optional(self.style).map(StyleId::from_index);
        part.material = optional(self.material).map(MaterialId::from_index);
        Ok(part)
    }
}

/// An untextured, alpha-blended sprite at the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_part_init(part: *mut AshOutlinePart, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(part, size, Default::default()) }
}
