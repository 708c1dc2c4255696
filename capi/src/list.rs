//! The draw list.

use std::ptr;

use ash_outline::{Character, CharacterId, DrawList, Light, Part, limits};

use crate::{
    choices::{ASH_OUTLINE_NONE, AshOutlineLightKind, decode, optional, raw},
    color::{AshOutlineColor, white},
    error::{AshOutlineResult, at_most, guard},
    material::{AshOutlineMaterial, AshOutlinePieceStyle},
    mesh::{AshOutlineMeshData, Triangles},
    part::{AshOutlinePart, columns},
    pointers::{Growing, array, init, output, read, read_array, read_optional, required},
    style::AshOutlineStyle,
    vulkan::VkBool32,
};

/// What to draw. Clear and fill the same list each frame: it keeps its memory. Depth decides what is in
/// front, and at equal depth the part added later is. The indices that it gives out last until it is cleared.
#[derive(Default)]
pub struct AshOutlineList {
    pub core: DrawList,
    triangles: Triangles,
    /// Held back until the whole array has been read, so that a failed call adds none.
    parts: Vec<(CharacterId, Part)>,
}

/// Parts that share one outline.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineCharacter {
    /// Set by init.
    pub struct_size: u32,
    /// Characters with the same group and method share one silhouette, and the first one's line.
    /// ASH_OUTLINE_NONE by default.
    pub group: u32,
    /// The line round it. Null, the default, for scenery. ash_outline_list_add_outline stacks more behind it.
    pub style: *const AshOutlineStyle,
    /// Mixes the finished character, lines included, with what is behind it, 0 to 1.
    pub opacity: f32,
    /// Unused.
    pub reserved: u32,
    /// True by default. False draws the lines alone, and the character hides nothing.
    pub art: VkBool32,
    /// Keeps other characters' `hidden_color` and `hidden_fill` from showing through this one.
    pub blocks_xray: VkBool32,
    /// Whether `layer` applies.
    pub has_layer: VkBool32,
    /// For a solid or turning character in a 2D game: to everything else it is as flat as a sprite at this
    /// point of the world, so it cuts through no backdrop. Its own parts still hide one another by depth.
    pub layer: [f32; 3],
}

// SAFETY: numbers and a raw pointer alone, after the size.
unsafe impl Growing for AshOutlineCharacter {}

impl Default for AshOutlineCharacter {
    fn default() -> Self {
        Self {
            struct_size: 0,
            group: ASH_OUTLINE_NONE,
            style: ptr::null(),
            opacity: 1.0,
            reserved: 0,
            art: 1,
            blocks_xray: 0,
            has_layer: 0,
            layer: [0.0; 3],
        }
    }
}

/// Opaque scenery.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_character_init(character: *mut AshOutlineCharacter, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(character, size, Default::default()) }
}

/// A light in world space. Lights add up in linear light, and lines are never lit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineLight {
    /// Set by init.
    pub struct_size: u32,
    /// Ambient by default.
    pub kind: raw::AshOutlineLightKind,
    /// White by default.
    pub color: AshOutlineColor,
    /// A direction or a position.
    pub vector: [f32; 3],
    /// Of a point light. 1 by default.
    pub range: f32,
}

// SAFETY: numbers alone, after the size.
unsafe impl Growing for AshOutlineLight {}

impl Default for AshOutlineLight {
    fn default() -> Self {
        let kind = AshOutlineLightKind::Ambient as u32;
        Self { struct_size: 0, kind, color: white(), vector: [0.0; 3], range: 1.0 }
    }
}

/// White ambient light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_light_init(light: *mut AshOutlineLight, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(light, size, Default::default()) }
}

/// An empty list, which any renderer can draw. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_list_create() -> Box<AshOutlineList> {
    Box::default()
}

/// Frees a list, or does nothing with null. No frame in flight depends on it.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_list_destroy(list: Option<Box<AshOutlineList>>) {
    drop(list);
}

/// Empties a list.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_list_clear(list: Option<&mut AshOutlineList>) -> AshOutlineResult {
    guard(|| required("list", list).map(|list| list.core.clear()))
}

/// Starts a character. Its parts may follow at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_character(
    list: Option<&mut AshOutlineList>,
    character: *const AshOutlineCharacter,
    out_character: *mut u32,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    guard(|| unsafe {
        let (list, out) = (required("list", list)?, output("out_character", out_character)?);
        let given = read("the character", character)?;
        let mut character = Character::scenery();
        character.outline =
            read_optional("the style", given.style)?.map(|style| style.convert()).transpose()?;
        character.group = optional(given.group);
        character.opacity = given.opacity;
        character.art = given.art != 0;
        character.blocks_xray = given.blocks_xray != 0;
        character.layer = (given.has_layer != 0).then_some(given.layer);
        out.write(list.core.add_character(character).index());
        Ok(())
    })
}

