//! A pet that lives on the desktop: the key colour becomes see-through, and the line goes round what remains.
//!
//! Drag it about. A right click or Escape closes it. `--validate` runs it under the validation layer.

mod x11;

use std::time::Duration;

use ash_outline::DrawList;
use ash_outline::scene::Scene;
use ash_outline::standalone::Offscreen;
use ash_outline::standalone::window::winit::event::{MouseButton, WindowEvent};
use ash_outline::standalone::window::winit::keyboard::NamedKey;
use ash_outline::standalone::window::winit::window::WindowLevel;
use ash_outline::standalone::window::{Screen, Window, WindowOptions};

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

    let mut key_color = scene.key_color();
    if !window.screen().is_transparent() {
        eprintln!("This surface offers no transparency, so the pet's window is opaque.");
        key_color.iter_mut().for_each(|pass| pass.transparent = false);
    }

    let courier = x11::Courier::if_needed(window.screen())?;
    let mut offscreen = Offscreen::new(window.gpu())?;
    let mut stage = scene.upload(offscreen.assets())?;
    let mut list = DrawList::new();
    window.run(|screen| {
        follow_input(screen)?;
        let mut settings = screen.settings();
        settings.background = scene.background();
        settings.key_color = key_color;
        stage.pose(&scene, screen.seconds(), &mut list)?;
        if let Some(courier) = &courier {
            screen.rest(Duration::from_secs(1) / 60);
            return courier.show(&offscreen.render(&settings, &list)?);
        }
        offscreen.draw(&settings, &list)?;
        Ok(screen.present(&offscreen)?)
    })
}

fn follow_input(screen: &mut Screen) -> anyhow::Result<()> {
    let (mut grabbed, mut dismissed) = (false, false);
    for event in screen.events() {
        match event {
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => grabbed = state.is_pressed(),
            WindowEvent::MouseInput { button: MouseButton::Right, .. } => dismissed = true,
            WindowEvent::KeyboardInput { event, .. } => dismissed |= event.logical_key == NamedKey::Escape,
            _ => {}
        }
    }
    if dismissed {
        screen.close();
    } else if grabbed {
        screen.window().drag_window()?;
    }
    Ok(())
}
