//! Seeded random sheets in every format: each frame must draw as the picture that was packed.

use fastrand::Rng;
use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::support::*;

const PAGES: usize = 2;
const FRAMES: usize = 8;

struct Frame {
    name: String,
    page: usize,
    at: [u32; 2],
    kept: RgbaImage,
    offset: [u32; 2],
    whole: [u32; 2],
    rotated: bool,
}

/// Writes the originals, and pages on which the frames abut. `turn` is how this format rotates one.
fn pack(folder: &Folder, rng: &mut Rng, turn: fn(&RgbaImage) -> RgbaImage) -> Vec<Frame> {
    let mut pages = [(); PAGES].map(|()| (RgbaImage::from_pixel(48, 16, Rgba(WHITE)), 0));
    let frames = (0..FRAMES).map(|index| {
        let kept = RgbaImage::from_fn(rng.u32(1..9), rng.u32(1..9), |_, _| {
            Rgba([rng.u8(..), rng.u8(..), 9, rng.u8(100..)])
        });
        let offset = [rng.u32(0..3), rng.u32(0..3)];
        let whole = [kept.width() + offset[0] + rng.u32(0..3), kept.height() + offset[1] + rng.u32(0..3)];
        let mut original = RgbaImage::new(whole[0], whole[1]);
        imageops::replace(&mut original, &kept, offset[0].into(), offset[1].into());
        original.save(folder.path(&format!("walk/{index}.png"))).unwrap();

        let (rotated, (page, left)) = (rng.bool(), &mut pages[index % PAGES]);
        let (packed, at) = (if rotated { turn(&kept) } else { kept.clone() }, [*left, rng.u32(0..8)]);
        imageops::replace(page, &packed, at[0].into(), at[1].into());
        *left += packed.width();
        Frame { name: format!("walk/{index}"), page: index % PAGES, at, kept, offset, whole, rotated }
    });
    let frames = frames.collect();
    for (index, (page, _)) in pages.iter().enumerate() {
        page.save(folder.path(&format!("page{index}.png"))).unwrap();
    }
    frames
}

fn assert_frames_match(folder: &Folder, atlas: &str, what: &str) {
    let picture = |source: &dyn Fn(usize) -> String| {
        let parts: Vec<_> = (0..FRAMES)
            .map(|index| {
                format!(
                    "{{ {}, position = [{}, {}], scale = 1.2 }}",
                    source(index),
                    index % 4 * 16,
                    index / 4 * 30 + 8
                )
            })
            .collect();
        render(&folder.scene(&format!(
            "[[character]]\noutline = {{ method = 'stencil', width = 2 }}\npart = [{}]",
            parts.join(", ")
        )))
    };
    let packed = picture(&|index| format!("atlas = '{atlas}', frame = 'walk/{index}'"));
    assert_same(&packed, &picture(&|index| format!("image = 'walk/{index}.png'")), what);
}

fn json_entry(frame: &Frame) -> Value {
    let (w, h) = frame.kept.dimensions();
    json!({
        "filename": format!("{}.png", frame.name), "rotated": frame.rotated,
        "frame": { "x": frame.at[0], "y": frame.at[1], "w": w, "h": h },
        "spriteSourceSize": { "x": frame.offset[0], "y": frame.offset[1], "w": w, "h": h },
        "sourceSize": { "w": frame.whole[0], "h": frame.whole[1] },
    })
}

#[test]
fn texturepacker_frames_draw_as_their_originals() {
    let folder = Folder::new();
    for seed in 0..6 {
        let frames = pack(&folder, &mut Rng::with_seed(seed), imageops::rotate90);
        let on = |page| frames.iter().filter(move |frame| frame.page == page);
        let array = |page| on(page).map(json_entry).collect::<Value>();
        let hash: Value = on(0).map(|frame| (frame.name.clone(), json_entry(frame))).collect();
        let first = json!({ "frames": hash, "meta": { "image": "page0.png", "related_multi_packs": ["page1.json"] } });
        folder.write("first.json", first.to_string());
        let names_no_image = json!({ "frames": array(1), "meta": { "related_multi_packs": ["first.json"] } });
        folder.write("page1.json", names_no_image.to_string());
        assert_frames_match(&folder, "first.json", &format!("related packs, seed {seed}"));

        let pages = [0, 1].map(|page| json!({ "image": format!("page{page}.png"), "frames": array(page) }));
        folder.write("all.json", json!({ "textures": pages }).to_string());
        assert_frames_match(&folder, "all.json", &format!("one file, seed {seed}"));
    }
}

