//! A setting that cannot take effect is named, and one that can is not.

use crate::support::*;

const DISC: &str = "part = [{ image = 'art/disc.png' }]";
const BOX: &str = "part = [{ shape = 'box' }]";
const MODEL: &str = "model = 'art/solid.gltf'";

fn warnings(text: &str) -> Vec<String> {
    let folder = Folder::new();
    folder.paint("art/mist.png", [4, 4], |x, _| [255, 255, 255, 30 * x as u8]);
    folder.scene(text).warnings().into()
}

fn in_3d(art: &str, outline: &str) -> Vec<String> {
    warnings(&format!("[camera]\n[[character]]\n{art}\noutline = {outline}"))
}

#[test]
fn an_idle_setting_is_named_with_its_line_and_its_cause() {
    for (art, outline, words) in [
        (BOX, "{ unit = 'texel' }", ["unit = 'texel'", "unit = \"world\""]),
        (MODEL, "{ unit = 'texel', method = 'stencil' }", ["unit = 'texel'", "unit = \"world\""]),
        (DISC, "{ inner = 1 }", ["inner = 1", "flat art"]),
        (DISC, "{ crease = 30 }", ["crease = 30", "flat art"]),
        (BOX, "{ inner_width = 2 }", ["inner_width = 2", "`borders`"]),
        (DISC, "{ method = 'stencil', gap = 2 }", ["gap = 2", "stencil"]),
        (DISC, "[{}, { cutoff = 0.2 }]", ["cutoff = 0.2", "0.5"]),
        (DISC, "{ occlusion = 'none', hidden_color = '#f00' }", ["hidden_color", "occlusion"]),
        (DISC, "[{}, { occlusion = 'none', hidden_fill = '#f00' }]", ["hidden_fill", "occlusion"]),
        ("part = [{ image = 'art/mist.png' }]", "{ cutoff = 0.4 }", ["0.353", "`cutoff` of 0.4"]),
        ("part = [{ size = [1, 1], tint = '#fff8' }]", "{ cutoff = 0.6 }", ["cutoff = 0.6", "0.533"]),
        ("part = [{ image = 'art/disc.png', blend = 'additive' }]", "true", ["outline = true", "no line"]),
    ] {
        let found = in_3d(art, outline);
        let is_named =
            |warning: &str| words.iter().chain(&["scene.toml: line 5: "]).all(|it| warning.contains(it));
        assert!(matches!(&found[..], [only] if is_named(only)), "{outline}: {found:?}");
    }
}

#[test]
fn a_setting_that_works_is_not() {
    for (art, outline) in [
        ("part = [{ shape = 'box' }, { image = 'art/disc.png' }]", "{ unit = 'texel' }"),
        (BOX, "{ inner = 1, occlusion = 'source', hidden_fill = '#f00' }"),
        (MODEL, "{ inner = 1, z_bias = 2 }"),
        (DISC, "{ borders = 'part', inner_color = '#f00' }"),
        (DISC, "{ method = 'stencil', gap = 0, min_width = 2 }"),
        (DISC, "{ method = 'none', inner = 1 }"),
        (DISC, "[{ cutoff = 0.2 }, {}, { cutoff = 0.2 }]"),
        ("part = [{ image = 'art/mist.png' }]", "{ cutoff = 0.3 }"),
        ("part = [{ image = 'art/mist.png' }]", "true"),
        ("part = [{ image = 'art/mist.png', blend = 'opaque' }]", "true"),
        (
            "part = [{ size = [1, 1], keyframes = [{ time = 0, tint = '#fff0' }, { time = 1, tint = '#fff' }] }]",
            "true",
        ),
        (&format!("opacity = 0.1\n{DISC}"), "true"),
    ] {
        assert_eq!(in_3d(art, outline), [""; 0], "{outline}");
    }
}

#[test]
fn a_group_shares_its_art_but_not_two_methods() {
    let pair = |second: &str| {
        warnings(&format!(
            "[[character]]\n{DISC}\noutline = {{ group = 'a' }}\n[[character]]\n{BOX}\noutline = {{ group = 'a', {second} }}"
        ))
    };
    assert_eq!(pair("unit = 'texel'"), [""; 0]);
    let mixed = pair("method = 'stencil'");
    assert!(
        matches!(&mixed[..], [only] if only.contains("line 7: group = 'a': the group mixes")),
        "{mixed:?}"
    );
}

#[test]
fn a_presets_key_is_named_once_and_a_flood_is_cut_short() {
    let characters = |own: &str| format!("[[character]]\n{DISC}\n{own}\n").repeat(60);
    assert_eq!(warnings(&format!("preset.a.outline.inner = 1\n{}", characters("preset = 'a'"))).len(), 1);
    assert_eq!(warnings(&characters("outline.inner = 1"))[50..], ["10 more settings have no effect"]);
}
