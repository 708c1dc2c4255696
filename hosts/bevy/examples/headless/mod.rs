//! A Bevy app without a window, for the examples and the tests.

use std::sync::mpsc;

use bevy::{
    app::{PluginGroupBuilder, Plugins, PluginsState, TerminalCtrlCHandlerPlugin},
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::cluster::GlobalClusterSettings,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::TextureFormat,
        renderer::RenderDevice,
        settings::{Backends, InstanceFlags, RenderCreation, WgpuSettings},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
};
use image::RgbaImage;

pub fn vulkan(instance_flags: InstanceFlags) -> RenderCreation {
    WgpuSettings { backends: Some(Backends::VULKAN), instance_flags, ..default() }.into()
}

/// Assets come from `folder`.
pub fn default_plugins(render_creation: RenderCreation, folder: &str) -> PluginGroupBuilder {
    DefaultPlugins
        .set(AssetPlugin { file_path: folder.into(), ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
        .disable::<TerminalCtrlCHandlerPlugin>()
}

#[derive(Deref, DerefMut)]
pub struct Headless {
    #[deref]
    app: App,
    pub target: Handle<Image>,
}

impl Headless {
    pub fn new<M>(plugins: impl Plugins<M>, [width, height]: [u32; 2]) -> Self {
        let mut app = App::new();
        app.add_plugins(plugins);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        // These scenes have no point lights to sort, and a software driver is slow to find that out.
        app.world_mut().resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
        let target = app.world_mut().add_asset(Image::new_target_texture(
            width,
            height,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        Self { app, target }
    }

    /// Bevy's default tone mapping needs tables that this build leaves out.
    pub fn spawn_camera(&mut self, place: Transform) -> EntityWorldMut<'_> {
        let target = RenderTarget::from(self.target.clone());
        self.world_mut().spawn((
            Camera3d::default(),
            target,
            place,
            Tonemapping::None,
            DebandDither::Disabled,
        ))
    }

    pub fn draw_frames(&mut self, count: u32) {
        for _ in 0..count {
            self.update();
            let device = self.world().resource::<RenderDevice>();
            device.poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
            assert!(self.should_exit().is_none(), "Bevy has stopped rendering");
        }
    }

    /// Draws a few more frames, so that all that has been spawned shows.
    pub fn picture(&mut self) -> RgbaImage {
        self.draw_frames(3);
        let ((sender, receiver), screenshot) = (mpsc::channel(), Screenshot::image(self.target.clone()));
        self.world_mut()
            .spawn(screenshot)
            .observe(move |taken: On<ScreenshotCaptured>| _ = sender.send(taken.image.clone()));
        loop {
            self.draw_frames(1);
            if let Ok(image) = receiver.try_recv() {
                return image.try_into_dynamic().expect("eight bits a channel").into_rgba8();
            }
        }
    }

    /// Returns once the file's first scene has loaded.
    pub fn load(&mut self, file: &'static str) -> WorldAssetRoot {
        let assets = self.world().resource::<AssetServer>().clone();
        let scene = assets.load(GltfAssetLabel::Scene(0).from_asset(file));
        while !assets.is_loaded_with_dependencies(&scene) {
            assert!(!assets.load_state(&scene).is_failed(), "{file}: {:?}", assets.load_state(&scene));
            self.draw_frames(1);
        }
        WorldAssetRoot(scene)
    }
}
