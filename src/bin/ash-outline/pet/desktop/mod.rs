//! A scene in a see-through window that just holds it.

mod room;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::Result;
use ash_outline::{
    Color, DrawList, Shaders,
    scene::{Scene, Stage},
    standalone::{
        Gpu, Offscreen, Settings,
        window::{
            Screen, Window, WindowOptions,
            winit::{
                dpi::LogicalSize,
                event::{MouseButton, WindowEvent},
                keyboard::NamedKey,
                window::WindowLevel,
            },
        },
    },
};
use glam::{Mat4, UVec2, Vec2};

use self::room::Room;

/// Pixels drawn along each side of one in the window. That softens the stencil and key-colour methods' hard edges.
const OVERSAMPLING: u32 = 2;
/// What a view takes for its scale.
const SCALES: [f32; 2] = [0.01, 8.0];
const FRAME_TIME: Duration = Duration::from_micros(16_667);

/// Borderless, see-through and on top. [`show`] gives it its size.
pub fn window_options() -> WindowOptions {
    let mut options = WindowOptions::new("pet", [1, 1]);
    options.attributes = options
        .attributes
        .with_transparent(true)
        .with_decorations(false)
        .with_resizable(false)
        .with_window_level(WindowLevel::AlwaysOnTop);
    options
}

struct Pet<'a> {
    scene: &'a Scene,
    offscreen: Offscreen,
    stage: Stage,
    list: DrawList,
    is_see_through: bool,
}

impl<'a> Pet<'a> {
    fn new(gpu: &Gpu, scene: &'a Scene, is_see_through: bool) -> Result<Self> {
        let mut offscreen = Offscreen::new(gpu)?;
        let list = DrawList::new();
        let flush = |offscreen: &mut Offscreen| offscreen.render(&Settings::new([1, 1]), &list).map(drop);
        let stage = scene.clone().hand_over(&mut offscreen, Offscreen::assets, flush)?;
        Ok(Self { scene, offscreen, stage, list, is_see_through })
    }

    /// Poses the list, and gives the settings that show all of `room` in the middle of `size` pixels.
    fn pose(&mut self, seconds: f32, room: Room, size: [u32; 2]) -> Result<Settings> {
        let scene = self.scene;
        self.stage.pose(scene, seconds, &mut self.list)?;
        let [own, pixels] = [scene.size(), size].map(|size| UVec2::from(size).as_vec2());
        let scale = (pixels / room.size()).min_element();
        let crop = Mat4::from_scale((own * scale / pixels).extend(1.0))
            * Mat4::from_translation((Vec2::ONE - 2.0 * room.middle() / own).extend(0.0));

        let mut settings = Settings::new(size);
        (settings.encoding, settings.samples) = (scene.encoding(), scene.samples());
        (settings.time, settings.scale) = (seconds, scale.clamp(SCALES[0], SCALES[1]));
        settings.view_projection =
            Some((crop * Mat4::from_cols_array_2d(&scene.view_projection(seconds))).to_cols_array_2d());
        settings.key_color = scene.key_color();
        settings.key_color.iter_mut().for_each(|pass| pass.transparent = self.is_see_through);
        // A key colour has to be drawn before it can be taken out.
        let is_keyed = settings.key_color.is_some_and(|pass| pass.key.is_some());
        settings.background =
            if self.is_see_through && !is_keyed { Color::TRANSPARENT } else { scene.background() };
        Ok(settings)
    }
}

/// The window's size has to be known before it opens, so this takes a device of its own.
fn measure(scene: &Scene, options: &WindowOptions) -> Result<Room> {
    let gpu = Gpu::new(&options.gpu)?;
    let mut pet = Pet::new(&gpu, scene, true)?;
    let room = Room::find(scene.size(), scene.duration(), |seconds, field, size| {
        let settings = pet.pose(seconds, field, size)?;
        Ok(pet.offscreen.render(&settings, &pet.list)?)
    })?;
    drop(pet);
    gpu.close()?;
    Ok(room)
}

/// Plays `scene` from `start` seconds, until it is dismissed.
pub fn show(scene: &Scene, shaders: &Shaders, start: f32, mut options: WindowOptions) -> Result<()> {
    let room = measure(scene, &options)?;
    options.attributes.inner_size = Some(LogicalSize::<f32>::from(room.size().to_array()).into());
    let window = Window::open(&options)?;
    if !window.screen().is_transparent() {
        eprintln!("This surface offers no transparency, so the pet's window is opaque.");
    }
    let gpu = window.gpu().clone();
    let mut pet = Pet::new(&gpu, scene, window.screen().is_transparent())?;
    pet.offscreen.set_shaders(shaders)?;
    let moves = scene.duration() > 0.0 || scene.line_function().is_some();
    window.run(move |screen| {
        follow_input(screen)?;
        screen.rest(if moves { FRAME_TIME } else { Duration::from_secs(1) });
        let oversampling = if screen.scale() * OVERSAMPLING as f32 > SCALES[1] { 1 } else { OVERSAMPLING };
        let settings =
            pet.pose(start + screen.seconds(), room, screen.size().map(|side| side * oversampling))?;
        anyhow::Ok(screen.show(&mut pet.offscreen, &settings, &pet.list)?)
    })?;
    Ok(gpu.close()?)
}

fn follow_input(screen: &mut Screen) -> Result<()> {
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
