//! Whatever a camera does, the line is the same.

use std::sync::Arc;

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::{Hdr, ScalingMode, Viewport, visibility::RenderLayers},
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::{
        render_resource::Extent3d,
        renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper},
        settings::RenderCreation,
    },
    tasks::block_on,
};
use bevy_ash_outline::{OutlinePlugin, Outlined};

use crate::studio::*;

#[test]
fn with_and_without_msaa_hdr_and_perspective() {
    let mut studio = Studio::new();
    let (camera, [root, ..]) = (studio.camera, studio.figure());
    studio.assert_outlines(root, "default");
    studio.add(camera, Hdr);
    studio.assert_outlines(root, "hdr");
    studio.add(camera, Msaa::Off);
    studio.assert_outlines(root, "hdr without msaa");
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 4.0 };
    studio.add(
        camera,
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }),
    );
    studio.assert_outlines(root, "orthographic");

    studio.add(camera, Tonemapping::Reinhard);
    let picture = studio.shoot();
    assert!(
        count(&picture, [0, 255, 0]) == 0 && count(&picture, [255, 0, 0]) > 600,
        "tone mapping spares the line"
    );
}

#[test]
fn under_taa_the_line_stands_still() {
    let mut studio = Studio::new();
    let (camera, [root, ..]) = (studio.camera, studio.figure());
    studio.add(camera, (Msaa::Off, TemporalAntiAliasing::default()));
    studio.draw_frames(24);
    studio.assert_outlines(root, "taa");
    let mut reds = || Vec::from_iter(studio.shoot().pixels().map(|pixel| pixel[0]));
    let first = reds();
    for _ in 0..4 {
        assert_eq!(reds().iter().zip(&first).filter(|(now, first)| now != first).count(), 0);
    }
}

#[test]
fn through_resizing_with_frames_in_flight() {
    let mut studio = Studio::new();
    let (target, [root, ..]) = (studio.target.clone(), studio.figure());
    studio.add(root, Outlined::new(WIDTH, RED));
    for (width, height) in (0..40).map(|step| (1 + 37 * step % 230, 1 + 53 * step % 170)).chain([(251, 133)])
    {
        let mut images = studio.world_mut().resource_mut::<Assets<Image>>();
        images.get_mut(&target).unwrap().resize(Extent3d { width, height, depth_or_array_layers: 1 });
        studio.update();
    }
    assert_eq!(studio.assert_outlines(root, "resized").dimensions(), (251, 133));
}

#[test]
fn two_cameras_each_outline_what_they_see() {
    let mut studio = Studio::new();
    let (left, [root, ball, _]) = (studio.camera, studio.figure());
    let right = studio.spawn_camera(Transform::from_xyz(5.0, 3.0, -5.0).looking_at(Vec3::ZERO, Vec3::Y)).id();
    studio.add(
        left,
        (
            Transform::from_xyz(0.0, 2.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y),
            RenderLayers::from_layers(&[0, 1]),
        ),
    );
    studio.add(ball, RenderLayers::layer(1));
    for (camera, order) in [(left, 0), (right, 1)] {
        let physical_size = UVec2::new(SIZE[0] / 2, SIZE[1]);
        let viewport =
            Viewport { physical_position: physical_size * UVec2::X * order, physical_size, ..default() };
        studio.add(camera, Camera { order: order as isize, viewport: Some(viewport), ..default() });
    }
    let bare = studio.assert_outlines(root, "two cameras");
    assert!([SIZE[0] / 4, 3 * SIZE[0] / 4].iter().all(|&x| bare[(x, SIZE[1] / 2)][1] == 255));

    // What a camera saw last must not outlive it.
    studio.world_mut().entity_mut(left).remove::<Camera3d>();
    studio.world_mut().entity_mut(ball).despawn();
    assert!(count(&studio.shoot(), [255, 0, 0]) > 200);
}

#[test]
fn another_backend_gets_one_message() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&default())).unwrap();
    let (device, queue) = block_on(adapter.request_device(&default())).unwrap();
    let mut studio = Studio::on(
        RenderCreation::manual(
            device.into(),
            RenderQueue(Arc::new(WgpuWrapper::new(queue))),
            RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
            RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
            RenderInstance(Arc::new(WgpuWrapper::new(instance))),
        ),
        ".",
    );
    let [root, ..] = studio.figure();
    studio.add(root, Outlined::new(WIDTH, RED));
    studio.draw_frames(5);
    let said = complaints();
    assert!(said.len() == 1 && said[0].contains("they need Vulkan"), "{said:?}");
}

#[test]
fn an_app_without_a_renderer_runs() {
    let mut app = App::new();
    let entity =
        app.add_plugins((MinimalPlugins, OutlinePlugin)).world_mut().spawn(Outlined::new(WIDTH, RED)).id();
    app.update();
    assert!(app.world().entity(entity).contains::<Outlined>());
}
