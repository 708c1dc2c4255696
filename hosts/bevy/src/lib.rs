//! One outline round a Bevy entity and its descendants, drawn by [`ash_outline`].
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_ash_outline::{OutlinePlugin, Outlined};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((WorldAssetRoot(assets.load("knight.glb#Scene0")), Outlined::new(4.0, Color::BLACK)));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, OutlinePlugin)).add_systems(Startup, spawn).run();
//! ```
//!
//! After tone mapping, each 3D camera draws the outlined meshes once more, as ids with a depth of their own and no jitter.
//! The library then adds the lines to the picture with raw Vulkan commands.

mod components;
mod extract;
mod ids;
mod lines;

pub use ash_outline;
use bevy::{
    anti_alias::{fxaa::fxaa, smaa::smaa},
    asset::embedded_asset,
    core_pipeline::{Core3d, Core3dSystems, tonemapping::tonemapping},
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::TextureUsages,
        renderer::{RenderGraph, RenderGraphSystems},
    },
};
pub use components::{NotOutlined, OutlinePiece, Outlined, to_outline_color};

/// Draws the lines of every [`Outlined`] entity. On a backend other than Vulkan it logs a warning, and draws nothing.
pub struct OutlinePlugin;

impl Plugin for OutlinePlugin {
    fn build(&self, app: &mut App) {
        if app.get_sub_app(RenderApp).is_none() {
            return;
        }
        embedded_asset!(app, "ids/ids.wgsl");
        app.add_systems(PostUpdate, make_depth_readable);
        let has_renderer = resource_exists::<lines::Lines>;
        let draw = (ids::draw, lines::draw).chain().run_if(has_renderer);
        app.sub_app_mut(RenderApp)
            .init_resource::<extract::Cast>()
            .add_systems(RenderStartup, (lines::start, ids::start))
            .add_systems(ExtractSchedule, (extract::cast, extract::cameras).chain().run_if(has_renderer))
            .add_systems(Render, ids::prepare.in_set(RenderSystems::PrepareBindGroups).run_if(has_renderer))
            .add_systems(Render, ids::forget.in_set(RenderSystems::Cleanup))
            .add_systems(
                Core3d,
                draw.in_set(Core3dSystems::PostProcess).after(tonemapping).before(fxaa).before(smaa),
            )
            .add_systems(
                RenderGraph,
                lines::end_frame.in_set(RenderGraphSystems::Finish).run_if(has_renderer),
            );
    }
}

/// The scene's depth is what hides a line.
fn make_depth_readable(mut cameras: Query<&mut Camera3d, Changed<Camera3d>>) {
    for mut camera in &mut cameras {
        let usages = TextureUsages::from(camera.depth_texture_usages);
        if !usages.contains(TextureUsages::TEXTURE_BINDING) {
            camera.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();
        }
    }
}
