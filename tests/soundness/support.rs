//! A target with something to lose.

use ash_outline::{
    Character, DrawList, Part, TextureData, TextureId, limits,
    standalone::{Gpu, GpuOptions, Offscreen, Result, Settings},
};

pub const RED: [u8; 4] = [255, 0, 0, 255];

pub fn settings() -> Settings {
    Settings::new([8, 8])
}

/// Fails for any validation error, leaks included.
pub fn on_a_device(test: impl FnOnce(&Gpu) -> Result<()>) {
    let gpu = Gpu::new(&GpuOptions::validated()).unwrap();
    test(&gpu).unwrap();
    gpu.close().unwrap();
}

pub fn showing(texture: TextureId) -> DrawList {
    let mut list = DrawList::new();
    let scenery = list.add_character(Character::scenery());
    list.add_part(scenery, Part::sprite(texture));
    list
}

/// A target, and a list that fills it with red. The texture is too wide for the atlas, so it has an image of its own.
pub fn red_target(gpu: &Gpu) -> Result<(Offscreen, DrawList)> {
    let (mut offscreen, width) = (Offscreen::new(gpu)?, limits::PACKED_TEXTURE_SIDE + 1);
    let texels = RED.repeat(width as usize * 8);
    let texture = offscreen.assets().add_texture(&TextureData::new([width, 8], &texels))?;
    Ok((offscreen, showing(texture)))
}

#[track_caller]
pub fn assert_draws_red(offscreen: &mut Offscreen, list: &DrawList) {
    assert_eq!(offscreen.render(&settings(), list).unwrap().pixel(4, 4), RED);
}

#[track_caller]
pub fn assert_refused<T, E: ToString>(result: Result<T, E>, cause: &str) {
    let message = result.err().expect("it was not refused").to_string();
    assert!(message.contains(cause), "{message}");
}
