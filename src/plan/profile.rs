//! What the parts of one draw have in common, so that it can use shaders without the features that none has.

use super::{placed::Placed, records::part_flag as flag};

/// A part's flags, and above them what only the choice of a pipeline asks.
pub(super) type Traits = u64;

const SKINNED: Traits = 1 << 32;
/// It reads other sprites: its clip, or the soft ones that it is joined with.
const CLIPPED: Traits = 1 << 33;
/// Drawn through an index buffer, with its copies as instances.
pub(super) const INDEXED: Traits = 1 << 34;
const COPIED: Traits = 1 << 35;
const MAY_BE_CUT: Traits = 1 << 36;
const TOON: Traits = 1 << 37;

/// From this many indices, the post-transform cache saves more than a draw of its own costs.
const LARGE_MESH_INDICES: u32 = 3 * 256;

const WRAPPED: u32 = flag::REPEAT[0] | flag::REPEAT[1] | flag::MIRROR[0] | flag::MIRROR[1];
const LIGHTED: u32 = flag::LIT | flag::SHADED;
const NOT_HELD: u32 = flag::SPRITE | flag::AFFINE | flag::POSED | flag::LENT;

#[inline(always)]
pub(super) fn traits_of(part: &Placed, copies: u32) -> Traits {
    let only_if = |condition: bool, bit: Traits| if condition { bit } else { 0 };
    // A lent buffer need not have INDEX_BUFFER usage.
    let is_indexed = part.index_count >= LARGE_MESH_INDICES && !part.has(flag::LENT);
    Traits::from(part.flags)
        | only_if(part.is_skinned, SKINNED)
        | only_if(part.is_clipped || part.is_joined, CLIPPED)
        | only_if(part.may_be_cut, MAY_BE_CUT)
        | only_if(part.is_toon, TOON)
        | only_if(is_indexed, INDEXED)
        | only_if(copies > 1, COPIED)
}

/// The traits that every part of a draw has, and those that none has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    always: Traits,
    never: Traits,
}

impl Profile {
    pub const ANY: Self = Self { always: 0, never: 0 };
    /// Not lit, clipped, masked, wrapped or one-sided.
    pub const PLAIN: Self =
        Self { always: 0, never: CLIPPED | TOON }.without(LIGHTED | WRAPPED | flag::MASKED | flag::ONE_SIDED);
    /// Plain parts whose alpha counts.
    pub const BLENDED: Self = Self::PLAIN.without(flag::OPAQUE);
    /// Blended sprites from the atlas that perspective does not foreshorten, lit or not.
    pub const SPRITES: Self = Self { always: 0, never: CLIPPED | COPIED | MAY_BE_CUT | TOON }
        .with(flag::SPRITE | flag::AFFINE | flag::TEXTURED | flag::PACKED)
        .without(WRAPPED | flag::STRAIGHT_ALPHA | flag::GAMMA_TEXELS)
        .without(flag::OPAQUE | flag::MASKED | flag::ONE_SIDED);
    pub const SPRITES_WITH_FIELDS: Self = Self::SPRITES.with(flag::FIELD);
    pub const UNLIT_SPRITES: Self = Self::SPRITES.without(LIGHTED);
    /// Opaque and not clipped.
    pub const SOLID: Self = Self { always: 0, never: CLIPPED }.with(flag::OPAQUE).without(flag::MASKED);
    /// A large solid mesh of ours.
    pub const LARGE_SOLID: Self =
        Self { always: Self::SOLID.always | INDEXED, ..Self::SOLID }.without(NOT_HELD);
    /// One with nothing but colours.
    pub const LARGE_BARE: Self = Self { never: Self::LARGE_SOLID.never | SKINNED, ..Self::LARGE_SOLID }
        .without(LIGHTED | flag::TEXTURED);

    /// For a pass that needs a part's silhouette alone. A solid that can be drawn with no discard is twice
    /// as fast.
    pub const SILHOUETTES: &[Self] = &[
        Self::SPRITES,
        Self::LARGE_SOLID.uncut().without(flag::ONE_SIDED),
        Self::LARGE_SOLID.uncut().culled(),
        Self::SOLID.uncut().without(flag::ONE_SIDED),
        Self::SOLID.uncut().culled(),
    ];

    const fn uncut(self) -> Self {
        Self { never: self.never | MAY_BE_CUT, ..self }
    }

    pub const fn without_toon(self) -> Self {
        Self { never: self.never | TOON, ..self }
    }

    const fn culled(self) -> Self {
        self.with(flag::ONE_SIDED).without(flag::MIRRORED)
    }

    const fn with(self, flags: u32) -> Self {
        Self { always: self.always | flags as Traits, ..self }
    }

    pub const fn without(self, flags: u32) -> Self {
        Self { never: self.never | flags as Traits, ..self }
    }

    #[inline(always)]
    pub(super) fn of(traits: Traits) -> Self {
        Self { always: traits, never: !traits }
    }

    /// What is left when other parts join.
    #[inline(always)]
    pub(super) fn joined(self, other: Self) -> Self {
        Self { always: self.always & other.always, never: self.never & other.never }
    }

    /// Whether shaders made for this profile can draw parts with that one.
    #[inline(always)]
    pub fn admits(self, parts: Self) -> bool {
        self.always & !parts.always | self.never & !parts.never == 0
    }

    /// Whether a pipeline can leave the culling to the rasteriser.
    pub fn culls_backs(self) -> bool {
        Self::ANY.culled().admits(self)
    }

    pub fn is_posed(self) -> bool {
        self.always & Traits::from(flag::POSED) != 0
    }

    /// The first specialisation constants of `part.glsl`.
    pub fn constants(self) -> [u32; 8] {
        [
            self.always as u32,
            self.never as u32,
            Self::SPRITES.admits(self).into(),
            (self.always & INDEXED != 0).into(),
            (self.never & SKINNED == 0).into(),
            (self.never & CLIPPED == 0).into(),
            (self.never & MAY_BE_CUT == 0).into(),
            (self.never & TOON == 0).into(),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_part_with_a_feature_takes_its_draw_out_of_a_profile() {
        let sprite = Profile::SPRITES.always;
        let lit = Profile::of(sprite).joined(Profile::of(sprite | Traits::from(flag::LIT)));
        assert!(Profile::UNLIT_SPRITES.admits(Profile::of(sprite)));
        assert!(Profile::SPRITES.admits(lit) && !Profile::UNLIT_SPRITES.admits(lit));
        let with_mesh = Profile::of(sprite).joined(Profile::of(SKINNED));
        assert!(Profile::BLENDED.admits(with_mesh) && !Profile::SPRITES.admits(with_mesh));
    }
}
