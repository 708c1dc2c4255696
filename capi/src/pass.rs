//! The passes, under numbers that do not depend on their order.

use std::{
    ffi::{CString, c_char},
    ptr,
    sync::LazyLock,
};

use ash_outline::Pass;

use crate::choices::{Choice, raw};

/// The passes of a view, listed in the order recorded. A later version may add one anywhere, under a new
/// number, so do not compare them with < or >. A large id image is outlined in strips, to save memory, and
/// then those from the mask to the composite repeat.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum AshOutlinePass {
    /// No pass.
    None = 0,
    /// Copies new textures and meshes to the GPU.
    Upload = 1,
    /// Clears our own depth, and whatever the view's `clear` asks for.
    Clear = 2,
    /// Brings a smaller or jittered depth to the target's pixels.
    DepthResample = 26,
    /// Brings the host's depth into our own. Each recording call that needs depth repeats it.
    DepthCopy = 3,
    /// Writes the stencil where a line belongs.
    StencilMark = 4,
    /// Opaque and masked parts, with depth writes.
    Opaque = 5,
    /// Paints the marked pixels.
    StencilOutline = 6,
    /// Zeroes the host's stencil bits again.
    StencilClear = 7,
    /// Makes the layers: rasterises the silhouettes or reads the id image, and holds solids against the scene's depth.
    DistanceMask = 10,
    /// Lists their edges, tile by tile.
    DistanceEdges = 11,
    /// Finds each pixel's lines.
    DistanceSearch = 12,
    /// Draws each fading character apart, as one finished picture.
    Pictures = 25,
    /// Blended parts that lie behind every distance line: backdrops, as a rule.
    TransparentBehind = 24,
    /// Blends the lines onto the target.
    DistanceComposite = 13,
    /// Blended parts, back to front.
    Transparent = 14,
    /// Rims and glows, for ASH_OUTLINE_ART_HOST_BETWEEN.
    DistanceCompositeBlend = 15,
    /// The mask again, for lines with ASH_OUTLINE_OCCLUSION_NONE.
    DistanceOverlayMask = 16,
    /// Their edges.
    DistanceOverlayEdges = 17,
    /// Their search.
    DistanceOverlaySearch = 18,
    /// Their composite.
    DistanceOverlayComposite = 19,
    /// Returns our own depth to a host that allows writes. It ends each recording call that wrote depth.
    DepthCopyBack = 20,
    /// Averages the samples.
    Resolve = 21,
    /// Writes the distance lines into the host's depth, for the view's `line_depth`.
    LineDepth = 27,
    /// Copies the picture, for the key-colour pass to read.
    KeyColorCopy = 22,
    /// The full-screen key-colour rule.
    KeyColor = 23,
}

macro_rules! pairs {
    ($($name:ident)*) => { &[$((AshOutlinePass::$name, Pass::$name)),*] };
}

const PASSES: &[(AshOutlinePass, Pass)] = pairs! {
    Upload Clear DepthResample DepthCopy StencilMark Opaque StencilOutline StencilClear
    DistanceMask DistanceEdges DistanceSearch Pictures TransparentBehind DistanceComposite Transparent DistanceCompositeBlend
    DistanceOverlayMask DistanceOverlayEdges DistanceOverlaySearch DistanceOverlayComposite DepthCopyBack
    Resolve LineDepth KeyColorCopy KeyColor
};

impl Choice for Pass {
    const NAME: &str = "AshOutlinePass";

    fn from_raw(raw: u32) -> Option<Self> {
        PASSES.iter().find(|(number, _)| *number as u32 == raw).map(|&(_, pass)| pass)
    }
}

pub fn number(pass: Option<Pass>) -> raw::AshOutlinePass {
    let pair = PASSES.iter().find(|(_, known)| Some(*known) == pass);
    pair.map_or(AshOutlinePass::None, |&(number, _)| number) as u32
}

/// The name on a pass's debug label, such as "stencil-mark", which stays valid. Null for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_pass_name(pass: raw::AshOutlinePass) -> *const c_char {
    static NAMES: LazyLock<Vec<(u32, CString)>> = LazyLock::new(|| {
        let named = |&(number, pass): &(_, Pass)| Some((number as u32, CString::new(pass.name()).ok()?));
        PASSES.iter().filter_map(named).collect()
    });
    NAMES.iter().find(|(number, _)| *number == pass).map_or(ptr::null(), |(_, name)| name.as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pass_of_the_core_has_a_number() {
        for &pass in Pass::ALL {
            assert_eq!(Pass::from_raw(number(Some(pass))), Some(pass), "give it the next free number");
        }
    }
}
