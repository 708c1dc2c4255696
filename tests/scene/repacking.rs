//! Atlases that are written again with larger frames.

use ash_outline::{TextureData, scene::Sheet};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::support::*;

const MARGIN: u32 = 2;

const JSON: &str = r#"{"frames": {
"whole": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, "rotated": false, "trimmed": false, "duration": 70,
  "spriteSourceSize": {"x": 0, "y": 0, "w": 8, "h": 8}, "sourceSize": {"w": 8, "h": 8}, "pivot": {"x": 0.5, "y": 1},
  "scale9Borders": {"x": 1, "y": 2, "w": 3, "h": 4}, "borders": {"left": 1, "top": 2, "right": 3, "bottom": 4}, "hit": [7]},
"copy": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}},
"turned": {"frame": {"x": 6, "y": 6, "w": 6, "h": 4}, "rotated": true, "trimmed": true,
  "spriteSourceSize": {"x": 1, "y": 3, "w": 6, "h": 4}, "sourceSize": {"w": 9, "h": 9}},
"padded": {"frame": {"x": 4, "y": 4, "w": 6, "h": 6}, "spriteSourceSize": {"x": 0, "y": 0, "w": 4, "h": 4}},
"polygon": {"frame": {"x": 4, "y": 4, "w": 8, "h": 8},
  "vertices": [[0, 0], [8, 0], [0, 8]], "verticesUV": [[4, 4], [12, 4], [4, 12]], "triangles": [[0, 1, 2]]}},
"animations": {"all": ["whole", "turned"]},
"meta": {"app": "mine", "image": "art/quarters.png", "format": "RGB888", "size": {"w": 16, "h": 16}, "scale": "1",
  "frameTags": [{"name": "t", "from": 0, "to": 1, "direction": "pingpong", "repeat": "3"}],
  "slices": [{"keys": [{"frame": 0, "bounds": {"x": 1, "y": 1, "w": 2, "h": 2}, "pivot": {"x": 1, "y": 1}}]}]}}"#;

const TEXT: &str = "\r\nart/quarters.png\r\n\tsize: 16, 16\r\n\tformat: RGB565\r\n\tfilter: Nearest, Nearest\r\n\
    panel\r\n\tbounds: 0, 0, 8, 8\r\n\tsplit: 1, 2, 3, 1\r\n\tpad: -1, -1, 2, 2\r\n\torigin: 4, 0\r\n\tmine: 1, 2\r\n\
    \r\nart/disc.png\r\npma:true\r\nwalk\r\nrotate:true\r\nxy:4,4\r\nsize:6,4\r\norig:9,9\r\noffset:1,2\r\nindex:3\r\n";

const XML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- mine -->
<TextureAtlas imagePath="art/quarters.png" width="16" height="16">
  <SubTexture name="a &amp; &quot;b&quot;" x="0" y="0" width="8" height="8" pivotX="4.5" pivotY="8" hit='"7"'/>
  <SubTexture name="turned" x="6" y="6" width="4" height="6" rotated="true" frameX="-1" frameY="-3" frameWidth="9" frameHeight="9"></SubTexture>
</TextureAtlas>
"#;

pub const RICH: [(&str, &str); 3] = [("a.json", JSON), ("a.atlas", TEXT), ("a.xml", XML)];

/// Repacks the frames with a clear margin, checks that they read back, and gives the names of the files.
pub fn grown(folder: &Folder, sheet: &Sheet, name: &str) -> Option<Vec<String>> {
    let pictures = sheet.pictures().unwrap().into_iter().map(|picture| {
        let [width, height] = picture.size();
        let mut canvas = RgbaImage::new(width + 2 * MARGIN, height + 2 * MARGIN);
        let art = RgbaImage::from_raw(width, height, picture.rgba().into()).unwrap();
        imageops::overlay(&mut canvas, &art, MARGIN.into(), MARGIN.into());
        canvas
    });
    let pictures: Vec<_> = pictures.collect();
    let data: Vec<_> =
        pictures.iter().map(|image| TextureData::new(image.dimensions().into(), image)).collect();
    let files = sheet.repack(&data, folder.path(name)).ok()?;
    files.iter().for_each(|(path, bytes)| std::fs::write(path, bytes).unwrap());
    let again = Sheet::open(folder.path(name)).unwrap().pictures().unwrap();
    assert_eq!(again.len(), pictures.len());
    for (found, wanted) in again.iter().zip(&data) {
        assert_eq!((found.size(), found.rgba()), (wanted.size, wanted.rgba));
    }
    Some(files.iter().map(|(path, _)| path.file_name().unwrap().to_str().unwrap().into()).collect())
}

fn rewritten(name: &str, text: &str) -> String {
    let folder = Folder::new();
    grown(&folder, &Sheet::open(folder.write(name, text)).unwrap(), &format!("out/{name}")).unwrap();
    std::fs::read_to_string(folder.path(&format!("out/{name}"))).unwrap()
}

