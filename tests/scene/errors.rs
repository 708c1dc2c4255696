//! Bad input, and input past the limits: the message names the file, the line, the key and the value.

use std::fs;

use ash_outline::scene::{Scene, limits};

use crate::support::*;

/// The fault is on the text's last line.
#[track_caller]
fn assert_refused(folder: &Folder, text: &str, expected: &[&str]) {
    let error = folder.try_scene(text).err().unwrap_or_else(|| panic!("{text:.300} loads"));
    let message = error.to_string();
    assert!(message.contains(&format!("scene.toml: line {}: ", text.lines().count())), "{message}");
    assert!(expected.iter().all(|part| message.contains(part)), "{expected:?} is not in: {message}");
}

#[test]
fn a_bad_value_is_quoted_with_its_key() {
    let folder = Folder::new();
    let (character, outline) = ("[[character]]\n", "[[character]]\n[character.outline]\n");
    let part = "[[character]]\n[[character.part]]\nimage = 'art/disc.png'\n";
    for (before, line, cause) in [
        ("", "size = [0, 720]", "1 to 16384"),
        ("", "size = [100000, 100000]", "16384"),
        ("", "size = [64.5, 64]", "whole number"),
        ("", "size = 64", "[width, height]"),
        ("", "samples = 3", "1, 2, 4"),
        ("", "background = \"teal\"", "#rrggbb"),
        ("future = true\n", "version = 2", "newer"),
        ("", "character = 3", "[[character]]"),
        ("", "include = 'gone.toml'", "gone.toml"),
        ("[key_color]\n", "bias = -0.1", "0 to 2"),
        ("[camera]\n", "fov = 180", "170"),
        ("[camera]\n", "position = [0, 0, 0]", "target"),
        ("[camera]\nnear = 5\n", "far = 2", "near"),
        ("[camera]\n", "from = 'nobody'", "no character"),
        ("[[light]]\ntype = 'directional'\n", "direction = [0, 0, 0]", "zero"),
        (character, "position = [nan, 0]", "number"),
        (character, "scale = inf", "number"),
        (character, "z = 1001", "-1000 to 1000"),
        (character, "opacity = '1'", "number"),
        (character, "preset = 'nobody'", "no preset"),
        (character, "model = 'gone.glb'", "gone.glb"),
        (character, "animation = 'Run'", "`model`"),
        ("[[character]]\nmodel = 'art/solid.gltf'\n", "animation = 'Run'", "\"slide\", \"rise\""),
        (outline, "width = -2", "0 to 256"),
        (outline, "width = 257", "0 to 256"),
        (outline, "method = 'stensil'", "\"stencil\""),
        (outline, "z_bias = nan", "auto"),
        (outline, "cutoff = 0", "above 0"),
        (outline, "inner = 0", "\"none\" or a number above 0"),
        (outline, "hidden_fill = 3", "#rrggbb"),
        (&format!("{outline}min_width = 3\n"), "max_width = 2", "3 to 256"),
        (&format!("{outline}unit = 'world'\n"), "gap = 2e6", "0 to 1000000"),
        (character, "outline = [{}, {}, {}, {}, {}]", "the limit is 4"),
        (character, "outline = [4]", "a table"),
        (character, "art = 'no'", "true or false"),
        (
            "[[character]]\n[[character.outline]]\n[[character.outline]]\n",
            "method = 'stencil'",
            "only distance",
        ),
        (
            "[[character]]\n[[character.outline]]\ngroup = 1\n[[character.outline]]\n",
            "group = 2",
            "one group",
        ),
        (outline, "group = 1.5", "whole number"),
        (part, "region = [8, 8, 9, 8]", "16x16"),
        (part, "region = [0, 0, 0, 8]", "0x8"),
        (part, "region = [4294967295, 0, 2, 2]", "outside"),
        (part, "frame = 'a'", "`atlas`"),
        (part, "parent = 'nobody'", "no part"),
        (part, "mesh.vertices = [[0, 0], [1, 1]]", "three"),
        (&format!("{part}name = 'a'\n"), "parent = 'a'", "cycle"),
        (&format!("{part}name = 'a'\n"), "clip = 'a'", "itself"),
        (
            &format!("{part}mesh.vertices = [[0, 0], [1, 1], [1, 0]]\n"),
            "mesh.triangles = [[0, 1, 3]]",
            "0 to 2",
        ),
        (&format!("{part}mesh.vertices = [[0, 0], [1, 1], [1, 0]]\n"), "mesh.uvs = [[0, 1]]", "3 vertices"),
        (
            &format!("{part}[[character.part.keyframes]]\ntime = 2\n[[character.part.keyframes]]\n"),
            "time = 1",
            "order",
        ),
        ("[[character]]\n[[character.part]]\n", "image = 'gone.png'", "gone.png"),
        ("[[character]]\n[[character.part]]\n", "image = 'art'", "regular file"),
        ("[[character]]\n[[character.part]]\n", "image = 'sheet.json'", "not a PNG"),
        ("[[character]]\n[[character.part]]\n", "image = \"art\\nose.png\"", "backslash"),
        ("[[character]]\n[[character.part]]\n", "image = \"art\\disc.png\"", "backslash"),
        ("[[character]]\n[[character.part]]\natlas = 'sheet.json'\n", "frame = 'hop'", "\"step 1.png\""),
        (
            "[[character]]\npreset = 'a'\n[preset.a]\npreset = 'b'\n[preset.b]\n",
            "preset = 'a'",
            "a -> b -> a",
        ),
        ("size = [1, 1]\n", "size = [2, 2]", "duplicate"),
        (character, "position = [1, ", "array"),
    ] {
        assert_refused(
            &folder,
            &format!("{before}{line}"),
            &[line.trim_start_matches("mesh.").trim(), cause],
        );
    }
}

