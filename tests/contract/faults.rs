//! Each Vulkan call that allocates or creates, failing in turn.

use std::collections::BTreeSet;

use ash::vk::{self, Format, ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage};
use ash_outline::{
    Color, DrawList, Error, Geometry, IdImage, KeyColor, Method, Occlusion, Part, Renderer, Result, Shaders,
    View,
};

use crate::{
    assets::{Swatch, padded_square, untinted},
    host::{Host, Image},
    loader::{spy, with_failure},
    picture::Picture,
    rig::{Config, Depth, Rig, Sampling},
    stage::*,
    ways,
};

fn live_objects() -> usize {
    spy(|spy| spy.live_objects())
}

#[track_caller]
fn assert_out_of_memory<T>(result: Result<T>, function: &str) {
    let error = result.err();
    assert!(
        matches!(error, Some(Error::Vulkan { result: vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, .. })),
        "{function} gave {error:?}"
    );
}

/// Fails each call of `set_up` in turn, and gives what it returns when none fails.
fn fail_in_turn<T>(fewest_calls: u32, mut set_up: impl FnMut() -> Result<T>) -> T {
    let before = live_objects();
    for index in 0.. {
        let (result, failed) = with_failure(index, &mut set_up);
        let Some(function) = failed else {
            assert!(index >= fewest_calls, "only {index} calls");
            return result.unwrap();
        };
        assert_out_of_memory(result, function);
        assert_eq!(live_objects(), before, "a leak after call {index}, {function}");
    }
    unreachable!()
}

#[test]
fn setting_up_survives_every_failure() {
    let host = Host::new();
    let mut lent = host.lend_device();
    lent.debug_utils = false;
    spy(|spy| spy.hollow = true);
    let mut renderer = fail_in_turn(10, || host.try_renderer(&lent));
    // This target has the most render passes and pipelines.
    let config = Config {
        depth: Depth::WithoutStencil(Format::D32_SFLOAT),
        sampling: Sampling::FourResolved,
        uses: ash_outline::Uses::EVERYTHING,
        ..Config::default()
    };
    fail_in_turn(60, || renderer.add_target(&config.format(&host)));
    fail_in_turn(60, || renderer.set_shaders(&Shaders::default()));

    // The real pipelines, which must outlast a failed rebuild.
    spy(|spy| spy.hollow = false);
    renderer.set_shaders(&Shaders::default()).unwrap();
    assert!(with_failure(10, || renderer.set_shaders(&Shaders::default())).0.is_err());
    ways::we_draw_everything(&Rig::new(&host, &mut renderer, config), &mut renderer);
}

/// Fails each call of a view in turn, and checks the picture once none fails. Gives the functions that failed.
///
/// What a failed view did create is kept for the next, which renumbers the calls: then it starts over.
fn fail_view_in_turn<'v>(
    (rig, renderer): (&Rig, &mut Renderer),
    list: &DrawList,
    adjust: impl Fn(&mut View<'v>),
    expected: &Picture,
) -> BTreeSet<&'static str> {
    let (host, mut functions, mut index) = (rig.host, BTreeSet::new(), 0);
    rig.reset(&ART);
    let mut view = rig.view(rig.viewports[0]);
    adjust(&mut view);
    host.begin_frame(renderer);
    loop {
        let (objects, commands) = (live_objects(), spy(|spy| spy.commands));
        let (result, failed) = with_failure(index, || host.record(renderer, &view, list));
        let Some(function) = failed else {
            result.unwrap();
            rig.expect(expected, "after the failures");
            return functions;
        };
        assert_out_of_memory(result, function);
        assert_eq!(spy(|spy| spy.commands), commands, "commands were recorded before {function} failed");
        functions.insert(function);
        host.finish();
        host.begin_frame(renderer);
        index = if live_objects() == objects { index + 1 } else { 0 };
        assert!(host.frame() < 5000, "failures leak");
    }
}