#[test]
fn json_keeps_every_field_and_moves_those_that_follow_the_art() {
    let mut found: Value = serde_json::from_str(&rewritten("a.json", JSON)).unwrap();
    let mut wanted: Value = serde_json::from_str(JSON).unwrap();
    assert_eq!(found["frames"]["copy"]["frame"], found["frames"]["whole"]["frame"]);
    let size = ["w", "h"].map(|side| found["meta"]["size"][side].as_u64().unwrap());
    assert!(size.iter().all(|side| side.is_power_of_two()));
    for (place, value) in [
        ("/frames/whole/spriteSourceSize", json!({ "x": 0, "y": 0, "w": 12, "h": 12 })),
        ("/frames/whole/sourceSize", json!({ "w": 12, "h": 12 })),
        ("/frames/whole/pivot/y", json!(10.0 / 12.0)),
        ("/frames/whole/scale9Borders", json!({ "x": 3, "y": 4, "w": 3, "h": 4 })),
        ("/frames/whole/borders", json!({ "left": 3, "top": 4, "right": 5, "bottom": 6 })),
        ("/frames/turned/rotated", json!(false)),
        ("/frames/turned/spriteSourceSize", json!({ "x": 3, "y": 5, "w": 6, "h": 4 })),
        ("/frames/turned/sourceSize", json!({ "w": 13, "h": 13 })),
        ("/frames/padded/spriteSourceSize", json!({ "x": 0, "y": 0, "w": 8, "h": 8 })),
        ("/frames/polygon/vertices", json!([[0, 0], [12, 0], [12, 12], [0, 12]])),
        ("/frames/polygon/triangles", json!([[0, 1, 2], [0, 2, 3]])),
        ("/meta/image", json!("quarters.png")),
        ("/meta/format", json!("RGBA8888")),
        ("/meta/slices/0/keys/0/bounds", json!({ "x": 3, "y": 3, "w": 2, "h": 2 })),
    ] {
        *wanted.pointer_mut(place).unwrap() = value;
    }
    // Reading the frames back has checked where they lie.
    for sheet in [&mut found, &mut wanted] {
        sheet["meta"]["size"].take();
        sheet["frames"]["polygon"]["verticesUV"].take();
        sheet["frames"].as_object_mut().unwrap().values_mut().for_each(|frame| drop(frame["frame"].take()));
    }
    assert_eq!(found.to_string(), wanted.to_string());
}

#[test]
fn text_keeps_its_lines_and_their_layout() {
    assert_eq!(
        rewritten("a.atlas", TEXT),
        "\r\nquarters.png\r\n\tsize: 16, 16\r\n\tformat: RGBA8888\r\n\tfilter: Nearest, Nearest\r\n\
         panel\r\n\tbounds: 0, 0, 12, 12\r\n\tsplit: 3, 4, 5, 3\r\n\tpad: -1, -1, 4, 4\r\n\torigin: 6, 2\r\n\tmine: 1, 2\r\n\
         \r\ndisc.png\r\npma:true\r\nwalk\r\nrotate:false\r\nxy:0,0\r\nsize:6,4\r\norig:13,13\r\noffset:3,4\r\nindex:3\r\n"
    );
}

#[test]
fn xml_keeps_its_comments_names_and_unknown_attributes() {
    let text = rewritten("a.xml", XML);
    for kept in [
        "<!-- mine -->\n<TextureAtlas imagePath=\"quarters.png\"",
        r#"name="a &amp; &quot;b&quot;" x="0" y="0" width="12" height="12" pivotX="6.5" pivotY="10" hit="&quot;7&quot;"/>"#,
        r#"width="6" height="4" rotated="false" frameX="-3" frameY="-5" frameWidth="13" frameHeight="13"></SubTexture>"#,
    ] {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
}

#[test]
fn packs_and_pages_are_named_after_a_new_atlas() {
    let folder = Folder::new();
    let pack = |image: &str, other: &str| {
        let frames = json!({ image: { "frame": { "x": 0, "y": 0, "w": 8, "h": 8 } } });
        json!({ "frames": frames, "meta": { "image": format!("art/{image}.png"), "related_multi_packs": [other] } })
    };
    folder.write("two.json", pack("white", "one.json").to_string());
    let sheet = Sheet::open(folder.write("one.json", pack("quarters", "two.json").to_string())).unwrap();
    assert_eq!(grown(&folder, &sheet, "b.json").unwrap(), ["b.json", "b-1.json", "b.png", "b-1.png"]);
    assert_eq!(
        grown(&folder, &sheet, "out/one.json").unwrap(),
        ["one.json", "two.json", "quarters.png", "white.png"]
    );

    let both = json!({ "textures": [pack("white", ""), pack("quarters", "")] });
    let sheet = Sheet::open(folder.write("both.json", both.to_string())).unwrap();
    assert_eq!(grown(&folder, &sheet, "c.json").unwrap(), ["c.json", "c.png", "c-1.png"]);
    assert!(sheet.repack(&[], "c.json").unwrap_err().to_string().contains("not its frames"));
}
