//! Devices that have less than the one under test.

use ash::vk::Format;
use ash_outline::{
    Attachment, Character, Color, DrawList, Error, Geometry, Method, Outline, Part, Pass, PassTiming,
};

use crate::{
    assets::{Swatch, untinted},
    host::Host,
    loader::{Disguise, SMALLEST_IMAGE_LIMIT, TICKS_PER_STAMP, spy},
    rig::{Config, Depth, Rig},
    stage::*,
    ways,
};

fn timings_with(timestamp_bits: Option<u32>) -> Vec<PassTiming> {
    let host = Host::disguised(Disguise { timestamp_bits, ..Disguise::default() });
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, Config::default()), DrawList::new());
    rig.camera.figures(&mut list, METHODS);
    host.begin_frame(&mut renderer);
    rig.reset(&[GROUND]);
    rig.record(&mut renderer, &list, |_| {});
    rig.expect(&painted(SIZE, &OUTLINED_ALONE), "the timed frame");
    host.begin_frame(&mut renderer);
    let passes = renderer.timings()[0].passes().to_vec();
    assert!(passes.iter().any(|timing| timing.pass == Pass::StencilMark && timing.draws == 1), "{passes:?}");
    passes
}

#[test]
fn without_timestamps_passes_are_listed_untimed() {
    assert!(timings_with(Some(0)).iter().all(|timing| timing.gpu_us.is_none() && timing.start_us.is_none()));
    assert!(!spy(|spy| spy.calls()).contains_key("vkCreateQueryPool"));
}

#[test]
fn a_36_bit_counter_may_wrap_in_mid_frame() {
    let each = TICKS_PER_STAMP as f64 / 1000.0;
    for (timing, index) in timings_with(Some(36)).into_iter().zip(0..) {
        assert_eq!((timing.start_us, timing.gpu_us), (Some(f64::from(index) * each), Some(each)));
    }
}

/// The renderer prefers floats, so these are hidden wherever the real device has their 24-bit partner.
#[test]
fn the_24_bit_depth_formats_alone_are_enough() {
    let pairs = [
        [Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT],
        [Format::X8_D24_UNORM_PACK32, Format::D32_SFLOAT],
    ];
    let host = Host::new();
    let kept = pairs.map(|pair| host.depth_format(pair));
    drop(host);
    let missing_formats = pairs.into_iter().flatten().filter(|format| !kept.contains(format)).collect();
    let host = Host::disguised(Disguise { missing_formats, ..Disguise::default() });
    let mut renderer = host.renderer();
    let config = Config { depth: Depth::WithoutStencil(Format::D16_UNORM), ..Config::default() };
    ways::all(&Rig::new(&host, &mut renderer, config), &mut renderer);

    // A mask of 24-bit fractions rounds the other way in its upper half, so specks in front take the lower ids.
    let (rig, mut list) = (Rig::new(&host, &mut renderer, Config::default()), DrawList::new());
    rig.camera.figures(&mut list, [Method::Distance; 2]);
    for _ in 0..40_000 {
        let speck = list.add_character(Character::outlined(Outline::distance(1.0, Color::BLACK)));
        list.add_part(speck, Part::new(Geometry::Sprite).at([-900.0, 0.0, -90.0]));
    }
    host.begin_frame(&mut renderer);
    rig.reset(&[GROUND]);
    // SAFETY: the images outlive the frame.
    let used = unsafe {
        let mut recording = renderer.prepare(&rig.view(rig.viewports[0]), &list).unwrap();
        recording.record_through(host.commands(), Pass::KeyColor);
        [Attachment::DepthStencil, Attachment::Mask].map(|image| recording.inspect(image).unwrap().format)
    };
    rig.expect(&painted(SIZE, &OUTLINED_ALONE), "lines with high ids");
    assert_eq!(used, kept);
}

#[test]
fn the_minimum_limits_are_enough_and_what_exceeds_them_is_refused() {
    let host = Host::disguised(Disguise { minimum_limits: true, ..Disguise::default() });
    let mut renderer = host.renderer();
    let rig = Rig::new(&host, &mut renderer, Config { depth: Depth::Shared, ..Config::default() });
    ways::all(&rig, &mut renderer);

    let too_wide = renderer.assets().add_texture(&Swatch::new([SMALLEST_IMAGE_LIMIT + 1, 1], 0).data());
    assert!(matches!(too_wide, Err(Error::Limit { limit: 4096, .. })), "{too_wide:?}");

    // The atlas fills up, and the last of these gets an image of its own.
    let (mut list, mesh) =
        (DrawList::new(), renderer.assets().add_mesh(&unit_square(), &SQUARE_INDICES).unwrap());
    let wide = Rig::sized(&host, &mut renderer, rig.config, [SMALLEST_IMAGE_LIMIT, 56]);
    for figure in [REAR, FRONT] {
        let (swatch, mut part) = (Swatch::new([2047; 2], figure.art.color), Part::new(Geometry::Mesh(mesh)));
        let mut data = swatch.data();
        data.mipmaps = false;
        part.texture = Some(renderer.assets().add_texture(&data).unwrap());
        figure.add(&mut list, Method::Stencil, untinted(&wide.camera, part, figure.art));
    }
    host.begin_frame(&mut renderer);
    wide.reset(&SCENERY);
    wide.record(&mut renderer, &list, |_| {});
    wide.expect(&painted(wide.camera.size, &OUTLINED), "the widest target");

    // The mask's guard band does not fit beside a target that wide.
    list.clear();
    let across = Block { place: [-9, 9, 5000, 9], ..FRONT.art };
    FRONT.add(&mut list, Method::Distance, wide.camera.solid(Geometry::Mesh(mesh), across));
    let refused = host.record(&mut renderer, &wide.view(wide.viewports[0]), &list);
    assert!(matches!(refused, Err(Error::Limit { limit: 4096, .. })), "{refused:?}");
}
