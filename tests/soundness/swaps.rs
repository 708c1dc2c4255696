//! `mem::swap` on what a target hands out by `&mut`.

use std::mem::swap;

use ash_outline::{
    Renderer,
    standalone::{Gpu, GpuOptions, Offscreen},
};

use crate::support::{RED, assert_draws_red, assert_refused, on_a_device, red_target, settings};

type Swap = fn(&mut Renderer, &mut Renderer);
const SWAPS: [Swap; 2] = [|one, other| swap(one.assets(), other.assets()), swap];

#[test]
fn swapped_assets_and_renderers_are_refused_until_they_are_swapped_back() {
    on_a_device(|gpu| {
        let ((mut one, list), mut other) = (red_target(gpu)?, Offscreen::new(gpu)?);
        for swap in SWAPS {
            one.draw(&settings(), &list)?;
            swap(one.renderer(), other.renderer());
            assert_refused(other.render(&settings(), &list), "swapped");
            swap(one.renderer(), other.renderer());
            assert_draws_red(&mut one, &list);
        }
        Ok(())
    });
}

#[test]
fn another_renderer_frees_no_texture_that_a_frame_has_drawn() {
    on_a_device(|gpu| {
        let ((mut one, list), mut other) = (red_target(gpu)?, Offscreen::new(gpu)?);
        let (_, part) = list.parts().next().unwrap();
        let picture = one.render_with(&settings(), |frame| {
            frame.draw(&list)?;
            swap(frame.renderer().assets(), other.assets());
            other.assets().remove_texture(part.texture.unwrap())?;
            other.render_with(&settings(), |_| Ok(()))?;
            drop(other);
            Ok(())
        })?;
        assert_eq!(picture.pixel(4, 4), RED);
        Ok(())
    });
}

#[test]
fn a_frame_that_loses_its_renderer_is_not_submitted() {
    on_a_device(|gpu| {
        let ((mut one, list), mut other) = (red_target(gpu)?, Offscreen::new(gpu)?);
        let drawn = one.render_with(&settings(), |frame| {
            frame.draw(&list)?;
            swap(frame.renderer(), other.renderer());
            drop(other);
            Ok(())
        });
        assert_refused(drawn, "swapped");
        Ok(())
    });
}

#[test]
fn what_is_swapped_keeps_its_own_device_open() {
    for swap in SWAPS {
        on_a_device(|gpu| {
            let mut one = Offscreen::new(gpu)?;
            let other_gpu = Gpu::new(&GpuOptions::validated())?;
            let (mut other, list) = red_target(&other_gpu)?;
            other.draw(&settings(), &list)?;
            swap(one.renderer(), other.renderer());
            drop(other);
            // Were this the last clone, it would report the swapped objects as leaks.
            other_gpu.close()
        });
    }
}
