//! The library's styles reach the picture.

use bevy::prelude::*;
use bevy_ash_outline::{
    OutlinePiece, Outlined,
    ash_outline::{Borders, Method, Outline},
    to_outline_color,
};

use crate::studio::*;

const YELLOW: Color = Color::linear_rgb(1.0, 1.0, 0.0);

#[test]
fn a_wall_hides_the_line_and_x_ray_shows_it() {
    let mut studio = Studio::new();
    let [root, ..] = studio.figure();
    studio.add(root, Outlined::new(WIDTH, RED));
    let open = studio.shoot();
    let wall = studio.shape(Cuboid::new(3.0, 6.0, 0.1), BLUE, [1.5, 0.0, 2.0]);
    let hidden = studio.shoot();
    studio.add(root, Outlined::new(WIDTH, RED).with_xray(YELLOW));
    let shown = studio.shoot();
    let behind: Vec<_> = open
        .enumerate_pixels()
        .filter(|(x, _, pixel)| *x > SIZE[0] / 2 + 2 && pixel.0 == [255, 0, 0, 255])
        .collect();
    let is_right =
        |&&(x, y, _): &&(u32, u32, _)| hidden[(x, y)].0 == [0, 0, 255, 255] && shown[(x, y)][1] > 128;
    let right = behind.iter().filter(is_right).count();
    assert!(
        behind.len() > 300 && right > behind.len() * 9 / 10,
        "{right} of {}: {}",
        behind.len(),
        save("x-ray", &shown)
    );

    studio.add(wall, Outlined { blocks_xray: true, ..Outlined::new(0.0, RED) });
    assert_eq!(count(&studio.shoot(), [255, 255, 0]), 0);
}

#[test]
fn line_art_pieces_and_stacks() {
    let mut studio = Studio::new();
    let (camera, [root, ball, block]) = (studio.camera, studio.figure());
    let inked = |change: fn(&mut Outline)| {
        Outlined::new(WIDTH, RED)
            .with(change)
            .with(|line| (line.inner_color, line.inner_width) = (Some(to_outline_color(YELLOW)), Some(3.0)))
    };
    for msaa in [Msaa::Sample4, Msaa::Off] {
        studio.add(camera, msaa);
        let mut yellow = |case: &str, outlined: Outlined| {
            studio.add(root, outlined);
            let picture = studio.shoot();
            save(&format!("{case} {msaa:?}"), &picture);
            count(&picture, [255, 255, 0])
        };
        assert_eq!(yellow("plain", inked(|_| {})), 0);
        assert!(yellow("folds", inked(|line| line.inner = Some(0.05))) > 30);
        assert!(yellow("creases", inked(|line| line.crease = Some(40.0))) > 60);
        assert!(yellow("parts", inked(|line| line.borders = Borders::Part)) > 60);
        assert!(yellow("materials", inked(|line| line.borders = Borders::Material)) > 60);
        let stacked = vec![Outline::distance(2.0 * WIDTH, to_outline_color(YELLOW))];
        assert!(yellow("stack", Outlined { stacked, ..inked(|_| {}) }) > 600);
    }

    studio.add(camera, Msaa::Sample4);
    studio
        .add(root, Outlined::new(WIDTH, Color::linear_rgb(1.0, 0.25, 1.0)).with(|line| line.art_color = 1.0));
    assert!(count(&studio.shoot(), [0, 137, 0]) > 600, "the line is the art's colour times its own");
    studio.add(root, Outlined::new(WIDTH, RED));
    studio.add(ball, OutlinePiece { width: Some(2.0 * WIDTH), color: Some(YELLOW) });
    let picture = studio.shoot();
    assert!(
        count(&picture, [255, 255, 0]) > 600 && count(&picture, [255, 0, 0]) > 300,
        "{}",
        save("piece", &picture)
    );
    studio.world_mut().entity_mut(ball).insert(Outlined::new(WIDTH, YELLOW)).remove::<OutlinePiece>();
    assert!(count(&studio.shoot(), [255, 255, 0]) > 500, "a descendant's own line goes all round it");

    studio.add(block, OutlinePiece { width: Some(-0.01), color: None });
    let (picture, said) = (studio.picture(), complaints());
    assert!(said.len() == 1 && count(&picture, [255, 0, 0]) > 300, "{said:?}");

    // One wrong line costs the others nothing.
    studio.add(block, Outlined::new(WIDTH, RED).with(|line| line.method = Method::Stencil));
    let (picture, said) = (studio.picture(), complaints());
    assert!(said.len() == 1 && said[0].contains("distance lines"), "{said:?}");
    assert!(count(&picture, [255, 255, 0]) > 500 && count(&picture, [255, 0, 0]) == 0);
}
