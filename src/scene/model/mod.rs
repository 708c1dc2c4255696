//! glTF 2.0 models: loading, posing, and their parts in a draw list.
//!
//! The `gltf` crate gives the schema. Its readers panic on malformed data, so [`document`] validates the
//! JSON and [`accessor`] reads the buffers, and whatever loads can then be posed without a check.

mod accessor;
mod animation;
mod camera;
mod document;
mod error;
mod files;
mod framing;
mod limits;
mod load;
mod material;
mod morph;
mod parts;
mod primitive;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use camera::Lens;
pub(crate) use error::ModelError;
use glam::{Affine3A, Mat4, Vec3};
pub(crate) use parts::{Instance, ModelAssets};

use self::error::{Result, fault};
use crate::{Part, Shading};

/// A model in glTF's space: right-handed, with y up and its front toward +z.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    tree: tree::Tree,
    skins: Vec<tree::Skin>,
    animations: Vec<animation::Animation>,
    primitives: Vec<primitive::Primitive>,
    textures: Vec<material::Texture>,
    draws: Vec<Draw>,
    cameras: Vec<camera::Camera>,
    warnings: Vec<String>,
}

/// A primitive on a node.
#[derive(Clone, Copy, Debug)]
struct Draw {
    node: usize,
    primitive: usize,
    skin: Option<usize>,
}

/// An animation of the model that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl Model {
    /// What the file holds and we leave out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// How many parts one copy adds to a draw list.
    pub fn part_count(&self) -> usize {
        self.draws.len()
    }

    /// Each material as a part, and whether it has a texture.
    pub fn coats(&self) -> impl Iterator<Item = (&Part, bool)> {
        let coats = self.draws.iter().map(|draw| &self.primitives[draw.primitive].coat);
        coats.map(|coat| (&coat.part, coat.texture.is_some()))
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
}

/// By exact name, then in any letter case, then by number from 0.
fn find<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    const LISTED: usize = 40;
    let (count, lowercase) = (names.clone().count(), wanted.to_lowercase());
    let exact = names.clone().position(|name| name == wanted);
    let named = exact.or_else(|| names.clone().position(|name| name.to_lowercase() == lowercase));
    named.or_else(|| wanted.parse().ok().filter(|&number| number < count)).ok_or_else(|| {
        let listed: Vec<String> = names.take(LISTED).map(|name| format!("{name:?}")).collect();
        let known = if count == 0 { "none".into() } else { listed.join(", ") };
        let more = if count > LISTED { format!(" and {} more", count - LISTED) } else { String::new() };
        fault!("the model has no {kind} {wanted:?}: it has {known}{more}")
    })
}
