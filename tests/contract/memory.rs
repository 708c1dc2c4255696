//! The host's own memory and allocation callbacks, and how much a view takes.

use ash::vk::{self, Format, ImageAspectFlags as Aspects, ImageLayout as Layout};
use ash_outline::{
    Art, Bounds, Character, Color, DrawList, Error, Geometry, HostImage, HostMemory, IdImage, KeyColor,
    Outline, Pass, View,
};
use glam::Vec2;

use crate::{
    heap,
    host::{Arena, Host},
    loader::spy,
    picture::rect,
    rendered::Rendered,
    rig::{Config, Depth, Rig, Sampling},
    schedule::{mixed, passes},
    stage::*,
    ways,
};

const WRITTEN: Depth = Depth::WithoutStencil(Format::D32_SFLOAT);

#[test]
fn a_view_in_the_hosts_memory_draws_the_same_and_allocates_none() {
    let host = Host::new();
    for (depth, sampling) in [(WRITTEN, Sampling::One), (Depth::ReadOnly, Sampling::FourResolved)] {
        let mut renderer = host.renderer();
        let rig =
            Rig::new(&host, &mut renderer, Config { depth, sampling, split: true, ..Config::default() });
        let (list, key) = (mixed(&rig.camera), KeyColor::new(Some(Color::hex(GROUND.color)), Color::BLACK));
        let pictures = [true, true, false].map(|lends| {
            host.begin_frame(&mut renderer);
            rig.reset(&SCENERY);
            let views = rig.viewports.iter().map(|&viewport| {
                let mut view = rig.view(viewport);
                view.key_color = Some(key);
                view
            });
            let views: Vec<_> = views.collect();
            // The later viewport needs more, and both use the same memory.
            let arena = Arena::new(&host, renderer.memory_needs(&views[1], &list).unwrap());
            for mut view in views {
                view.memory = lends.then_some(arena.lent);
                if lends {
                    arena.scribble();
                }
                host.record(&mut renderer, &view, &list).unwrap();
            }
            let held = renderer.memory();
            assert_eq!(held.attachments + held.distance_scratch == 0, lends);
            let capture = rig.capture();
            drop(arena);
            host.finish();
            capture.color.picture()
        });
        pictures[..2].iter().for_each(|lent| lent.assert_like(&pictures[2], 0, "in the host's memory"));
    }
}

#[test]
fn memory_that_does_not_fit_is_refused_and_a_steady_frame_leaves_the_heap_alone() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, Config::default()), DrawList::new());
    rig.camera.figures(&mut list, METHODS);
    rig.reset(&[GROUND]);
    let view = rig.view(rig.viewports[0]);
    let needs = renderer.memory_needs(&view, &list).unwrap();
    let arena = Arena::new(&host, needs);
    host.begin_frame(&mut renderer);
    let mut refusal = |spoil: fn(&mut HostMemory)| {
        let (mut view, commands) = (view, spy(|spy| spy.commands));
        spoil(view.memory.insert(arena.lent));
        let error = host.record(&mut renderer, &view, &list).unwrap_err();
        assert_eq!(spy(|spy| spy.commands), commands);
        error
    };
    assert!(matches!(refusal(|it| it.size -= 1), Error::Limit { value, .. } if value == needs.size));
    assert!(matches!(refusal(|it| it.size = 0), Error::Limit { value, .. } if value == needs.size));
    assert!(matches!(refusal(|it| it.memory = vk::DeviceMemory::null()), Error::NullHandle(_)));
    assert!(refusal(|it| it.memory_type = 40).to_string().contains("type 40"));
    assert!(refusal(|it| it.offset = 1).to_string().contains("offset 1"));
    host.record(&mut renderer, &view, &list).unwrap();

    let allocations = [(); 8].map(|()| {
        host.submit(0);
        rig.reset(&[GROUND]);
        let before = heap::so_far().allocations;
        host.begin_frame(&mut renderer);
        let mut view = rig.view(rig.viewports[0]);
        assert_eq!(renderer.memory_needs(&view, &list).unwrap().size, needs.size);
        view.memory = Some(arena.lent);
        host.record(&mut renderer, &view, &list).unwrap();
        heap::so_far().allocations - before
    });
    assert_eq!(allocations[6..], [0; 2]);
    rig.expect(&painted(SIZE, &OUTLINED_ALONE), "after the refusals");
}

