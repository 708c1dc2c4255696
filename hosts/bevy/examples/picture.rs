//! Draws a walking dinosaur behind a wall, and an engine as a technical illustration: `picture OUTPUT.png [--no-lines]`.

mod headless;

use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    render::settings::InstanceFlags,
};
use bevy_ash_outline::{OutlinePlugin, Outlined, ash_outline::Borders};
use headless::Headless;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (output, has_lines) = match &arguments[..] {
        [output] => (output, true),
        [output, flag] if flag == "--no-lines" => (output, false),
        _ => return Err("usage: picture OUTPUT.png [--no-lines]".into()),
    };
    let art = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes/art");
    let plugins = headless::default_plugins(headless::vulkan(InstanceFlags::empty()), art);
    let mut app = Headless::new(
        (plugins.set(LogPlugin { level: Level::WARN, ..default() }), OutlinePlugin),
        [960, 540],
    );
    let lens = Projection::from(PerspectiveProjection { fov: 0.34, ..default() });
    app.spawn_camera(Transform::from_xyz(4.6, 4.2, 9.0).looking_at(Vec3::new(1.0, 0.7, 0.0), Vec3::Y))
        .insert(lens);
    let [engine, dinosaur] = ["engine.glb", "dino.glb"].map(|file| app.load(file));

    let world = app.world_mut();
    world.insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() });
    world.spawn((
        DirectionalLight { illuminance: 2000.0, ..default() },
        Transform::default().looking_to(Vec3::new(0.3, -0.8, -0.5), Vec3::Y),
    ));
    for (size, place, color) in [
        (Vec3::new(60.0, 0.2, 60.0), Vec3::new(0.0, -0.1, 0.0), Color::srgb(0.85, 0.82, 0.74)),
        (Vec3::new(0.9, 1.5, 0.15), Vec3::new(3.15, 0.75, 1.9), Color::srgb(0.42, 0.48, 0.6)),
    ] {
        let (mesh, material) =
            (world.add_asset(Cuboid::from_size(size)), world.add_asset::<StandardMaterial>(color));
        world.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_translation(place)));
    }
    let ink = Outlined::new(4.0, Color::srgb_u8(0x1d, 0x2b, 0x44)).with(|line| {
        (line.inner, line.crease, line.borders) = (Some(0.04), Some(35.0), Borders::Material);
        line.inner_width = Some(2.0);
    });
    let selected = Outlined::new(5.0, Color::srgb(1.0, 0.5, 0.0)).with_xray(Color::WHITE);
    for (model, x, z, outlined) in [(engine, 0.0, 0.0, ink), (dinosaur, 3.0, 0.5, selected)] {
        let mut entity = world.spawn((model, Transform::from_xyz(x, 0.0, z)));
        if has_lines {
            entity.insert(outlined);
        }
    }

    Ok(app.picture().save(output)?)
}
