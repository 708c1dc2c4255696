//! The recipe that opens the embedding guide.

use ash::vk::{Format, ImageLayout as Layout};
use ash_outline::{Color, DrawList, HostDevice, IdImage, Outline, Renderer, TargetFormat, Uses, View};

use crate::{
    host::Host,
    picture::opaque,
    rendered::Rendered,
    rig::{Config, Depth, Rig},
    stage::{FRONT, GROUND, Lens, SIZE},
};

#[test]
#[expect(clippy::undocumented_unsafe_blocks, reason = "the guide's own text says what the calls ask")]
fn draws_a_line() -> ash_outline::Result<()> {
    let host = Host::new();
    let HostDevice { instance, physical_device: physical, device, queue_family: family, .. } =
        host.lend_bare_device();
    let lens = Lens { reverse_z: true, ..Lens::default() };
    let config = Config { depth: Depth::WithoutStencil(Format::D32_SFLOAT), lens, ..Config::default() };
    let rig = Rig::new(&host, &mut host.renderer(), config);
    rig.reset(&[GROUND, FRONT.art]);
    let rendered = Rendered::of_blocks(&rig, None, &[(GROUND, 0), (FRONT.art, 1)]);
    let [color, depth, mask] =
        [&rig.color, &rendered.depth, &rendered.ids].map(|image| image.lend(Layout::GENERAL));
    let (frame, completed, commands, camera) =
        (host.frame(), host.completed(), host.commands(), rig.camera.matrix());

    // Once.
    let mut renderer = unsafe { Renderer::new(&HostDevice::new(instance, physical, device, family)) }?;
    let mut format = TargetFormat::new(Format::R8G8B8A8_UNORM);
    format.depth = Some(Format::D32_SFLOAT);
    format.reverse_z = true;
    format.uses = Uses::SOLID_IDS;
    let target = renderer.add_target(&format)?;

    // In each frame: after your scene, and outside a render pass.
    renderer.begin_frame(frame, completed)?;
    let styles = [Outline::distance(4.0, Color::hex(0xffa000))];
    let mut view = View::new(target, SIZE, color);
    view.depth = Some(depth);
    view.view_projection = Some(camera);
    view.ids = Some(IdImage::new(mask, Format::R32_UINT, &styles));
    unsafe { renderer.record(commands, &view, &DrawList::new()) }?;

    let readback = rig.color.read(ash::vk::ImageAspectFlags::COLOR);
    host.finish();
    let (picture, [left, top, ..]) = (readback.picture(), FRONT.art.place);
    let across = [-6, -2, 2].map(|step| picture.at([left + step, top + 10]));
    assert_eq!(across, [GROUND.color, 0xffa000, FRONT.art.color].map(opaque));
    Ok(())
}
