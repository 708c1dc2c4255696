//! The scenes in `fixture/` use every key, and `fixture/meaning.txt` records what they mean. A new key
//! must be added to them and to the manual; `RECORD_MEANING=1` then writes the record again.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use ash_outline::{
    Borders, Outline,
    scene::{LineMethod, Scene},
};
use toml::{Table, Value};

use crate::support::*;

pub const PRESETS: &str = "presets.toml";
const SCENES: [&str; 6] =
    ["2d.toml", "3d.toml", "moving-camera.toml", "model-camera.toml", "stacks.toml", "line-art.toml"];
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scene/fixture");

/// Each file's name and text.
pub fn write_fixture(folder: &Folder) -> Vec<(&'static str, String)> {
    let files = SCENES.into_iter().chain([PRESETS]);
    let files: Vec<_> =
        files.map(|name| (name, fs::read_to_string(Path::new(FIXTURE).join(name)).unwrap())).collect();
    files.iter().for_each(|(name, text)| drop(folder.write(name, text)));
    files
}

pub fn scenes(folder: &Folder) -> [Scene; 6] {
    write_fixture(folder);
    SCENES.map(|name| Scene::open(folder.path(name)).unwrap_or_else(|error| panic!("{error}")))
}

fn collect_keys(value: &Value, path: &str, used: &mut BTreeMap<String, BTreeSet<String>>) {
    value.as_array().into_iter().flatten().for_each(|item| collect_keys(item, path, used));
    for (key, value) in value.as_table().into_iter().flatten() {
        used.entry(path.into()).or_default().insert(key.clone());
        collect_keys(value, &format!("{path}.{key}"), used);
    }
}

#[test]
fn the_fixture_and_the_manual_have_every_key() {
    let (folder, mut used) = (Folder::new(), BTreeMap::new());
    for (_, text) in write_fixture(&folder) {
        collect_keys(&text.parse::<Table>().unwrap().into(), "", &mut used);
    }
    let manual = include_str!("../../docs/scene-file.md");
    for (path, keys) in used.iter().filter(|(path, _)| !path.starts_with(".preset")) {
        // The complaint about an unknown key lists the known ones.
        let probe =
            path.rsplit('.').filter(|key| !key.is_empty()).fold("probe = 1".to_string(), |inner, key| {
                let is_list = ["character", "part", "light", "keyframes", "style"].contains(&key);
                if is_list { format!("{key} = [{{ {inner} }}]") } else { format!("{key} = {{ {inner} }}") }
            });
        let message = folder.try_scene(&probe).unwrap_err().to_string();
        let known = message.split_once("it takes ").unwrap_or_else(|| panic!("{message}")).1;
        assert_eq!(&known.split(", ").map(String::from).collect::<BTreeSet<_>>(), keys, "in {path}");
        for key in keys {
            let forms = [format!("`{key}`"), format!("{key}]"), format!("[{key}.")];
            assert!(forms.iter().any(|form| manual.contains(form)), "the manual lacks {key}");
        }
    }
}

#[test]
fn every_built_in_scene_loads_with_no_file_on_disk() {
    for (name, _) in Scene::builtin_names() {
        let scene = Scene::builtin(name).unwrap_or_else(|error| panic!("{error}"));
        assert!(
            scene.character_count() > 0 && scene.files().is_empty() && scene.warnings().is_empty(),
            "{name}"
        );
    }
}

fn numbers(numbers: &[f32]) -> String {
    numbers.iter().map(|number| format!(" {:.3}", number + 0.0)).collect()
}

/// Later lines are only for a style that has such fields, so that the record only grows.
fn line_meaning(it: &Outline) -> Vec<String> {
    let choices = (it.method, it.unit, it.z_bias, it.corners, it.side, it.occlusion, it.antialias, it.fill);
    let amounts = numbers(&[it.width, it.cutoff, it.gap, it.softness, it.offset[0], it.offset[1]]);
    let [hidden, fill] = [it.hidden_color, it.hidden_fill].map(|color| color.map(|color| color.to_string()));
    let mut lines = vec![format!("line {choices:?} {} {hidden:?} {}{amounts}", it.color, it.effect)];
    let solid = (it.min_width, it.max_width, it.inner, fill);
    lines.extend((solid != (0.0, None, None, None)).then(|| format!("solid {solid:?}")));
    let art =
        (it.crease, it.borders, it.inner_width, it.inner_color.map(|color| color.to_string()), it.art_color);
    lines.extend((art != (None, Borders::None, None, None, 0.0)).then(|| format!("line art {art:?}")));
    lines
}

