//! glTF 2.0 models: loading, posing, and their parts in a draw list.
//!
//! The `gltf` crate gives the schema. Its readers panic on malformed data, so [`document`] validates the
//! JSON and [`accessor`] reads the buffers, and whatever loads can then be posed without a check.

mod accessor;
mod animation;
mod camera;
mod document;
mod draco;
mod error;
mod extensions;
mod files;
mod framing;

mod images;
mod instancing;
mod limits;
mod load;
mod material;
mod meshopt;
mod morph;
mod mtoon;
mod nodes;
mod parts;
mod pointers;
mod primitive;
#[cfg(test)]
mod tests;
mod tree;
mod vrm;
mod warnings;

use std::{path::PathBuf, sync::Arc};

pub(crate) use camera::Lens;
pub(crate) use error::ModelError;
use glam::{Affine3A, DVec3, Mat4, Vec3};
pub(crate) use mtoon::OwnLines;
pub use nodes::ModelNode;
pub(crate) use nodes::{Branches, NodeChoice};
pub(crate) use parts::{Instance, LineOfDraw, ModelAssets, ShownTexture};

use self::error::{Result, fault};
use crate::{MaterialId, Part, Shading};

/// A model in glTF's space: right-handed, with y up. A clone shares its data.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    tree: Arc<tree::Tree>,
    skins: Arc<[tree::Skin]>,
    animations: Arc<[animation::Animation]>,
    primitives: Arc<[primitive::Primitive]>,
    /// Empty once a renderer has taken them.
    textures: Vec<Arc<images::Texture>>,
    replicas: Arc<[instancing::Replica]>,
    draws: Arc<[Draw]>,
    cameras: Arc<[camera::Camera]>,
    material_names: Arc<[String]>,
    front: Option<Vec3>,
    warnings: Arc<[String]>,
    files: Arc<[PathBuf]>,
}

/// A primitive on a node.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Draw {
    node: usize,
    primitive: usize,
    skin: Option<usize>,
    replica: Option<usize>,
}

/// An animation of the model that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AnimationId(usize);

/// A camera of the model that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CameraId(usize);

/// A moment of an animation, which holds its last keys past its end. The default is the model at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub animation: Option<AnimationId>,
    pub seconds: f32,
}

/// Memory that posing reuses. One serves any number of models.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    placements: Vec<tree::Placement>,
    weights: Vec<f32>,
    world: Vec<Affine3A>,
    blended: morph::Blended,
    skins: Vec<Option<parts::AddedSkin>>,
    materials: Vec<Option<MaterialId>>,
}

impl Model {
    /// What the file holds and we leave out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every buffer and image that it names, with those that we do not read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The way that the model faces in its own space, where its format says: +z for VRM 1.0, and -z for 0.x.
    pub fn front(&self) -> Option<Vec3> {
        self.front
    }

    /// The most parts that one copy adds to a draw list.
    pub fn part_count(&self, nodes: &NodeChoice) -> usize {
        self.draws.iter().filter(|draw| nodes.shows(draw)).count()
    }

    /// Pieces are numbered as these are.
    pub fn draw_count(&self) -> usize {
        self.draws.len()
    }

    fn draws_where(&self, wanted: impl Fn(&Draw) -> bool) -> Vec<usize> {
        (0..self.draws.len()).filter(|&index| wanted(&self.draws[index])).collect()
    }

    /// A material that the file leaves unnamed goes by its number.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    /// Those of every material that has the name.
    pub fn draws_of_material(&self, name: &str) -> Result<Vec<usize>> {
        let names = &self.material_names;
        let found = find("material", name, names.iter().map(String::as_str))?;
        Ok(self.draws_where(|draw| {
            self.primitives[draw.primitive].coat.material.is_some_and(|own| names[own] == names[found])
        }))
    }

    /// The point of the file's space that the model's own counts from.
    pub fn anchor(&self) -> DVec3 {
        self.tree.anchor
    }

