//! The list that a host fills for each frame.

use std::ops::Range;

use super::{Light, Material, Matrix, Outline, Part, PieceStyle};
use crate::{
    Result, Vertex,
    assets::{MeshShape, check_mesh},
};

macro_rules! list_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its place among its kind in the list, from 0.
            pub const fn index(self) -> u32 {
                self.0
            }

            /// The reverse of `index`. An index that the list lacks fails the view that uses it.
            pub const fn from_index(index: u32) -> Self {
                Self(index)
            }
        }
    };
}

list_id!(
    /// A character in a [`DrawList`], until the list is cleared.
    CharacterId
);
list_id!(
    /// Posed vertices in a [`DrawList`], until the list is cleared.
    PosedId
);
list_id!(
    /// Joint matrices in a [`DrawList`], until the list is cleared.
    SkinId
);
list_id!(
    /// A clipping sprite in a [`DrawList`], until the list is cleared.
    ClipId
);
list_id!(
    /// A [`PieceStyle`] in a [`DrawList`], until the list is cleared.
    StyleId
);
list_id!(
    /// A [`Material`] in a [`DrawList`], until the list is cleared.
    MaterialId
);

/// Parts that share one outline. One without an outline is scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// The line round it. [`DrawList::add_outline`] stacks more behind this one.
    pub outline: Option<Outline>,
    /// Outlined characters with the same group and method share one silhouette, and the first one's line.
    pub group: Option<u32>,
    /// Mixes the finished character, lines included, with what is behind it, 0 to 1.
    pub opacity: f32,
    /// True by default. False draws the lines alone, and the character hides nothing.
    pub art: bool,
    /// Keeps other characters' `hidden_color` and `hidden_fill` from showing through this one.
    pub blocks_xray: bool,
    /// For a solid or turning character in a 2D game: to everything else it is as flat as a sprite at this point
    /// of the world, so it cuts through no backdrop. Its own parts still hide one another by depth.
    ///
    /// It holds in a parallel projection with [`Art::Ours`](crate::Art::Ours), and no depth or id image of the host's.
    pub layer: Option<[f32; 3]>,
}

impl Character {
    /// A character with this line round it.
    pub fn outlined(outline: Outline) -> Self {
        Self { outline: Some(outline), ..Self::scenery() }
    }

    /// A character with no line.
    pub fn scenery() -> Self {
        Self { outline: None, group: None, opacity: 1.0, art: true, blocks_xray: false, layer: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PosedMesh {
    pub vertices: Range<usize>,
    pub indices: Range<usize>,
    pub shape: MeshShape,
}

/// What to draw. Clear and fill the same list each frame: it keeps its memory.
///
/// Depth decides what is in front. At equal depth, the part added later is.
///
/// ```
/// use ash_outline::{Character, Color, DrawList, Geometry, Outline, Part};
/// let mut list = DrawList::new();
/// let hero = list.add_character(Character::outlined(Outline::distance(4.0, Color::WHITE)));
/// list.add_part(hero, Part::new(Geometry::Sprite).at([40.0, 30.0, 0.0]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub(crate) characters: Vec<Character>,
    pub(crate) stacked: Vec<(CharacterId, Outline)>,
    pub(crate) parts: Vec<(CharacterId, Part)>,
    pub(crate) posed: Vec<PosedMesh>,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) skins: Vec<Range<usize>>,
    pub(crate) joints: Vec<Matrix>,
    pub(crate) clips: Vec<Part>,
    pub(crate) styles: Vec<PieceStyle>,
    pub(crate) materials: Vec<Material>,
    pub(crate) lights: Vec<Light>,
}

impl DrawList {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the list. Every id that it gave out ends here.
    pub fn clear(&mut self) {
        self.characters.clear();
        self.stacked.clear();
        self.parts.clear();
        self.posed.clear();
        self.vertices.clear();
        self.indices.clear();
        self.skins.clear();
        self.joints.clear();
        self.clips.clear();
        self.styles.clear();
        self.materials.clear();
        self.lights.clear();
    }

    /// Starts a character. Its parts may follow at any time.
    pub fn add_character(&mut self, character: Character) -> CharacterId {
        self.characters.push(character);
        CharacterId(self.characters.len() as u32 - 1)
    }

    /// Stacks another line behind those that a character has, up to
    /// [`limits::STACKED_LINES`](crate::limits::STACKED_LINES) in all. All are distance lines, measured from one
    /// silhouette, whose `cutoff` is the first line's. A character whose own `outline` is `None` draws none.
    pub fn add_outline(&mut self, character: CharacterId, outline: Outline) {
        self.stacked.push((character, outline));
    }

    /// Adds a part to a character.
    #[inline]
    pub fn add_part(&mut self, character: CharacterId, part: Part) {
        self.parts.push((character, part));
    }

    /// Copies a triangle list that is posed for this frame, as a Spine or Live2D runtime yields it.
    pub fn add_posed(&mut self, vertices: &[Vertex], indices: &[u32]) -> Result<PosedId> {
        check_mesh(vertices, indices)?;
        let first_index = self.indices.len();
        self.posed.push(PosedMesh {
            vertices: self.vertices.len()..self.vertices.len() + vertices.len(),
            indices: first_index..first_index + indices.len(),
            shape: MeshShape::measure(vertices),
        });
        self.vertices.extend_from_slice(vertices);
        self.indices.extend_from_slice(indices);
        Ok(PosedId(self.posed.len() as u32 - 1))
    }

    /// Adds the matrices that [`Vertex::with_joints`] indexes: each joint's pose times its inverse bind
    /// matrix. The GPU does the skinning.
    pub fn add_skin(&mut self, joints: impl IntoIterator<Item = Matrix>) -> SkinId {
        let first = self.joints.len();
        self.joints.extend(joints);
        self.skins.push(first..self.joints.len());
        SkinId(self.skins.len() as u32 - 1)
    }

    /// Makes a sprite's alpha available to [`Part::clip`]. This does not draw the sprite.
    pub fn add_clip(&mut self, sprite: Part) -> ClipId {
        self.clips.push(sprite);
        ClipId(self.clips.len() as u32 - 1)
    }

    /// Makes a style available to [`Part::style`], of any character.
    pub fn add_style(&mut self, style: PieceStyle) -> StyleId {
        self.styles.push(style);
        StyleId(self.styles.len() as u32 - 1)
    }

    /// Makes a material available to [`Part::material`], of any character.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId(self.materials.len() as u32 - 1)
    }

    /// Adds a light, up to [`limits::LIGHTS`](crate::limits::LIGHTS).
    pub fn add_light(&mut self, light: Light) {
        self.lights.push(light);
    }

    /// The characters in the order added, to restyle before drawing.
    pub fn characters_mut(&mut self) -> &mut [Character] {
        &mut self.characters
    }

    /// The lines from [`add_outline`](Self::add_outline) in the order added, each with its character.
    pub fn added_outlines(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Outline)> {
        self.stacked.iter().map(|(character, outline)| (*character, outline))
    }

    /// The parts in the order added, each with its character.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Part)> {
        self.parts.iter().map(|(character, part)| (*character, part))
    }
}
