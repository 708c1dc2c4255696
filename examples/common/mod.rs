//! Shows a built-in scene in a window, or writes it to a PNG where no window opens.

use anyhow::Result;
use ash_outline::DrawList;
use ash_outline::scene::Scene;
use ash_outline::standalone::window::{Window, WindowOptions};
use ash_outline::standalone::{Gpu, GpuOptions, Offscreen, Settings};

/// Prints what to look at, and shows `scenes/NAME.toml`.
pub fn show(name: &str, look_at: &str) -> Result<()> {
    println!("{look_at}");
    let scene = Scene::builtin(name)?;
    match Window::open(&WindowOptions::new(name, scene.size())) {
        Ok(window) => play(window, scene),
        Err(error) => {
            eprintln!("{error}");
            write_png(&scene, &format!("{name}.png"))
        }
    }
}

fn play(window: Window, mut scene: Scene) -> Result<()> {
    let mut offscreen = Offscreen::new(window.gpu())?;
    let mut stage = scene.upload(offscreen.assets())?;
    let mut list = DrawList::new();
    window.run(|screen| {
        scene.set_size(screen.size())?;
        stage.pose(&scene, screen.seconds(), &mut list)?;
        offscreen.draw(&looking_at(&scene, screen.seconds(), screen.settings()), &list)?;
        Ok(screen.present(&offscreen)?)
    })
}

fn write_png(scene: &Scene, path: &str) -> Result<()> {
    let mut offscreen = Offscreen::new(&Gpu::new(&GpuOptions::default())?)?;
    let mut list = DrawList::new();
    scene.upload(offscreen.assets())?.pose(scene, 0.0, &mut list)?;
    let picture = offscreen.render(&looking_at(scene, 0.0, Settings::new(scene.size())), &list)?;
    let [width, height] = picture.size();
    image::save_buffer(path, picture.rgba(), width, height, image::ColorType::Rgba8)?;
    println!("wrote {path}");
    Ok(())
}

fn looking_at(scene: &Scene, seconds: f32, mut settings: Settings) -> Settings {
    settings.background = scene.background();
    settings.key_color = scene.key_color();
    settings.view_projection = Some(scene.view_projection(seconds));
    settings
}
