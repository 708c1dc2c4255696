//! Line art by every way in.

use ash_outline::{Color, PieceStyle};
use glam::{Vec2, Vec3};

use crate::{
    gallery::{Gallery, Way},
    host::Host,
    rig::{Config, Depth, Rig, Sampling},
    room::{Camera, Props, Room, SIZE, Shape, Thing, color, creases::*, piece, rays::pixels, with},
    stage::Lens,
};

/// These tell one piece from another.
const IN_PIECES: [Way; 4] = [Way::OurMeshes, Way::Posed, Way::Lent, Way::IdPieces];

fn config(sampling: Sampling, lens: Lens) -> Config {
    Config {
        color: ash::vk::Format::R8G8B8A8_SRGB,
        depth: Depth::Shared,
        sampling,
        lens,
        ..Config::default()
    }
}

#[test]
fn creases_and_borders_lie_on_the_true_edges() {
    let mut faults = String::new();
    let host = Host::new();
    let mut renderer = host.renderer();
    let props = Props::new(renderer.assets());
    let upturned = Lens { reverse_z: true, y_up: true, perspective: true };
    for (sampling, lens) in
        [(Sampling::One, upturned), (Sampling::FourResolved, Lens { perspective: true, ..Lens::default() })]
    {
        let rig = Rig::sized(&host, &mut renderer, config(sampling, lens), SIZE.into());
        for (kind, outline, more) in
            [("creases", creased(3.0), &[Way::Ids, Way::HostSurface][..]), ("borders", bordered(3.0), &[])]
        {
            let room = heap(outline, 25.0, 25.0);
            let gallery = Gallery::new(&rig, &room);
            for &way in IN_PIECES.iter().chain(more) {
                let picture = gallery.show(&mut renderer, &props, way);
                faults.extend(fault_on_true_edges(
                    &format!("{kind} {sampling:?} {way:?}"),
                    &room,
                    IN_PIECES.contains(&way),
                    &picture,
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn pieces_have_their_own_lines_and_take_the_colour_of_their_art() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let props = Props::new(renderer.assets());
    let rig = Rig::sized(&host, &mut renderer, config(Sampling::One, Lens::default()), SIZE.into());
    // A pixel is a twentieth, so these abut from x = 36 to 156, and their tops are at y = 52.
    let camera = Camera { orthographic: true, ..Camera::orbiting([0.0; 3], 10.0, 0.0, 0.0) };
    let things = [(-2.0, Some(8.0), None), (0.0, None, Some(Color::hex(0x00ff00))), (2.0, Some(0.0), None)];
    let things = things.map(|(x, width, own)| {
        let outline = with(ash_outline::Outline::distance(4.0, color([255; 3])), |line| line.art_color = 1.0);
        with(Thing::outlined(outline, [piece(Shape::Box, [2.0; 3], [x, 0.0, 0.0])]), |thing| {
            thing.character.group = Some(1);
            thing.style =
                Some(with(PieceStyle::default(), |style| (style.width, style.color) = (width, own)));
        })
    });
    let room = Room { camera, things: things.into() };
    let gallery = Gallery::new(&rig, &room);
    for way in IN_PIECES {
        let picture = gallery.show(&mut renderer, &props, way);
        for (x, width, line) in
            [(56, 8, Room::art_color(0)), (96, 4, [0, Room::art_color(1)[1], 0]), (136, 0, [0; 3])]
        {
            for y in (30..52).filter(|&y| y != 51 - width) {
                let (found, expected) =
                    (picture[y * SIZE.x as usize + x], if y >= 52 - width { line } else { [0; 3] });
                assert!(
                    (0..3).all(|at| found[at].abs_diff(expected[at]) < 8),
                    "{way:?}: {found:?} at {x}, {y}"
                );
            }
        }
    }
}

#[test]
fn a_normal_image_tells_a_smooth_surface_from_the_facets_that_depth_shows() {
    let host = Host::new();
    let mut renderer = host.renderer();
    let props = Props::new(renderer.assets());
    let rig = Rig::sized(&host, &mut renderer, config(Sampling::One, Lens::default()), SIZE.into());
    let camera = Camera { orthographic: true, ..Camera::orbiting([0.0; 3], 10.0, 0.0, 0.0) };
    let ball = Thing::outlined(
        inked(2.0, |line| line.crease = Some(10.0)),
        [piece(Shape::Sphere, [6.0; 3], [0.0; 3])],
    );
    let room = Room { camera, things: vec![ball] };
    let mut red_with = |normal: Option<&dyn Fn(Vec2) -> Vec3>| {
        let mut gallery = Gallery::new(&rig, &room);
        gallery.normals = normal.map(|normal| {
            let normals = pixels().map(|pixel| normal((pixel.as_vec2() + 0.5 - SIZE.as_vec2() / 2.0) / 60.0));
            normals
                .map(|it| (it * 127.5 + 128.0).extend(0.0).to_array().map(|channel| channel as u8))
                .collect()
        });
        let picture = gallery.show(&mut renderer, &props, Way::IdPieces);
        Vec::from_iter(pixels().zip(picture).filter(|(_, color)| color[0] > 0).map(|(pixel, _)| pixel))
    };
    assert!(red_with(None).len() > 500);
    assert_eq!(red_with(Some(&|place| place.extend((1.0 - place.length_squared()).max(0.0).sqrt()))), []);
    let halved = red_with(Some(&|place| Vec3::new(0.6 * place.x.signum(), 0.0, 0.8)));
    assert!(
        halved.len() > 200 && halved.iter().all(|pixel| (pixel.x as f32 - 95.5).abs() < 2.0),
        "{halved:?}"
    );
}
