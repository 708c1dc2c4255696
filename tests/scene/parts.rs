//! What 2D parts draw.

use crate::support::*;

#[test]
fn an_empty_scene_is_black() {
    let scene = Folder::new().try_scene("").unwrap();
    assert_eq!((scene.size(), scene.samples(), scene.key_color()), ([1280, 720], 1, None));
    assert!(render(&scene).pixels().iter().all(|&pixel| pixel == BLACK));
}

#[test]
fn the_pivot_goes_to_the_position_and_rotation_is_clockwise() {
    let picture = render(&Folder::new().scene(
        "[[character]]\nposition = [30, 20]\nscale = 2\n\
         part = [{ image = 'art/quarters.png', position = [1, 6], pivot = [8, 8], rotation = 90 }]",
    ));
    assert_eq!(drawn_box(&picture), [16, 16, 48, 48]);
    assert_eq!([(40, 24), (40, 40), (24, 24)].map(|(x, y)| picture.pixel(x, y)), [RED, GREEN, BLUE]);
}

#[test]
fn later_is_in_front_at_equal_z_and_scale_leaves_z_alone() {
    let folder = Folder::new();
    for (first, second) in
        [("alpha", "opaque"), ("opaque", "alpha"), ("opaque", "opaque"), ("masked", "alpha")]
    {
        let scene = folder.parts(&format!(
            "{{ size = [9, 9], blend = '{first}' }}, {{ size = [9, 9], tint = '#f00', rotation = 10, blend = '{second}' }}"
        ));
        assert_eq!(render(&scene).pixel(4, 4), RED, "{second} over {first}");
    }
    let scene = folder.scene(
        "[[character]]\nscale = 10\npart = [{ size = [1, 1], z = 2, tint = '#f00' }]\n\
         [[character]]\nz = 3\npart = [{ size = [9, 9] }]",
    );
    assert_eq!(render(&scene).pixel(4, 4), RED);
}

#[test]
fn a_child_follows_its_parent_wherever_that_is_in_the_file() {
    let picture = render(&Folder::new().parts(
        "{ size = [4, 2], parent = 'elbow', position = [5, 0] },
         { name = 'elbow', parent = 'shoulder', position = [10, 0], rotation = 90, scale = 2 },
         { name = 'shoulder', position = [20, 20] }",
    ));
    assert_eq!(drawn_box(&picture), [26, 30, 30, 38]);
}

#[test]
fn a_region_never_shows_its_neighbours() {
    let folder = Folder::new();
    for scale in [0.25, 5.3] {
        let part = format!(
            "{{ image = 'art/quarters.png', region = [0, 0, 8, 8], position = [8, 8], scale = {scale} }}"
        );
        let picture = render(&folder.parts(&part));
        assert!(picture.pixels().contains(&RED));
        assert!(picture.pixels().iter().all(|&pixel| pixel == RED || pixel == BLACK), "at scale {scale}");
    }
}

#[test]
fn opaque_ignores_alpha_while_another_part_keeps_it() {
    let parts =
        "{ image = 'art/disc.png', blend = 'opaque' }, { image = 'art/disc.png', position = [32, 0] }";
    let picture = render(&Folder::new().parts(parts));
    assert_eq!([picture.pixel(0, 0), picture.pixel(32, 0)], [GREEN, BLACK]);
}

#[test]
fn size_stretches_or_tiles() {
    let folder = Folder::new();
    let row = |wrap: &str| {
        let picture = render(
            &folder.parts(&format!("{{ image = 'art/quarters.png', size = [32, 16], wrap = {wrap} }}")),
        );
        [4, 12, 20, 28, 36].map(|x| picture.pixel(x, 4))
    };
    assert_eq!(row("'clamp'"), [RED, RED, GREEN, GREEN, BLACK]);
    assert_eq!(row("'repeat'"), [RED, GREEN, RED, GREEN, BLACK]);
    assert_eq!(row("['mirror', 'clamp']"), [RED, GREEN, GREEN, RED, BLACK]);
}

#[test]
fn a_clipped_part_shows_inside_its_clipper_and_makes_no_line() {
    let folder = Folder::new();
    let scene = |clipped: &str| {
        folder.scene(&format!(
            "[[character]]\noutline = {{ width = 3 }}\n\
             part = [{{ name = 'face', image = 'art/disc.png', position = [16, 16], scale = 2 }}, {clipped}]"
        ))
    };
    let (plain, clipped) =
        (render(&scene("")), render(&scene("{ size = [64, 32], tint = '#f00', clip = 'face' }")));
    assert_eq!([clipped.pixel(32, 24), clipped.pixel(32, 40), clipped.pixel(32, 15)], [RED, GREEN, WHITE]);
    assert_eq!(drawn_box(&clipped), drawn_box(&plain));
}

#[test]
fn a_hidden_mesh_clips_by_its_shape_and_its_alpha() {
    let picture = render(&Folder::new().parts(
        "{ size = [64, 64], tint = '#f00', clip = 'window' },
         { name = 'window', visible = false, image = 'art/disc.png', position = [24, 24], pivot = [4, 4], scale = 4,
           mesh = { vertices = [[0, 0], [16, 0], [0, 16]] } }",
    ));
    let (inside, past_the_triangle, past_the_disc) = ((30, 30), (46, 46), (11, 11));
    assert_eq!(
        [inside, past_the_triangle, past_the_disc].map(|(x, y)| picture.pixel(x, y)),
        [RED, BLACK, BLACK]
    );
}

