//! Lists each pass's parts in drawing order, in as few draw calls as their bindings and blending allow.

use super::{
    placed::Placed,
    profile::{INDEXED, Profile, Traits, traits_of},
    records::part_flag,
};
use crate::{Blend, Result, error::at_most};

/// Up to this many draws in a blended pass are worth a cheaper shader for the parts that can have one.
const MOST_SWITCHES: usize = 64;
/// These two are `geometry.glsl`'s.
const FROM_INDEX_BUFFER: u32 = 1 << 31;
const ITEM_PART_BITS: u32 = 24;

/// The blending and culling that a draw needs of its pipeline.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PipelineKind {
    #[default]
    Alpha,
    Additive,
    SoftAdditive,
    Multiply,
    /// Alpha-blended, with depth writes.
    AlphaWithDepth,
    /// Opaque or masked. Its shader culls whatever must be.
    TwoSided,
    /// The same, with back faces culled by the pipeline.
    OneSided,
    /// No part, but a character's finished picture.
    Picture,
    /// Not a part's triangles, but a quad beside each of their edges. It comes last, when the solids can hide it.
    Wires,
}

/// How little of the colour shader a part needs. Parts that differ are drawn apart where that takes few draws.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum ShaderNeeds {
    UnlitSprite,
    Plain,
    NoDiscard,
    #[default]
    Everything,
}

/// What parts must share to be one draw in the passes that draw art.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    pub kind: PipelineKind,
    needs: ShaderNeeds,
    /// Whether a distance line may be in front of it.
    pub gives_way: bool,
    /// Whether it is another character's, and shows only on what a picture already has.
    pub is_atop: bool,
}

impl Variant {
    #[inline]
    pub(super) fn of(part: &Placed, gives_way: bool) -> Self {
        use part_flag::{MIRRORED, ONE_SIDED};
        let kind = match part.blend {
            _ if part.writes_depth && part.has(ONE_SIDED) && !part.has(MIRRORED) => PipelineKind::OneSided,
            _ if part.writes_depth => PipelineKind::TwoSided,
            _ if part.blends_with_depth => PipelineKind::AlphaWithDepth,
            Blend::Additive => PipelineKind::Additive,
            Blend::SoftAdditive => PipelineKind::SoftAdditive,
            Blend::Multiply => PipelineKind::Multiply,
            _ => PipelineKind::Alpha,
        };
        let own = Profile::of(traits_of(part, 1));
        let needs = match kind {
            PipelineKind::Alpha | PipelineKind::Additive if Profile::UNLIT_SPRITES.admits(own) => {
                ShaderNeeds::UnlitSprite
            }
            PipelineKind::Alpha if Profile::BLENDED.admits(own) => ShaderNeeds::Plain,
            PipelineKind::TwoSided if Profile::SOLID.without(ONE_SIDED).admits(own) => ShaderNeeds::NoDiscard,
            PipelineKind::OneSided if Profile::SOLID.admits(own) => ShaderNeeds::NoDiscard,
            _ => ShaderNeeds::Everything,
        };
        Self { kind, needs, gives_way, is_atop: false }
    }

    pub(super) fn atop(part: &Placed) -> Self {
        let own = Self::of(part, false);
        let kind = if own.kind == PipelineKind::AlphaWithDepth { PipelineKind::Alpha } else { own.kind };
        Self { kind, needs: ShaderNeeds::Everything, is_atop: true, ..own }
    }

    /// For a flat mask, where a sprite with a field needs a fraction of the shader.
    #[inline]
    pub(super) fn of_silhouette(part: &Placed) -> Self {
        let has_field = Profile::SPRITES_WITH_FIELDS.admits(Profile::of(traits_of(part, 1)));
        Self {
            needs: if has_field { ShaderNeeds::UnlitSprite } else { ShaderNeeds::Everything },
            ..Self::default()
        }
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

/// What parts must share to be one draw.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DrawKey {
    variant: Variant,
    binding: u32,
    /// A large mesh's first index, and whether that is in the frame's words.
    mesh: Option<(u32, bool)>,
}

/// Items that were added one after another and can share a draw. Sorting moves these, since they are few.
#[derive(Clone, Copy)]
struct Run {
    key: DrawKey,
    profile: Profile,
    start: u32,
    end: u32,
}

/// One copy of one part.
#[derive(Clone, Copy)]
struct Item {
    index_count: u32,
    /// The part, and above it the copy.
    word: u32,
}

#[derive(Default)]
pub(crate) struct Items {
    pub batches: Vec<Batch>,
    runs: Vec<Run>,
    items: Vec<Item>,
}

impl Items {
    pub fn writes_depth(&self) -> bool {
        self.batches.iter().any(|batch| batch.variant.kind == PipelineKind::AlphaWithDepth)
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.runs.clear();
        self.batches.clear();
    }

