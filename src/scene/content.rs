//! What a scene file describes, with presets applied and art loaded. Only its pictures can leave it.

use std::path::PathBuf;

use glam::{Affine3A, DVec3, Mat3A, Vec3A, Vec4};

use super::{
    anchor::Place,
    lights::Lamp,
    model::{CameraId, Model},
    picture::Picture,
    shapes::Mesh,
    track::{Timeline, Track},
};
use crate::{Blend, Color, Encoding, Filter, Shading, Wrap};

pub(super) struct Content {
    /// The size that the file asks for, which `fit` scales from.
    pub size: [u32; 2],
    pub fit: Fit,
    pub background: Color,
    pub encoding: Encoding,
    pub stencil_reference: u8,
    pub duration: Option<f32>,
    /// The point of the file's space that every anchor counts from.
    pub origin: DVec3,
    pub camera: Option<Camera>,
    pub lamps: Vec<Lamp>,
    pub figures: Vec<Figure>,
    pub textures: Vec<Texture>,
    pub meshes: Vec<Mesh>,
    pub models: Vec<Model>,
    /// Each with its texture.
    pub width_maps: Vec<(PathBuf, usize)>,
}

impl Content {
    pub fn space(&self) -> Space {
        if self.camera.is_some() { Space::World } else { Space::Screen }
    }

    pub fn move_origin(&mut self, by: DVec3) {
        let camera =
            self.camera.iter_mut().flat_map(|camera| camera.position.iter_mut().chain(&mut camera.target));
        let places =
            camera.chain(self.lamps.iter_mut().map(|lamp| &mut lamp.position)).map(|place| &mut place.anchor);
        places
            .chain(self.figures.iter_mut().map(|figure| &mut figure.anchor))
            .for_each(|anchor| *anchor -= by);
        self.origin += by;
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

/// What a 2D scene does at a size other than its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fit {
    None,
    Contain,
    Cover,
    Frame,
}

/// `[camera]`.
pub(super) struct Camera {
    /// Unless stated, a flat scene that is framed gets an orthographic view.
    pub is_orthographic: Option<bool>,
    pub timeline: Timeline,
    pub position: Option<Place>,
    pub target: Option<Place>,
    pub up: Vec3A,
    pub fov: Track<f32>,
    pub height: Option<Track<f32>>,
    pub near: Option<f32>,
    pub far: Option<f32>,
    pub orbit: f32,
    /// A character, its model, and that model's camera.
    pub borrowed: Option<(usize, usize, CameraId)>,
}

pub(super) struct Texture {
    pub size: [u32; 2],
    /// `None` until it is decoded, and again once a renderer has taken it.
    pub picture: Option<Picture>,
    pub premultiplied: bool,
    pub cutoff: Option<f32>,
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

    pub fn leaves_plane(&self) -> bool {
        let keyed = self.rotation.keys.iter().map(|key| &key.value);
        keyed.chain([&self.rotation.rest]).any(|angles| angles.x != 0.0 || angles.y != 0.0)
    }

    /// A turn about z alone takes fewer steps, and leaves depth exact, so that parts at equal `z` stay equal.
    #[inline(always)]
    fn under(&self, parent: &Affine3A, time: f32) -> Affine3A {
        let (angles, axes) = (self.rotation.at(time), parent.matrix3);
        let turned = if angles.x == 0.0 && angles.y == 0.0 {
            let (sin, cos) = if angles.z == 0.0 { (0.0, 1.0) } else { angles.z.sin_cos() };
            Mat3A::from_cols(
                axes.x_axis * cos + axes.y_axis * sin,
                axes.y_axis * cos - axes.x_axis * sin,
                axes.z_axis,
            )
        } else {
            axes * rotation(angles)
        };
        Affine3A {
            matrix3: scaled(turned, self.scale.at(time)),
            translation: parent.transform_point3a(self.position.at(time) + Vec3A::Z * self.z.at(time)),
        }
    }

