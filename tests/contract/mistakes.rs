//! A host's ordinary mistakes each get an error that names them.

use ash::vk::{self, Format, ImageLayout as Layout, ImageUsageFlags as Usage, SampleCountFlags as Samples};
use ash_outline::{
    Art, Bounds, Character, Color, DrawList, Geometry, HostDevice, IdImage, Outline, Part, Renderer,
    TargetFormat, View,
};

use crate::{
    host::{Host, Image},
    rig::{Config, Depth, Rig, Sampling},
    room::{sets::crate_on_floor, with},
};

fn list_of(outline: Outline, geometry: Geometry) -> DrawList {
    with(DrawList::new(), |list| {
        let character = list.add_character(Character::outlined(outline));
        list.add_part(character, Part::new(geometry));
    })
}

fn after_the_art(rig: &Rig) -> View<'static> {
    rig.reset(&[]);
    with(rig.view_leaving(rig.viewports[0], Image::attachment_layout), |view| {
        view.view_projection = Some(crate_on_floor().camera.matrix(false, false));
        view.art = Art::HostBefore;
    })
}

#[track_caller]
fn assert_names(result: ash_outline::Result<impl Sized>, words: &str) {
    let message = result.err().map(|error| error.to_string());
    assert!(message.as_ref().is_some_and(|it| it.contains(words)), "{message:?} lacks {words:?}");
}

#[test]
fn with_silhouettes_from_the_hosts_shaders() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig = Rig::new(&host, &mut renderer, Config { depth: Depth::ReadOnly, ..Config::default() });
    host.begin_frame(&mut renderer);
    let (view, line, cube) = (after_the_art(&rig), Outline::default(), Bounds::new([0.0; 3], [1.0; 3]));
    let right = list_of(line, Geometry::HostSurface(cube));
    for (view, list, words) in [
        (view, &right, "no callback"),
        (view, &list_of(line, Geometry::HostSurface(Bounds::new([0.0; 3], [0.0; 3]))), "empty bounds"),
        (view, &list_of(line, Geometry::HostDrawn(cube)), "make it a HostSurface"),
        (view, &list_of(Outline::stencil(3.0, Color::BLACK), Geometry::HostSurface(cube)), "stencil method"),
        (with(view, |view| view.view_projection = None), &right, "view_projection"),
        (with(view, |view| view.art = Art::Ours), &right, "HostBefore"),
    ] {
        assert_names(host.record(&mut renderer, &view, list), words);
    }

    // SAFETY: the images outlive the frame.
    unsafe { renderer.prepare(&view, &right).unwrap().finish(host.commands()) };
    host.finish();
    assert_names(renderer.begin_frame(host.frame(), host.completed()), "no callback");
    host.begin_frame(&mut renderer);
}

#[test]
fn with_masks() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let config = Config { depth: Depth::WithoutStencil(Format::D32_SFLOAT), ..Config::default() };
    let rig = Rig::new(&host, &mut renderer, config);
    host.begin_frame(&mut renderer);
    let (view, styles) = (after_the_art(&rig), [Outline::default()]);
    let image = Image::new(&host, Format::R8_UINT, rig.color.size, Samples::TYPE_1, Usage::SAMPLED);
    let ids = IdImage::new(image.lend(Layout::GENERAL), image.format, &styles);
    for (ids, words) in [
        (with(ids, |ids| ids.bits = 0x100), "has none of them"),
        (with(ids, |ids| ids.full_size = true), "a depth of their own"),
        (with(ids, |ids| ids.format = Format::R8G8B8A8_UNORM), "cannot be an id image"),
        (IdImage::new(view.depth.unwrap(), Format::D32_SFLOAT, &styles), "is also the depth image"),
    ] {
        assert_names(
            host.record(&mut renderer, &with(view, |view| view.ids = Some(ids)), &DrawList::new()),
            words,
        );
    }
}

#[test]
fn with_resolved_colour() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let config = Config { depth: Depth::ReadOnly, sampling: Sampling::FourThenOne, ..Config::default() };
    let rig = Rig::new(&host, &mut renderer, config);
    let writing: TargetFormat = with(rig.format, |format| format.depth_writes = true);
    assert_names(renderer.add_target(&writing), "no depth_writes");
    host.begin_frame(&mut renderer);
    let view = with(after_the_art(&rig), |view| view.art = Art::Ours);
    assert_names(
        host.record(&mut renderer, &view, &list_of(Outline::default(), Geometry::Sprite)),
        "HostBefore",
    );
}

#[test]
fn with_an_instance_for_vulkan_1_0() {
    const NVIDIA: u32 = 0x10de;
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    // SAFETY: each object is destroyed after those that come from it.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let instance = entry
            .create_instance(&vk::InstanceCreateInfo::default().enabled_layer_names(&layers), None)
            .unwrap();
        let physical = instance.enumerate_physical_devices().unwrap()[0];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let device = instance.create_device(physical, &info, None).unwrap();
        let renderer = Renderer::new(&HostDevice::new(&instance, physical, &device, 0));
        match instance.get_physical_device_properties(physical).vendor_id {
            // Its driver gives every instance all that it has.
            NVIDIA => drop(renderer.unwrap()),
            _ => assert_names(renderer, "apiVersion"),
        }
        device.destroy_device(None);
        instance.destroy_instance(None);
    }
}
