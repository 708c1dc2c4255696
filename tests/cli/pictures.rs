//! `image`.

use image::{GenericImageView, Rgba, RgbaImage, imageops};

use crate::support::*;

const METHODS: [&str; 3] = ["distance", "stencil", "key-color"];

/// A disc of random colours with a soft rim, which touches all four sides.
fn speckled_disc(side: u32) -> RgbaImage {
    let (mut random, radius) = (fastrand::Rng::with_seed(7), side as f32 / 2.0);
    RgbaImage::from_fn(side, side, |x, y| {
        let inside = radius + 0.5 - (x as f32 + 0.5 - radius).hypot(y as f32 + 0.5 - radius);
        Rgba([random.u8(..), random.u8(..), random.u8(..), (inside * 255.0) as u8])
    })
}

fn with_input(picture: &RgbaImage) -> Folder {
    let folder = Folder::new();
    folder.save("in.png", picture);
    folder
}

#[track_caller]
fn assert_alike(got: &RgbaImage, want: &RgbaImage, case: &str) {
    assert_eq!(got.dimensions(), want.dimensions(), "{case}");
    for (x, y, got) in got.enumerate_pixels() {
        let want = want[(x, y)].0;
        let faint = got[3].max(want[3]) <= 2;
        let near = got.0.iter().zip(want).all(|(got, want)| got.abs_diff(want) <= 2);
        assert!(faint || near, "{case}: {got:?} for {want:?} at ({x}, {y})");
    }
}

#[test]
fn every_method_grows_the_canvas_and_leaves_opaque_pixels_alone() {
    let disc = speckled_disc(32);
    let folder = with_input(&disc);
    for method in METHODS {
        let out = folder.draw(&format!("image in.png --method {method} --width 4.5 --color f00"));
        assert_eq!(out.dimensions(), (42, 42), "{method}");
        assert_pixels(
            &out,
            &[([2, 21], RED), ([39, 21], RED), ([21, 2], RED), ([21, 39], RED), ([1, 1], CLEAR)],
        );
        for (x, y, pixel) in disc.enumerate_pixels().filter(|(.., pixel)| pixel[3] == 255) {
            assert_eq!(out[(x + 5, y + 5)], *pixel, "{method}");
        }
    }
    assert_eq!(folder.draw("image in.png --no-pad").dimensions(), (32, 32));
    assert_eq!(folder.draw("image in.png --method none").dimensions(), (32, 32));
}

#[test]
fn alpha_stays_right() {
    let mut art = filled(40, 16, [201, 13, 77, 9]);
    imageops::replace(&mut art, &filled(16, 16, ART), 0, 0);
    let out = with_input(&art).draw("image in.png --width 4 --color ffcc0080");
    assert_pixels(&out, &[([40, 12], [201, 13, 77, 9])]);
    assert_alike(&out.view(1, 12, 1, 1).to_image(), &filled(1, 1, [255, 204, 0, 128]), "a half-opaque line");
}

#[test]
fn a_grid_gives_each_cell_what_it_would_get_alone() {
    let (cell, mut sheet) = (speckled_disc(16), filled(48, 32, CLEAR));
    let places = [(0, 0), (1, 0), (2, 1)];
    for (column, row) in places {
        imageops::replace(&mut sheet, &cell, column * 16, row * 16);
    }
    let folder = with_input(&sheet);
    folder.save("cell.png", &cell);
    for flags in
        METHODS.iter().flat_map(|method| ["", "--no-pad"].map(|pad| format!("--method {method} {pad}")))
    {
        let alone = folder.draw(&format!("image cell.png {flags}"));
        let side = alone.width();
        let mut want = filled(side * 3, side * 2, CLEAR);
        for (column, row) in places {
            imageops::replace(&mut want, &alone, column * i64::from(side), row * i64::from(side));
        }
        assert_alike(&folder.draw(&format!("image in.png --grid 16x16 {flags}")), &want, &flags);
    }
    folder.fail("image in.png --grid 20x16 -o out.png", 1, &["in.png", "48x32", "20x16"]);
}

