//! Rooms built by hand, each round one rule. The thing that the rule is about comes first.

use ash_outline::Outline;

use super::{Camera, HIDDEN_FILL, HIDDEN_LINE, Room, Shape::*, Thing, color, line, piece, with};

pub fn floor() -> Thing {
    Thing::scenery([piece(Box, [16.0, 0.2, 16.0], [0.0, -0.1, 0.0])])
}

pub fn x_ray(line: &mut Outline) {
    (line.hidden_color, line.hidden_fill) = (Some(color(HIDDEN_LINE)), Some(color(HIDDEN_FILL)));
}

pub fn crate_on_floor() -> Room {
    let standing = Thing::outlined(line(5.0, 0), [piece(Box, [1.4, 1.8, 1.2], [0.0, 0.9, 0.0])]);
    Room { camera: Camera::orbiting([0.0, 0.6, 0.0], 7.0, 30.0, 28.0), things: vec![standing, floor()] }
}

/// The wall is nearer than the crate's rearmost corner in places, yet wholly behind it.
pub fn wall_behind() -> Room {
    let wall = Thing::scenery([piece(Box, [14.0, 14.0, 0.1], [0.0, 0.0, -0.7])]);
    with(crate_on_floor(), |room| room.things[1] = wall)
}

pub fn pillar_in_front() -> Room {
    let pillar = Thing::scenery([piece(Box, [0.7, 4.0, 0.3], [1.6, 2.0, 2.2])]);
    with(crate_on_floor(), |room| room.things.push(pillar))
}

/// Two balls lie on it, and a crate stands under it.
pub fn table() -> Room {
    let legs = [[-1.5, -0.8], [1.5, -0.8], [-1.5, 0.8], [1.5, 0.8]];
    let mut table = legs.map(|[x, z]| piece(Box, [0.2, 1.4, 0.2], [x, 0.7, z])).to_vec();
    table.push(piece(Box, [3.4, 0.2, 1.9], [0.0, 1.5, 0.0]));
    let ball = |index, x, z| Thing::outlined(line(4.0, index), [piece(Sphere, [0.6; 3], [x, 1.9, z])]);
    let things = vec![
        Thing::outlined(line(4.0, 0), table),
        ball(1, -1.0, -0.4),
        ball(2, 1.0, 0.4),
        Thing::outlined(line(4.0, 3), [piece(Box, [0.8; 3], [0.2, 0.4, 0.3])]),
        floor(),
    ];
    Room { camera: Camera::orbiting([0.0, 0.9, 0.0], 6.5, 28.0, 22.0), things }
}

pub fn rider_in_cart() -> Room {
    let sides =
        [piece(Box, [3.0, 0.9, 0.1], [0.0, 0.45, 1.2]), piece(Box, [3.0, 1.7, 0.1], [0.0, 0.85, -1.2])];
    let things = vec![
        Thing::outlined(line(4.0, 1), [piece(Sphere, [1.0, 2.2, 1.0], [0.0, 1.1, 0.0])]),
        Thing::outlined(line(4.0, 0), sides),
    ];
    Room { camera: Camera::orbiting([0.0, 0.9, 0.0], 6.0, 5.0, 8.0), things }
}

/// A ball with x-ray, whose left side is behind an outlined house and whose right is behind a plain post.
pub fn behind_house() -> Room {
    let things = vec![
        Thing::outlined(with(line(5.0, 1), x_ray), [piece(Sphere, [2.6; 3], [0.0, 1.5, -1.5])]),
        Thing::outlined(line(3.0, 0), [piece(Box, [1.6, 2.6, 0.5], [-1.2, 1.3, 1.2])]),
        Thing::scenery([piece(Box, [1.0, 2.8, 0.3], [1.0, 1.4, 1.2])]),
    ];
    Room { camera: Camera::orbiting([0.0, 1.4, 0.0], 7.0, 0.0, 6.0), things }
}

/// Six with x-ray that overlap, half of them behind a wall.
pub fn squad_behind_wall() -> Room {
    let member = |index: usize| {
        let place = [index as f32 * 0.9 - 2.2, 0.8, -1.5 * (index % 3) as f32];
        Thing::outlined(with(line(4.0, index % 2), x_ray), [piece(Sphere, [1.6; 3], place)])
    };
    let wall = Thing::scenery([piece(Box, [3.0, 2.6, 0.2], [-1.5, 1.0, 2.0])]);
    Room {
        camera: Camera::orbiting([0.0, 0.8, 0.0], 8.0, 0.0, 12.0),
        things: (0..6).map(member).chain([wall]).collect(),
    }
}

/// Two members of one group, with a wall between them that hides part of the far one.
pub fn near_and_far() -> Room {
    let member = |piece| with(Thing::outlined(line(5.0, 0), [piece]), |it| it.character.group = Some(3));
    let things = vec![
        member(piece(Box, [0.8; 3], [-0.7, 0.4, 3.0])),
        member(piece(Sphere, [2.4; 3], [1.6, 1.2, -6.0])),
        Thing::scenery([piece(Box, [3.4, 1.6, 0.2], [-0.9, 0.8, 0.0])]),
        floor(),
    ];
    Room { camera: Camera::orbiting([0.0, 0.5, 0.0], 8.0, 0.0, 18.0), things }
}

/// The arm is 1 in front of the chest, and the badge 0.1.
pub fn arm_across_chest() -> Room {
    let pieces = [
        piece(Box, [2.2, 2.8, 0.2], [0.0, 1.5, 0.2]),
        piece(Sphere, [2.8, 0.7, 0.5], [0.6, 1.3, 1.3]).turned([0.0, 0.0, 0.3]),
        piece(Box, [0.6, 0.6, 0.1], [-0.4, 2.4, 0.35]),
    ];
    let figure = Thing::outlined(with(line(4.0, 0), |line| line.inner = Some(0.4)), pieces);
    Room { camera: Camera::orbiting([0.0, 1.5, 0.0], 6.5, 12.0, 10.0), things: vec![figure] }
}