    #[inline]
    pub fn at(&self, time: f32) -> Affine3A {
        self.under(&Affine3A::IDENTITY, time)
    }
}

pub(super) fn rotation(angles: Vec3A) -> Mat3A {
    Mat3A::from_rotation_y(angles.y) * Mat3A::from_rotation_x(angles.x) * Mat3A::from_rotation_z(angles.z)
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

pub(super) enum Motion {
    Still(Affine3A),
    Keyed(Timeline, Box<Placement>),
}

/// Where a `[[character.part]]` is. Posing walks these apart from the pieces, parents first.
pub(super) struct Node {
    pub piece: usize,
    pub parent: Option<usize>,
    pub motion: Motion,
}

/// A part's keys that no keyframe moves.
#[derive(Clone, Copy)]
pub(super) struct FixedKeys {
    pub blend: Blend,
    pub filter: Filter,
    pub wrap: [Wrap; 2],
    pub shading: Shading,
    pub double_sided: bool,
    pub outlined: bool,
}

/// What a `[[character.part]]` shows. Posing is bound by memory, so all that is rare lies behind a pointer.
pub(super) struct Piece {
    /// The first picture. A joint has none.
    pub cel: Option<Cel>,
    pub tint: Vec4,
    pub fixed_keys: FixedKeys,
    pub details: Option<Box<Details>>,
}

/// For a piece that changes its look, hides, clips or is clipped.
pub(super) struct Details {
    pub timeline: Timeline,
    pub tint: Track<Vec4>,
    pub visible: Track<bool>,
    pub cels: Vec<Cel>,
    pub shown: Track<usize>,
    pub cel_timeline: Timeline,
    /// The mesh's positions, where keyframes move them.
    pub vertices: Option<Track<Vec<Vec3A>>>,
    pub clip: Option<usize>,
    /// For a piece that clips others: each cel as a sprite.
    pub masks: Vec<Cel>,
}

impl Details {
    pub fn shown_at(&self, seconds: f32) -> usize {
        *self.shown.stepped(self.cel_timeline.local(seconds))
    }
}

impl Piece {
    pub fn new(fixed_keys: FixedKeys, details: Details) -> Self {
        let changes = details.tint.moves()
            || details.visible.moves()
            || details.shown.moves()
            || details.vertices.is_some();
        let is_plain = !changes && details.visible.rest && details.clip.is_none() && details.masks.is_empty();
        let (cel, tint) = (details.cels.first().copied(), details.tint.rest);
        Self { cel, tint, fixed_keys, details: (!is_plain).then(|| details.into()) }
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
    /// What its `placement` and its instances count from.
    pub anchor: DVec3,
    pub placement: Placement,
    pub timeline: Timeline,
    pub tint: Track<Vec4>,
    pub opacity: Track<f32>,
    pub outline_width: Option<Track<f32>>,
    pub outline_color: Option<Track<Vec4>>,
    pub speed: f32,
    pub pieces: Vec<Piece>,
    pub part_names: Vec<Option<String>>,
    pub nodes: Vec<Node>,
    /// The longest loop among the pieces, on the character's clock.
    pub pieces_period: f32,
    pub model: Option<usize>,
    pub model_is_lit: bool,
    /// Whether its art is more than flat layers.
    pub has_depth: bool,
    /// Whether it has depth of its own in a 2D scene, where `z` alone must decide what is in front.
    pub is_layer: bool,
    pub instances: Vec<Instance>,
}

impl Figure {
    /// An instance's transform, at a `time` of the character's timeline.
    #[inline]
    pub fn root(&self, instance: &Instance, time: f32) -> Affine3A {
        self.root_at(instance, time, DVec3::ZERO)
    }

    /// The transform of an instance's model: upright and facing the viewer in either space.
    #[inline]
    pub fn model_root(&self, instance: &Instance, time: f32, model: &Model, space: Space) -> Affine3A {
        let axes = space.axes_of(Space::World);
        let root = self.root_at(instance, time, model.anchor() * axes.as_dvec3());
        Affine3A { matrix3: scaled(root.matrix3, axes), ..root }
    }

    /// The root, moved to a `point` of the character's own space.
    #[inline]
    fn root_at(&self, instance: &Instance, time: f32, point: DVec3) -> Affine3A {
        let mut root = self.placement.at(time);
        root.matrix3 *= instance.matrix;
        if instance.mirrored {
            let start = self.placement.position.at(0.0).x;
            root.matrix3 = Mat3A::from_diagonal([-1.0, 1.0, 1.0].into()) * root.matrix3;
            root.translation.x = 2.0 * start - root.translation.x;
        }
        root.translation += instance.offset;
        if self.anchor != DVec3::ZERO || point != DVec3::ZERO {
            let far = self.anchor + root.matrix3.as_dmat3() * point;
            root.translation = (far + root.translation.as_dvec3()).as_vec3a();
        }
        root
    }

    /// Writes each piece's transform to the start of `placed`.
    #[inline]
    pub fn place_pieces(&self, root: &Affine3A, seconds: f32, placed: &mut [Affine3A]) {
        for node in &self.nodes {
            let parent = node.parent.map_or(root, |parent| &placed[parent]);
            placed[node.piece] = match &node.motion {
                Motion::Still(local) => *parent * *local,
                Motion::Keyed(timeline, placement) => placement.under(parent, timeline.local(seconds)),
            };
        }
    }
}
