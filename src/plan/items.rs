//! Lists each pass's parts in drawing order, in as few draw calls as their bindings and blending allow.

use super::{
    Profile,
    parts::Placed,
    profile::{INDEXED, Traits, traits_of},
    records::part_flag,
};
use crate::{Blend, Result, error::at_most};

/// Up to this many draws in a blended pass are worth a cheaper shader for the parts that can have one.
const MOST_SWITCHES: usize = 64;
/// These two are `geometry.glsl`'s.
const FROM_INDEX_BUFFER: u32 = 1 << 31;
pub(super) const ITEM_PART_BITS: u32 = 24;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finish {
    #[default]
    Alpha,
    Additive,
    SoftAdditive,
    Multiply,
    /// Opaque or masked. Its shader culls whatever must be.
    TwoSided,
    /// The same, with back faces culled by the pipeline.
    OneSided,
    /// No part, but a character's finished picture.
    Picture,
}

/// How little of the colour shader a part needs. Parts that differ are drawn apart where that takes few draws.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Needs {
    UnlitSprite,
    Plain,
    NoDiscard,
    #[default]
    Everything,
}

/// What parts must share to be one draw in the passes that draw art.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    pub finish: Finish,
    needs: Needs,
    /// Whether a distance line may be in front of it.
    pub gives_way: bool,
}

impl Variant {
    #[inline]
    pub(super) fn of(part: &Placed, gives_way: bool) -> Self {
        use part_flag::{MIRRORED, ONE_SIDED};
        let finish = match part.blend {
            _ if part.writes_depth && part.has(ONE_SIDED) && !part.has(MIRRORED) => Finish::OneSided,
            _ if part.writes_depth => Finish::TwoSided,
            Blend::Additive => Finish::Additive,
            Blend::SoftAdditive => Finish::SoftAdditive,
            Blend::Multiply => Finish::Multiply,
            _ => Finish::Alpha,
        };
        let own = Profile::of(traits_of(part, 1));
        let needs = match finish {
            Finish::Alpha | Finish::Additive if Profile::UNLIT_SPRITES.admits(own) => Needs::UnlitSprite,
            Finish::Alpha if Profile::BLENDED.admits(own) => Needs::Plain,
            Finish::TwoSided if Profile::SOLID.without(ONE_SIDED).admits(own) => Needs::NoDiscard,
            Finish::OneSided if Profile::SOLID.admits(own) => Needs::NoDiscard,
            _ => Needs::Everything,
        };
        Self { finish, needs, gives_way }
    }

    /// For a flat mask, where a sprite with a field needs a fraction of the shader.
    #[inline]
    pub(super) fn of_silhouette(part: &Placed) -> Self {
        let has_field = Profile::SPRITES_WITH_FIELDS.admits(Profile::of(traits_of(part, 1)));
        Self { needs: if has_field { Needs::UnlitSprite } else { Needs::Everything }, ..Self::default() }
    }

    /// For a mask with true depth, where no part blends.
    #[inline]
    pub(super) fn of_surface(part: &Placed) -> Self {
        if part.writes_depth { Self::of(part, false) } else { Self::default() }
    }
}

/// One draw call.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub variant: Variant,
    pub profile: Profile,
    pub binding: u32,
    pub item_word: u32,
    pub item_count: u32,
    /// In all, or for each item of an indexed draw.
    pub vertex_count: u32,
    /// For an indexed draw, whose items are instances of one mesh.
    pub first_index: Option<u32>,
}

#[derive(Clone, Copy)]
struct Item {
    traits: Traits,
    variant: Variant,
    copies: u8,
    binding: u32,
    /// One more than a large mesh's first index, and 0 for all that can share a draw.
    mesh: u32,
    order: u32,
    part: u32,
    index_count: u32,
}

impl Item {
    #[inline]
    fn draw_key(&self) -> (Variant, u32, u32, bool) {
        let is_posed_mesh = self.mesh != 0 && Profile::of(self.traits).is_posed();
        (self.variant, self.binding, self.mesh, is_posed_mesh)
    }
}

#[derive(Default)]
pub(crate) struct Items {
    pub batches: Vec<Batch>,
    items: Vec<Item>,
}

impl Items {
    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.batches.clear();
    }

    /// The shader tells a part's `copies` apart by `Item.copy`.
    #[inline]
    pub(super) fn add(&mut self, index: usize, part: &Placed, variant: Variant, copies: u32) {
        let traits = traits_of(part, copies);
        self.items.push(Item {
            traits,
            variant,
            copies: copies as u8,
            binding: part.binding,
            mesh: if traits & INDEXED != 0 { part.first_index + 1 } else { 0 },
            order: self.items.len() as u32,
            part: index as u32,
            index_count: part.index_count,
        });
    }

    /// A quad that shows the picture whose words start at `word`.
    pub(super) fn add_picture(&mut self, word: u32, binding: u32, gives_way: bool) {
        let variant = Variant { finish: Finish::Picture, needs: Needs::Everything, gives_way };
        let order = self.items.len() as u32;
        self.items.push(Item {
            traits: 0,
            variant,
            copies: 1,
            binding,
            mesh: 0,
            order,
            part: word,
            index_count: 6,
        });
    }

    /// Makes the last added the first drawn, once they are grouped.
    pub(super) fn reverse(&mut self) {
        self.items.iter_mut().for_each(|item| item.order = !item.order);
    }

    /// For a pass where depth, and not the order, decides the picture.
    pub(super) fn group(&mut self) {
        self.items.sort_unstable_by_key(|item| (item.draw_key(), item.order));
    }

    /// Gives up the cheaper shaders, a step at a time, where parts with and without them alternate too often.
    pub(super) fn limit_switches(&mut self) {
        for least in [Needs::Plain, Needs::Everything] {
            if self.items.chunk_by(|a, b| a.variant == b.variant).nth(MOST_SWITCHES).is_none() {
                return;
            }
            let any_gives_way =
                least == Needs::Everything && self.items.iter().any(|item| item.variant.gives_way);
            for Item { variant, .. } in &mut self.items {
                variant.needs = variant.needs.max(least);
                variant.gives_way |= any_gives_way;
            }
        }
    }

    /// Writes the pairs of words that `findItem` in `geometry.glsl` reads: one for each copy of each part.
    pub(super) fn batch(&mut self, words: &mut Vec<u32>) -> Result<()> {
        for run in self.items.chunk_by(|a, b| a.draw_key() == b.draw_key()) {
            let Item { traits, variant, binding, mesh, index_count, .. } = run[0];
            let (item_word, first_index) = (words.len() as u32, mesh.checked_sub(1));
            let (mut profile, mut vertices) = (Profile::of(traits), 0_u64);
            for item in run {
                profile = profile.joined(item.traits);
                for copy in 0..u32::from(item.copies) {
                    let first_vertex =
                        if first_index.is_some() { FROM_INDEX_BUFFER } else { vertices as u32 };
                    words.extend_from_slice(&[first_vertex, item.part | copy << ITEM_PART_BITS]);
                    vertices += u64::from(item.index_count);
                }
            }
            at_most("the number of vertices in one pass", vertices, i32::MAX as u64)?;
            self.batches.push(Batch {
                variant,
                profile,
                binding,
                item_word,
                item_count: (words.len() as u32 - item_word) / 2,
                vertex_count: if first_index.is_some() { index_count } else { vertices as u32 },
                first_index,
            });
        }
        Ok(())
    }
}