#[test]
fn a_picture_larger_than_a_frame_has_no_seam() {
    let (mut period, mut long) = (filled(30, 20, CLEAR), filled(4500, 20, CLEAR));
    imageops::replace(&mut period, &speckled_disc(20), 5, 0);
    imageops::tile(&mut long, &period);
    let folder = with_input(&long);
    folder.save("tall.png", &imageops::rotate90(&long));
    let wide = folder.draw("image in.png --width 9");
    for out in [wide, imageops::rotate270(&folder.draw("image tall.png --width 9"))] {
        let [first, next] = [39, 69].map(|x| out.view(x, 0, 4410, 38).to_image());
        assert_alike(&first, &next, "one period on");
        assert_pixels(&out, &[([4494, 3], WHITE)]);
    }
}

#[test]
fn a_picture_with_no_alpha_is_keyed_by_colour() {
    let mut photo = filled(32, 32, BLUE);
    imageops::replace(&mut photo, &filled(16, 16, ART), 8, 8);
    let folder = with_input(&photo);
    for method in METHODS {
        let out = folder.draw(&format!("image in.png --method {method} --key 00f --color f00"));
        assert_pixels(&out, &[([0, 0], BLUE), ([6, 20], BLUE), ([10, 20], RED), ([12, 20], ART)]);
    }
    folder.save("in.jpg", &photo);
    let cut_out = folder.draw("image in.jpg --key corner --bias 0.3 --transparent --no-pad --color f00");
    assert_pixels(&cut_out, &[([0, 0], CLEAR), ([1, 16], CLEAR), ([5, 16], RED)]);
}

#[test]
fn a_keyed_photo_has_no_fringe_between_art_and_line() {
    let photo = RgbaImage::from_fn(48, 48, |x, y| {
        let inside = (16.5 - (x as f32 - 23.5).hypot(y as f32 - 23.5)).clamp(0.0, 1.0);
        let [r, g, b] = [60.0, 80.0, 220.0].map(|art| (255.0 + (art - 255.0) * inside) as u8);
        Rgba([r, g, b, 255])
    });
    let folder = with_input(&photo);
    folder.save("in.jpg", &photo);
    for flags in ["in.jpg --bias 0.1 --transparent", "in.jpg --bias 0.1", "in.png --transparent"] {
        let out = folder.draw(&format!("image {flags} --key corner --color 000 --no-pad"));
        for (x, y, pixel) in out.enumerate_pixels() {
            match (x as f32 - 23.5).hypot(y as f32 - 23.5) {
                ..19.0 => assert!(pixel[0] < 100 && pixel[3] == 255, "{flags}: {pixel:?} at ({x}, {y})"),
                22.0.. => assert!(pixel[3] == 0 || pixel[0] > 220, "{flags}: {pixel:?} at ({x}, {y})"),
                _ => {}
            }
        }
    }
}

#[test]
fn a_folder_says_what_it_skipped_and_knows_pictures_by_their_contents() {
    let folder = Folder::new();
    folder.save("art/a.png", &filled(8, 8, ART));
    folder.write("art/nameless", folder.read("art/a.png"));
    folder.save("art/b.tga", &filled(8, 8, ART));
    folder.write("art/layers.psd", b"8BPS\0\x01");
    folder.write("art/notes.txt", "no picture");
    let [_, notes] = finish(&mut folder.command("image art -o out"), 0);
    assert_mentions(
        &notes,
        &["skipped art/layers.psd: its format, Adobe Photoshop", "skipped art/notes.txt"],
    );
    assert_eq!(folder.names("out"), ["a.png", "b.png", "nameless.png"]);
    assert_eq!(folder.draw("render art/nameless --size 32x32"), folder.draw("render art/a.png --size 32x32"));
}