/// Stacks another line behind those that a character has, up to four in all. All are distance lines, measured
/// from one silhouette, whose `cutoff` is the first line's. The stack is checked when a view draws it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_outline(
    list: Option<&mut AshOutlineList>,
    character: u32,
    style: *const AshOutlineStyle,
) -> AshOutlineResult {
    guard(|| {
        let list = required("list", list)?;
        // SAFETY: the pointer rules.
        let outline = unsafe { read("the style", style) }?.convert()?;
        list.core.add_outline(CharacterId::from_index(character), outline);
        Ok(())
    })
}

/// Adds an array of parts, each to its own character. Their ids are checked when a view draws them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_parts(
    list: Option<&mut AshOutlineList>,
    parts: *const AshOutlinePart,
    count: u32,
) -> AshOutlineResult {
    guard(|| {
        let list = required("list", list)?;
        let count = at_most("the number of parts", count, limits::PARTS)?;
        let convert = |part: AshOutlinePart| Ok((CharacterId::from_index(part.character), part.convert()?));
        // SAFETY: the pointer rules.
        unsafe { read_array("parts", (parts, count), &mut list.parts, convert) }?;
        list.parts.drain(..).for_each(|(character, part)| list.core.add_part(character, part));
        Ok(())
    })
}

/// Copies triangles that are posed for this frame, as a Spine or Live2D runtime yields them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_posed(
    list: Option<&mut AshOutlineList>,
    data: *const AshOutlineMeshData,
    out_posed: *mut u32,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    guard(|| unsafe {
        let (list, out) = (required("list", list)?, output("out_posed", out_posed)?);
        let Triangles { vertices, indices } = list.triangles.fill(data)?;
        out.write(list.core.add_posed(vertices, indices)?.index());
        Ok(())
    })
}

/// Adds the `count` matrices that a mesh's joints index: each joint's pose times its inverse bind matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_skin(
    list: Option<&mut AshOutlineList>,
    matrices: *const f32,
    count: u32,
    out_skin: *mut u32,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    guard(|| unsafe {
        let (list, out) = (required("list", list)?, output("out_skin", out_skin)?);
        // A vertex names its joints in 16 bits.
        let count = at_most("the number of joints", count, 1 << u16::BITS)?;
        out.write(list.core.add_skin(array("matrices", matrices.cast(), count)?.iter().map(columns)).index());
        Ok(())
    })
}

/// Makes a sprite's alpha available to other parts' `clip`. This does not draw the sprite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_clip(
    list: Option<&mut AshOutlineList>,
    sprite: *const AshOutlinePart,
    out_clip: *mut u32,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    guard(|| unsafe {
        let (list, out) = (required("list", list)?, output("out_clip", out_clip)?);
        out.write(list.core.add_clip(read("the sprite", sprite)?.convert()?).index());
        Ok(())
    })
}

/// Makes a style available to parts' `style`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_style(
    list: Option<&mut AshOutlineList>,
    style: *const AshOutlinePieceStyle,
    out_style: *mut u32,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    guard(|| unsafe {
        let (list, out) = (required("list", list)?, output("out_style", out_style)?);
        out.write(list.core.add_style(read("the style", style)?.convert()?.style).index());
        Ok(())
    })
}

/// Makes a material available to parts' `material`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_material(
    list: Option<&mut AshOutlineList>,
    material: *const AshOutlineMaterial,
    out_material: *mut u32,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    guard(|| unsafe {
        let (list, out) = (required("list", list)?, output("out_material", out_material)?);
        out.write(list.core.add_material(read("the material", material)?.convert()?).index());
        Ok(())
    })
}

/// Adds a light. A view takes up to 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_list_add_light(
    list: Option<&mut AshOutlineList>,
    light: *const AshOutlineLight,
) -> AshOutlineResult {
    guard(|| {
        let list = required("list", list)?;
        // SAFETY: the pointer rules.
        let AshOutlineLight { kind, color, vector, range, .. } = unsafe { read("the light", light) }?;
        list.core.add_light(match decode("kind", kind)? {
            AshOutlineLightKind::Ambient => Light::ambient(color.into()),
            AshOutlineLightKind::Directional => Light::directional(color.into(), vector),
            AshOutlineLightKind::Point => Light::point(color.into(), vector, range),
        });
        Ok(())
    })
}
