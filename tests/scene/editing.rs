//! Changing a scene's lines, and saving it.

use std::fs;

use ash_outline::{
    Color, Corners, KeyColor, Method, Occlusion, Outline, Side, Unit, ZBias,
    scene::{LineMethod, Scene},
};

use crate::support::*;

const SQUARE: &str = "position = [20, 20]\npart = [{ size = [20, 20], tint = '#00f' }]";

#[test]
fn key_color_and_none_work_as_a_characters_method() {
    let folder = Folder::new();
    let scene = |outline: &str| {
        folder.scene(&format!("background = '#0f0'\n[[character]]\n{SQUARE}\noutline = {outline}"))
    };
    let keyed = render(&scene("{ method = 'key-color', width = 2, color = '#f00' }"));
    assert_eq!([17, 18, 21, 22].map(|x| keyed.pixel(x, 30)), [GREEN, RED, RED, BLUE]);
    assert_eq!(drawn_box(&render(&scene("{ method = 'none' }"))), [20, 20, 40, 40]);
}

#[test]
fn the_key_defaults_to_the_background_unless_that_is_transparent() {
    let folder = Folder::new();
    let key = |background: &str| {
        folder.scene(&format!("background = '{background}'\n[key_color]")).key_color().unwrap().key
    };
    assert_eq!([key("#123456"), key("#12345600")], [Some(Color::hex(0x123456)), None]);
}

#[test]
fn an_override_changes_every_line_and_no_scenery() {
    let loaded = Folder::new()
        .scene("character = [{ outline = { unit = 'uv', width = 0.1 } }, {}]\n[key_color]\nbias = 0.2");
    let overridden = |method| {
        let mut scene = loaded.clone();
        scene.override_outlines(method, Some(7.0), Some(Color::BLACK)).unwrap();
        assert_eq!(scene.outlines(1), []);
        (scene.outlines(0).first().copied(), scene.key_color().map(|pass| (pass.size, pass.color, pass.bias)))
    };
    let pass = Some((7.0, Color::BLACK, 0.2));
    assert_eq!(overridden(None), (Some(Outline::distance(7.0, Color::BLACK)), pass));
    assert_eq!(overridden("Stencil".parse().ok()), (Some(Outline::stencil(7.0, Color::BLACK)), None));
    assert_eq!(overridden(Some(LineMethod::KeyColor)), (None, pass));
    assert_eq!(overridden(Some(LineMethod::None)), (None, None));
    assert!(loaded.clone().override_outlines(None, Some(-1.0), None).is_err());
}

#[test]
fn a_mesh_method_takes_the_place_of_a_lone_key_colour_pass() {
    let mut scene =
        Folder::new().scene(&format!("[key_color]\ncolor = '#f00'\nsize = 3\n[[character]]\n{SQUARE}"));
    scene.override_outlines(Some(LineMethod::Distance), None, None).unwrap();
    assert_eq!([16, 17, 20].map(|x| render(&scene).pixel(x, 30)), [BLACK, RED, BLUE]);
}

#[test]
fn saving_in_place_changes_only_what_was_edited() {
    let folder = Folder::new();
    let text = "# Mine.\n[[character]] # first\noutline = { width = 2, color = \"#FC0\" } # gold\n\n\
                [[character.part]]\nimage = 'art\\disc.png'\n\n[[character]]\n[character.outline]\nwidth = 1 # thin\n";
    let mut scene = folder.try_scene(text).unwrap();
    for (character, width) in [(0, 2.1), (1, 5.0)] {
        let mut outline = scene.outlines(character)[0];
        (outline.width, outline.fill) = (width, character == 0);
        scene.set_outlines(character, &[outline]).unwrap();
    }
    scene.save(folder.path("scene.toml")).unwrap();
    let expected =
        text.replace("= 2,", "= 2.1,").replace("0\" }", "0\", fill = true }").replace("= 1 #", "= 5 #");
    assert_eq!(fs::read_to_string(folder.path("scene.toml")).unwrap(), expected);
}