#[test]
fn libgdx_and_spine_frames_draw_as_their_originals() {
    let folder = Folder::new();
    for seed in 0..8 {
        let (frames, mut text) =
            (pack(&folder, &mut Rng::with_seed(seed), imageops::rotate270), String::new());
        for page in 0..PAGES {
            text += &format!("\npage{page}.png\nsize: 48, 16\nfilter: Linear, Linear\n");
            for Frame {
                name, at: [x, y], kept, offset: [left, top], whole: [across, down], rotated, ..
            } in frames.iter().filter(|frame| frame.page == page)
            {
                let ((w, h), degrees) = (kept.dimensions(), u32::from(*rotated) * 90);
                let bottom = down - top - h;
                text += &match seed % 2 {
                    0 => format!(
                        "{name}\nbounds:{x},{y},{w},{h}\noffsets:{left},{bottom},{across},{down}\nrotate:{degrees}\n"
                    ),
                    _ => format!(
                        "{name}\n  rotate: {rotated}\n  xy: {x}, {y}\n  size: {w}, {h}\n  split: 1, 1, 1, 1\n  \
                         orig: {across}, {down}\n  offset: {left}, {bottom}\n  index: -1\n"
                    ),
                };
            }
        }
        folder.write("packed.atlas", text.replace('\n', ["\n", "\r\n", "\r"][seed as usize % 3]));
        assert_frames_match(&folder, "packed.atlas", &format!("seed {seed}"));
    }
}

#[test]
fn sparrow_frames_draw_as_their_originals() {
    let folder = Folder::new();
    for seed in 0..4 {
        let (frames, mut text) =
            (pack(&folder, &mut Rng::with_seed(seed), imageops::rotate90), String::new());
        for page in 0..PAGES {
            text += &format!("<TextureAtlas imagePath='page{page}.png'>");
            for Frame {
                name, at: [x, y], kept, offset: [left, top], whole: [across, down], rotated, ..
            } in frames.iter().filter(|frame| frame.page == page)
            {
                let (w, h) = if *rotated { (kept.height(), kept.width()) } else { kept.dimensions() };
                text += &format!(
                    "<SubTexture name='{name}.png' x='{x}' y='{y}' width='{w}' height='{h}' rotated='{rotated}' \
                     frameX='-{left}' frameY='-{top}' frameWidth='{across}' frameHeight='{down}'/>"
                );
            }
            text += "</TextureAtlas>";
        }
        folder.write("packed.xml", text);
        assert_frames_match(&folder, "packed.xml", &format!("seed {seed}"));
    }
}

#[test]
fn a_premultiplied_page_draws_as_the_straight_picture() {
    let folder = Folder::new();
    folder.paint("straight.png", [8, 8], |_, _| [255, 0, 255, 102]);
    folder.paint("page.png", [8, 8], |_, _| [102, 0, 102, 102]);
    folder.write("pma.atlas", "page.png\npma: true\nglass\nbounds: 0, 0, 8, 8");
    let expected = render(&folder.parts("{ image = 'straight.png' }"));
    assert_same(&render(&folder.parts("{ atlas = 'pma.atlas', frame = 'glass' }")), &expected, "pma");
    let json =
        r#"{"frames": [{"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}], "meta": {"premultipliedAlpha": true}}"#;
    folder.write("page.json", json);
    assert_same(&render(&folder.parts("{ atlas = 'page.json', frame = 0 }")), &expected, "JSON");
    assert_same(&render(&folder.parts("{ image = 'page.png', premultiplied = true }")), &expected, "the key");
}

#[test]
fn parts_that_show_the_same_texels_share_a_texture() {
    let scene = Folder::new().parts(
        "{ atlas = 'sheet.json', frame = 'step 1' }, { atlas = 'sheet.atlas', frame = 'red' },
         { image = 'art/quarters.png', region = [0, 0, 8, 8] }, { atlas = 'sheet.json', frame = 'step 2' }",
    );
    let textures: Vec<_> = pose(&scene, 0.0).parts().map(|(_, part)| part.texture).collect();
    assert!(textures[0] == textures[1] && textures[1] == textures[2] && textures[2] != textures[3]);
    let names: Vec<_> = scene.files().iter().map(|file| file.file_name().unwrap()).collect();
    assert_eq!(names, ["quarters.png", "scene.toml", "sheet.atlas", "sheet.json"]);
}