/// Lines of a label and words. What the public API does not show, a coarse picture does.
fn meaning(scene: &Scene) -> Vec<String> {
    let mut lines = vec![format!(
        "scene {:?} {} {:?} {} {} {} {:?} {:?}",
        scene.size(),
        scene.background(),
        scene.encoding(),
        scene.samples(),
        scene.stencil_reference(),
        scene.duration(),
        scene.line_function().and_then(Path::file_name),
        scene.character_name(0),
    )];
    lines.extend(scene.key_color().map(|pass| {
        format!(
            "key {} {} {} {} {} {}",
            pass.key.unwrap(),
            pass.bias,
            pass.size,
            pass.color,
            pass.transparent,
            pass.effect
        )
    }));
    for style in (0..scene.character_count()).flat_map(|character| scene.styles(character)) {
        let (color, map) =
            (style.color.map(|it| it.to_string()), style.width_map.as_deref().and_then(Path::file_name));
        lines.push(format!("style {:?} {:?} {:?} {color:?} {map:?}", style.kind, style.names, style.width));
    }
    let mut unlined = scene.clone();
    unlined.override_outlines(Some(LineMethod::None), None, None).unwrap();
    unlined.set_size([192, 96]).unwrap();
    for seconds in [0.4, 1.7] {
        let mut list = pose(scene, seconds);
        lines.push(format!("camera{}", numbers(scene.view_projection(seconds).as_flattened())));
        for character in list.characters_mut() {
            lines.push(format!("character {:?}{}", character.group, numbers(&[character.opacity])));
            lines.extend(character.outline.iter().flat_map(line_meaning));
            lines.extend((!character.art).then(|| "no art".into()));
            lines.extend(character.blocks_xray.then(|| "blocks x-ray".into()));
        }
        for (character, outline) in list.added_outlines() {
            lines.push(format!("behind {}", character.index()));
            lines.extend(line_meaning(outline));
        }
        for (character, it) in list.parts() {
            let choices =
                (it.blend, it.filter, it.wrap, it.shading, it.double_sided, it.outlined, it.clip.is_some());
            let placed: Vec<_> = it.transform.iter().flat_map(|column| &column[..3]).copied().collect();
            lines.push(format!(
                "part {} {choices:?}{}{}",
                character.index(),
                numbers(&it.tint.to_linear()),
                numbers(&placed)
            ));
        }
        let picture = render_at(&unlined, seconds);
        for top in (0..96).step_by(24) {
            let mean = |cell: u32| {
                let pixels =
                    (0..24 * 24).map(|index| picture.pixel(cell / 3 * 24 + index % 24, top + index / 24));
                pixels.map(|pixel| u32::from(pixel[cell as usize % 3])).sum::<u32>() / (24 * 24)
            };
            lines.push(format!(
                "picture{}",
                (0..24).map(|cell| format!(" {}", mean(cell))).collect::<String>()
            ));
        }
    }
    lines
}

#[test]
fn the_fixture_means_what_it_always_has() {
    let now: Vec<_> = scenes(&Folder::new()).iter().flat_map(meaning).collect();
    let record = Path::new(FIXTURE).join("meaning.txt");
    if std::env::var_os("RECORD_MEANING").is_some() {
        fs::write(&record, now.join("\n") + "\n").unwrap();
    }
    let recorded = fs::read_to_string(record).unwrap();
    assert_eq!(now.len(), recorded.lines().count());
    for (now, recorded) in now.iter().zip(recorded.lines()) {
        let tolerance = if now.starts_with("picture") { 3.0 } else { 0.002 };
        let agree = |(a, b): (&str, &str)| {
            a == b
                || a.parse()
                    .ok()
                    .zip(b.parse().ok())
                    .is_some_and(|(a, b): (f32, f32)| (a - b).abs() <= tolerance)
        };
        assert!(now.split(' ').zip(recorded.split(' ')).all(agree), "now:      {now}\nrecorded: {recorded}");
    }
}
