//! `mem::swap` on the assets that a target hands out by `&mut`.

use std::mem::swap;

use ash_outline::standalone::{Gpu, GpuOptions, Offscreen};

use crate::support::{RED, assert_draws_red, assert_refused, on_a_device, red_target, settings};

#[test]
fn swapped_assets_are_refused_until_they_are_swapped_back() {
    on_a_device(|gpu| {
        let ((mut one, list), mut other) = (red_target(gpu)?, Offscreen::new(gpu)?);
        one.draw(&settings(), &list)?;
        swap(one.assets(), other.assets());
        assert_refused(other.render(&settings(), &list), "swapped");
        swap(one.assets(), other.assets());
        assert_draws_red(&mut one, &list);
        Ok(())
    });
}

#[test]
fn another_renderer_frees_no_texture_that_a_frame_has_drawn() {
    on_a_device(|gpu| {
        let ((mut one, list), mut other) = (red_target(gpu)?, Offscreen::new(gpu)?);
        let (_, part) = list.parts().next().unwrap();
        one.submit(&settings(), &list)?;
        swap(one.assets(), other.assets());
        other.assets().remove_texture(part.texture.unwrap())?;
        other.render_with(&settings(), |_| Ok(()))?;
        drop(other);
        assert_eq!(one.collect()?.unwrap().pixel(4, 4), RED);
        Ok(())
    });
}

#[test]
fn swapped_assets_may_outlive_their_device() {
    on_a_device(|gpu| {
        let mut one = Offscreen::new(gpu)?;
        let other_gpu = Gpu::new(&GpuOptions::validated())?;
        let (mut other, list) = red_target(&other_gpu)?;
        other.draw(&settings(), &list)?;
        swap(one.assets(), other.assets());
        drop(other);
        other_gpu.close()?;
        assert_refused(one.render(&settings(), &list), "swapped");
        Ok(())
    });
}
