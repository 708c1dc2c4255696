//! The smallest use of the library: three overlapping discs inside one line, written to `minimal.png`.

use ash_outline::standalone::{Gpu, GpuOptions, Offscreen, Settings};
use ash_outline::{Character, Color, DrawList, Outline, Part, TextureData};

fn main() -> anyhow::Result<()> {
    let mut offscreen = Offscreen::new(&Gpu::new(&GpuOptions::default())?)?;

    let disc = image::RgbaImage::from_fn(96, 96, |x, y| {
        let inside = 48.0 - (x as f32 - 47.5).hypot(y as f32 - 47.5);
        image::Rgba([255, 122, 138, (inside.clamp(0.0, 1.0) * 255.0) as u8])
    });
    let disc = offscreen.assets().add_texture(&TextureData::new([96, 96], &disc))?;

    let mut list = DrawList::new();
    let berry = list.add_character(Character::outlined(Outline::distance(8.0, Color::WHITE)));
    for [x, y] in [[44.0, 48.0], [116.0, 48.0], [80.0, 110.0]] {
        list.add_part(berry, Part::sprite(disc).at([x, y, 0.0]));
    }

    let picture = offscreen.render(&Settings::new([256, 256]), &list)?;
    image::save_buffer("minimal.png", picture.rgba(), 256, 256, image::ColorType::Rgba8)?;
    println!("wrote minimal.png");
    Ok(())
}
