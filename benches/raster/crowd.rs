//! 10,000 parts for the CPU to prepare, seen from the front or at an angle.

use ash_outline::{Part, standalone::Settings};
use glam::{Mat4, Quat, Vec3};

/// The CPU's work does not depend on it, and a small picture spares a software driver.
const SIZE: [u32; 2] = [128, 72];
const CHARACTERS: usize = 1000;
const PARTS_EACH: usize = 10;

/// Rigs of turned parts, each in a plane of its own, in no order.
pub fn characters(sprite: Part) -> Vec<Vec<Part>> {
    let mut random = fastrand::Rng::with_seed(2);
    let rig = |_| {
        let centre = Vec3::new(random.f32(), random.f32(), random.f32()) * Vec3::new(128.0, 72.0, 40.0);
        let part = |limb| {
            let turn = Quat::from_rotation_z(limb as f32);
            let mut part = sprite;
            part.transform =
                Mat4::from_scale_rotation_translation(Vec3::splat(0.004), turn, centre).to_cols_array_2d();
            part
        };
        (0..PARTS_EACH).map(part).collect()
    };
    (0..CHARACTERS).map(rig).collect()
}

pub fn facing() -> Settings {
    Settings::new(SIZE)
}

pub fn tilted() -> Settings {
    let view = Mat4::from_translation(Vec3::Z * 200.0)
        * Mat4::from_rotation_y(0.4)
        * Mat4::from_translation(Vec3::new(-64.0, -36.0, -20.0));
    // Its near plane is at 1, and it has no far one.
    let lens = [[2.0, 0.0, 0.0, 0.0], [0.0, 3.6, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0], [0.0, 0.0, -1.0, 0.0]];
    let mut settings = facing();
    settings.view_projection = Some((Mat4::from_cols_array_2d(&lens) * view).to_cols_array_2d());
    settings
}
