//! The cameras that a model's nodes carry.

use std::f32::consts::PI;

use gltf::json::{self, camera::Type, validation::Checked::Valid};

use super::error::{Result, ensure, fault};

/// A camera's projection. The picture's shape decides how wide it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lens {
    /// `y_fov` is in radians. Without `far` it sees to infinity.
    Perspective {
        y_fov: f32,
        near: f32,
        far: Option<f32>,
    },
    Orthographic {
        half_height: f32,
        near: f32,
        far: f32,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Camera {
    pub name: String,
    pub node: usize,
    pub lens: Lens,
}

impl Lens {
    pub(super) fn read(camera: &json::Camera) -> Result<Self> {
        let (lens, near, far) = match (camera.type_, &camera.perspective, &camera.orthographic) {
            (Valid(Type::Perspective), Some(lens), _) => {
                let (y_fov, near, far) = (lens.yfov, lens.znear, lens.zfar);
                ensure!(y_fov > 0.0 && y_fov < PI, "yfov is {y_fov}, and must be between 0 and pi");
                ensure!(near > 0.0, "znear is {near}, and must be above 0");
                (Self::Perspective { y_fov, near, far }, near, far.unwrap_or(f32::INFINITY))
            }
            (Valid(Type::Orthographic), _, Some(lens)) => {
                let (half_height, near, far) = (lens.ymag.abs(), lens.znear, lens.zfar);
                ensure!(half_height > 0.0, "ymag is 0");
                (Self::Orthographic { half_height, near, far }, near, far)
            }
            _ => return Err(fault!("it lacks the perspective or orthographic object that its type names")),
        };
        ensure!(far > near, "zfar is {far}, and must be above znear, {near}");
        Ok(lens)
    }
}
