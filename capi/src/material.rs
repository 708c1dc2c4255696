//! What some parts or ids of a character have in common: a line of their own, or a material.

use ash_outline::{IdPiece, Material, PieceStyle, TextureId, Toon};

use crate::{
    color::{AshOutlineColor, white},
    error::Result,
    ids::AshOutlineTexture,
    pointers::{Growing, init},
    vulkan::VkBool32,
};

fn texture(raw: AshOutlineTexture) -> Option<TextureId> {
    (raw != 0).then_some(TextureId::from_raw(raw))
}

/// A distance line of their own for some pieces of a character, inside its one silhouette. Each stretch of line takes the
/// style of the piece that casts it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlinePieceStyle {
    /// Set by init.
    pub struct_size: u32,
    /// Whether `width` applies.
    pub has_width: VkBool32,
    /// In place of the first line's, in its unit. With 0 the piece casts no line.
    pub width: f32,
    /// Whether `color` applies.
    pub has_color: VkBool32,
    /// In place of the first line's.
    pub color: AshOutlineColor,
    /// Its green channel multiplies the width. It lies on a part's coordinates, as the part's whole texture does. 0, the
    /// default, for none. An id cannot have one.
    pub width_map: AshOutlineTexture,
    /// In a view's `pieces`: the id that this is for.
    pub id: u32,
    /// In a view's `pieces`: any number, for ASH_OUTLINE_BORDERS_MATERIAL. 0 by default, as for an id that is no piece.
    pub material: u32,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlinePieceStyle {}

impl Default for AshOutlinePieceStyle {
    fn default() -> Self {
        Self {
            struct_size: 0,
            has_width: 0,
            width: 0.0,
            has_color: 0,
            color: white(),
            width_map: 0,
            id: 0,
            material: 0,
        }
    }
}

impl AshOutlinePieceStyle {
    pub fn convert(self) -> Result<IdPiece> {
        let (mut piece, mut style) = (IdPiece::new(self.id), PieceStyle::default());
        style.width = (self.has_width != 0).then_some(self.width);
        style.color = (self.has_color != 0).then(|| self.color.into());
        style.width_map = texture(self.width_map);
        style.check()?;
        (piece.material, piece.style) = (self.material, style);
        Ok(piece)
    }
}

/// A style that changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_piece_style_init(style: *mut AshOutlinePieceStyle, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(style, size, Default::default()) }
}

/// What ASH_OUTLINE_BORDERS_MATERIAL tells parts apart by, and what an avatar's materials need.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineMaterial {
    /// Set by init.
    pub struct_size: u32,
    /// Whether shaded parts get two tones, as MToon has them. The next four apply then. Such a part has no clip.
    pub is_toon: VkBool32,
    /// The colour on the side away from the strongest light, in place of the part's own.
    pub shade: AshOutlineColor,
    /// Multiplies `shade`. 0, the default, for none.
    pub shade_texture: AshOutlineTexture,
    /// Added to the cosine toward that light, which is 0 where the tones meet.
    pub shift: f32,
    /// From 0 for a smooth ramp to 1 for a sharp step. 0.9 by default.
    pub sharpness: f32,
    /// Whether `queue` applies.
    pub has_queue: VkBool32,
    /// A character's blended parts that have this are drawn from the lowest to the highest, from any side.
    pub queue: i32,
    /// Whether an alpha-blended part hides the blended parts, and its own triangles, that are drawn later and lie behind it.
    pub depth_writes: VkBool32,
    /// Unused.
    pub reserved: u32,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlineMaterial {}

impl Default for AshOutlineMaterial {
    fn default() -> Self {
        let (shade, Toon { shift, sharpness, .. }) = (white(), Toon::new(white().into()));
        Self {
            struct_size: 0,
            is_toon: 0,
            shade,
            shade_texture: 0,
            shift,
            sharpness,
            has_queue: 0,
            queue: 0,
            depth_writes: 0,
            reserved: 0,
        }
    }
}

impl AshOutlineMaterial {
    pub fn convert(self) -> Result<Material> {
        let (mut material, mut toon) = (Material::default(), Toon::new(self.shade.into()));
        (toon.shade_texture, toon.shift, toon.sharpness) =
            (texture(self.shade_texture), self.shift, self.sharpness);
        material.toon = (self.is_toon != 0).then_some(toon);
        material.queue = (self.has_queue != 0).then_some(self.queue);
        material.depth_writes = self.depth_writes != 0;
        material.check()?;
        Ok(material)
    }
}

/// A material that changes nothing but where borders run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_material_init(material: *mut AshOutlineMaterial, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(material, size, Default::default()) }
}