#[test]
fn lines_from_an_id_image_take_sixteen_bytes_a_pixel_in_all() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let unmade = HostImage::new(vk::Image::null(), vk::ImageView::null(), Layout::GENERAL);
    let mut faults = Vec::new();
    for size in [[1280, 720], [1366, 768], [1920, 1080], [3840, 2160]] {
        let plain = Outline::distance(4.0, Color::WHITE);
        let mut costly = Outline::distance((size[1] / 20 - 1) as f32, Color::srgb8([255, 0, 0, 128]));
        (costly.hidden_color, costly.hidden_fill, costly.effect) =
            (Some(Color::BLACK), Some(Color::BLACK), 1);
        let camera = Camera { lens: Lens { perspective: true, ..Lens::default() }, size };
        for (depth, is_solid) in
            [(Depth::Absent, false), (Depth::ReadOnly, false), (WRITTEN, true), (Depth::Shared, true)]
        {
            let target = renderer.add_target(&Config { depth, ..Config::default() }.format(&host)).unwrap();
            for (styles, is_half) in
                [([plain; 2], false), ([plain; 2], true), ([costly; 2], false), ([costly; 2], true)]
            {
                let mut view = View::new(target, size, unmade);
                view.depth = (depth != Depth::Absent).then_some(unmade);
                view.view_projection = is_solid.then(|| camera.matrix());
                view.render_size = (is_half && depth != Depth::Shared).then(|| size.map(|side| side / 2));
                view.ids = Some(IdImage::new(unmade, Format::R32_UINT, &styles));
                let bytes = renderer.memory_needs(&view, &DrawList::new()).unwrap().size;
                let what = format!("{size:?}, {depth:?}, width {}, half {is_half}", styles[0].width);
                let each = bytes as f64 / f64::from(size[0] * size[1]);
                println!("{what}: {each:.2} bytes a pixel");
                faults.extend((!(1.0..=16.0).contains(&each)).then(|| format!("{what}: {each}")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn one_small_object_takes_little_memory_on_a_large_target() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let unmade = HostImage::new(vk::Image::null(), vk::ImageView::null(), Layout::GENERAL);
    let camera = Camera { lens: Lens { perspective: true, ..Lens::default() }, size: [1920, 1080] };
    let styles = [Outline::distance(4.0, Color::WHITE)];
    let mut list = DrawList::new();
    let character = list.add_character(Character::outlined(styles[0]));
    let cube = Geometry::HostSurface(Bounds::new([0.0; 3], [1.0; 3]));
    list.add_part(character, camera.solid(cube, Block { place: [900, 500, 200, 200], ..FRONT.art }));
    for (depth, sampling) in
        [(WRITTEN, Sampling::One), (Depth::ReadOnly, Sampling::One), (Depth::ReadOnly, Sampling::Four)]
    {
        let target =
            renderer.add_target(&Config { depth, sampling, ..Config::default() }.format(&host)).unwrap();
        let mut view = View::new(target, camera.size, unmade);
        (view.depth, view.view_projection, view.art) = (Some(unmade), Some(camera.matrix()), Art::HostBefore);
        let surface = renderer.memory_needs(&view, &list).unwrap().size;
        let ids = view.ids.insert(IdImage::new(unmade, Format::R32_UINT, &styles));
        ids.bounds = Some(rect(900, 500, 200, 200));
        let ids = renderer.memory_needs(&view, &DrawList::new()).unwrap().size;
        println!("{depth:?}, {sampling:?}: {surface} bytes for a HostSurface, and {ids} for ids with bounds");
        assert!([surface, ids].iter().all(|bytes| (100_000..8_000_000).contains(bytes)), "{surface}, {ids}");
    }
}

#[test]
fn two_lines_at_4k_reserve_sixteen_bytes_a_pixel_in_all() {
    let host = Host::new();
    let (size, styles) = ([3840, 2160], [Outline::default(); 2]);
    let mut lent = host.lend_device();
    lent.debug_utils = false;
    spy(|spy| spy.hollow = true);
    for depth in [Depth::Absent, WRITTEN] {
        let mut renderer = host.try_renderer(&lent).unwrap();
        let rig = Rig::sized(&host, &mut renderer, Config { depth, ..Config::default() }, size);
        let ids = crate::host::Image::new(
            &host,
            Format::R8_UINT,
            size,
            rig.format.samples,
            vk::ImageUsageFlags::SAMPLED,
        );
        let mut view = rig.view(rig.viewports[0]);
        view.ids = Some(IdImage::new(ids.lend(Layout::GENERAL), ids.format, &styles));
        view.depth.iter_mut().for_each(|depth| depth.entry_layout = Layout::GENERAL);
        host.begin_frame(&mut renderer);
        // SAFETY: nothing is recorded.
        drop(unsafe { renderer.prepare(&view, &DrawList::new()) }.unwrap());
        let bytes = spy(|spy| spy.device_bytes());
        println!("{depth:?}: {bytes} bytes");
        // A device with memory types of its own for the CPU takes one more block.
        assert!(bytes <= 16 * 3840 * 2160 + (4 << 20), "{bytes} with {depth:?}");
    }
}

#[test]
fn strips_leave_no_seam() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let lens = Lens { perspective: true, ..Lens::default() };
    let rig =
        Rig::sized(&host, &mut renderer, Config { depth: WRITTEN, lens, ..Config::default() }, [400, 531]);
    // A chain of balls down the picture, before and behind a post.
    let scene = |place: Vec2| {
        let balls = (0..14).filter_map(|index| {
            let centre = Vec2::new(200.0 + 31.0 * (index % 3) as f32, 39.3 * index as f32);
            let rise = 17.0 * 17.0 - place.distance_squared(centre);
            (rise > 0.0).then(|| (index % 3 + 1, 30.0 * (index % 4) as f32 - 40.0 - rise.sqrt()))
        });
        let scenery = (0, if (place.x - 222.0).abs() < 9.0 { 0.0 } else { GROUND.z });
        balls.chain([scenery]).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    };
    let mut styles = [(5.0, 0xff0000), (22.0, 0x0000ff), (9.5, 0xffffff)]
        .map(|(width, rgb)| Outline::distance(width, Color::hex(rgb)));
    (styles[0].offset, styles[1].softness) = ([3.0, -9.0], 0.7);
    for grid in [None, Some(([200, 266], [0.3, -0.2]))] {
        // A view that writes the lines' depth is searched as a whole.
        let [(striped, strips), (whole, one)] = [false, true].map(|line_depth| {
            host.begin_frame(&mut renderer);
            rig.reset(&[GROUND]);
            let (rendered, mut view) = (Rendered::new(&rig, grid, scene), rig.view(rig.viewports[0]));
            rendered.lend(&mut view, &styles);
            view.line_depth = line_depth;
            let arena = Arena::new(&host, renderer.memory_needs(&view, &DrawList::new()).unwrap());
            view.memory = Some(arena.lent);
            arena.scribble();
            host.record(&mut renderer, &view, &DrawList::new()).unwrap();
            let picture = rig.color.read(Aspects::COLOR);
            host.finish();
            (
                picture.picture(),
                passes(&mut renderer).into_iter().filter(|&pass| pass == Pass::DistanceSearch).count(),
            )
        });
        assert!(strips >= 3 && one == 1, "{strips} and {one} strips");
        assert!(whole.pixels.iter().filter(|&&pixel| pixel == [255; 4]).count() > 1000);
        striped.assert_like(&whole, 0, &format!("strips on {grid:?}"));
    }
}

#[test]
fn every_object_has_the_hosts_allocation_callbacks() {
    const USER_DATA: usize = 0x5eed;
    let host = Host::new();
    spy(|spy| spy.callbacks = Some(USER_DATA));
    let mut renderer = {
        // The loader checks them, and keeps them from the driver.
        let callbacks =
            vk::AllocationCallbacks::default().user_data(std::ptr::without_provenance_mut(USER_DATA));
        let mut lent = host.lend_device();
        lent.allocation_callbacks = Some(&callbacks);
        host.try_renderer(&lent).unwrap()
    };
    ways::we_draw_everything(&Rig::new(&host, &mut renderer, Config::default()), &mut renderer);
    assert!(spy(|spy| spy.calls().contains_key("vkAllocateMemory")));
    drop(renderer);
    host.finish();
}