#[test]
fn a_frame_survives_every_failure() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (mut functions, mut list) = (BTreeSet::new(), DrawList::new());
    let config = Config { depth: Depth::WithoutStencil(Format::D32_SFLOAT), ..Config::default() };
    let key = KeyColor::new(Some(Color::hex(GROUND.color)), Color::BLACK);

    // The first view creates everything, and the second outgrows it.
    for (size, side, vertices) in [(SIZE, 16, 4), ([200, 150], 1100, 4000)] {
        let rig = Rig::sized(&host, &mut renderer, config, size);
        list.clear();
        for (figure, method, texels) in
            [(REAR, Method::Stencil, [side; 2]), (FRONT, Method::Distance, [2100, 4])]
        {
            let mesh = renderer.assets().add_mesh(&padded_square(vertices), &SQUARE_INDICES).unwrap();
            let mut part = Part::new(Geometry::Mesh(mesh));
            part.texture =
                Some(renderer.assets().add_texture(&Swatch::new(texels, figure.art.color).data()).unwrap());
            part.blend = ash_outline::Blend::Opaque;
            figure.add(&mut list, method, untinted(&rig.camera, part, figure.art));
        }
        let mut blocks = OUTLINED.to_vec();
        if size != SIZE {
            list.characters_mut()[1].outline.as_mut().unwrap().occlusion = Occlusion::None;
            blocks[4..].rotate_right(1);
        }
        let expected = painted(size, &blocks).keyed(GROUND.color, 1, 0x000000);
        functions.extend(fail_view_in_turn(
            (&rig, &mut renderer),
            &list,
            |view| view.key_color = Some(key),
            &expected,
        ));
    }

    let rig = Rig::new(&host, &mut renderer, config);
    let ids = Image::new(&host, Format::R8_UINT, SIZE, vk::SampleCountFlags::TYPE_1, Usage::SAMPLED);
    let value = |id| vk::ClearValue { color: vk::ClearColorValue { uint32: [id; 4] } };
    let blocks = [(GROUND, 0), (REAR.art, 1), (FRONT.art, 2)];
    ids.paint(Aspects::COLOR, blocks.map(|(block, id)| (block.within(ids.area()), value(id))));
    let styles = [REAR, FRONT].map(|figure| figure.outline(Method::Distance));
    let image = IdImage::new(ids.lend(Layout::GENERAL), ids.format, &styles);
    functions.extend(fail_view_in_turn(
        (&rig, &mut renderer),
        &DrawList::new(),
        |view| view.ids = Some(image),
        &painted(SIZE, &OUTLINED),
    ));

    let in_frames = "vkAllocateDescriptorSets vkAllocateMemory vkBindBufferMemory vkBindImageMemory vkCreateBuffer \
        vkCreateDescriptorPool vkCreateFramebuffer vkCreateImage vkCreateImageView vkCreateQueryPool vkMapMemory \
        vkCreateShaderModule vkCreateGraphicsPipelines vkCreateComputePipelines";
    assert_eq!(functions, in_frames.split(' ').collect());
}

#[test]
fn a_lost_device_gives_errors_and_ends_cleanly() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, Config::default()), DrawList::new());
    rig.camera.figures(&mut list, METHODS);
    rig.reset(&[GROUND]);
    for _ in 0..3 {
        host.begin_frame(&mut renderer);
        rig.record(&mut renderer, &list, |_| {});
        host.submit(2);
    }
    let commands = spy(|spy| {
        spy.lost = true;
        spy.commands
    });
    host.begin_frame(&mut renderer);
    assert_eq!(renderer.timings().iter().map(|frame| frame.gpu_us()).collect::<Vec<_>>(), [None]);
    let other = Config { color: Format::B8G8R8A8_UNORM, ..Config::default() }.format(&host);
    for result in [
        host.record(&mut renderer, &rig.view(rig.viewports[0]), &list),
        renderer.add_target(&other).map(drop),
    ] {
        assert!(
            matches!(result, Err(Error::Vulkan { result: vk::Result::ERROR_DEVICE_LOST, .. })),
            "{result:?}"
        );
    }
    assert_eq!(spy(|spy| spy.commands), commands);
    host.finish();
    drop(renderer);
    assert_eq!(live_objects(), 0);
}
