//! A host that does everything that the contract allows, and then makes mistakes.

use ash::vk::{self, Format, ImageLayout as Layout};
use ash_outline::{
    Bounds, DrawList, Error, HostImage, IdImage, LentMesh, LentTexture, Method, TargetFormat, TargetId, View,
    limits,
};

use crate::{
    host::Host,
    loader::{Disguise, spy},
    picture::rect,
    rig::{Config, Depth, Rig},
    stage::*,
};

fn with_stencil() -> Config {
    Config { depth: Depth::Shared, ..Config::default() }
}

/// The loader fails on any submit or wait, and the rig has stencil bits of its own in use.
#[test]
fn it_resizes_every_frame_lags_and_recycles_its_handles() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (mut random, mut list, mut captures) = (fastrand::Rng::with_seed(4), DrawList::new(), Vec::new());
    let (mut reported, mut timed) = (None, Vec::new());
    for frame in 1..=60 {
        // Its numbers have gaps, and it passes on what has completed only now and then.
        reported = if frame % 7 == 0 { host.completed() } else { reported };
        renderer.begin_frame(10 * frame, reported.map(|frame| 10 * frame)).unwrap();
        timed.extend(renderer.timings().iter().map(|timings| timings.frame()));

        let size = [random.u32(64..70 + 4 * frame as u32), random.u32(52..200)];
        let rig = Rig::sized(&host, &mut renderer, with_stencil(), size);
        rig.reset(&SCENERY);
        rig.camera.figures(&mut list, [(); 2].map(|()| METHODS[random.usize(..2)]));
        rig.record(&mut renderer, &list, |view| {
            // The same four values in every frame, which trade places too.
            for (image, alias) in
                view.depth.iter_mut().chain([&mut view.color]).zip([frame % 2, 1 - frame % 2])
            {
                spy(|spy| {
                    (image.image, image.view) =
                        (spy.alias(!alias, image.image), spy.alias(!alias - 2, image.view))
                });
            }
        });
        captures.push((rig.capture(), size));
        drop(rig);
        host.submit(5);
    }
    host.finish();
    for (capture, size) in captures {
        capture.check(&painted(size, &OUTLINED), &format!("a frame of {size:?}"));
    }
    renderer.complete_frames(600).unwrap();
    timed.extend(renderer.timings().iter().map(|timings| timings.frame()));
    assert_eq!(timed, (1..=60).map(|frame| 10 * frame).collect::<Vec<_>>());
}

macro_rules! assert_fails {
    ($result:expr, $error:pat) => {
        let error = $result.err();
        assert!(matches!(error, Some($error)), "{error:?}");
    };
}

#[test]
fn a_wrong_view_gets_a_typed_error_and_the_command_buffer_stays_usable() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, with_stencil()), DrawList::new());
    rig.camera.figures(&mut list, METHODS);
    rig.reset(&SCENERY);
    let view = rig.view(rig.viewports[0]);
    assert_fails!(host.record(&mut renderer, &view, &list), Error::FrameOrder(_));
    host.begin_frame(&mut renderer);
    // SAFETY: the null handle is refused.
    let no_buffer = unsafe { renderer.record(vk::CommandBuffer::null(), &view, &list) };
    assert_fails!(no_buffer, Error::NullHandle(_));

    let mut record = |mistake: fn(&mut View)| {
        let mut wrong = view;
        mistake(&mut wrong);
        host.record(&mut renderer, &wrong, &list)
    };
    assert_fails!(record(|view| view.color.image = vk::Image::null()), Error::NullHandle(_));
    assert_fails!(record(|view| view.color.view = vk::ImageView::null()), Error::NullHandle(_));
    assert_fails!(
        record(|view| view.depth.as_mut().unwrap().view = vk::ImageView::null()),
        Error::NullHandle(_)
    );
    assert_fails!(record(|view| view.target = TargetId::from_raw(0)), Error::UnknownId("target"));
    assert_fails!(record(|view| view.depth = None), Error::Invalid(_));
    assert_fails!(record(|view| view.depth = Some(view.color)), Error::Invalid(_));
    assert_fails!(record(|view| view.color.exit_layout = Layout::UNDEFINED), Error::Invalid(_));
    assert_fails!(record(|view| view.size = [0, 9]), Error::Invalid(_));
    assert_fails!(record(|view| view.size = [u32::MAX, 9]), Error::Limit { .. });
    assert_fails!(record(|view| view.viewport = Some(rect(-1, 0, 8, 8))), Error::Invalid(_));
    assert_fails!(record(|view| view.viewport = Some(rect(i32::MAX, 0, u32::MAX, 8))), Error::Invalid(_));
    assert_fails!(record(|view| view.view_projection = Some([[f32::NAN; 4]; 4])), Error::Invalid(_));
    assert_fails!(record(|view| view.scale = 0.0), Error::Invalid(_));
    let signed_ids: fn(&mut View) = |view| {
        let mut image: HostImage = view.color;
        image.array_layer = 1;
        view.ids = Some(IdImage::new(image, Format::R32_SINT, &[]));
    };
    assert_fails!(record(signed_ids), Error::Format { format: Format::R32_SINT, .. });
    assert_fails!(renderer.begin_frame(0, None), Error::FrameOrder(_));
    assert_eq!(spy(|spy| spy.commands), 0);

    host.record(&mut renderer, &view, &list).unwrap();
    rig.expect(&painted(SIZE, &OUTLINED), "after the mistakes");
}

