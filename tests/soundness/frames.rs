//! Frame numbers and the queue.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ash_outline::ash::vk;

use crate::support::{RED, assert_draws_red, assert_refused, on_a_device, red_target, settings};

#[test]
fn a_frame_cannot_be_completed_before_it_has_been_waited_for() {
    on_a_device(|gpu| {
        let (mut offscreen, list) = red_target(gpu)?;
        let picture = offscreen.render_with(&settings(), |frame| {
            frame.draw(&list)?;
            assert_refused(frame.renderer().complete_frames(u64::MAX), "not waited for frame 1");
            assert_refused(frame.renderer().begin_frame(9, Some(8)), "frames itself");
            Ok(())
        })?;
        assert_eq!(picture.pixel(4, 4), RED);

        offscreen.draw(&settings(), &list)?;
        assert_refused(offscreen.renderer().complete_frames(2), "not waited for frame 2");
        offscreen.renderer().complete_frames(1)?;
        offscreen.wait()?;
        offscreen.renderer().complete_frames(u64::MAX)?;
        assert_draws_red(&mut offscreen, &list);
        Ok(())
    });
}

#[test]
fn nothing_is_drawn_from_the_uploads_of_a_frame_that_panicked() {
    on_a_device(|gpu| {
        let (mut offscreen, list) = red_target(gpu)?;
        let frame = || offscreen.draw_with(&settings(), |frame| panic!("after {:?}", frame.draw(&list)));
        assert!(catch_unwind(AssertUnwindSafe(frame)).is_err());
        assert_refused(offscreen.render(&settings(), &list), "abandoned");
        assert_eq!(offscreen.texture(), None);
        Ok(())
    });
}

#[test]
fn writing_through_the_guard_leaves_the_queue_alone() {
    on_a_device(|gpu| {
        let queue = std::mem::replace(&mut *gpu.queue(), vk::Queue::null());
        assert_eq!(*gpu.queue(), queue);
        *gpu.queue() = vk::Queue::null();
        let (mut offscreen, list) = red_target(gpu)?;
        assert_draws_red(&mut offscreen, &list);
        Ok(())
    });
}
