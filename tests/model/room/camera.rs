//! A camera with y up. Depth is the distance in front of it, in world units.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

pub const SIZE: UVec2 = UVec2::new(192, 144);
/// In pixels. It gives a field of view of about 40 degrees.
const FOCAL_LENGTH: f32 = 200.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    /// It then shows as much as perspective does at the target.
    pub orthographic: bool,
}

impl Camera {
    /// Turned about y from +z, and raised above the ground, both in degrees.
    pub fn orbiting(target: [f32; 3], distance: f32, turn: f32, elevation: f32) -> Self {
        let ([turn, elevation], target) = ([turn, elevation].map(f32::to_radians), Vec3::from(target));
        let away = Vec3::new(turn.sin() * elevation.cos(), elevation.sin(), turn.cos() * elevation.cos());
        Self { eye: target + away * distance, target, orthographic: false }
    }

    pub fn near_and_far(&self) -> [f32; 2] {
        [0.1, 8.0].map(|share| share * self.eye.distance(self.target))
    }

    /// How many world units a pixel spans at this depth.
    pub fn pixel_size(&self, depth: f32) -> f32 {
        (if self.orthographic { self.eye.distance(self.target) } else { depth }) / FOCAL_LENGTH
    }

    /// From the world to right, down and depth.
    pub fn view(&self) -> Mat4 {
        let forward = (self.target - self.eye).normalize();
        let right = forward.cross(Vec3::Y).normalize();
        let axes = [right, forward.cross(right), forward].map(|axis| axis.extend(-axis.dot(self.eye)));
        Mat4::from_cols(axes[0], axes[1], axes[2], Vec4::W).transpose()
    }

    /// Where a point of the world shows, in pixels.
    pub fn project(&self, point: Vec3) -> Vec2 {
        let seen = self.view().transform_point3(point);
        seen.truncate() / self.pixel_size(seen.z) + SIZE.as_vec2() / 2.0
    }

    pub fn matrix(&self, reverse_z: bool, y_up: bool) -> ash_outline::Matrix {
        let [near, far] = self.near_and_far();
        let slope = (if self.orthographic { 1.0 } else { far }) / (far - near);
        let z = Vec4::new(0.0, 0.0, slope, -near * slope);
        let w = if self.orthographic { Vec4::W } else { Vec4::Z };
        let zoom = 2.0 / SIZE.as_vec2() / self.pixel_size(1.0);
        let y = Vec4::Y * if y_up { -zoom.y } else { zoom.y };
        let projection = Mat4::from_cols(Vec4::X * zoom.x, y, if reverse_z { w - z } else { z }, w);
        (projection.transpose() * self.view()).to_cols_array_2d()
    }
}