    /// The shader tells a part's `copies` apart by `Item.copy`.
    #[inline(always)]
    pub(super) fn add(&mut self, index: usize, part: &Placed, variant: Variant, copies: u32) {
        let traits = traits_of(part, copies);
        let mesh = (traits & INDEXED != 0).then_some((part.first_index, part.has(part_flag::POSED)));
        let mut item = Item { index_count: part.index_count, word: index as u32 };
        self.push(DrawKey { variant, binding: part.binding, mesh }, traits, item);
        for _ in 1..copies {
            item.word += 1 << ITEM_PART_BITS;
            self.push(DrawKey { variant, binding: part.binding, mesh }, traits, item);
        }
    }

    /// See `distance_wires.vert`.
    pub(super) fn add_wires(&mut self, index: usize, part: &Placed) {
        let variant = Variant { kind: PipelineKind::Wires, ..Variant::default() };
        let item = Item { index_count: 6 * part.index_count, word: index as u32 };
        self.push(DrawKey { variant, binding: part.binding, mesh: None }, 0, item);
    }

    /// A quad that shows the picture whose words start at `word`.
    pub(super) fn add_picture(&mut self, word: u32, binding: u32, gives_way: bool) {
        let variant = Variant { kind: PipelineKind::Picture, gives_way, ..Variant::default() };
        self.push(DrawKey { variant, binding, mesh: None }, 0, Item { index_count: 6, word });
    }

    #[inline(always)]
    fn push(&mut self, key: DrawKey, traits: Traits, item: Item) {
        let start = self.items.len() as u32;
        self.items.push(item);
        match self.runs.last_mut() {
            Some(run) if run.key == key => {
                (run.profile, run.end) = (run.profile.joined(Profile::of(traits)), start + 1)
            }
            _ => self.runs.push(Run { key, profile: Profile::of(traits), start, end: start + 1 }),
        }
    }

    /// Makes the last added the first drawn.
    pub(super) fn reverse(&mut self) {
        let count = self.items.len() as u32;
        self.items.reverse();
        self.runs.reverse();
        self.runs.iter_mut().for_each(|run| (run.start, run.end) = (count - run.end, count - run.start));
    }

    /// For a pass where depth, and not the order, decides the picture.
    pub(super) fn group(&mut self) {
        self.runs.sort_unstable_by_key(|run| (run.key, run.start));
    }

    /// Gives up the cheaper shaders, a step at a time, where parts with and without them alternate too often.
    pub(super) fn limit_switches(&mut self) {
        for least in [ShaderNeeds::Plain, ShaderNeeds::Everything] {
            if self.runs.chunk_by(|a, b| a.key.variant == b.key.variant).nth(MOST_SWITCHES).is_none() {
                return;
            }
            let any_gives_way =
                least == ShaderNeeds::Everything && self.runs.iter().any(|run| run.key.variant.gives_way);
            for variant in self.runs.iter_mut().map(|run| &mut run.key.variant) {
                variant.needs = variant.needs.max(least);
                variant.gives_way |= any_gives_way;
            }
        }
    }

    /// Writes the pair of words for each item that `findItem` in `geometry.glsl` reads.
    pub(super) fn batch(&mut self, words: &mut Vec<u32>) -> Result<()> {
        let mut next_word = words.len();
        words.resize(next_word + 2 * self.items.len(), 0);
        for runs in self.runs.chunk_by(|a, b| a.key == b.key) {
            let Run { key: DrawKey { variant, binding, mesh }, mut profile, start, .. } = runs[0];
            let (item_word, mut vertices) = (next_word, 0_u64);
            for run in runs {
                profile = profile.joined(run.profile);
                let items = &self.items[run.start as usize..run.end as usize];
                for (pair, item) in words[next_word..].as_chunks_mut().0.iter_mut().zip(items) {
                    *pair = [if mesh.is_some() { FROM_INDEX_BUFFER } else { vertices as u32 }, item.word];
                    vertices += u64::from(item.index_count);
                }
                next_word += 2 * items.len();
            }
            if mesh.is_some() {
                vertices = self.items[start as usize].index_count.into();
            }
            at_most("the number of vertices in one pass", vertices, i32::MAX as u64)?;
            self.batches.push(Batch {
                variant,
                profile,
                binding,
                item_word: item_word as u32,
                item_count: (next_word - item_word) as u32 / 2,
                vertex_count: vertices as u32,
                first_index: mesh.map(|(first_index, _)| first_index),
            });
        }
        Ok(())
    }
}
