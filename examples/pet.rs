//! A pet that lives on the desktop. Drag it about; a right click closes it. `--validate` runs it under the
//! validation layer.

use std::time::Duration;

use ash_outline::DrawList;
use ash_outline::scene::Scene;
use ash_outline::standalone::window::winit::event::{ElementState, MouseButton, WindowEvent};
use ash_outline::standalone::window::winit::window::WindowLevel;
use ash_outline::standalone::window::{Window, WindowOptions};
use ash_outline::standalone::{Offscreen, Settings};

fn main() -> anyhow::Result<()> {
    let scene = Scene::builtin("pet")?;
    let mut options = WindowOptions::new("pet", scene.size());
    options.gpu.validate = std::env::args_os().any(|word| word == "--validate");
    options.attributes = options
        .attributes
        .with_transparent(true)
        .with_decorations(false)
        .with_resizable(false)
        .with_window_level(WindowLevel::AlwaysOnTop);
    let window = Window::open(&options)?;

    let mut offscreen = Offscreen::new(window.gpu())?;
    let (mut stage, mut list) = (scene.upload(offscreen.assets())?, DrawList::new());
    window.run(|screen| {
        let pressed = screen.events().iter().find_map(|event| match event {
            WindowEvent::MouseInput { button, state: ElementState::Pressed, .. } => Some(*button),
            _ => None,
        });
        match pressed {
            Some(MouseButton::Left) => screen.window().drag_window()?,
            Some(MouseButton::Right) => screen.close(),
            _ => screen.rest(Duration::from_secs(1) / 60),
        }

        // Twice the window's size is averaged down, which softens the key-colour line.
        let mut settings = Settings::new(screen.size().map(|side| 2 * side));
        settings.scale = 2.0 * screen.scale();
        settings.view_projection = Some(scene.view_projection(screen.seconds()));
        // The key colour is drawn, and then the pass takes it out.
        (settings.background, settings.key_color) = (scene.background(), scene.key_color());
        settings.key_color.iter_mut().for_each(|pass| pass.transparent = screen.is_transparent());
        stage.pose(&scene, screen.seconds(), &mut list)?;
        Ok(screen.show(&mut offscreen, &settings, &list)?)
    })
}