#[test]
fn wrong_devices_formats_and_loans_get_typed_errors() {
    let host = Host::disguised(Disguise { without_debug_utils: true, ..Disguise::default() });
    let mut lent = host.lend_device();
    assert_fails!(host.try_renderer(&lent), Error::Unsupported(_));
    lent.debug_utils = false;
    let mut renderer = host.try_renderer(&lent).unwrap();
    lent.queue_family = 99;
    assert_fails!(host.try_renderer(&lent), Error::Invalid(_));
    lent.physical_device = vk::PhysicalDevice::null();
    assert_fails!(host.try_renderer(&lent), Error::NullHandle(_));

    let mut add = |mistake: fn(&mut TargetFormat)| {
        let mut format = TargetFormat::new(Format::R8G8B8A8_UNORM);
        mistake(&mut format);
        renderer.add_target(&format)
    };
    assert_fails!(add(|format| format.color = Format::UNDEFINED), Error::Format { .. });
    assert_fails!(add(|format| format.color = Format::D32_SFLOAT), Error::Format { .. });
    assert_fails!(add(|format| format.color = Format::from_raw(-7)), Error::Format { .. });
    assert_fails!(add(|format| format.depth = Some(Format::R32_SFLOAT)), Error::Format { .. });
    assert_fails!(
        add(|format| (format.depth, format.stencil_bits) = (Some(Format::D16_UNORM), 1)),
        Error::Format { .. }
    );
    assert_fails!(add(|format| format.samples = vk::SampleCountFlags::from_raw(3)), Error::Unsupported(_));
    assert_fails!(add(|format| format.samples = vk::SampleCountFlags::empty()), Error::Unsupported(_));

    let mesh = LentMesh::new(vk::Buffer::null(), 3, 12, Bounds::new([0.0; 3], [1.0; 3]));
    let texture = LentTexture::new(vk::ImageView::null(), [1, 1]);
    // SAFETY: neither is ever drawn.
    unsafe {
        assert_fails!(renderer.assets().lend_mesh_unchecked(&mesh), Error::NullHandle(_));
        assert_fails!(renderer.assets().lend_texture_unchecked(&texture), Error::NullHandle(_));
    }
}

#[test]
fn frame_numbers_that_go_backwards_are_refused() {
    let host = Host::new();
    let mut renderer = host.renderer();
    renderer.begin_frame(7, None).unwrap();
    renderer.begin_frame(8, Some(7)).unwrap();
    assert_fails!(renderer.begin_frame(8, Some(7)), Error::FrameOrder(_));
    assert_fails!(renderer.begin_frame(9, Some(6)), Error::FrameOrder(_));
    assert_fails!(renderer.begin_frame(9, Some(9)), Error::FrameOrder(_));
    assert_fails!(renderer.complete_frames(6), Error::FrameOrder(_));
    renderer.begin_frame(9, None).unwrap();

    // A host may say "all of them" so, and carry on.
    renderer.complete_frames(u64::MAX).unwrap();
    renderer.begin_frame(10, Some(9)).unwrap();
    assert!(renderer.timings().is_empty());
}

#[test]
fn a_host_that_never_completes_a_frame_gets_an_error_and_no_leak() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, with_stencil()), DrawList::new());
    rig.camera.figures(&mut list, [Method::Stencil; 2]);
    rig.reset(&SCENERY);
    for _ in 0..limits::FRAMES_IN_FLIGHT {
        renderer.begin_frame(host.frame(), None).unwrap();
        rig.record(&mut renderer, &list, |_| {});
        host.submit(2);
    }
    assert_fails!(renderer.begin_frame(host.frame(), None), Error::TooManyFramesInFlight(_));
    // Recording would book this frame's objects to the one before, which completes sooner.
    assert_fails!(host.record(&mut renderer, &rig.view(rig.viewports[0]), &list), Error::FrameOrder(_));

    host.begin_frame(&mut renderer);
    rig.record(&mut renderer, &list, |_| {});
    rig.expect(&painted(SIZE, &OUTLINED), "once frames complete again");
}

#[test]
fn a_depth_image_that_enters_undefined_starts_empty() {
    let host = Host::new();
    let mut renderer = host.renderer();
    for depth in [Depth::Shared, Depth::WithoutStencil(Format::D32_SFLOAT)] {
        let (rig, mut list) =
            (Rig::new(&host, &mut renderer, Config { depth, ..Config::default() }), DrawList::new());
        rig.camera.figures(&mut list, METHODS);
        host.begin_frame(&mut renderer);
        // Depth that would hide everything, if a driver kept it.
        rig.reset(&[Block { z: -100.0, ..GROUND }]);
        rig.record(&mut renderer, &list, |view| {
            view.depth.as_mut().unwrap().entry_layout = Layout::UNDEFINED
        });
        let capture = rig.capture();
        host.finish();
        capture.color.picture().assert_like(&painted(SIZE, &OUTLINED_ALONE), 1, &format!("{depth:?}"));
    }
}