#[test]
fn a_mesh_with_no_uvs_lies_where_the_quad_would() {
    let folder = Folder::new();
    let part = "image = 'art/quarters.png', position = [20, 30], pivot = [3, 5], filter = 'nearest'";
    let mesh = "mesh = { vertices = [[0, 0], [16, 0], [16, 16], [0, 16]] }";
    let (quad, mesh) =
        (folder.parts(&format!("{{ {part} }}")), folder.parts(&format!("{{ {part}, {mesh} }}")));
    assert_same(&render(&quad), &render(&mesh), "the mesh");
}

#[test]
fn a_mesh_takes_uvs_triangles_colours_and_a_line() {
    let picture = render(&Folder::new().scene(
        "[[character]]\nposition = [10, 10]\noutline = { width = 3, color = '#f00' }\n\
         [[character.part]]\nimage = 'art/quarters.png'\n[character.part.mesh]\n\
         vertices = [[0, 0], [40, 0], [40, 40], [0, 40]]\nuvs = [[0.8, 0.8], [1, 0.8], [1, 1], [0.8, 1]]\n\
         triangles = [[0, 1, 3]]\ncolors = ['#00f', '#00f', '#fff', '#00f']",
    ));
    assert_eq!([(20, 20), (45, 45), (20, 8)].map(|(x, y)| picture.pixel(x, y)), [BLUE, BLACK, RED]);
}

#[test]
fn lights_reach_lit_parts_and_never_lines() {
    let picture = render(&Folder::new().scene(
        "light = [{ type = 'ambient', color = '#00f' }, { type = 'point', color = '#f00', position = [8, 16], range = 30 }]\n\
         [[character]]\nlit = true\noutline = { width = 2, color = '#0f0' }\n\
         part = [{ size = [64, 32] }, { size = [64, 8], position = [0, 50], lit = false }]",
    ));
    let [near, middle, far] = [8, 26, 60].map(|x| picture.pixel(x, 16));
    assert!(near[0] > 240 && (20..near[0]).contains(&middle[0]), "{near:?} {middle:?}");
    assert_eq!([far, picture.pixel(8, 54), picture.pixel(8, 32)], [BLUE, WHITE, GREEN]);
}

#[test]
fn presets_merge_outlines_and_named_parts() {
    let folder = Folder::new();
    folder.write(
        "cast/walker.toml",
        "[preset.walker]\nposition = [9, 9]\noutline = { width = 9, color = '#f00' }\npart = [\n\
         { name = 'hat', atlas = '../sheet.json', frame = 'step 1', position = [4, 0] }, { image = '../art/disc.png' }]",
    );
    let merged = folder.scene(
        "include = 'cast/walker.toml'\n[preset.moved]\npreset = 'walker'\nposition = [20, 20]\n\
         [[character]]\npreset = ['moved', 'walker']\noutline = { width = 2 }\n\
         part = [{ size = [30, 2] }, { name = 'hat', image = 'art/quarters.png' }]",
    );
    let plain = folder.scene(
        "[[character]]\nposition = [20, 20]\noutline = { width = 2, color = '#f00' }\n\
         part = [{ image = 'art/quarters.png', position = [4, 0] }, { image = 'art/disc.png' }, { size = [30, 2] }]",
    );
    assert_same(&render(&merged), &render(&plain), "the presets");
}

#[test]
fn a_group_is_a_name_or_a_number() {
    let groups =
        ["'a'", "7", "'b'", "7.0", "'a'"].map(|group| format!("{{ outline = {{ group = {group} }} }}"));
    let mut list = pose(&Folder::new().scene(&format!("character = [{}]", groups.join(", "))), 0.0);
    let groups: Vec<_> = list.characters_mut().iter().map(|character| character.group.unwrap()).collect();
    assert_eq!(groups, [0, 1, 2, 1, 0]);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_picture() {
    let folder = Folder::new();
    let clean = "size = [64, 64]\n[[character]]\nposition = [20, 20]\n\
                 outline = { method = \"stencil\", width = 4, color = \"#ffcc00\" }\npart = [\n\
                 { image = \"art/disc.png\", region = [0, 0, 16, 12], blend = \"soft-additive\" },\n\
                 { atlas = \"sheet.json\", frame = \"step 2\" },\n\
                 { atlas = \"sheet.atlas\", frame = \"green_3\", position = [20, 0] }]\n";
    let expected = render(&folder.try_scene(clean).unwrap());
    let from_windows =
        |text: &str, slash| format!("\u{feff}{}", text.replace('\n', "\r\n").replace('/', slash));
    folder.write("sheet.json", from_windows(&SHEET_JSON.replace(": 8", ": 8.0"), "\\\\"));
    folder
        .write("sheet.atlas", from_windows(&SHEET_ATLAS.replace(" 4", " 4.0").replace("true", "True"), "\\"));
    let typed =
        [("#ffcc00", "#FC0"), ("stencil", "Stencil"), ("4,", "4.0,"), ("12]", "12.0]"), ("soft-a", "Soft_A")];
    let typed = typed.iter().fold(clean.to_string(), |text, (from, to)| text.replace(from, to));
    assert_same(
        &render(&folder.try_scene(&from_windows(&typed, "\\\\")).unwrap()),
        &expected,
        "the typed file",
    );
}

#[test]
fn a_masked_picture_keeps_its_cover_when_it_is_shrunk() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(5));
    let leaves: Vec<_> = (0..256 * 256).map(|_| random.f32() < 0.25).collect();
    folder.paint(
        "bush.png",
        [512, 512],
        |x, y| if leaves[(y / 2 * 256 + x / 2) as usize] { RED } else { [0; 4] },
    );
    let picture = render(&folder.parts("{ image = 'bush.png', blend = 'masked', scale = 0.1 }"));
    let share = picture.pixels().iter().filter(|pixel| pixel[0] > 250).count() as f32 / (51.2 * 51.2);
    assert!((0.15..0.35).contains(&share), "{share}");
}
