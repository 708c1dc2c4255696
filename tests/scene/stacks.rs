//! `outline` as a list: what presets, keyframes, crowds, overrides and saving make of it.

use std::fs;

use ash_outline::{
    Color, Outline,
    scene::{LineMethod, Scene},
};

use crate::support::*;

const STICKER: &str = "preset.sticker.outline = [{ width = 4 }, { width = 7, color = '#000' }]\n";

fn line(width: f32, rgb: u32) -> Outline {
    Outline::distance(width, Color::hex(rgb))
}

fn all_lines(scene: &Scene) -> Vec<Vec<Outline>> {
    (0..scene.character_count()).map(|character| scene.outlines(character)).collect()
}

#[test]
fn a_list_replaces_a_presets_lines_and_a_table_changes_the_first() {
    let outlines = ["true", "{ width = 2 }", "[{ color = '#f00' }]", "{ method = 'stencil' }", "false", "[]"];
    let characters = outlines.map(|it| format!("[[character]]\npreset = 'sticker'\noutline = {it}\n"));
    assert_eq!(
        all_lines(&Folder::new().scene(&format!("{STICKER}{}", characters.concat()))),
        [
            vec![line(4.0, 0xffffff), line(7.0, 0)],
            vec![line(2.0, 0xffffff), line(7.0, 0)],
            vec![line(4.0, 0xff0000)],
            vec![Outline::stencil(4.0, Color::WHITE)],
            vec![],
            vec![],
        ]
    );
}

#[test]
fn keyframes_and_crowd_colours_move_the_first_line_of_each_copy() {
    let scene = Folder::new().scene(&format!(
        "{STICKER}[[character]]\npreset = 'sticker'\n\
         keyframes = [{{ time = 0, outline_width = 0 }}, {{ time = 2, outline_width = 6 }}]\n\
         instances = {{ positions = [[0, 0], [9, 9]], outline_colors = ['#f00'] }}"
    ));
    let mut list = pose(&scene, 1.0);
    let fronts: Vec<_> = list.characters_mut().iter().map(|character| character.outline).collect();
    assert_eq!(fronts, [Some(line(3.0, 0xff0000)); 2]);
    let behind: Vec<_> = list.added_outlines().map(|(character, line)| (character.index(), *line)).collect();
    assert_eq!(behind, [(0, line(7.0, 0)), (1, line(7.0, 0))]);
}

#[test]
fn an_override_reaches_every_line_and_another_method_draws_the_first_alone() {
    let mut scene = Folder::new().scene(
        "character = [{ outline = [{ unit = 'world', width = 900, max_width = 2 }, { min_width = 9 }] }]",
    );
    scene.override_outlines(Some(LineMethod::Stencil), Some(3.0), Some(Color::BLACK)).unwrap();
    assert_eq!(scene.outlines(0), [Outline::stencil(3.0, Color::BLACK)]);
    assert_eq!(pose(&scene, 0.0).added_outlines().len(), 0);
    scene.override_outlines(Some(LineMethod::Distance), None, None).unwrap();
    assert_eq!(scene.outlines(0), [line(3.0, 0); 2]);
}

#[test]
fn a_bad_stack_is_refused_and_changes_nothing() {
    let mut scene = Folder::new().scene("character = [{ outline = true }]");
    let good = line(1.0, 0);
    for (lines, cause) in [
        (&[good; 5][..], "limit is 4"),
        (&[good, Outline::stencil(1.0, Color::BLACK)], "only distance"),
        (&[good, line(-1.0, 0)], "width"),
    ] {
        assert!(scene.set_outlines(0, lines).unwrap_err().to_string().contains(cause));
        assert_eq!(scene.outlines(0), [Outline::default()]);
    }
}

#[test]
fn any_stack_survives_saving_over_any_way_to_write_one() {
    let folder = Folder::new();
    let ways = [
        "",
        "outline = true",
        "outline = { gap = 1, group = 'a' }",
        "outline = [{ gap = 1 }, { fill = true, group = 'a' }]",
        "[character.outline]\ngap = 1",
        "[[character.outline]]\ngap = 1\n[[character.outline]]\nfill = true",
        "preset = 'sticker'",
        "preset = 'sticker'\noutline = false",
        "preset = 'sticker'\noutline = { gap = 1, group = 'b' }",
    ];
    let text = ways.map(|way| format!("[[character]]\n{way}\n[[character.part]]\nsize = [1, 1]\n")).concat();
    let [red, black] = [line(2.0, 0xff0000), line(7.0, 0)];
    let stencil = Outline::stencil(1.0, Color::BLACK);
    for lines in [&[][..], &[red], &[stencil], &[red, black], &[black, red], &[red, black, red, black]] {
        let mut scene = folder.scene(&format!("{STICKER}{text}"));
        for character in 0..ways.len() {
            scene.set_outlines(character, lines).unwrap();
            scene.set_draws_art(character, character % 2 == 0).unwrap();
            scene.set_blocks_xray(character, character % 3 == 0).unwrap();
        }
        scene.save(folder.path("saved.toml")).unwrap();
        let saved = Scene::open(folder.path("saved.toml")).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(all_lines(&saved), vec![lines; ways.len()]);
        assert_eq!(pose(&saved, 0.0).characters_mut(), pose(&scene, 0.0).characters_mut());
    }
}

#[test]
fn saving_a_list_in_place_keeps_its_comments() {
    let folder = Folder::new();
    let text = "[[character]]\noutline = [\n  { width = 4 }, # paper\n  { width = 7 }, # ink\n]\n";
    let mut scene = folder.try_scene(text).unwrap();
    scene.set_outlines(0, &[line(4.0, 0xffffff), line(8.0, 0)]).unwrap();
    scene.save(folder.path("scene.toml")).unwrap();
    let expected = text.replace("7 }", "8, color = \"#000000\" }");
    assert_eq!(fs::read_to_string(folder.path("scene.toml")).unwrap(), expected);
}