    /// Each shown material as a part, and whether it has a texture.
    pub fn coats(&self, nodes: &NodeChoice) -> impl Iterator<Item = (Part, bool)> {
        self.draws.iter().filter(|draw| nodes.shows(draw)).map(|draw| {
            let coat = &self.primitives[draw.primitive].coat;
            (Part { outlined: nodes.outlines(draw), ..coat.part }, coat.texture.is_some())
        })
    }

    /// Whether any material needs lights.
    pub fn is_lit(&self) -> bool {
        self.primitives.iter().any(|primitive| primitive.coat.part.shading != Shading::Unlit)
    }

    /// An animation that the file leaves unnamed goes by its number.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.animations.iter().map(|animation| animation.name.as_str())
    }

    pub fn animation(&self, name: &str) -> Result<AnimationId> {
        find("animation", name, self.animation_names()).map(AnimationId)
    }

    pub fn first_animation(&self) -> Option<AnimationId> {
        self.animations.first().map(|_| AnimationId(0))
    }

    /// In seconds.
    pub fn duration(&self, animation: AnimationId) -> f32 {
        self.animations[animation.0].duration
    }

    /// A camera goes by its node's name, or else by its own.
    pub fn camera(&self, name: &str) -> Result<CameraId> {
        find("camera", name, self.cameras.iter().map(|camera| camera.name.as_str())).map(CameraId)
    }

    /// The transform from the camera, which looks along its -z, to the model's space. It has no scale.
    pub fn camera_at(&self, camera: CameraId, pose: Pose, scratch: &mut Scratch) -> (Mat4, Lens) {
        self.pose(pose, scratch);
        let camera = &self.cameras[camera.0];
        let node = scratch.world[camera.node];
        let back = Vec3::from(node.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(node.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
        let rigid =
            Affine3A::from_cols(right.into(), back.cross(right).into(), back.into(), node.translation);
        (rigid.into(), camera.lens)
    }

    /// Leaves every node's transform and morph weights in `scratch`.
    fn pose(&self, pose: Pose, scratch: &mut Scratch) {
        scratch.placements.clone_from(&self.tree.rest);
        scratch.weights.clone_from(&self.tree.weights);
        if let Some(AnimationId(animation)) = pose.animation {
            self.animations[animation].apply(pose.seconds, &mut scratch.placements, &mut scratch.weights);
        }
        self.tree.compose(&scratch.placements, &mut scratch.world);
    }

    /// From an unskinned draw's space to the model's.
    fn transform(&self, draw: &Draw, world: &[Affine3A]) -> Affine3A {
        draw.replica.map_or(world[draw.node], |replica| world[draw.node] * self.replicas[replica].transform)
    }
}

/// By exact name, then in any letter case, then by number from 0.
fn find<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    let (count, lowercase) = (names.clone().count(), wanted.to_lowercase());
    let exact = names.clone().position(|name| name == wanted);
    let named = exact.or_else(|| names.clone().position(|name| name.to_lowercase() == lowercase));
    named
        .or_else(|| wanted.parse().ok().filter(|&number| number < count))
        .ok_or_else(|| fault!("the model has no {kind} {wanted:?}: it has {}", listing(names)))
}

fn listing<'a>(names: impl Iterator<Item = &'a str> + Clone) -> String {
    const LISTED: usize = 40;
    let listed: Vec<String> = names.clone().take(LISTED).map(|name| format!("{name:?}")).collect();
    match names.count() {
        0 => "none".into(),
        1..=LISTED => listed.join(", "),
        count => format!("{} and {} more", listed.join(", "), count - LISTED),
    }
}

fn name_or_number<const N: usize>(names: [&Option<String>; N], number: usize) -> String {
    names.into_iter().flatten().find(|name| !name.is_empty()).cloned().unwrap_or_else(|| number.to_string())
}
