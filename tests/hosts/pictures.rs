//! Each host's picture, held against the same picture without lines.

use std::ops::Range;

use anyhow::Result;
use image::RgbaImage;

use crate::run::{Pictures, host};

/// How many pixels of a piece of a row have this colour.
pub fn count(picture: &RgbaImage, xs: Range<u32>, y: u32, rgb: u32) -> usize {
    let wanted = (rgb << 8 | 0xff).to_be_bytes();
    xs.filter(|&x| picture[(x, y)].0.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 2))
        .count()
}

impl Pictures {
    /// The row crosses a line of this width, give or take its two smooth edges, and only with lines on.
    #[track_caller]
    pub fn crosses(&self, xs: Range<u32>, y: u32, rgb: u32, width: usize) {
        let solid = count(&self.outlined, xs.clone(), y, rgb);
        assert!((width.saturating_sub(2).max(1)..=width + 1).contains(&solid), "{solid} pixels of {rgb:06x}");
        assert_eq!(count(&self.bare, xs, y, rgb), 0, "the art alone would pass for a line");
    }

    #[track_caller]
    pub fn untouched(&self, xs: Range<u32>, ys: Range<u32>) {
        for at in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
            assert_eq!(self.outlined[at], self.bare[at], "at {at:?}");
        }
    }

    /// How much the lines add to a pixel's green.
    fn brightening(&self, x: u32, y: u32) -> i32 {
        i32::from(self.outlined[(x, y)][1]) - i32::from(self.bare[(x, y)][1])
    }
}

#[test]
fn the_ash_engine_gets_lines_between_its_own_passes() -> Result<()> {
    let pictures = host("ash")?;
    let (toadstool, caterpillar, sunflower) = (0x6b2737, 0x3b2a63, 0x24503a);
    // The lent mesh, by the stencil method, with no line where the cap meets the stalk.
    pictures.crosses(40..70, 205, toadstool, 4);
    pictures.crosses(195..225, 205, toadstool, 4);
    pictures.untouched(100..165, 225..270);
    // Posed vertices, whose line passes in front of the toadstool.
    pictures.crosses(338..365, 303, caterpillar, 6);
    assert_eq!(count(&pictures.outlined, 142..143, 318, caterpillar), 1);
    pictures.untouched(150..222, 336..348);
    // The flower's head, 48 pixels downwind of where its vertices are.
    pictures.crosses(415..445, 125, sunflower, 6);
    pictures.crosses(548..580, 125, sunflower, 6);
    pictures.untouched(455..540, 95..160);
    // Both sides of its stem show between the fence's rails, and not on them.
    pictures.crosses(434..448, 316, sunflower, 6);
    pictures.crosses(448..470, 316, sunflower, 6);
    pictures.untouched(430..475, 290..299);
    // A bubble tints the line behind it.
    assert!(pictures.brightening(289, 250) < -50);
    assert_eq!(count(&pictures.outlined, 284..296, 250, caterpillar), 0);
    pictures.untouched(0..400, 0..150);
    Ok(())
}

#[test]
fn the_wgpu_application_gets_lines_from_its_images() -> Result<()> {
    let pictures = host("wgpu")?;
    let (bee, ladybird, skyline) = (0x4a2c17, 0xfffbe8, 0x2f5d7c);
    // Each id has its own style, and no line inside.
    pictures.crosses(100..125, 255, bee, 5);
    pictures.crosses(285..306, 315, ladybird, 8);
    pictures.untouched(150..290, 235..275);
    pictures.untouched(320..420, 295..335);
    // By depth, the bee's line crosses the ladybird's, and the bush hides that.
    pictures.crosses(300..330, 262, bee, 5);
    pictures.untouched(440..500, 330..380);
    // The key-colour line straddles the sun's edge by two pixels each way.
    pictures.crosses(495..525, 62, skyline, 4);
    pictures.untouched(520..570, 45..80);
    pictures.untouched(190..270, 0..110);
    Ok(())
}

#[test]
fn the_c_program_has_everything_drawn_for_it() {
    let pictures = crate::c::penguins();
    let (parent, chick, friend) = (0xffffff, 0xffd75e, 0xff7fa5);
    pictures.crosses(115..145, 173, parent, 7);
    pictures.untouched(150..230, 160..300);
    // The chick's line passes in front of its parent.
    pictures.crosses(250..272, 273, chick, 7);
    pictures.crosses(405..425, 216, friend, 3);
    pictures.untouched(430..490, 205..320);
    // The moon's glow fades out.
    let glow = [582, 597, 612, 622].map(|x| pictures.brightening(x, 75));
    assert!(glow.is_sorted_by(|nearer, farther| nearer > farther) && glow[3] == 0, "{glow:?}");
}

/// The plugin's own tests hold it against a reference. This is the picture that its readers see first.
#[test]
fn the_bevy_app_gets_line_art_and_x_ray_from_one_component_each() -> Result<()> {
    let pictures = host("bevy")?;
    let (ink, selected, hidden) = (0x1d2b44, 0xff8000, 0xffffff);
    pictures.crosses(585..610, 200, ink, 4);
    pictures.crosses(835..865, 258, selected, 5);
    pictures.crosses(820..842, 405, hidden, 5);
    pictures.untouched(720..810, 320..410);
    pictures.untouched(0..640, 450..540);
    Ok(())
}
