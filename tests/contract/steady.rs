//! What frames allocate: nothing when they are alike, and no more over time when they are not.

use ash_outline::{Color, DrawList, Geometry, KeyColor, Part, Renderer};

use crate::{
    assets::{Swatch, padded_square, untinted},
    heap,
    host::Host,
    loader::spy,
    rig::{Config, Depth, Rig},
    stage::*,
    ways::Loan,
};

fn key_color() -> KeyColor {
    KeyColor::new(Some(Color::hex(GROUND.color)), Color::BLACK)
}

#[test]
fn a_steady_frame_with_all_three_methods_allocates_nothing() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let rig =
        Rig::new(&host, &mut renderer, Config { depth: Depth::ReadOnly, split: true, ..Config::default() });
    let (loan, mut list) = (Loan::new(&host, &mut renderer, 0), DrawList::new());
    let mut run = |frames| {
        let mut allocations = 0;
        for _ in 0..frames {
            host.submit(3);
            rig.reset(&SCENERY);
            let before = heap::so_far().allocations;
            loan.figures(&rig.camera, &mut list, METHODS);
            host.begin_frame(&mut renderer);
            rig.record(&mut renderer, &list, |view| view.key_color = Some(key_color()));
            assert!(renderer.memory().reserved > 0);
            allocations += heap::so_far().allocations - before;
        }
        // These three hold no memory of ours, and are made anew because the host's handles may recur.
        let mut calls = spy(|spy| spy.calls());
        calls.retain(|name, _| {
            !["vkAllocateDescriptorSets", "vkCreateFramebuffer", "vkCreateImageView"].contains(name)
        });
        (allocations, calls)
    };
    let (warming_up, calls) = run(12);
    assert!(warming_up > 0, "the heap is not being counted");
    // Long enough for working images to be considered for trimming twice.
    assert_eq!(run(250), (0, calls));
    rig.expect(&painted(SIZE, &OUTLINED).keyed(GROUND.color, 1, 0x000000), "the last frame");
}

/// One size and target, for a few frames of changing methods and assets. The last is checked.
fn stretch(
    host: &Host,
    renderer: &mut Renderer,
    random: &mut fastrand::Rng,
    parts: &mut [Part; 2],
    frames: u32,
) {
    let config = Config { depth: [Depth::Absent, Depth::Shared][random.usize(..2)], ..Config::default() };
    let rig = Rig::sized(host, renderer, config, [random.u32(64..140), random.u32(52..80)]);
    let (mut list, mut keyed) = (DrawList::new(), false);
    rig.reset(&[GROUND]);
    for _ in 0..frames {
        host.submit(random.usize(..3));
        host.begin_frame(renderer);
        list.clear();
        let method = METHODS[usize::from(random.u8(..4) == 0)];
        for (figure, part) in [REAR, FRONT].into_iter().zip(&mut *parts) {
            if random.u8(..16) == 0 {
                replace_assets(renderer, random, part, figure.art.color);
            }
            figure.add(&mut list, method, untinted(&rig.camera, *part, figure.art));
        }
        keyed = random.u8(..4) == 0;
        rig.record(renderer, &list, |view| {
            (view.clear, view.key_color) = (Some(Color::hex(GROUND.color)), keyed.then(key_color));
        });
    }
    let expected = painted(rig.camera.size, &OUTLINED_ALONE);
    let expected = if keyed { expected.keyed(GROUND.color, 1, 0x000000) } else { expected };
    rig.expect(&expected, &format!("frame {}", host.frame()));
}

fn replace_assets(renderer: &mut Renderer, random: &mut fastrand::Rng, part: &mut Part, color: u32) {
    let size = if random.u8(..8) == 0 { [2100, 2] } else { [random.u32(1..60), random.u32(1..60)] };
    let (assets, vertices) = (renderer.assets(), padded_square(random.usize(4..300)));
    match (part.texture, part.geometry) {
        (Some(texture), Geometry::Mesh(mesh)) if random.bool() => {
            assets.replace_texture(texture, &Swatch::new(size, color).data()).unwrap();
            assets.replace_mesh(mesh, &vertices, &SQUARE_INDICES).unwrap();
        }
        old => {
            if let (Some(texture), Geometry::Mesh(mesh)) = old {
                assets.remove_texture(texture).and(assets.remove_mesh(mesh)).unwrap();
            }
            part.texture = Some(assets.add_texture(&Swatch::new(size, color).data()).unwrap());
            part.geometry = Geometry::Mesh(assets.add_mesh(&vertices, &SQUARE_INDICES).unwrap());
        }
    }
}

#[test]
fn memory_stays_flat_over_ten_thousand_changing_frames() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (mut random, mut parts) = (fastrand::Rng::with_seed(7), [Part::new(Geometry::Sprite); 2]);
    for (figure, part) in [REAR, FRONT].into_iter().zip(&mut parts) {
        replace_assets(&mut renderer, &mut random, part, figure.art.color);
    }
    // The allocator's table doubles once, at a moment that its hashing decides. Many images at once get that done.
    let mut add = |_| renderer.assets().add_texture(&Swatch::new([2100, 1], 0).data()).unwrap();
    let many: Vec<_> = (0..64).map(&mut add).collect();
    stretch(&host, &mut renderer, &mut random, &mut parts, 1);
    many.into_iter().for_each(|texture| renderer.assets().remove_texture(texture).unwrap());
    // The peaks of heap bytes, device bytes and Vulkan objects, in each fifth of the run.
    let peaks = [(); 5].map(|()| {
        (0..100).fold([0; 3], |peak: [i64; 3], _| {
            stretch(&host, &mut renderer, &mut random, &mut parts, 20);
            renderer.complete_frames(host.frame() - 1).unwrap();
            let (device_bytes, objects) = spy(|spy| (spy.device_bytes(), spy.live_objects()));
            assert_eq!(renderer.memory().reserved, device_bytes);
            let now = [heap::so_far().bytes, device_bytes as i64, objects as i64];
            std::array::from_fn(|index| peak[index].max(now[index]))
        })
    });
    println!("{peaks:?}");
    // A byte lost in each frame would show, and so would an object lost in every thousandth.
    for (index, slack) in [4096, 0, 4].into_iter().enumerate() {
        assert!(peaks[4][index] <= peaks[0][index].max(peaks[1][index]) + slack, "{peaks:?}");
    }
}
