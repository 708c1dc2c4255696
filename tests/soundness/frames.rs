//! Abandoned frames, and the queue.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ash_outline::ash::vk;

use crate::support::{assert_draws_red, assert_refused, on_a_device, red_target, settings};

#[test]
fn nothing_is_drawn_from_the_uploads_of_a_frame_that_panicked() {
    on_a_device(|gpu| {
        let (mut offscreen, list) = red_target(gpu)?;
        let frame = || offscreen.draw_with(&settings(), |frame| panic!("after {:?}", frame.draw(&list)));
        assert!(catch_unwind(AssertUnwindSafe(frame)).is_err());
        assert_refused(offscreen.render(&settings(), &list), "abandoned");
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
