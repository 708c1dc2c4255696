//! Keyframes, flipbooks and crowds.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use ash_outline::{CharacterId, Color, DrawList, scene::Scene};

use crate::support::*;

fn places(scene: &Scene, seconds: f32) -> Vec<[f32; 3]> {
    pose(scene, seconds).parts().map(|(_, part)| [0, 1, 2].map(|axis| part.transform[3][axis])).collect()
}

#[test]
fn loops_and_eases_give_the_documented_values() {
    let folder = Folder::new();
    for (settings, seconds, x) in [
        ("", 0.5, 25.0),
        ("", 2.5, 25.0),
        ("", -0.5, 75.0),
        ("loop = 'ping-pong'", 2.5, 75.0),
        ("loop = 'ping-pong'", 4.5, 25.0),
        ("loop = 'once'", 9.0, 100.0),
        ("loop = 'once'", -1.0, 0.0),
        ("ease = 'smooth'", 0.5, 14.645),
        ("ease = 'in'", 0.5, 6.25),
        ("ease = 'out'", 0.5, 43.75),
        ("ease = 'step'", 1.9, 0.0),
        ("speed = 2\ntime_offset = 0.5", 0.5, 75.0),
    ] {
        let scene = folder.scene(&format!(
            "[[character]]\n{settings}\npart = [{{ size = [1, 1] }}]\n\
             keyframes = [{{ time = 0, position = [0, 0] }}, {{ time = 1, z = 3 }}, {{ time = 2, position = [100, 0] }}]"
        ));
        let [found, _, z] = places(&scene, seconds)[0];
        assert!((found - x).abs() < 0.01 && z == 3.0, "{settings} at {seconds}: {found}, {z}");
    }
}

#[test]
fn a_part_loops_inside_its_characters_longer_walk() {
    let scene = Folder::new().scene(
        "[[character]]\nkeyframes = [{ time = 0, position = [0, 8] }, { time = 10, position = [40, 8] }]\n\
         [[character.part]]\nsize = [4, 4]\n\
         keyframes = [{ time = 0, position = [0, 0], tint = '#f00' }, { time = 1, position = [0, 20] }]",
    );
    let picture = render_at(&scene, 7.5);
    assert_eq!((drawn_box(&picture), picture.pixel(31, 19), scene.duration()), ([30, 18, 34, 22], RED, 10.0));
}

#[test]
fn keyframes_move_a_meshs_vertices() {
    let scene = Folder::new().parts(
        "{ position = [8, 8], mesh = { vertices = [[0, 0], [8, 0], [8, 8], [0, 8]] }, keyframes = [
           { time = 0, vertices = [[0, 0], [8, 0], [8, 8], [0, 8]] },
           { time = 2, vertices = [[0, 0], [40, 0], [40, 8], [0, 8]] }] }",
    );
    assert_eq!(drawn_box(&render_at(&scene, 1.0)), [8, 8, 32, 16]);
}

#[test]
fn flipbooks_show_each_frame_for_its_time() {
    let folder = Folder::new();
    let keyed = "keyframes = [{ time = 0, frame = 'step 2' }, { time = 1, frame = 'step 1' }, { time = 2, visible = true },
                              { time = 3, visible = false }, { time = 4 }]";
    for (keys, times, colors) in [
        ("frames = 'step', fps = 10", [0.0, 0.1, 0.2, 0.3], [RED, GREEN, BLUE, RED]),
        ("frames = 'step'", [0.05, 0.35, 0.45, 0.55], [RED, GREEN, BLUE, RED]),
        ("frames = 'sway', fps = 1", [1.0, 2.0, 3.0, 4.0], [BLUE, GREEN, BLUE, RED]),
        ("frames = ['step 10.png', 'step 1'], fps = 2", [0.0, 0.5, 1.0, 1.5], [BLUE, RED, BLUE, RED]),
        (keyed, [0.9, 1.0, 3.5, 4.0], [GREEN, RED, BLACK, GREEN]),
    ] {
        let scene = folder.parts(&format!("{{ atlas = 'sheet.json', {keys} }}"));
        assert_eq!(times.map(|seconds| render_at(&scene, seconds).pixel(4, 4)), colors, "{keys}");
    }
    let scene = folder.parts("{ image = 'art/quarters.png', regions = [[0, 0, 8, 8], [8, 8, 8, 8]] }");
    assert_eq!([0.08, 0.09].map(|seconds| render_at(&scene, seconds).pixel(4, 4)), [RED, WHITE]);
}

