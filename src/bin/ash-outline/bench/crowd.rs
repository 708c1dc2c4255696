//! The benchmark's characters: rings of overlapping soft-edged parts, over many images.

use std::f32::consts::TAU;

use ash_outline::{Assets, Character, DrawList, Outline, Part, Result, TextureData, TextureId};
use glam::{Mat4, Quat, UVec2, Vec2, Vec3};

pub const PARTS_EACH: u32 = 10;
const IMAGES: u32 = 64;
const SIDE: u32 = 96;

pub struct Crowd {
    images: Vec<TextureId>,
}

/// A petalled blob that touches its image's sides, as real art does.
fn blob(number: u32) -> Vec<u8> {
    let (petals, half) = ((2 + number % 5) as f32, SIDE as f32 / 2.0);
    let texels = (0..SIDE * SIDE).flat_map(|index| {
        let point = UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5 - half;
        let radius = half * (0.85 + 0.15 * (petals * point.to_angle() + number as f32).cos());
        let alpha = (radius - point.length() + 0.5).clamp(0.0, 1.0);
        [80 + 2 * number as u8, 220 - 2 * number as u8, 160, (alpha * 255.0) as u8]
    });
    texels.collect()
}

impl Crowd {
    pub fn new(assets: &mut Assets) -> Result<Self> {
        let images =
            (0..IMAGES).map(|number| assets.add_texture(&TextureData::new([SIDE; 2], &blob(number))));
        Ok(Self { images: images.collect::<Result<_>>()? })
    }

    /// A grid of characters that fills the screen, each at its own depth. Every part moves with the frame.
    pub fn pose(
        &self,
        list: &mut DrawList,
        size: [u32; 2],
        count: u32,
        outline: Option<Outline>,
        frame: u32,
    ) {
        let size = UVec2::from(size).as_vec2();
        let columns = ((count as f32 * size.x / size.y).sqrt().round() as u32).clamp(1, count);
        let cell = size / UVec2::new(columns, count.div_ceil(columns)).as_vec2();
        let reach = 0.2 * cell.min_element();
        list.clear();
        for index in 0..count {
            let character = list.add_character(outline.map_or(Character::scenery(), Character::outlined));
            let centre = (UVec2::new(index % columns, index / columns).as_vec2() + 0.5) * cell;
            let z = 900.0 * (1.0 - index as f32 / count as f32);
            for limb in 0..PARTS_EACH {
                let angle = TAU * limb as f32 / PARTS_EACH as f32 + 0.02 * (frame + index) as f32;
                let scale = reach * (1.0 + 0.3 * (limb % 3) as f32) / SIDE as f32;
                let place = Mat4::from_scale_rotation_translation(
                    Vec3::new(scale, scale, 1.0),
                    Quat::from_rotation_z(angle),
                    (centre + 0.1 * reach * Vec2::from_angle(angle)).extend(z),
                );
                let mut part = Part::sprite(self.images[((index * 7 + limb) % IMAGES) as usize]);
                part.transform = place.to_cols_array_2d();
                list.add_part(character, part);
            }
        }
    }
}
