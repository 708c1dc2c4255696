//! What a scene file describes, with presets applied and art loaded. It never changes after loading.

use glam::{Affine3A, Mat3A, Vec3A, Vec4};

use super::{
    Picture,
    camera::{Camera, Fit},
    lights::Lamp,
    model::Model,
    shapes::Mesh,
    track::{Timeline, Track},
};
use crate::{Color, Encoding, Part};

pub(super) struct Content {
    /// The size that the file asks for, which `fit` scales from.
    pub size: [u32; 2],
    pub fit: Fit,
    pub background: Color,
    pub encoding: Encoding,
    pub samples: u32,
    pub stencil_reference: u8,
    pub duration: Option<f32>,
    pub camera: Option<Camera>,
    pub lamps: Vec<Lamp>,
    pub figures: Vec<Figure>,
    pub textures: Vec<Texture>,
    pub meshes: Vec<Mesh>,
    pub models: Vec<Model>,
}

impl Content {
    pub fn space(&self) -> Space {
        if self.camera.is_some() { Space::World } else { Space::Screen }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Space {
    /// 2D: y down, z away.
    Screen,
    /// 3D: y up, z toward the viewer.
    World,
}

impl Space {
    /// Factors that bring the axes of `other` into this space. The two differ by half a turn about x.
    pub fn axes_of(self, other: Self) -> Vec3A {
        if self == other { Vec3A::ONE } else { Vec3A::new(1.0, -1.0, -1.0) }
    }
}

pub(super) struct Texture {
    pub picture: Picture,
    pub premultiplied: bool,
}

pub(super) struct Placement {
    pub position: Track<Vec3A>,
    pub z: Track<f32>,
    pub scale: Track<Vec3A>,
    /// Radians about the scene's axes.
    pub rotation: Track<Vec3A>,
}

impl Placement {
    pub fn moves(&self) -> bool {
        self.position.moves() || self.z.moves() || self.scale.moves() || self.rotation.moves()
    }

    #[inline]
    pub fn at(&self, time: f32) -> Affine3A {
        let (turn, scale) = (rotation(self.rotation.at(time)), self.scale.at(time));
        Affine3A {
            matrix3: scaled(turn, scale),
            translation: self.position.at(time) + Vec3A::Z * self.z.at(time),
        }
    }
}

/// A turn about z alone leaves depth exact, so that parts at equal `z` stay equal.
#[inline]
pub(super) fn rotation(angles: Vec3A) -> Mat3A {
    let roll = if angles.z == 0.0 { Mat3A::IDENTITY } else { Mat3A::from_rotation_z(angles.z) };
    if angles.x == 0.0 && angles.y == 0.0 {
        return roll;
    }
    Mat3A::from_rotation_y(angles.y) * Mat3A::from_rotation_x(angles.x) * roll
}

#[inline]
pub(super) fn scaled(matrix: Mat3A, scale: Vec3A) -> Mat3A {
    Mat3A::from_cols(matrix.x_axis * scale.x, matrix.y_axis * scale.y, matrix.z_axis * scale.z)
}

/// From a sprite's, a mesh's or a model's own space to that of the thing that shows it.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub scale: Vec3A,
    pub offset: Vec3A,
}

impl Stretch {
    #[inline]
    pub fn under(self, node: &Affine3A) -> Affine3A {
        Affine3A {
            matrix3: scaled(node.matrix3, self.scale),
            translation: node.transform_point3a(self.offset),
        }
    }
}

/// One picture that a part can show.
#[derive(Clone, Copy)]
pub(super) struct Cel {
    pub texture: Option<usize>,
    /// A sprite has none.
    pub mesh: Option<usize>,
    pub stretch: Stretch,
}

/// A `[[character.part]]`.
pub(super) struct Piece {
    pub parent: Option<usize>,
    pub clip: Option<usize>,
    /// The transform, where it does not move.
    pub still: Option<Affine3A>,
    pub placement: Placement,
    pub timeline: Timeline,
    pub tint: Track<Vec4>,
    pub visible: Track<bool>,
    /// A joint has none.
    pub cels: Vec<Cel>,
    /// For a part that clips others: each cel as a sprite.
    pub masks: Vec<Cel>,
    pub cel: Track<usize>,
    pub cel_timeline: Timeline,
    /// The mesh's positions, where keyframes move them.
    pub vertices: Option<Track<Vec<Vec3A>>>,
    /// Everything that stays the same from frame to frame.
    pub template: Part,
}

impl Piece {
    #[inline]
    pub fn cel_at(&self, seconds: f32) -> usize {
        if self.cel.moves() { *self.cel.stepped(self.cel_timeline.local(seconds)) } else { self.cel.rest }
    }
}

/// One copy of a character.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub offset: Vec3A,
    /// Its own scale and rotation, under the character's.
    pub matrix: Mat3A,
    pub mirrored: bool,
    pub speed: f32,
    pub time_offset: f32,
    pub tint: Vec4,
    pub outline_color: Option<Color>,
}

impl Instance {
    pub fn clock(&self, seconds: f32) -> f32 {
        seconds * self.speed + self.time_offset
    }
}

/// A `[[character]]`.
pub(super) struct Figure {
    pub name: Option<String>,
    pub placement: Placement,
    pub timeline: Timeline,
    pub tint: Track<Vec4>,
    pub opacity: Track<f32>,
    pub outline_width: Option<Track<f32>>,
    pub outline_color: Option<Track<Vec4>>,
    pub speed: f32,
    pub pieces: Vec<Piece>,
    /// Indices of `pieces`, parents first.
    pub order: Vec<usize>,
    pub model: Option<usize>,
    pub model_is_lit: bool,
    pub instances: Vec<Instance>,
}

impl Figure {
    /// An instance's transform when its clock reads `seconds`.
    #[inline]
    pub fn root(&self, instance: &Instance, seconds: f32) -> Affine3A {
        let mut root = self.placement.at(self.timeline.local(seconds));
        root.matrix3 *= instance.matrix;
        if instance.mirrored {
            let start = self.placement.position.at(0.0).x;
            root.matrix3 = Mat3A::from_diagonal([-1.0, 1.0, 1.0].into()) * root.matrix3;
            root.translation.x = 2.0 * start - root.translation.x;
        }
        root.translation += instance.offset;
        root
    }

    /// Writes each piece's transform to the start of `nodes`.
    #[inline]
    pub fn place_pieces(&self, root: &Affine3A, seconds: f32, nodes: &mut [Affine3A]) {
        for &index in &self.order {
            let piece = &self.pieces[index];
            let local = match piece.still {
                Some(still) => still,
                None => piece.placement.at(piece.timeline.local(seconds)),
            };
            nodes[index] = *piece.parent.map_or(root, |parent| &nodes[parent]) * local;
        }
    }

    /// The longest loop among the pieces, on the character's clock.
    pub fn pieces_period(&self) -> f32 {
        let periods =
            self.pieces.iter().map(|piece| piece.timeline.period().max(piece.cel_timeline.period()));
        periods.fold(0.0, f32::max)
    }
}

/// A model's transform under a character's: upright and facing the viewer in either space.
pub(super) fn model_transform(root: &Affine3A, space: Space) -> Affine3A {
    Stretch { scale: space.axes_of(Space::World), offset: Vec3A::ZERO }.under(root)
}
