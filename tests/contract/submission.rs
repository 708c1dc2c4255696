//! Sync points, replaying a command buffer, several threads, and stereo.

use ash::vk::{Format, ImageAspectFlags as Aspects, ImageLayout as Layout, ImageUsageFlags as Usage};
use ash_outline::{Art, DrawList, Method, Pass, Renderer, SyncPoint};

use crate::{
    host::{Host, Image, Recorded},
    rig::{Config, Depth, Rig},
    schedule::passes,
    stage::*,
};

fn with_depth() -> Config {
    Config { depth: Depth::WithoutStencil(Format::D32_SFLOAT), ..Config::default() }
}

fn ready(rig: &Rig) {
    rig.depth.iter().chain([&rig.color]).for_each(|image| image.use_as(image.attachment_layout()));
}

#[test]
fn sync_points_copy_the_depth_again_unless_told_that_it_is_unchanged() {
    use SyncPoint::*;
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, with_depth()), DrawList::new());
    rig.camera.figures(&mut list, [Method::Stencil, Method::Distance]);
    for (wall_after, copies) in [(Cleared, 1), (Opaque, 2)] {
        host.begin_frame(&mut renderer);
        rig.reset(&[GROUND]);
        ready(&rig);
        let mut view = rig.view_leaving(rig.viewports[0], Image::attachment_layout);
        view.art = Art::HostBetween;
        // SAFETY: the images outlive the frame, and the command buffers are submitted in order.
        unsafe {
            let mut recording = renderer.prepare(&view, &list).unwrap();
            let steps = [
                (Cleared, Some(Pass::DepthCopy)),
                (Opaque, Some(Pass::DistanceMask)),
                (Lines, Some(Pass::DistanceCompositeBlend)),
                (Blended, None),
            ];
            for (point, next) in steps {
                recording.record_to(host.next_command_buffer(), point);
                assert_eq!(recording.next_pass(), next);
                if point == Cleared {
                    rig.draw(rig.viewports[0], &ART[..4]);
                }
                if point == wall_after {
                    rig.draw(rig.viewports[0], &[WALL]);
                } else {
                    recording.depth_changed(false);
                }
            }
            recording.finish(host.commands());
        }
        rig.expect(&painted(SIZE, &OUTLINED), "stage by stage");
        assert_eq!(passes(&mut renderer).into_iter().filter(|&pass| pass == Pass::DepthCopy).count(), copies);
    }
}

#[test]
fn a_recorded_buffer_can_be_replayed_until_its_frame_is_reported() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let (rig, mut list) = (Rig::new(&host, &mut renderer, with_depth()), DrawList::new());
    rig.camera.figures(&mut list, METHODS);
    ready(&rig);
    let recorded = Recorded::begin(&host);
    renderer.begin_frame(1, None).unwrap();
    // SAFETY: the images outlive the frame, which is never reported as completed.
    unsafe {
        let mut recording =
            renderer.prepare(&rig.view_leaving(rig.viewports[0], Image::attachment_layout), &list).unwrap();
        recording.record_through(host.commands(), Pass::Upload);
        recording.finish(recorded.buffer);
    }
    recorded.end();
    let scenes = [(&SCENERY[..], &OUTLINED[..]), (&[GROUND], &OUTLINED_ALONE), (&SCENERY, &OUTLINED)];
    for (frame, (scenery, expected)) in (2..).zip(scenes) {
        rig.reset(scenery);
        ready(&rig);
        recorded.enqueue();
        rig.expect(&painted(SIZE, expected), "a replay");

        // A larger view in between replaces the working images.
        renderer.begin_frame(frame, None).unwrap();
        let other = Rig::sized(&host, &mut renderer, with_depth(), [100 * frame as u32, 90]);
        other.reset(&[GROUND]);
        other.record(&mut renderer, &list, |_| {});
    }
    host.finish();
}

#[test]
fn threads_record_at_once_with_a_renderer_each() {
    let host = Host::new();
    let mut renderers = [(); 3].map(|()| host.try_renderer(&host.lend_bare_device()).unwrap());
    let rigs = renderers.each_mut().map(|renderer| Rig::new(&host, renderer, with_depth()));
    let mut list = DrawList::new();
    rigs[0].camera.figures(&mut list, METHODS);
    for _ in 0..2 {
        let (buffers, start) =
            (rigs.each_ref().map(|_| Recorded::begin(&host)), std::sync::Barrier::new(rigs.len()));
        std::thread::scope(|scope| {
            for ((renderer, rig), recorded) in renderers.iter_mut().zip(&rigs).zip(&buffers) {
                host.begin_frame(renderer);
                rig.reset(&SCENERY);
                let (view, buffer, list, start) =
                    (rig.view(rig.viewports[0]), recorded.buffer, &list, &start);
                scope.spawn(move || {
                    start.wait();
                    // SAFETY: the images outlive the frame, and no other thread uses this buffer's pool.
                    unsafe { Renderer::record(renderer, buffer, &view, list) }.unwrap();
                });
            }
        });
        for recorded in &buffers {
            recorded.end();
            recorded.enqueue();
        }
        host.barrier();
        let captures = rigs.each_ref().map(Rig::capture);
        host.finish();
        captures
            .into_iter()
            .for_each(|capture| _ = capture.check(&painted(SIZE, &OUTLINED), "a thread's view"));
    }
}

#[test]
fn each_eye_has_a_layer_and_a_matrix() {
    let host = Host::new();
    let mut renderer = host.renderer();
    // With a stencil, the depth is read through a view of ours.
    let mut rig = Rig::new(&host, &mut renderer, Config { depth: Depth::ReadOnly, ..Config::default() });
    let layers = |format| Image::layers::<2>(&host, format, SIZE, rig.format.samples, Usage::SAMPLED);
    let eyes = layers(rig.format.color).into_iter().zip(layers(rig.format.depth.unwrap())).zip([0, 5]);
    let mut list = DrawList::new();
    rig.camera.figures(&mut list, METHODS);
    host.begin_frame(&mut renderer);
    let mut pictures = Vec::new();
    for ((color, depth), shift) in eyes {
        let shifted = |blocks: &[Block]| {
            let mut blocks = blocks.to_vec();
            blocks[1..].iter_mut().for_each(|block| block.place[0] += shift);
            blocks
        };
        (rig.color, rig.depth) = (color, Some(depth));
        rig.reset(&shifted(&SCENERY));
        let mut view = rig.view_leaving(rig.viewports[0], |_| Layout::TRANSFER_SRC_OPTIMAL);
        view.view_projection.as_mut().unwrap()[3][0] = 2.0 * shift as f32 / SIZE[0] as f32;
        host.record(&mut renderer, &view, &list).unwrap();
        pictures.push((rig.color.read(Aspects::COLOR), painted(SIZE, &shifted(&OUTLINED))));
    }
    drop(rig);
    host.finish();
    pictures.into_iter().for_each(|(found, expected)| found.picture().assert_like(&expected, 0, "an eye"));
}
