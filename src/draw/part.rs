//! One textured mesh of a character.

use glam::Vec3A;

use super::{ClipId, IDENTITY, MaterialId, Matrix, PosedId, SkinId, StyleId};
use crate::{Bounds, Color, MeshId, TextureId};

/// A part's shape, in its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A quad from the origin to the texture's (or the region's) size in texels, with v along y.
    /// Without a texture it is one unit square.
    Sprite,
    /// A mesh from [`Assets`](crate::Assets).
    Mesh(MeshId),
    /// Vertices for this frame, from [`DrawList::add_posed`](super::DrawList::add_posed).
    Posed(PosedId),
    /// A silhouette within these bounds that the host draws into the distance mask itself: see
    /// [`Recording::with_silhouettes`](crate::Recording::with_silhouettes).
    ///
    /// That mask holds no depth, so this is for flat art. Under a 3D camera, bounds with a volume are refused.
    HostDrawn(Bounds),
    /// The same, drawn with its depth by a pipeline for [`Renderer::surface_pass`](crate::Renderer::surface_pass).
    /// Take this for 3D. A character cannot have both kinds.
    HostSurface(Bounds),
}

/// How a part meets what is behind it. The factors are (source, destination), on premultiplied colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Blend {
    /// (1, 1 - source alpha).
    #[default]
    Alpha,
    /// (1, 1). Makes no line.
    Additive,
    /// (1 - destination, 1). Makes no line.
    SoftAdditive,
    /// (destination, 1 - source alpha). Makes no line.
    Multiply,
    /// Ignores alpha and writes depth. Texels with no alpha have no colour left, and draw black.
    Opaque,
    /// Opaque where alpha reaches this value, and absent elsewhere.
    Masked(f32),
}

/// How texels are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Bilinear, and trilinear when shrunk.
    #[default]
    Linear,
    /// The nearest texel, without mipmaps.
    Nearest,
}

/// What a mesh reads outside 0 to 1 on one texture axis. A part with a region always clamps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The edge texel.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, mirrored each time.
    Mirror,
}

/// How a part takes the draw list's lights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// Not at all.
    #[default]
    Unlit,
    /// By distance alone, whichever way it faces: for 2D art.
    Lit,
    /// By distance and by its vertex normals, or its faces' where it has none: for 3D.
    Shaded,
    /// Unlit, and all in the tint's colour: the texture and the vertices give only their alpha. For a flash when
    /// hit, or for ids to pick by.
    Silhouette,
}

/// One textured mesh of a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The shape.
    pub geometry: Geometry,
    /// White where there is none.
    pub texture: Option<TextureId>,
    /// From the part's space to the world. It must be affine: the last row is ignored.
    pub transform: Matrix,
    /// The texels to show, as x, y, width and height. Texture coordinates then span this rectangle.
    pub region: Option<[u32; 4]>,
    /// Multiplies the texture. Its alpha counts toward the silhouette.
    pub tint: Color,
    /// Alpha by default.
    pub blend: Blend,
    /// Linear by default.
    pub filter: Filter,
    /// For u and for v.
    pub wrap: [Wrap; 2],
    /// Unlit by default.
    pub shading: Shading,
    /// True by default. Otherwise only triangles that run counter-clockwise on screen are drawn, or
    /// clockwise under a mirroring transform.
    pub double_sided: bool,
    /// True by default. False keeps the part out of its character's line: a shadow, say.
    pub outlined: bool,
    /// Joint matrices that pose the vertices, before `transform`.
    pub skin: Option<SkinId>,
    /// Shows the part only where another sprite has alpha. A clipped part makes no line.
    pub clip: Option<ClipId>,
    /// A distance line of its own, within its character's silhouette.
    pub style: Option<StyleId>,
    /// Parts that have none are of one material where they have the same texture and tint.
    pub material: Option<MaterialId>,
}

impl Part {
    /// An untextured, alpha-blended part at the origin.
    pub fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            texture: None,
            transform: IDENTITY,
            region: None,
            tint: Color::WHITE,
            blend: Blend::Alpha,
            filter: Filter::Linear,
            wrap: [Wrap::Clamp; 2],
            shading: Shading::Unlit,
            double_sided: true,
            outlined: true,
            skin: None,
            clip: None,
            style: None,
            material: None,
        }
    }

    /// A quad of the texture's size, with its top left at the origin.
    pub fn sprite(texture: TextureId) -> Self {
        Self { texture: Some(texture), ..Self::new(Geometry::Sprite) }
    }

    /// The same part with its origin at `position`.
    #[must_use]
    pub fn at(mut self, [x, y, z]: [f32; 3]) -> Self {
        self.transform[3] = [x, y, z, 1.0];
        self
    }

    /// One of its own three, in the world.
    #[inline(always)]
    pub(crate) fn axis(&self, index: usize) -> Vec3A {
        Vec3A::from_vec4(self.transform[index].into())
    }

    pub(crate) fn writes_depth(&self) -> bool {
        matches!(self.blend, Blend::Opaque | Blend::Masked(_))
    }

    pub(crate) fn makes_line(&self) -> bool {
        self.outlined && self.clip.is_none() && (self.blend == Blend::Alpha || self.writes_depth())
    }
}
