//! Seeded rooms whose things touch, cross and enclose each other.

use fastrand::Rng;
use glam::{Mat4, Vec3};

use super::{Camera, Piece, Room, Shape, Thing, line, piece, sets::floor};

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least + random.f32() * (most - least)
}

/// It stands on the ground at `place`, or is tumbled and may sink in.
fn random_piece(random: &mut Rng, place: Vec3) -> Piece {
    let size = [(); 3].map(|()| between(random, 0.7, 2.0));
    let tumble = [(); 3].map(|()| between(random, -2.0, 2.0));
    let aloft = (place + Vec3::Y * between(random, 0.2, 1.8)).into();
    let standing = (place + Vec3::Y * size[1] / 2.0).into();
    match random.u8(..6) {
        0 | 1 => piece(Shape::Box, size, standing).turned([0.0, tumble[1], 0.0]),
        2 => piece(Shape::Box, size, aloft).turned(tumble),
        3 => piece(Shape::Sphere, size, if random.bool() { standing } else { aloft }),
        4 => piece(Shape::Leaf, [size[0] + 1.0; 3], aloft).turned(tumble),
        _ => piece(Shape::Limb(between(random, -1.5, 1.5)), [size[0] + 1.5; 3], aloft).turned(tumble),
    }
}

fn random_pieces(random: &mut Rng) -> Vec<Piece> {
    let place = Vec3::new(between(random, -3.2, 3.2), 0.0, between(random, -3.2, 3.2));
    let pieces = (0..random.usize(1..4)).map(|_| {
        let aside = Vec3::new(between(random, -0.9, 0.9), 0.0, between(random, -0.9, 0.9));
        random_piece(random, place + aside)
    });
    pieces.collect()
}

impl Room {
    /// The first things are outlined, the last of them perhaps inside another. Every third room is orthographic.
    pub fn random(seed: u64, outlined: usize) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut things: Vec<_> = (0..outlined)
            .map(|index| Thing::outlined(line(between(random, 3.5, 6.0), index), random_pieces(random)))
            .collect();
        let wall = piece(
            Shape::Box,
            [2.5, 2.2, 0.15],
            [between(random, -3.0, 3.0), 1.1, between(random, -3.0, 3.0)],
        );
        things.push(Thing::scenery([wall.turned([0.0, between(random, 0.0, 3.2), 0.0])]));
        things.push(Thing::scenery(random_pieces(random)));
        if random.u8(..3) == 0 {
            let shell = things[if random.bool() { 0 } else { outlined + 1 }].pieces[0];
            let transform = shell.transform * Mat4::from_scale(Vec3::splat(between(random, 0.8, 1.2)));
            things[outlined - 1].pieces[0] = Piece { shape: Shape::Sphere, transform };
        }
        match random.u8(..4) {
            0 => {}
            1 => things.push(Thing::scenery([piece(Shape::Box, [30.0; 3], [0.0, 15.0, 0.0])])),
            _ => things.push(floor()),
        }
        let [distance, turn, elevation] =
            [(8.0, 11.0), (0.0, 360.0), (8.0, 55.0)].map(|(least, most)| between(random, least, most));
        let camera = Camera::orbiting([0.0, 0.8, 0.0], distance, turn, elevation);
        Self { camera: Camera { orthographic: seed % 3 == 2, ..camera }, things }
    }
}