#[test]
fn a_line_follows_its_keyframes_until_it_is_overridden() {
    let mut scene = Folder::new().scene(
        "[[character]]\noutline = true\nkeyframes = [\n\
         { time = 0, outline_width = 2, outline_color = '#f00', opacity = 0 }, { time = 2, outline_width = 10, opacity = 1 }]",
    );
    let line = |scene: &Scene| {
        let character = pose(scene, 1.0).characters_mut()[0];
        (character.outline.unwrap().width, character.outline.unwrap().color, character.opacity)
    };
    assert_eq!(line(&scene), (6.0, Color::hex(0xff0000), 0.5));
    scene.override_outlines(None, Some(3.0), Some(Color::BLACK)).unwrap();
    assert_eq!(line(&scene), (3.0, Color::BLACK, 0.5));
}

#[test]
fn a_grid_counts_from_the_character_and_each_instance_is_traced_to_it() {
    let scene = Folder::new().scene(
        "[[character]]\nposition = [5, 6]\npart = [{ size = [1, 1] }]\n\
         instances = { grid = [2, 2], spacing = [10, 20], z_step = -1 }\n[[character]]\nname = 'last'",
    );
    assert_eq!(
        places(&scene, 0.0),
        [[5.0, 6.0, 0.0], [15.0, 6.0, -1.0], [5.0, 26.0, -2.0], [15.0, 26.0, -3.0]]
    );
    let owners = [3, 4, 5].map(|index| scene.character_of(CharacterId::from_index(index)));
    assert_eq!((owners, scene.character_name(1)), ([Some(0), Some(1), None], Some("last")));
}

#[test]
fn a_scatter_is_even_seeded_and_drawn_from_the_top_down() {
    let folder = Folder::new();
    let scatter = |keys: &str| {
        let text = format!(
            "[[character]]\npart = [{{ size = [1, 1] }}]\ninstances = {{ count = 2000, area = [100, 50], {keys} }}"
        );
        places(&folder.scene(&text), 0.0)
    };
    let crowd = scatter("seed = 1");
    assert!(crowd.is_sorted_by_key(|place| place[1]));
    assert!(crowd.iter().all(|&[x, y, _]| (0.0..100.0).contains(&x) && (0.0..50.0).contains(&y)));
    assert!((420..580).contains(&crowd.iter().filter(|&&[x, y, _]| x < 50.0 && y < 25.0).count()));
    assert!(crowd == scatter("seed = 1, scales = [1, 2]") && crowd != scatter("seed = 2"));
}

#[test]
fn a_mirrored_instance_walks_the_other_way() {
    let scene = Folder::new().scene(
        "[[character]]\npart = [{ size = [4, 4] }]\ninstances = { positions = [[0, 8]], mirrored = 1 }\n\
         keyframes = [{ time = 0, position = [30, 0] }, { time = 2, position = [50, 0] }]",
    );
    assert_eq!(drawn_box(&render_at(&scene, 1.0)), [16, 8, 20, 12]);
}

struct Counting;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_nothing() {
    for scene in crate::every_key::scenes(&Folder::new()) {
        let mut list = DrawList::new();
        let counts = staged(&scene, |stage, _| {
            [(); 2].map(|()| {
                let before = ALLOCATIONS.get();
                for seconds in [0.0, 0.3, 0.7, 1.9] {
                    stage.pose(&scene, seconds, &mut list).unwrap();
                    assert!(
                        scene.view_projection(seconds).as_flattened().iter().all(|number| number.is_finite())
                    );
                }
                ALLOCATIONS.get() - before
            })
        });
        assert!(counts[0] > 0 && counts[1] == 0, "{scene:?}: {counts:?}");
    }
}

#[test]
fn a_stage_refuses_another_scene_and_a_time_that_is_no_number() {
    let folder = Folder::new();
    let (scene, other) = (folder.scene(""), folder.scene(""));
    staged(&scene, |stage, _| {
        assert!(stage.pose(&scene.clone(), 0.0, &mut DrawList::new()).is_ok());
        assert!(stage.pose(&other, 0.0, &mut DrawList::new()).is_err());
        assert!(stage.pose(&scene, f32::NAN, &mut DrawList::new()).is_err());
    });
}