#[test]
fn every_setting_survives_saving_over_presets_and_scenery() {
    let folder = Folder::new();
    let mut scene = folder.scene(
        "preset.loud.outline = { gap = 3, hidden_color = '#f00' }\n\
         character = [{}, { preset = 'loud' }, { preset = 'loud', outline = false }, { preset = 'loud' }, { outline = true }]",
    );
    let mut odd = Outline::stencil(0.3, Color::hex(0x123456).with_alpha(0.2));
    (odd.unit, odd.z_bias, odd.corners, odd.effect) = (Unit::Texels, ZBias::World(1e-7), Corners::Square, 2);
    (odd.cutoff, odd.antialias, odd.fill, odd.gap, odd.softness) = (0.25, false, true, 1.5, 0.7);
    (odd.side, odd.offset, odd.hidden_color, odd.occlusion) =
        (Side::Center, [1.0, -2.5], Some(Color::BLACK), Occlusion::Source);
    let outlines = [Some(odd), Some(Outline::default()), Some(Outline::default()), None, Some(odd)];
    outlines
        .iter()
        .enumerate()
        .for_each(|(character, &outline)| scene.set_outlines(character, outline.as_slice()).unwrap());
    let mut pass = KeyColor::new(None, Color::hex(0xff8800));
    (pass.bias, pass.size, pass.transparent, pass.effect) = (0.3, 2.0, true, 1);

    for pass in [Some(pass), None] {
        scene.set_key_color(pass).unwrap();
        scene.save(folder.path("scene.toml")).unwrap();
        scene = Scene::open(folder.path("scene.toml")).unwrap();
        assert_eq!(
            ([0, 1, 2, 3, 4].map(|character| scene.outlines(character).first().copied()), scene.key_color()),
            (outlines, pass)
        );
    }
}

#[test]
fn any_scene_saved_elsewhere_draws_the_same() {
    let folder = Folder::new();
    fs::copy(folder.path("art/disc.png"), folder.path("art/it's a \u{2764} = [1] #.png")).unwrap();
    let bare = ["art/it's a \u{2764} = [1] #.png", "art/solid.gltf"]
        .map(|name| Scene::open(folder.path(name)).unwrap());
    let builtin = Scene::builtin("pet").unwrap();
    for mut scene in bare.into_iter().chain(crate::every_key::scenes(&folder)).chain([builtin]) {
        scene.override_outlines(Some(LineMethod::Stencil), Some(3.0), Some(Color::hex(0xff00ff))).unwrap();
        if scene.animation_names().contains(&"rise") {
            scene.set_animation("rise").unwrap();
        }
        let path = folder.path("far/away/saved.toml");
        scene.save(&path).unwrap();
        let mut saved = Scene::open(path).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(
            saved.outlines(saved.character_count() - 1).first().map_or(Method::Stencil, |line| line.method),
            Method::Stencil
        );
        [&mut scene, &mut saved].into_iter().for_each(|scene| scene.set_size([160, 90]).unwrap());
        assert_same(&render_at(&saved, 0.4), &render_at(&scene, 0.4), &format!("{scene:?}"));
    }
}

#[test]
fn saving_never_replaces_art_and_a_failure_leaves_nothing() {
    let folder = Folder::new();
    let path = folder.path("art/disc.png");
    assert!(Scene::open(&path).unwrap().save(&path).unwrap_err().to_string().contains(".toml"));
    let occupied = folder.path("out/taken.toml/file").parent().unwrap().to_owned();
    assert!(blames(&Scene::open(&path).unwrap().save(&occupied).unwrap_err(), &occupied));
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 1);
}

#[test]
fn a_stack_outlives_a_change_of_method() {
    let mut scene = Folder::new().scene("character = [{ outline = [{ width = 2 }, { width = 5 }] }, {}]");
    let stack = scene.outlines(0);
    for (method, lines) in [(LineMethod::Stencil, 1), (LineMethod::None, 0), (LineMethod::Distance, 2)] {
        (0..2).for_each(|character| scene.set_method(character, method).unwrap());
        assert_eq!([0, 1].map(|character| scene.outlines(character).len()), [lines, lines.min(1)]);
    }
    assert_eq!(scene.outlines(0), stack);
}

#[test]
fn a_scene_is_not_saved_over_a_file_that_it_includes() {
    let folder = Folder::new();
    let cast = folder.write("cast.toml", "[preset.a]");
    let error = folder.scene("include = 'cast.toml'").save(&cast).unwrap_err();
    assert!(error.to_string().contains("refers to"), "{error}");
    assert_eq!(fs::read_to_string(cast).unwrap(), "[preset.a]");
}
