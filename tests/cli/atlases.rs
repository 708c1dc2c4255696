//! `image` with an atlas in and an atlas out.

use ash_outline::scene::Sheet;
use image::{RgbaImage, imageops};

use crate::support::*;

const ATLASES: [(&str, &str); 3] = [
    (
        "sheet.json",
        r#"{"frames": [{"filename": "a", "frame": {"x": 0, "y": 0, "w": 8, "h": 6}},
        {"filename": "b", "frame": {"x": 8, "y": 0, "w": 6, "h": 4}, "rotated": true,
         "spriteSourceSize": {"x": 1, "y": 2, "w": 6, "h": 4}, "sourceSize": {"w": 16, "h": 8}}]}"#,
    ),
    (
        "sheet.atlas",
        "sheet.png\na\nbounds: 0, 0, 8, 6\nb\nbounds: 8, 0, 6, 4\noffsets: 1, 2, 16, 8\nrotate: 90\n",
    ),
    (
        "sheet.xml",
        "<TextureAtlas imagePath='sheet.png'><SubTexture name='a' x='0' y='0' width='8' height='6'/>
         <SubTexture name='b' x='8' y='0' width='4' height='6' rotated='true'
         frameX='-1' frameY='-2' frameWidth='16' frameHeight='8'/></TextureAtlas>",
    ),
];

/// Two frames that abut on their page, and each as a picture of its own.
fn packed() -> Folder {
    let (folder, mut page, mut b) = (Folder::new(), filled(12, 6, BLUE), filled(16, 8, CLEAR));
    imageops::replace(&mut page, &filled(8, 6, ART), 0, 0);
    imageops::replace(&mut b, &filled(6, 4, BLUE), 1, 2);
    folder.save("in/sheet.png", &page);
    folder.save("a.png", &filled(8, 6, ART));
    folder.save("b.png", &b);
    ATLASES.iter().for_each(|(name, text)| folder.write(&format!("in/{name}"), text));
    folder
}

fn frames(folder: &Folder, atlas: &str) -> Vec<RgbaImage> {
    let pictures = Sheet::open(folder.path(atlas)).unwrap().pictures().unwrap().into_iter();
    pictures
        .map(|frame| RgbaImage::from_raw(frame.size()[0], frame.size()[1], frame.rgba().into()).unwrap())
        .collect()
}

#[test]
fn each_frame_gets_what_it_would_get_alone() {
    let folder = packed();
    for flags in ["--width 3 --color f00", "--no-pad"] {
        folder.succeed(&format!("image a.png b.png {flags} -o alone"));
        for (name, _) in ATLASES {
            folder.succeed(&format!("image in/{name} {flags} --overwrite -o out/lined-{name}"));
            let alone = ["alone/a.png", "alone/b.png"].map(|name| folder.picture(name));
            assert_eq!(frames(&folder, &format!("out/lined-{name}")), alone, "{name} {flags}");
        }
    }
    assert_eq!(
        folder.names("out"),
        ["atlas", "json", "png", "xml"].map(|kind| format!("lined-sheet.{kind}"))
    );
}

#[test]
fn an_atlas_is_written_whole_or_not_at_all() {
    let folder = packed();
    let page = folder.read("in/sheet.png");
    folder.fail("image in/sheet.json -o out.png", 1, &["out.png", ".json"]);
    folder.fail("image in/sheet.json --grid 2x2 -o out.json", 1, &["--grid"]);
    folder.write("in/other.atlas", ATLASES[1].1);
    folder.fail("image in/other.atlas -o in/sheet.atlas", 1, &["sheet.png", "an input"]);
    assert_eq!((folder.read("in/sheet.png"), folder.read("in/sheet.atlas")), (page, ATLASES[1].1.into()));
    folder.succeed("image in/sheet.json -o in/sheet.json --overwrite");
    assert_eq!(frames(&folder, "in/sheet.json")[0].dimensions(), (16, 14));
}

#[test]
fn a_page_goes_with_its_atlas_or_gets_a_warning() {
    let folder = packed();
    let notes = |words| finish(&mut folder.command(words), 0)[1].clone();
    assert_mentions(
        &notes("image in -o out"),
        &["skipped in/sheet.xml", "in/sheet.png is a page of in/sheet.", "no longer fit"],
    );
    assert_mentions(&notes("image in/sheet.json in/sheet.png -o both"), &["skipped in/sheet.png"]);
    assert_eq!(frames(&folder, "both/sheet.json").len(), 2);
}