#[test]
fn pixel_art_gets_hard_lines_with_either_corner() {
    let folder = with_input(&filled(2, 2, ART));
    for (flags, corner) in [("", CLEAR), ("--corners square", WHITE)] {
        let want = RgbaImage::from_fn(4, 4, |x, y| {
            Rgba([ART, WHITE, corner][usize::from(x % 3 == 0) + usize::from(y % 3 == 0)])
        });
        assert_eq!(folder.draw(&format!("image in.png --pixel-art {flags}")), want, "{flags}");
    }
}

#[test]
fn enlarged_pixel_art_gets_its_line_on_its_own_grid() {
    let small = RgbaImage::from_fn(8, 4, |x, y| Rgba(if (x + y) % 4 < 2 { ART } else { CLEAR }));
    let enlarged =
        |it: &RgbaImage| RgbaImage::from_fn(it.width() * 3, it.height() * 3, |x, y| it[(x / 3, y / 3)]);
    let folder = with_input(&small);
    folder.save("large.png", &enlarged(&small));
    for (own, large) in [("", ""), ("--grid 4x4 --width 2", "--grid 12x12 --width 2")] {
        let wanted = enlarged(&folder.draw(&format!("image in.png --pixel-art {own}")));
        assert_eq!(folder.draw(&format!("image large.png --pixel-size 3 {large}")), wanted, "{large}");
    }
    folder.fail("image large.png --pixel-size 5 -o no.png", 1, &["large.png", "does not divide its 24x12"]);
    folder.fail("image large.png --pixel-size 6 -o no.png", 1, &["large.png", "not made of blocks"]);
}

#[test]
fn styles_count_toward_the_reach() {
    let folder = with_input(&filled(16, 16, ART));
    let draw = |flags| folder.draw(&format!("image in.png --width 4 {flags}"));
    assert_pixels(&draw("--gap 3"), &[([0, 15], WHITE), ([3, 15], WHITE), ([5, 15], CLEAR), ([7, 15], ART)]);
    assert_pixels(&draw("--offset -6,0"), &[([0, 18], WHITE), ([10, 18], ART), ([27, 18], CLEAR)]);
    assert_pixels(&draw("--side inside"), &[([1, 8], WHITE), ([8, 8], ART), ([14, 8], WHITE)]);
    let glow = draw("--softness 1");
    assert!((1..4).all(|x| glow[(x - 1, 12)][3] < glow[(x, 12)][3]));
    folder.fail("image in.png --method stencil --gap 2 -o out.png", 1, &["--gap", "distance"]);
}

#[test]
fn the_line_takes_the_colour_of_the_art_beside_it() {
    let colors = [[255, 0, 0, 255], [0, 0, 255, 255]];
    let folder = with_input(&RgbaImage::from_fn(16, 8, |x, _| Rgba(colors[x as usize / 8])));
    for flags in ["", "--pixel-art"] {
        let picture = folder.draw(&format!("image in.png --width 3 --color 808080 --art-color 1 {flags}"));
        assert_pixels(
            &picture,
            &[([1, 6], [128, 0, 0, 255]), ([7, 1], [128, 0, 0, 255]), ([15, 12], [0, 0, 128, 255])],
        );
    }
}

#[test]
fn a_stack_pads_by_its_farthest_line() {
    let out = with_input(&filled(16, 16, ART))
        .draw("image in.png --line 2:fff --line 4:#f00 --line 4:00f:offset=3,0 --corners square");
    assert_eq!(out.dimensions(), (30, 30));
    assert_pixels(
        &out,
        &[([2, 15], CLEAR), ([3, 15], RED), ([6, 15], WHITE), ([7, 15], ART), ([28, 15], BLUE)],
    );
    assert_pixels(&out, &[([4, 4], RED)]);
}

#[test]
fn the_line_alone_leaves_a_hole_or_the_keyed_background() {
    let mut photo = filled(32, 32, BLUE);
    imageops::replace(&mut photo, &filled(16, 16, ART), 8, 8);
    let folder = with_input(&photo);
    for method in ["distance", "stencil"] {
        for (flags, hole) in [("", BLUE), ("--transparent", CLEAR)] {
            let out = folder
                .draw(&format!("image in.png --method {method} --line-only --key 00f --no-pad {flags}"));
            assert_pixels(
                &out,
                &[([2, 16], hole), ([5, 16], WHITE), ([7, 16], WHITE), ([8, 16], hole), ([16, 16], hole)],
            );
        }
    }
}

