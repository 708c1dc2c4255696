//! The rarer fields of atlases: each is honoured, or named in a warning.

use ash_outline::scene::Sheet;
use serde_json::{Value, json};

use crate::{animations::colors_at, support::*};

fn rectangle(x: u32, y: u32, w: u32, h: u32) -> Value {
    json!({ "x": x, "y": y, "w": w, "h": h })
}

/// A sheet of Aseprite's whose frames are red, green, blue and white.
fn tagged(folder: &Folder, names: &[&str], tag: Value) {
    let frame = |(name, index): (_, u32)| json!({ "filename": name, "frame": rectangle(index % 2 * 8, index / 2 * 8, 8, 8) });
    let frames: Value = names.iter().zip(0..).map(frame).collect();
    let tags = json!([{ "name": "unused", "from": 0, "to": 0 }, tag]);
    folder.write(
        "a.json",
        json!({ "frames": frames, "meta": { "image": "art/quarters.png", "frameTags": tags } }).to_string(),
    );
}

#[test]
fn a_polygon_leaves_out_its_neighbours() {
    let folder = Folder::new();
    folder.paint("a.png", [16, 16], |x, y| if x + y < 17 { BLUE } else { RED });
    for (rotated, inside, outside) in [(false, [1, 1], [12, 12]), (true, [1, 12], [12, 1])] {
        let frame = json!({
            "frame": rectangle(1, 1, 14, 14), "rotated": rotated,
            "verticesUV": [[1, 1], [15, 1], [1, 15]], "triangles": [[0, 1, 2]],
        });
        folder.write("a.json", json!({ "frames": { "a": frame } }).to_string());
        let picture = render(&folder.parts("{ atlas = 'a.json', frame = 'a' }"));
        assert_eq!([inside, outside].map(|[x, y]| picture.pixel(x, y)), [BLUE, BLACK]);
        assert!(!picture.pixels().contains(&RED));
    }
}

#[test]
fn inner_padding_neither_moves_nor_crops_a_frame() {
    let folder = Folder::new();
    folder.paint("a.png", [12, 12], |x, y| if x.min(y) >= 2 && x.max(y) < 10 { RED } else { [0; 4] });
    let frame = json!({
        "frame": rectangle(0, 0, 12, 12), "spriteSourceSize": rectangle(0, 0, 8, 8), "sourceSize": { "w": 8, "h": 8 },
    });
    folder.write("a.json", json!({ "frames": { "a": frame } }).to_string());
    let scene = folder.parts("{ atlas = 'a.json', frame = 'a', position = [4, 4] }");
    assert_eq!((drawn_box(&render(&scene)), scene.warnings()), ([4, 4, 12, 12], &[][..]));
}

