//! An app under the validation layer, and the CPU's idea of a line.
//!
//! Art is green, scenery blue and lines red, all unlit, so each channel of a picture tells where one of them is.

use std::{cell::RefCell, ops::RangeInclusive};

use bevy::{
    log::LogPlugin,
    prelude::*,
    render::{
        renderer::RenderDevice,
        settings::{InstanceFlags, RenderCreation},
    },
};
use bevy_ash_outline::{OutlinePlugin, Outlined, ash_outline::ash::vk};
use image::RgbaImage;

use crate::headless::{self, Headless};

pub const SIZE: [u32; 2] = [192, 144];
pub const WIDTH: f32 = 5.0;
pub const RED: Color = Color::linear_rgb(1.0, 0.0, 0.0);
pub const GREEN: Color = Color::linear_rgb(0.0, 1.0, 0.0);
pub const BLUE: Color = Color::linear_rgb(0.0, 0.0, 1.0);

thread_local! {
    /// This build of Bevy does all on one thread.
    static COMPLAINTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        ["bevy_ash_outline", "wgpu"].iter().any(|name| metadata.target().starts_with(name))
            || metadata.level() == log::Level::Error
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            COMPLAINTS.with_borrow_mut(|all| all.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// The warnings and errors since the last call, the validation layer's among them.
pub fn complaints() -> Vec<String> {
    COMPLAINTS.take()
}

#[derive(Deref, DerefMut)]
pub struct Studio {
    #[deref]
    app: Headless,
    pub camera: Entity,
}

impl Studio {
    pub fn new() -> Self {
        Self::with_assets(".")
    }

    pub fn with_assets(folder: &str) -> Self {
        let studio = Self::on(headless::vulkan(InstanceFlags::VALIDATION | InstanceFlags::DEBUG), folder);
        // wgpu goes on without the layer if it finds none, so give it something to report.
        // SAFETY: drivers ignore these reserved flags, and the semaphore is never used.
        unsafe {
            let device = studio.world().resource::<RenderDevice>().wgpu_device();
            let device = device.as_hal::<wgpu::hal::api::Vulkan>().unwrap();
            let info = vk::SemaphoreCreateInfo::default().flags(vk::SemaphoreCreateFlags::from_raw(1));
            let semaphore = device.raw_device().create_semaphore(&info, None).unwrap();
            device.raw_device().destroy_semaphore(semaphore, None);
        }
        assert!(complaints().concat().contains("VUID-VkSemaphoreCreateInfo-flags"), "no validation layer");
        studio
    }

    pub fn on(render_creation: RenderCreation, folder: &str) -> Self {
        _ = log::set_logger(&Listener);
        log::set_max_level(log::LevelFilter::Warn);
        let mut app = Headless::new(
            (headless::default_plugins(render_creation, folder).disable::<LogPlugin>(), OutlinePlugin),
            SIZE,
        );
        app.insert_resource(ClearColor(Color::BLACK));
        let camera =
            app.spawn_camera(Transform::from_xyz(0.0, 1.5, 5.0).looking_at(Vec3::ZERO, Vec3::Y)).id();
        Self { app, camera }
    }

    pub fn add(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn shape(&mut self, mesh: impl Into<Mesh>, color: Color, place: [f32; 3]) -> Entity {
        let world = self.world_mut();
        let material = world.add_asset::<StandardMaterial>(StandardMaterial {
            base_color: color,
            unlit: true,
            ..default()
        });
        let mesh = world.add_asset(mesh);
        world.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_translation(place.into()))).id()
    }

    /// A ball and a box that overlap, as the children of one entity, over a floor.
    pub fn figure(&mut self) -> [Entity; 3] {
        self.shape(Plane3d::new(Vec3::Y, Vec2::splat(4.0)), BLUE, [0.0, -0.8, 0.0]);
        let ball = self.shape(Sphere::new(0.7), GREEN, [-0.5, 0.2, 0.4]);
        let block = self.shape(Cuboid::new(1.4, 1.6, 1.0), GREEN, [0.5, 0.0, -0.4]);
        let root = self
            .world_mut()
            .spawn((Transform::default(), Visibility::default()))
            .add_children(&[ball, block])
            .id();
        [root, ball, block]
    }

    #[track_caller]
    pub fn shoot(&mut self) -> RgbaImage {
        let picture = self.picture();
        assert_eq!(complaints(), [""; 0]);
        picture
    }

    /// Gives the entity a line, and holds that against the art as Bevy itself draws it. Returns the picture without it.
    #[track_caller]
    pub fn assert_outlines(&mut self, root: Entity, case: &str) -> RgbaImage {
        self.world_mut().entity_mut(root).remove::<Outlined>();
        let bare = self.shoot();
        self.add(root, Outlined::new(WIDTH, RED));
        let outlined = self.shoot();
        assert_eq!(wrong_pixels(&outlined, &bare), [[0; 2]; 0], "{}", save(case, &outlined));
        assert!(wrong_pixels(&bare, &bare).len() > 300, "{case}: the check passes without the line");
        bare
    }
}

pub fn save(case: &str, picture: &RgbaImage) -> String {
    let path = format!("{}/{}.png", env!("CARGO_TARGET_TMPDIR"), case.replace(' ', "-"));
    image::imageops::resize(picture, 5 * picture.width(), 5 * picture.height(), image::imageops::Nearest)
        .save(&path)
        .unwrap();
    path
}

/// The specification's line, by brute force: all that lies outside the art and within the width of it. The art's edge is
/// known only to a pixel, so a pixel that near to either rim may have any share of it.
pub fn wrong_pixels(outlined: &RgbaImage, bare: &RgbaImage) -> Vec<[u32; 2]> {
    const HALF: u8 = 188;
    let reach = WIDTH as i32 + 2;
    let steps = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| IVec2::new(dx, dy)));
    let wrong = outlined.enumerate_pixels().filter(|&(x, y, found)| {
        // To the centre of the nearest pixel with so much of the art.
        let distance = |share: RangeInclusive<u8>| {
            let at = |step: &IVec2| {
                bare.get_pixel_checked(x.checked_add_signed(step.x)?, y.checked_add_signed(step.y)?)
            };
            let hits = steps.clone().filter(|step| at(step).is_some_and(|pixel| share.contains(&pixel[1])));
            hits.map(|step| step.as_vec2().length()).fold(f32::INFINITY, f32::min)
        };
        let to_art = distance(HALF..=255);
        if distance(0..=HALF) > 2.0 || distance(1..=255) > WIDTH + 1.5 {
            return found[0] > 0;
        }
        (1.0..=WIDTH - 1.0).contains(&to_art) && found[0] < if to_art > 1.5 { 250 } else { HALF }
    });
    wrong.map(|(x, y, _)| [x, y]).collect()
}

pub fn count(picture: &RgbaImage, rgb: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(rgb[channel]) <= 3)).count()
}
