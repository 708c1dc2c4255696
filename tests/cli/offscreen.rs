//! `standalone`, through its public API.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use ash_outline::{
    Character, Color, DrawList, Encoding, Outline, Part, TextureData,
    ash::vk,
    standalone::{Error, Gpu, GpuOptions, Offscreen, Settings},
};

use crate::support::{ART, BLUE, CLEAR, RED};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Gives `test` a list with an outlined square from 8 to 16, and checks for leaks afterwards.
fn with_square(test: impl FnOnce(&mut Offscreen, &DrawList)) {
    let gpu = Gpu::new(&GpuOptions::validated()).unwrap();
    let mut offscreen = Offscreen::new(&gpu).unwrap();
    let texture = offscreen.assets().add_texture(&TextureData::new([8, 8], &ART.repeat(64))).unwrap();
    let mut list = DrawList::new();
    let square = list.add_character(Character::outlined(Outline::distance(3.0, Color::srgb8(RED))));
    list.add_part(square, Part::sprite(texture).at([8.0, 8.0, 0.0]));
    test(&mut offscreen, &list);
    drop(offscreen);
    gpu.close().unwrap();
}

#[test]
fn pictures_come_back_in_order_while_the_target_changes() {
    with_square(|offscreen, list| {
        for step in 0..5 {
            let mut settings = Settings::new([24 + step, 24]);
            settings.samples = [1, 4][step as usize % 2];
            settings.encoding = if step < 4 { Encoding::Linear } else { Encoding::Gamma };
            offscreen.submit(&settings, list).unwrap();
        }
        assert_eq!(offscreen.render(&Settings::new([9, 9]), list).unwrap().size(), [9, 9]);
        for step in 0..5 {
            let picture = offscreen.collect().unwrap().unwrap();
            assert_eq!(
                (picture.size(), picture.pixel(6, 12), picture.pixel(12, 12)),
                ([24 + step, 24], RED, ART)
            );
        }
        assert_eq!(offscreen.collect(), Ok(None));
    });
}

#[test]
fn steady_frames_allocate_nothing_and_are_each_reported_once() {
    with_square(|offscreen, list| {
        let (mut reported, mut warm) = (Vec::with_capacity(20), None);
        for frame in 0..20 {
            if frame == 10 {
                warm = Some((ALLOCATIONS.get(), offscreen.memory().reserved));
            }
            offscreen.draw(&Settings::new([24, 24]), list).unwrap();
            reported.extend(offscreen.reports().map(|report| report.timings.frame()));
        }
        assert_eq!(Some((ALLOCATIONS.get(), offscreen.memory().reserved)), warm);
        offscreen.wait().unwrap();
        reported.extend(offscreen.reports().map(|report| report.timings.frame()));
        assert_eq!(reported, Vec::from_iter(1..=20));
    });
}

#[test]
fn viewports_share_a_frame() {
    with_square(|offscreen, list| {
        let mut settings = Settings::new([72, 24]);
        settings.background = Color::srgb8(BLUE);
        let third = |x| vk::Rect2D {
            offset: vk::Offset2D { x, y: 0 },
            extent: vk::Extent2D { width: 24, height: 24 },
        };
        let picture = offscreen.render_with(&settings, |frame| {
            frame.draw_in(third(0), &settings, list)?;
            frame.draw_in(third(48), &settings, list)
        });
        let picture = picture.unwrap();
        assert_eq!([0, 6, 30, 48, 54, 60].map(|x| picture.pixel(x, 12)), [BLUE, RED, CLEAR, BLUE, RED, ART]);
    });
}

#[test]
fn a_refused_frame_leaves_it_working() {
    with_square(|offscreen, list| {
        let good = Settings::new([24, 24]);
        let mut bad = [Settings::new([0, 24]), Settings::new([24, 1 << 20]), good, good];
        (bad[2].samples, bad[3].scale) = (3, f32::NAN);
        for settings in bad {
            assert!(matches!(offscreen.render(&settings, list), Err(Error::Renderer(_))), "{settings:?}");
        }
        assert_eq!(offscreen.render(&good, list).unwrap().pixel(6, 12), RED);
    });
}

#[test]
fn a_synchronisation_hazard_fails_the_frame() {
    with_square(|offscreen, _| {
        let device = offscreen.gpu().device().clone();
        let result = offscreen.draw_with(&Settings::new([8, 8]), |frame| {
            let (cmd, image, layout) = (frame.command_buffer(), frame.view().color, vk::ImageLayout::GENERAL);
            let all = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
            let all = all.level_count(1).layer_count(1);
            let change = |from, to| {
                let barrier = vk::ImageMemoryBarrier::default().image(image.image).subresource_range(all);
                let (barrier, stage) =
                    ([barrier.old_layout(from).new_layout(to)], vk::PipelineStageFlags::ALL_COMMANDS);
                // SAFETY: the image is in layout `from`. The access masks are missing on purpose.
                unsafe {
                    device.cmd_pipeline_barrier(cmd, stage, stage, Default::default(), &[], &[], &barrier)
                };
            };
            change(image.entry_layout, layout);
            // SAFETY: the image is in that layout, and nothing reads the result.
            unsafe { device.cmd_clear_color_image(cmd, image.image, layout, &Default::default(), &[all]) };
            change(layout, image.exit_layout);
            Ok(())
        });
        assert!(
            matches!(&result, Err(Error::Validation(errors)) if errors[0].contains("_AFTER_")),
            "{result:?}"
        );
    });
}