#[test]
fn tags_count_the_frames_of_the_source_sprite() {
    let folder = Folder::new();
    let tag = |from: u32, to: u32| json!({ "name": "walk", "from": from, "to": to });
    let twice = json!({ "name": "walk", "from": 0, "to": 1, "direction": "reverse", "repeat": "1" });
    for (names, tag, colors, warning) in [
        (&["h 2.aseprite", "h 3.aseprite"][..], tag(2, 3), [RED, GREEN, RED], ""),
        (&["h 0.ase", "h 2.ase", "h 3.ase", "h 4.ase"], tag(2, 3), [GREEN, BLUE, GREEN], ""),
        (&["h 0.ase", "h 2.ase", "h 3.ase"], tag(0, 2), [RED, GREEN, RED], "has 2 of those frames"),
        (&["h 1.ase", "h 2.ase", "h 3.ase"], tag(1, 2), [GREEN, BLUE, GREEN], ""),
        (&["h #idle 0.ase", "h #walk 0.ase", "h #walk 1.ase"], tag(5, 6), [GREEN, BLUE, GREEN], ""),
        (&["h #walk 0.ase", "h #walk 1.ase", "h #walk 2.ase"], tag(2, 4), [RED, GREEN, BLUE], ""),
        (
            &["h #unused.ase", "h #walk 0.ase", "h #walk 1.ase", "h #z.ase"],
            tag(2, 3),
            [GREEN, BLUE, GREEN],
            "",
        ),
        (
            &["h (a) #walk 0.ase", "h (a) #walk 1.ase", "h (b) #walk 0.ase"],
            tag(2, 3),
            [RED, GREEN, RED],
            "several layers",
        ),
        (&["a 0.ase", "a 1.ase", "b 0.ase", "b 1.ase"], tag(0, 1), [BLUE, WHITE, BLUE], ""),
        (&["cat.aseprite", "dog.aseprite"], tag(0, 0), [GREEN; 3], ""),
        (&["a.ase", "b 0.ase", "b 1.ase", "b 2.ase"], tag(1, 2), [BLUE, WHITE, BLUE], ""),
        (&["a 0.ase", "a 1.ase", "b 0.ase", "b 1.ase"], tag(1, 1), [GREEN; 3], "is ambiguous"),
        (
            &["a (x) 0.ase", "a (x) 1.ase", "a (y) 0.ase", "a (y) 1.ase"],
            tag(0, 1),
            [RED, GREEN, RED],
            "several layers",
        ),
        (&["a", "b"], twice, [GREEN, RED, RED], ""),
    ] {
        tagged(&folder, names, tag);
        let scene = folder.parts("{ atlas = 'a.json', frames = 'walk', fps = 1 }");
        assert_eq!(colors_at(&scene, [0.0, 1.0, 2.0]), colors, "{names:?}");
        let warnings = scene.warnings().concat();
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
    }
    for (name, cause) in [
        ("h 2.aseprite", "\"unused\" runs from 0 to 0, and the sheet has 0"),
        ("h #walk.ase", "no frames of \"unused\""),
    ] {
        tagged(&folder, &[name], tag(2, 2));
        let error = folder
            .try_scene("character = [{ part = [{ atlas = 'a.json', frames = 'unused' }] }]")
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn an_indexed_animation_has_the_frames_of_its_own_name_alone() {
    let folder = Folder::new();
    let regions = [("run", 10, "8, 0"), ("run_shoot", 0, "0, 8"), ("run", 2, "0, 0")];
    let regions =
        regions.map(|(name, index, corner)| format!("{name}\nbounds: {corner}, 8, 8\nindex: {index}\n"));
    folder.write("a.atlas", format!("art/quarters.png\n{}", regions.concat()));
    let scene = folder.parts("{ atlas = 'a.atlas', frames = 'run', fps = 1 }");
    assert_eq!(colors_at(&scene, [0.0, 1.0, 2.0]), [RED, GREEN, RED]);
}

#[test]
fn frames_that_share_a_key_get_a_warning() {
    let folder = Folder::new();
    let frame = json!({ "frame": rectangle(0, 0, 8, 8), "sourceSize": { "w": 8, "h": 8 } });
    folder.write(
        "a.json",
        format!(r#"{{"frames": {{"a": {frame}, "a": {frame}}}, "meta": {{"image": "art/quarters.png"}}}}"#),
    );
    let warnings = folder.parts("{ atlas = 'a.json', frame = 'a' }").warnings().concat();
    assert!(warnings.contains("several frames share a name"), "{warnings}");
}

#[test]
fn a_part_can_take_its_pivot_from_the_atlas() {
    let folder = Folder::new();
    folder.write("a.json", SHEET_JSON.replace("\"duration\": 100", "\"pivot\": {\"x\": 0.5, \"y\": 0.75}"));
    folder.write("a.atlas", SHEET_ATLAS.replace("red\n", "red\norigin: 4, 2\n"));
    for (atlas, frame) in [("a.json", "step 1"), ("a.atlas", "red"), ("sheet.xml", "red")] {
        let part = format!("atlas = '{atlas}', frame = '{frame}', position = [20, 20]");
        assert_eq!(drawn_box(&render(&folder.parts(&format!("{{ {part} }}")))), [20, 20, 28, 28]);
        assert_eq!(
            drawn_box(&render(&folder.parts(&format!("{{ {part}, pivot = 'atlas' }}")))),
            [16, 14, 24, 22]
        );
    }
    let without = "character = [{ part = [{ atlas = 'sheet.atlas', frame = 'red', pivot = 'atlas' }] }]";
    assert!(folder.try_scene(without).unwrap_err().to_string().contains("a frame with a pivot"));
}

#[test]
fn a_field_that_cannot_take_effect_is_named_and_the_size_stays() {
    let folder = Folder::new();
    folder.paint("a.png", [16, 16], |_, _| RED);
    let json = |old, new| SHEET_JSON.replace("step 1.png", "red").replace(old, new);
    for (name, text, warning) in [
        ("a.json", json("\"image\"", "\"scale\": \"0.5\", \"image\""), "`scale = 2` on the part"),
        ("a.json", json("\"image\"", "\"size\": {\"w\": 8, \"h\": 8}, \"image\""), "`size` is 8x8"),
        ("a.json", json("\"image\"", "\"normalMap\": \"n.png\", \"image\""), "`normalMap`"),
        ("a.json", json("pingpong", "sideways"), "`direction`"),
        ("a.json", json("\"duration\": 300", "\"vertices\": []"), "`vertices`"),
        ("a.json", json("\"duration\": 300", "\"sourceSize\": {\"w\": 4, \"h\": 4}"), "is cropped"),
        ("a.json", json("\"meta\"", "\"animations\": {\"red\": [\"red\", \"gone\"]}, \"meta\""), "\"gone\""),
        ("a.atlas", SHEET_ATLAS.replace("pma: false", "scale: 0.25"), "`scale = 4`"),
        ("a.atlas", SHEET_ATLAS.replace("pma: false", "format: Alpha"), "`format: Alpha`"),
        ("a.atlas", SHEET_ATLAS.replace("xy: 8, 0", "xy: 6, 2"), "overlap"),
        ("a.atlas", format!("{SHEET_ATLAS}green_3\nbounds: 8, 8, 8, 8"), "several frames are named"),
        ("a.xml", SHEET_XML.replace("art/quarters", "sheet"), "a.png is used"),
    ] {
        folder.write(name, text);
        let scene = folder.parts(&format!("{{ atlas = '{name}', frames = 'red', position = [2, 2] }}"));
        assert!(
            matches!(scene.warnings(), [only] if only.contains(name) && only.contains(warning)),
            "{warning}: {:?}",
            scene.warnings()
        );
        assert_eq!(drawn_box(&render(&scene)), [2, 2, 10, 10], "{warning}");
    }
}

#[test]
fn a_spine_page_of_another_size_is_cut_by_shares_and_its_frames_keep_their_size() {
    let folder = Folder::new();
    folder.write("a.atlas", SHEET_ATLAS.replace("art/quarters", "a"));
    let parts = |atlas| {
        let part = |frame, x| {
            format!("{{ atlas = '{atlas}', frame = '{frame}', position = [{x}, 4], filter = 'nearest' }}")
        };
        folder.parts(&format!("{}, {}", part("red", 4), part("green", 20)))
    };
    let wanted = render(&parts("sheet.atlas"));
    for [width, height] in [[32, 32], [8, 8], [48, 16]] {
        folder.paint("a.png", [width, height], |x, y| {
            [RED, GREEN, BLUE, WHITE][(2 * x / width + 2 * y / height * 2) as usize]
        });
        assert!(parts("a.atlas").warnings().is_empty());
        assert_same(&render(&parts("a.atlas")), &wanted, &format!("{width}x{height}"));
        let pictures = Sheet::open(folder.path("a.atlas")).unwrap().pictures().unwrap();
        assert_eq!(pictures[0].rgba(), RED.repeat((width * height / 4) as usize));
    }
}

#[test]
fn an_xml_frame_is_mirrored_whole_and_has_the_pivot_of_its_run() {
    let folder = Folder::new();
    let place = "x='4' y='0' width='8' height='8' frameX='0' frameY='0' frameWidth='12' frameHeight='10'";
    folder.write(
        "a.xml",
        format!(
        "<TextureAtlas imagePath='art/quarters.png'><SubTexture name='run0000' {place} pivotX='2' pivotY='1'/>
        <SubTexture name='run0001' {place} flipX='true' flipY='true'/></TextureAtlas>"
    ),
    );
    let picture =
        render(&folder.parts("{ atlas = 'a.xml', frame = 'run0001', pivot = 'atlas', position = [12, 11] }"));
    assert_eq!(
        (drawn_box(&picture), picture.pixel(15, 15), picture.pixel(20, 15)),
        ([14, 12, 22, 20], GREEN, RED)
    );
}
