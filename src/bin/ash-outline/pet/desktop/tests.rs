use ash_outline::{scene::LineMethod, standalone::GpuOptions};

use super::*;

/// It starts on the picture's edge, and leaps far out of it for a moment.
const LEAPER: &str = r##"
    size = [64, 64]
    background = "#00f"
    [[character]]
    outline = { color = "#f00" }
    part = [{ size = [24, 24], tint = "#0f0" }]
    keyframes = [
        { time = 0, position = [0, 40] },
        { time = 1, position = [0, 40] },
        { time = 1.2, position = [90, -120] },
        { time = 1.4, position = [90, -120] },
        { time = 1.6, position = [0, 40] },
    ]
"##;

#[test]
fn the_window_holds_the_whole_line_at_every_moment_and_little_more() {
    let mut options = window_options();
    options.gpu = GpuOptions::validated();
    let gpu = Gpu::new(&options.gpu).unwrap();
    for (method, width) in
        [(LineMethod::Distance, 70.0), (LineMethod::Stencil, 12.0), (LineMethod::KeyColor, 5.0)]
    {
        let mut scene = Scene::from_toml(LEAPER, ".").unwrap();
        scene.override_outlines(Some(method), Some(width), None).unwrap();
        let room = measure(&scene, &options).unwrap();
        let needed = Vec2::new(90.0, 160.0) + 24.0 + 2.0 * width;
        assert!(
            room.size().cmpge(needed).all() && room.size().cmple(needed * 1.4).all(),
            "{method:?}: {room:?}"
        );

        let (mut pet, size) = (Pet::new(&gpu, &scene, true).unwrap(), room.size().as_uvec2());
        for seconds in [0.0, 1.1, 1.3, 17.3] {
            let settings = pet.pose(seconds, room, size.into()).unwrap();
            let picture = pet.offscreen.render(&settings, &pet.list).unwrap();
            let line = picture.pixels().iter().filter(|pixel| **pixel == [255, 0, 0, 255]).count();
            assert!(line as f32 >= 4.0 * 24.0 * width, "{method:?} at {seconds}: {line} pixels of line");
            let rows = (0..size.x).flat_map(|x| [[x, 0], [x, size.y - 1]]);
            let mut border = rows.chain((0..size.y).flat_map(|y| [[0, y], [size.x - 1, y]]));
            assert_eq!(border.find(|&[x, y]| picture.pixel(x, y)[3] > 0), None, "{method:?} at {seconds}");
        }
    }
}

#[test]
fn a_scene_that_shows_nothing_keeps_its_own_size() {
    let mut options = window_options();
    options.gpu = GpuOptions::validated();
    let scene = Scene::from_toml("size = [80, 50]", ".").unwrap();
    assert_eq!(measure(&scene, &options).unwrap().size(), Vec2::new(80.0, 50.0));
}
