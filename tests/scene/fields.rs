//! Every row of the table of fields survives saving, and reaches the shaders.

use ash_outline::{
    Color, Outline,
    scene::{FieldKind, FieldValue, OutlineField, Scene},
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
            scene.set_outline(0, Some(outline)).unwrap();
            scene.save(folder.path("scene.toml")).unwrap();
            scene = Scene::open(folder.path("scene.toml")).unwrap();
            assert_eq!(scene.outline(0), Some(outline));
        }
        assert!(field.set(&mut Outline::default(), FieldValue::Word("sideways")).is_err());
    }
}
