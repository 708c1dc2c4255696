//! The true edges within a heap of boxes, found by rays, and how a picture's inner lines lie on them.

use ash_outline::{Borders, Outline};
use glam::{IVec2, Mat4, Vec2, Vec3};

use super::{
    Camera, LINES, Room, SIZE, Shape, Thing, color, piece,
    rays::{pixels, within},
    save_enlarged, with,
};

/// Rays along a pixel's side.
const FINE: i32 = 4;
/// In degrees. Faces within 5 of it may have a line or not.
const CREASE: f32 = 40.0;
/// Two parts that meet at more than this cut into each other.
const FLUSH: f32 = 8.0;

#[derive(Clone, Copy)]
struct Hit {
    thing: usize,
    depth: f32,
    normal: Vec3,
}

/// Inner lines are red, and nothing else is.
pub fn inked(width: f32, change: impl FnOnce(&mut Outline)) -> Outline {
    let mut outline = Outline::distance(2.0, color([0, 0, 255]));
    (outline.inner_width, outline.inner_color) = (Some(width), Some(color(LINES[0])));
    with(outline, change)
}

pub fn creased(width: f32) -> Outline {
    inked(width, |line| line.crease = Some(CREASE))
}

pub fn bordered(width: f32) -> Outline {
    inked(width, |line| line.borders = Borders::Part)
}

/// One silhouette: a slab, another flush with it, a block that stands on them and a bar that cuts through that.
pub fn heap(outline: Outline, turn: f32, elevation: f32) -> Room {
    let pieces = [
        piece(Shape::Box, [2.0, 0.8, 2.6], [-1.0, 0.4, 0.0]),
        piece(Shape::Box, [2.0, 0.8, 2.6], [1.0, 0.4, 0.0]),
        piece(Shape::Box, [1.3, 1.4, 1.3], [-0.4, 1.4, 0.0]).turned([0.0, 0.5, 0.0]),
        piece(Shape::Box, [2.2, 0.5, 0.6], [0.5, 1.6, 0.0]).turned([0.0, 0.2, 0.35]),
    ];
    let things =
        pieces.map(|piece| with(Thing::outlined(outline, [piece]), |it| it.character.group = Some(1)));
    Room { camera: Camera::orbiting([0.0, 0.9, 0.0], 7.0, turn, elevation), things: things.into() }
}

/// The nearest box at a place on screen. `boxes` lead from the camera's space to a unit cube's.
fn cast(camera: &Camera, boxes: &[Mat4], point: Vec2) -> Option<Hit> {
    let at = |depth: f32| ((point - SIZE.as_vec2() / 2.0) * camera.pixel_size(depth)).extend(depth);
    let hits = boxes.iter().enumerate().filter_map(|(thing, inward)| {
        let (start, way) = (inward.transform_point3(at(0.0)), inward.transform_vector3(at(1.0) - at(0.0)));
        let (enters, leaves) = ((-0.5 * way.signum() - start) / way, (0.5 * way.signum() - start) / way);
        let face = Vec3::AXES[enters.max_position()] * -way.signum();
        let normal = inward.transpose().transform_vector3(face).normalize();
        (enters.max_element() < leaves.min_element()).then_some(Hit {
            thing,
            depth: enters.max_element(),
            normal,
        })
    });
    hits.min_by(|a, b| a.depth.total_cmp(&b.depth))
}

/// Places on the edges that the room's line asks for, each with whether it surely has a line.
fn true_edges(room: &Room, has_parts: bool) -> Vec<(Vec2, bool)> {
    let (camera, outline) = (&room.camera, room.things[0].lines()[0]);
    let boxes: Vec<_> =
        room.things.iter().map(|it| (camera.view() * it.pieces[0].transform).inverse()).collect();
    let mut edges = Vec::new();
    let (rays, place) = (SIZE.as_ivec2() * FINE, |ray: IVec2| (ray.as_vec2() + 0.5) / FINE as f32);
    let hits: Vec<_> = within(IVec2::ZERO, rays - 1).map(|ray| cast(camera, &boxes, place(ray))).collect();
    let hit = |ray: IVec2| hits[(ray.y * rays.x + ray.x) as usize];
    for ray in within(IVec2::ZERO, rays - 2) {
        let here = hit(ray);
        for next in [ray + IVec2::X, ray + IVec2::Y] {
            let (there, middle) = (hit(next), place(ray).midpoint(place(next)));
            let Some((here, there)) = here.zip(there) else {
                // A box's outline is an edge of its mesh too, but has the outer line.
                edges.extend(here.or(there).map(|_| (middle, false)));
                continue;
            };
            let angle = here.normal.angle_between(there.normal).to_degrees();
            // Where a box passes in front of something, it ends at one of its own edges.
            let step = (here.depth - there.depth).abs() / camera.pixel_size(here.depth);
            let step = if here.thing == there.thing { 0.0 } else { step };
            let is_border = outline.borders == Borders::Part && here.thing != there.thing;
            let crease = outline
                .crease
                .map(|least| if has_parts && here.thing != there.thing { FLUSH } else { least });
            let is_edge = |doubt: f32| {
                is_border
                    || crease.is_some_and(|least| angle > least + 5.0 * doubt || step > 1.75 + 1.25 * doubt)
            };
            edges.extend(is_edge(-1.0).then(|| (middle, is_edge(1.0))));
        }
    }
    edges
}

/// There is none if at least 97% of the edges are under the line, and none of it is more than a pixel past its width.
/// Without `has_parts`, the renderer was given the room as one surface.
pub fn fault_on_true_edges(case: &str, room: &Room, has_parts: bool, picture: &[[u8; 4]]) -> Option<String> {
    let at = |pixel: IVec2| picture[(pixel.y * SIZE.x as i32 + pixel.x) as usize];
    let (edges, width) = (true_edges(room, has_parts), room.things[0].lines()[0].inner_width.unwrap());
    let sure: Vec<_> = edges.iter().filter(|edge| edge.1).map(|edge| edge.0.as_ivec2()).collect();
    // Half of a pixel's red, in sRGB.
    let covered = sure.iter().filter(|&&pixel| at(pixel)[0] >= 188).count() as f32 / sure.len() as f32;
    // A line that covers a share of a pixel ends that far past the pixel's near side.
    let is_far = |pixel: IVec2| {
        let share = color([at(pixel)[0], 0, 0]).to_linear()[0];
        edges.iter().all(|edge| edge.0.distance(pixel.as_vec2() + 0.5) - 0.5 + share > width / 2.0 + 1.0)
    };
    let strays: Vec<_> = pixels().filter(|&pixel| at(pixel)[0] > 0 && is_far(pixel)).collect();
    println!("{case}: {:.1}% of {} places on edges are covered", 100.0 * covered, sure.len());
    (sure.len() < 200 || covered < 0.97 || !strays.is_empty()).then(|| {
        let path = save_enlarged(case, SIZE.into(), |x, y| {
            let [red, green, blue, _] = at(IVec2::new(x as i32, y as i32));
            [red, green, blue]
        });
        format!(
            "{case}: {covered} of {} places are covered, and {strays:?} are too far; see {path}\n",
            sure.len()
        )
    })
}