#[test]
fn a_bad_stack_is_refused_by_name() {
    let folder = with_input(&filled(8, 8, ART));
    for (flags, code, cause) in [
        ("--line 4", 2, "4:ffcc00"),
        ("--line -1:fff", 2, "0 to 256"),
        ("--line 4:white", 2, "white"),
        ("--line 4:fff:inner=1", 2, "softness"),
        ("--line 4:fff --width 2", 2, "--width"),
        (&"--line 4:fff ".repeat(5), 1, "limit is 4"),
        ("--line 4:fff --line 6:000 --method stencil", 1, "distance"),
        ("--line 4:fff --line 6:000:cutoff=0.1", 1, "--cutoff"),
        ("--line-only --method key-color", 1, "--line-only"),
    ] {
        folder.fail(&format!("image in.png {flags} -o out.png"), code, &[cause]);
    }
}

#[test]
fn art_that_never_reaches_the_cutoff_gets_a_warning() {
    let folder = with_input(&filled(8, 8, [9, 9, 9, 100]));
    folder.write(
        "scene.toml",
        "size = [8, 8]\ncharacter = [{ outline = { cutoff = 0.6 }, part = [{ image = 'in.png' }] }]",
    );
    let notes = |words: &str| finish(&mut folder.command(&format!("{words} -o out.png")), 0)[1].clone();
    assert_mentions(&notes("image in.png --cutoff 0.6"), &["warning: in.png", "--cutoff of 0.6"]);
    assert_mentions(&notes("render scene.toml"), &["warning: scene.toml: line 2", "`cutoff` of 0.6"]);
    assert!(!notes("image in.png").contains("warning"));
}

#[test]
fn a_folder_keeps_its_shape_and_goes_on_past_bad_files() {
    let folder = Folder::new();
    for name in ["art/a.png", "art/a.jpg", "art/b.WEBP", "art/deep/z.gif"] {
        folder.save(name, &filled(8, 8, ART));
    }
    for name in ["art/0-broken.png", "art/notes.txt", "art/._a.png"] {
        folder.write(name, "no picture");
    }
    // The second run must not take the first one's results for inputs.
    for _ in 0..2 {
        folder.fail("image art -o art/lined", 1, &["[5/5]", "1 of 5", "0-broken.png: it is not"]);
        assert_eq!(folder.names("art/lined"), ["a.jpg.png", "a.png", "b.png", "deep"]);
    }
    for name in ["a.jpg.png", "a.png", "b.png", "deep/z.png"] {
        assert_pixels(&folder.picture(&format!("art/lined/{name}")), &[([2, 8], WHITE)]);
    }
}

#[test]
fn two_inputs_never_share_an_output() {
    let folder = Folder::new();
    folder.save("cat/idle.png", &filled(8, 8, ART));
    folder.save("dog/idle.png", &filled(8, 8, RED));
    folder.fail("image cat/idle.png dog/idle.png -o flat", 1, &["dog/idle.png", "already the output of cat"]);
    assert_pixels(&folder.picture("flat/idle.png"), &[([8, 8], ART)]);
    folder.succeed("image cat dog -o both");
    assert_pixels(&folder.picture("both/dog/idle.png"), &[([8, 8], RED)]);
}

#[test]
fn an_input_is_overwritten_only_when_told() {
    let folder = with_input(&filled(8, 8, ART));
    for words in ["image in.png -o in.png", "image in.png -o absent/../in.png", "image . -o ."] {
        folder.fail(words, 1, &["in.png", "--overwrite"]);
        assert_eq!(folder.picture("in.png").width(), 8);
    }
    folder.succeed("image . -o . --overwrite");
    assert_eq!(folder.picture("in.png").width(), 16);
}
