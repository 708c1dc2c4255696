//! The meshes that things are made of.

use std::f32::consts::{PI, TAU};

use ash_outline::{Assets, DrawList, Geometry, MeshId, Part, TextureData, TextureId, Vertex};
use glam::{Mat4, Vec2, Vec3};

/// Each fits a unit cube round the origin, unless it is bent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Box,
    Sphere,
    /// A square in the x-y plane, cut out by alpha to a disc with a hole.
    Leaf,
    /// A thin, skinned body along y, whose upper half turns about z by so many radians.
    Limb(f32),
}

impl Shape {
    /// Triangles, in the rest pose.
    pub fn vertices(self) -> Vec<Vertex> {
        let ball = |uv: Vec2| {
            let (around, down) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(uv.y * PI));
            Vec3::new(around.x * down.y, down.x, around.y * down.y) / 2.0
        };
        match self {
            Self::Box => (0..6)
                .flat_map(|face| {
                    grid([1, 1], move |uv| {
                        let mut corner = (uv - 0.5).extend(if face < 3 { 0.5 } else { -0.5 }).to_array();
                        corner.rotate_left(face % 3);
                        corner.into()
                    })
                })
                .collect(),
            Self::Sphere => grid([24, 12], ball),
            Self::Leaf => grid([1, 1], |uv| (uv - 0.5).extend(0.0)),
            Self::Limb(_) => {
                let rest = grid([10, 12], |uv| ball(uv) * Vec3::new(0.3, 1.0, 0.3)).into_iter();
                rest.map(|vertex| {
                    let share = bent_share(vertex.position().into());
                    vertex.with_joints([0, 1, 0, 0], [1.0 - share, share, 0.0, 0.0])
                })
                .collect()
            }
        }
    }

    /// Positive on the leaf, in its texture's coordinates.
    pub fn within_leaf(uv: Vec2) -> f32 {
        let radius = (uv - 0.5).length();
        (0.47 - radius).min(radius - 0.17)
    }

    fn slot(self) -> usize {
        match self {
            Self::Box => 0,
            Self::Sphere => 1,
            Self::Leaf => 2,
            Self::Limb(_) => 3,
        }
    }
}

/// In fifths, which weights of 8 or 16 bits hold exactly.
fn bent_share(rest: Vec3) -> f32 {
    (rest.y * 10.0 + 2.5).round().clamp(0.0, 5.0) / 5.0
}

fn grid([columns, rows]: [u32; 2], position: impl Fn(Vec2) -> Vec3) -> Vec<Vertex> {
    let corners = (0..columns * rows).flat_map(|cell| {
        [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[x, y]| {
            Vec2::new((cell % columns + x) as f32 / columns as f32, (cell / columns + y) as f32 / rows as f32)
        })
    });
    corners.map(|uv| Vertex::new(position(uv).into(), uv.into())).collect()
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub shape: Shape,
    pub transform: Mat4,
}

impl Piece {
    /// Turned round its own centre, about the vector `turn` by its length.
    pub fn turned(self, turn: [f32; 3]) -> Self {
        let centre = self.transform.w_axis.truncate();
        let rotation = Mat4::from_rotation_translation(glam::Quat::from_scaled_axis(turn.into()), centre);
        Self { transform: rotation * Mat4::from_translation(-centre) * self.transform, ..self }
    }

    /// Triangles, as they lie in the world.
    pub fn posed(&self) -> Vec<Vertex> {
        let bend = Mat4::from_rotation_z(if let Shape::Limb(radians) = self.shape { radians } else { 0.0 });
        let pose = |vertex: Vertex| {
            let rest = Vec3::from(vertex.position());
            let bent = rest.lerp(bend.transform_point3(rest), bent_share(rest));
            Vertex::new(self.transform.transform_point3(bent).into(), vertex.uv())
        };
        self.shape.vertices().into_iter().map(pose).collect()
    }
}

/// The shapes as a renderer's assets.
pub struct Props {
    meshes: [MeshId; 4],
    leaf: TextureId,
}

impl Props {
    pub fn new(assets: &mut Assets) -> Self {
        let meshes = [Shape::Box, Shape::Sphere, Shape::Leaf, Shape::Limb(0.0)].map(|shape| {
            let vertices = shape.vertices();
            assets.add_mesh(&vertices, &Vec::from_iter(0..vertices.len() as u32)).unwrap()
        });
        let texels = (0..64 * 64).flat_map(|index| {
            let uv = (Vec2::new((index % 64) as f32, (index / 64) as f32) + 0.5) / 64.0;
            [255, 255, 255, (128.0 + Shape::within_leaf(uv) * 20.0 * 255.0) as u8]
        });
        let texels: Vec<u8> = texels.collect();
        let mut leaf = TextureData::new([64; 2], &texels);
        // They would move the edge of a tilted leaf.
        leaf.mipmaps = false;
        Self { meshes, leaf: assets.add_texture(&leaf).unwrap() }
    }

    /// A part with this geometry, and the piece's texture.
    pub fn textured(&self, piece: &Piece, geometry: Geometry) -> Part {
        let mut part = Part::new(geometry);
        part.texture = (piece.shape == Shape::Leaf).then_some(self.leaf);
        part
    }

    pub fn part(&self, piece: &Piece, list: &mut DrawList) -> Part {
        let mut part = self.textured(piece, Geometry::Mesh(self.meshes[piece.shape.slot()]));
        part.transform = piece.transform.to_cols_array_2d();
        if let Shape::Limb(radians) = piece.shape {
            let joints = [Mat4::IDENTITY, Mat4::from_rotation_z(radians)];
            part.skin = Some(list.add_skin(joints.map(|joint| joint.to_cols_array_2d())));
        }
        part
    }
}