#[test]
fn an_unknown_key_is_refused_with_its_line_and_the_known_ones() {
    let folder = Folder::new();
    assert_refused(&folder, "\n\nbackgrund = '#fff'", &["`backgrund`", "background"]);
    assert_refused(&folder, "[[character]]\noutline = { widht = 2 }", &["`widht`", "outline", "width"]);
    assert_refused(&folder, "[[preset.unused.part]]\nimgae = 'x.png'", &["`imgae`"]);
    assert_refused(
        &folder,
        "[[character]]\nkeyframes = [\n{ time = 0, frame = 'a' }]",
        &["`frame`", "keyframes"],
    );
}

#[test]
fn a_bad_atlas_is_named_with_its_own_fault() {
    let folder = Folder::new();
    for (name, text, expected) in [
        ("bad.json", &SHEET_JSON[..90], "not valid JSON"),
        ("bad.json", "{}", "\"frames\""),
        ("bad.json", &SHEET_JSON.replace("\"x\": 8", "\"x\": -8"), "\"step 2.png\": frame.x: -8"),
        ("bad.json", &SHEET_JSON.replace("\"w\": 8", "\"w\": 80"), "outside the 16x16"),
        ("bad.json", &SHEET_JSON.replace("quarters", "gone"), "gone.png"),
        ("bad.json", r#"{"skeleton": {}, "bones": []}"#, "Spine skeleton"),
        ("bad.xml", &SHEET_XML[..SHEET_XML.len() - 15], "ends inside"),
        ("bad.xml", &SHEET_XML.replace("x='8'", "x='8.5'"), "line 4: x=\"8.5\""),
        ("bad.xml", &SHEET_XML.replace(" width='8'", ""), "needs `width`"),
        ("bad.xml", "<TextureAtlas><sprite n='a'/></TextureAtlas>", "Sparrow"),
        ("bad.plist", "<?xml version='1.0'?><plist><dict/></plist>", "property list"),
        ("bad.atlas", &SHEET_ATLAS.replace("red\n", "\nred\n"), "line 6: `bounds` belongs to a frame"),
        ("bad.atlas", "", "no frames"),
        ("bad.atlas", &SHEET_ATLAS.replace("xy: 8, 0", "xy: 8"), "line 8: xy: 8: expected 2"),
        ("bad.atlas", &SHEET_ATLAS.replace("true", "45"), "line 7: rotate: 45"),
        ("bad.atlas", "art/disc.png\nstep 1\nxy: 0, 0", "line 2: frame \"step 1\" needs"),
        ("bad.atlas", "art/disc.png\nstep 1\nbounds: 0,0,1,1\noffsets: 0,0,99999,99999", "99999x99999"),
    ] {
        folder.write(name, text);
        let scene = format!("character = [{{ part = [{{ atlas = '{name}', frame = 'step 1' }}] }}]");
        assert_refused(&folder, &scene, &[name, expected]);
    }
}

#[test]
fn an_error_in_an_included_file_names_that_file() {
    let folder = Folder::new();
    let included = folder.write("cast.toml", "include = 'cast.toml'\n[preset.a]\nscale = 'big'");
    let error = folder.try_scene("include = 'cast.toml'\ncharacter = [{ preset = 'a' }]").unwrap_err();
    assert!(blames(&error, &included) && error.to_string().contains("cast.toml: line 3: "), "{error}");
}

#[test]
fn files_that_are_no_scenes_are_named() {
    let folder = Folder::new();
    folder.write("wide.toml", [0xff, 0xfe, b's', 0]);
    folder.write("empty.glb", "");
    folder.write("dense.toml", format!("character = [{}]", "{z=1},".repeat(limits::TABLES + 1)));
    fs::File::create(folder.path("huge.toml")).unwrap().set_len(limits::TEXT_BYTES + 1).unwrap();
    for (name, cause) in [
        ("wide.toml", "UTF-8"),
        ("huge.toml", "limit"),
        ("dense.toml", "tables"),
        ("sheet.json", "atlas"),
        ("gone.png", ""),
        ("empty.glb", ""),
    ] {
        let error = Scene::open(folder.path(name)).unwrap_err();
        assert!(blames(&error, &folder.path(name)) && error.to_string().contains(cause), "{error}");
    }
    assert!(
        Scene::builtin("nothing").unwrap_err().to_string().contains(Scene::builtin_names().next().unwrap().0)
    );
}

#[test]
fn what_multiplies_past_a_limit_is_refused_before_it_is_made() {
    let folder = Folder::new();
    let crowd = |instances: &str| {
        format!("[[character]]\npart = [{{ size = [1, 1] }}, {{ size = [1, 1] }}]\ninstances = {instances}")
    };
    assert_refused(&folder, &crowd("{ grid = [4e9, 4e9], spacing = [1, 1] }"), &["characters", "1048576"]);
    assert_refused(&folder, &crowd("{ count = 600000, area = [1, 1] }"), &["1200000 parts", "1048576"]);
    assert_refused(&folder, &"[[light]]\ntype = 'ambient'\n".repeat(33)[..33 * 27 - 18], &["32 lights"]);

    let chain = |links: usize| {
        let parts: Vec<_> =
            (1..=links).map(|link| format!("{{ name = '{link}', parent = '{}' }}", link - 1)).collect();
        format!("character = [{{ part = [{{ name = '0' }}, {}] }}]", parts.join(", "))
    };
    assert!(folder.try_scene(&chain(limits::PART_DEPTH)).is_ok());
    assert_refused(&folder, &chain(limits::PART_DEPTH + 1), &["parent = '1024'", "1024 parents"]);

    let doubling: String =
        (0..64).map(|level| format!("preset.{level}.preset = ['{0}', '{0}']\n", level + 1)).collect();
    assert!(
        folder.try_scene(&format!("{doubling}preset.64 = {{}}\ncharacter = [{{ preset = '0' }}]")).is_ok()
    );

    let frames: String =
        (0..3).map(|frame| format!("f{frame}\nbounds: {frame},0,1,1\noffsets: 0,0,16384,16384\n")).collect();
    folder.write("vast.atlas", format!("art/disc.png\n{frames}"));
    assert_refused(
        &folder,
        "character = [{ part = [{ atlas = 'vast.atlas', frames = 'f' }] }]",
        &["texels", "limit"],
    );
}

#[test]
fn slips_in_typing_toml_are_named_on_their_own_line() {
    let folder = Folder::new();
    for (line, advice) in [
        ("outline = { method = \"stencil\", color = #fff }", "needs quotes"),
        ("tint = #ffcc00", "needs quotes"),
        ("outline = { color = “#fff” }", "curly quotes"),
        ("[character.part]", "[[character.part]]"),
    ] {
        let text =
            format!("[[character]] # tint = #fff\nname = \"a = #1\"\n{line}\nz = 1\n\n[[character]]\n");
        let error = folder.try_scene(&text).unwrap_err();
        assert!(
            error.to_string().contains("scene.toml: line 3: ") && error.to_string().contains(advice),
            "{error}"
        );
    }
}

#[test]
fn a_picture_in_another_format_is_told_which_ones_are_read() {
    let error = Scene::open(Folder::new().write("hero.bmp", b"BM\xff\xfe")).unwrap_err();
    assert!(error.to_string().contains("hero.bmp: it is not a PNG, JPEG"), "{error}");
}
