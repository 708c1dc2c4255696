//! Lines in the host's depth, on request.

use ash::vk::{Format, ImageAspectFlags as Aspects};
use ash_outline::{Art, Color, DrawList, Error, Method, Occlusion, Outline, SyncPoint};

use crate::{
    host::{Host, Image},
    picture::{contains, positions},
    rendered::Rendered,
    rig::{Config, Depth, Rig, Sampling},
    stage::*,
};

/// A line lies at its art, or at most its allowance of four widths in front.
#[track_caller]
fn assert_depth(rig: &Rig, found: f32, block: &Block, what: &str) {
    let is_line = [REAR.line_color, FRONT.line_color].contains(&block.color);
    let [a, b] = [if is_line { 20.0 } else { 0.1 }, -0.1].map(|ahead| rig.camera.depth(block.z - ahead));
    assert!((a.min(b)..=a.max(b)).contains(&found), "{what}: {found} is not from {a} to {b}");
}

#[test]
fn every_line_pixel_has_its_lines_depth_in_every_mode() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let reversed = Lens { reverse_z: true, perspective: true, y_up: true };
    for config in [
        Config {
            depth: Depth::WithoutStencil(Format::D32_SFLOAT),
            lens: reversed,
            split: true,
            ..Config::default()
        },
        Config { depth: Depth::Shared, sampling: Sampling::FourResolved, ..Config::default() },
    ] {
        let rig = Rig::new(&host, &mut renderer, config);
        for art in [Art::Ours, Art::HostBefore, Art::HostBetween] {
            for occlusion in [Occlusion::Depth, Occlusion::Source, Occlusion::None] {
                let mut list = DrawList::new();
                rig.camera.figures(&mut list, [Method::Distance; 2]);
                list.characters_mut()
                    .iter_mut()
                    .for_each(|it| it.outline.as_mut().unwrap().occlusion = occlusion);
                host.begin_frame(&mut renderer);
                rig.reset(if art == Art::HostBefore { &ART } else { &SCENERY });
                for &viewport in &rig.viewports {
                    [&rig.color, rig.depth.as_ref().unwrap()]
                        .iter()
                        .for_each(|it| it.use_as(it.attachment_layout()));
                    let mut view = rig.view_leaving(viewport, Image::attachment_layout);
                    (view.art, view.line_depth) = (art, true);
                    // SAFETY: the images outlive the frame.
                    unsafe {
                        let mut recording = renderer.prepare(&view, &list).unwrap();
                        recording.record_to(host.commands(), SyncPoint::Cleared);
                        if art == Art::HostBetween {
                            rig.draw(viewport, &ART);
                        }
                        recording.finish(host.commands());
                    }
                }
                let blocks = if occlusion == Occlusion::Depth { &OUTLINED } else { &OUTLINED_OVER_SCENERY };
                let what = format!("{art:?} and {occlusion:?}");
                let depths = rig.expect(&painted(SIZE, blocks), &what);
                let whole = crate::picture::rect(0, 0, SIZE[0], SIZE[1]);
                for (pixel, found) in positions(SIZE).zip(depths) {
                    let block = blocks.iter().rfind(|block| contains(block.within(whole), pixel)).unwrap();
                    assert_depth(&rig, found, block, &format!("{what} at {pixel:?} on {config:?}"));
                }
            }
        }
    }
}

#[test]
fn lines_from_ids_write_a_depth_of_any_render_size() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let config = Config { depth: Depth::WithoutStencil(Format::D32_SFLOAT), ..Config::default() };
    let rig = Rig::new(&host, &mut renderer, config);
    let styles = [REAR, FRONT].map(|figure| figure.outline(Method::Distance));
    for grid in [None, Some((SIZE.map(|side| side / 2), [0.2, -0.3]))] {
        host.begin_frame(&mut renderer);
        rig.reset(&ART);
        let rendered =
            Rendered::of_blocks(&rig, grid, &[(GROUND, 0), (REAR.art, 1), (FRONT.art, 2), (WALL, 0)]);
        rig.record(&mut renderer, &DrawList::new(), |view| {
            rendered.lend(view, &styles);
            view.line_depth = true;
        });
        let depths = rendered.depth.read(Aspects::DEPTH);
        host.finish();
        let (size, depths) = (depths.size, depths.depths());
        let probes = [
            ([4, 18], GROUND),
            ([8, 18], REAR.line()),
            ([14, 18], REAR.art),
            ([40, 48], FRONT.line()),
            ([56, 26], WALL),
            ([40, 54], GROUND),
        ];
        for ([x, y], block) in probes {
            let texel = y * size[1] / SIZE[1] * size[0] + x * size[0] / SIZE[0];
            assert_depth(&rig, depths[texel as usize], &block, &format!("at {x}, {y} on {grid:?}"));
        }
    }
}

#[test]
fn faint_and_hidden_lines_leave_the_depth_alone() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let config = Config { depth: Depth::WithoutStencil(Format::D32_SFLOAT), ..Config::default() };
    let (rig, mut list) = (Rig::new(&host, &mut renderer, config), DrawList::new());
    rig.camera.figures(&mut list, [Method::Distance; 2]);
    let [faint, xray] = list.characters_mut() else { unreachable!() };
    faint.outline = Some(Outline::distance(3.0, Color::srgb8([255, 0, 0, 100])));
    xray.outline.as_mut().unwrap().hidden_color = Some(Color::BLACK);
    host.begin_frame(&mut renderer);
    rig.reset(&ART);
    rig.record(&mut renderer, &list, |view| (view.art, view.line_depth) = (Art::HostBefore, true));
    let (picture, depths) =
        (rig.color.read(Aspects::COLOR), rig.depth.as_ref().unwrap().read(Aspects::DEPTH));
    host.finish();
    let (picture, depths) = (picture.picture(), depths.depths());
    for ([x, y], block) in [([8, 18], GROUND), ([56, 26], WALL)] {
        assert_ne!(picture.at([x, y]), crate::picture::opaque(block.color), "no line at {x}, {y}");
        assert_eq!(depths[(y * SIZE[0] as i32 + x) as usize], rig.camera.depth(block.z));
    }
}

#[test]
fn it_needs_a_depth_that_we_may_write() {
    let host = Host::new();
    let mut renderer = host.renderer();
    host.begin_frame(&mut renderer);
    for depth in [Depth::Absent, Depth::ReadOnly] {
        let rig = Rig::new(&host, &mut renderer, Config { depth, ..Config::default() });
        rig.reset(&ART);
        let mut view = rig.view(rig.viewports[0]);
        view.line_depth = true;
        let error = host.record(&mut renderer, &view, &DrawList::new()).err();
        assert!(matches!(&error, Some(Error::Invalid(text)) if text.contains("depth_writes")), "{error:?}");
    }
    host.finish();
}
