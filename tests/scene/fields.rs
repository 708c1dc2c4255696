//! Every row of the table of fields survives saving, and reaches the shaders.

use ash_outline::{
    Color, Outline,
    scene::{FieldKind, FieldValue, OutlineField, Scene},
    standalone::Screenshot,
};

use crate::support::*;

fn unusual_values(field: &OutlineField) -> Vec<FieldValue> {
    let mut values = match field.kind {
        FieldKind::Choice(words) => words.iter().map(|word| FieldValue::Word(word)).collect(),
        FieldKind::Flag => vec![FieldValue::Flag(true), FieldValue::Flag(false)],
        FieldKind::Whole => vec![FieldValue::Whole(7)],
        FieldKind::Pair => vec![FieldValue::Pair([1.0, -2.5])],
        FieldKind::Color => vec![FieldValue::Color(Color::hex(0x123456))],
        _ => vec![FieldValue::Number(0.3)],
    };
    values.retain(|value| *value != field.get(&Outline::default()));
    values
}

#[test]
fn every_field_is_saved_and_taken_back() {
    let folder = Folder::new();
    let mut scene = folder.scene("character = [{ outline = true }]");
    for field in OutlineField::all() {
        for value in unusual_values(field).into_iter().chain([field.get(&Outline::default())]) {
            let mut outline = Outline::default();
            field.set(&mut outline, value).unwrap();
            assert_eq!(field.get(&outline), value);
            scene.set_outlines(0, &[outline]).unwrap();
            scene.save(folder.path("scene.toml")).unwrap();
            scene = Scene::open(folder.path("scene.toml")).unwrap();
            assert_eq!(scene.outlines(0), [outline]);
        }
        assert!(field.set(&mut Outline::default(), FieldValue::Word("sideways")).is_err());
    }
}

/// Keys that a line has already, and the key that must then change its picture.
#[rustfmt::skip]
const CHANGES: &[(&str, &str)] = &[
    ("width = 2", "unit = 'texel'"), ("width = 0.1", "unit = 'uv'"), ("width = 0.1", "unit = 'world'"),
    ("", "width = 2"), ("", "color = '#f00'"), ("", "min_width = 7"), ("", "max_width = 2"), ("", "z_bias = 9"),
    ("", "corners = 'square'"), ("", "side = 'center'"), ("", "side = 'inside'"), ("", "gap = 2"),
    ("", "softness = 1"), ("", "offset = [3, 0]"), ("", "inner = 0.2"), ("", "occlusion = 'source'"),
    ("", "occlusion = 'none'"), ("", "hidden_color = '#f00'"), ("", "hidden_fill = '#f00'"),
    ("", "cutoff = 0.9"), ("", "antialias = false"), ("", "fill = true"), ("", "art_color = 1"),
    ("", "crease = 40"), ("", "borders = 'part'"), ("", "borders = 'material'"),
    ("inner = 0.2", "inner_width = 1"), ("inner = 0.2", "inner_color = '#f00'"),
];

/// A glassy disc, and a ball in front of a box, between a post and a backdrop.
fn showcase(folder: &Folder, keys: &[&str]) -> Screenshot {
    render(&folder.scene(&format!(
        "camera = {{ position = [0, 0, 9], height = 4 }}\n\
         [[character]]\n\
         part = [{{ shape = 'box', size = [0.4, 9, 0.4], position = [1.3, 0, 4], tint = '#00f' }},\
                 {{ shape = 'box', size = [9, 9, 1], z = -4, tint = '#333' }}]\n\
         [[character]]\n\
         part = [{{ image = 'art/disc.png', scale = 0.09, position = [-1.7, 1.5], tint = '#fffc' }},\
                 {{ shape = 'box', size = [1.4, 1.4, 0.2], position = [0.5, -0.6], rotation = [30, 0, 0], tint = '#888' }},\
                 {{ shape = 'sphere', size = [0.6, 0.6, 0.6], position = [0.4, -0.6, 1], tint = '#aaa' }}]\n\
         [character.outline]\n{}",
        keys.join("\n")
    )))
}

#[test]
fn every_field_changes_the_picture_by_each_method_that_takes_it() {
    let (folder, mut unchanged) = (Folder::new(), std::collections::HashMap::new());
    // An effect needs a line function, and `tests/line_functions` has those.
    for field in OutlineField::all().iter().filter(|field| field.key != "effect") {
        let is_of_field = |(_, change): &&(&str, &str)| change.split(' ').next() == Some(field.key);
        let cases: Vec<_> = CHANGES.iter().filter(is_of_field).collect();
        assert_eq!(cases.len(), unusual_values(field).len(), "cases for {}", field.key);
        for (before, change) in cases {
            for method in ["method = 'distance'", "method = 'stencil'"] {
                let usual =
                    unchanged.entry([method, before]).or_insert_with(|| showcase(&folder, &[method, before]));
                let differs = *usual != showcase(&folder, &[method, before, change]);
                assert_eq!(
                    differs,
                    method.contains("distance") || !field.distance_only,
                    "{method}, {change}"
                );
            }
        }
    }
}
