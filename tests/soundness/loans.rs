//! One target's image, lent to another without `unsafe`.

#![cfg_attr(not(clippy), expect(deprecated, reason = "released programs make these calls"))]

use ash_outline::{
    ash::vk,
    standalone::{Offscreen, Settings},
};

use crate::support::{RED, assert_draws_red, assert_refused, on_a_device, red_target, settings, showing};

#[test]
fn a_lent_image_outlives_its_owner_and_the_frames_that_draw_it() {
    on_a_device(|gpu| {
        let ((mut owner, list), mut borrower) = (red_target(gpu)?, Offscreen::new(gpu)?);
        owner.draw(&settings(), &list)?;
        let lent = borrower.assets().lend_texture(&owner.texture().unwrap())?;
        owner.render(&Settings::new([16, 16]), &list)?;
        assert_draws_red(&mut borrower, &showing(lent));
        drop(owner);
        let picture = borrower.render_with(&settings(), |frame| {
            frame.draw(&showing(lent))?;
            Ok(frame.renderer().assets().remove_texture(lent)?)
        })?;
        assert_eq!(picture.pixel(4, 4), RED);
        Ok(())
    });
}

#[test]
fn an_image_that_cannot_be_drawn_is_not_taken() {
    on_a_device(|gpu| {
        let ((mut owner, list), mut borrower) = (red_target(gpu)?, Offscreen::new(gpu)?);
        owner.draw(&settings(), &list)?;
        let texture = owner.texture().unwrap();
        assert_refused(owner.assets().lend_texture(&texture), "the renderer that draws it");
        on_a_device(|other| {
            assert_refused(Offscreen::new(other)?.assets().lend_texture(&texture), "another device");
            Ok(())
        });
        let mut altered = texture;
        altered.layout = vk::ImageLayout::GENERAL;
        assert_refused(borrower.assets().lend_texture(&altered), "another layout");
        drop(owner);
        assert_refused(borrower.assets().lend_texture(&texture), "dropped or resized");
        Ok(())
    });
}
