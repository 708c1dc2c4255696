//! The order that the stages give parts and lines.

use bytemuck::Zeroable;
use glam::{Mat4, Vec2};

use super::{records::PartRecord, *};
use crate::{
    Art, Assets, Blend, Character, Color, DrawList, Encoding, Geometry, Occlusion, Outline, Part, View, ZBias,
};

fn line(width: f32) -> Outline {
    Outline::distance(width, Color::WHITE)
}

/// A square of 20 pixels.
fn square(x: f32, z: f32) -> Part {
    let transform = Mat4::from_scale([20.0, 20.0, 1.0].into()).to_cols_array_2d();
    Part { transform, ..Part::new(Geometry::Sprite) }.at([x, 10.0, z])
}

fn list_of(characters: &[(Character, &[Part])]) -> DrawList {
    let mut list = DrawList::new();
    for &(character, parts) in characters {
        let character = list.add_character(character);
        parts.iter().for_each(|&part| list.add_part(character, part));
    }
    list
}

fn plan(list: &DrawList) -> Plan {
    let matrix = Mat4::from_cols_array_2d(&View::pixel_camera([256.0; 2]));
    let inputs = Inputs {
        list,
        assets: &Assets::new(4096, 1 << 27),
        camera: Camera::new(matrix, Vec2::splat(256.0), false, [1e-6, 0.0]).unwrap(),
        has_camera: true,
        encoding: Encoding::Linear,
        scale: 1.0,
        art: Art::Ours,
        has_host_depth: false,
        has_exact_depth: true,
        edge_blur: 0.0,
        is_multisampled: false,
        has_ids: false,
        largest_image: 4096,
    };
    let mut plan = Plan::default();
    plan.build(&inputs, None, &mut vec![PartRecord::zeroed(); list.parts.len()]).unwrap();
    plan
}

/// From back to front: each part by its index, and each line by its width.
fn order(plan: &Plan) -> String {
    let name = |entry: &order::Entry| match plan.subjects.strokes.get(entry.stroke as usize) {
        Some(stroke) => format!("line {}", stroke.record.width),
        None => format!("part {}", entry.part()),
    };
    plan.order.entries.iter().map(name).collect::<Vec<_>>().join(", ")
}

fn kinds(plan: &Plan, round: usize) -> Vec<LayerKind> {
    plan.lines.rounds[round].layers().iter().map(|layer| layer.kind).collect()
}

#[test]
fn at_one_depth_a_line_comes_between_the_backdrop_and_its_parts() {
    let (backdrop, parts) = ([square(0.0, 0.0)], [square(0.0, 0.0), square(5.0, 0.0)]);
    let plan = plan(&list_of(&[(Character::scenery(), &backdrop), (Character::outlined(line(3.0)), &parts)]));
    assert_eq!(order(&plan), "part 0, line 3, part 1, part 2");
    assert!(
        plan.parts[0].depth > plan.lines.records[0].depth
            && plan.lines.records[0].depth > plan.parts[1].depth
    );
}

#[test]
fn a_stack_is_numbered_from_its_front_and_each_line_keeps_its_own_bias() {
    let (front, rear) = ([square(0.0, 0.0)], [square(100.0, 5.0)]);
    let mut list =
        list_of(&[(Character::outlined(line(1.0)), &front), (Character::outlined(line(4.0)), &rear)]);
    list.add_outline(CharacterId(0), line(2.0));
    assert_eq!(plan(&list).lines.rounds[0].needs.search(), Search::ById);

    list.add_outline(CharacterId(0), Outline { z_bias: ZBias::World(9.0), ..line(3.0) });
    let plan = plan(&list);
    assert_eq!(order(&plan), "line 3, line 4, part 1, line 2, line 1, part 0");
    assert_eq!(plan.lines.records.iter().map(|line| line.width).collect::<Vec<_>>(), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(plan.lines.rounds[0].needs.search(), Search::Full);
}

#[test]
fn a_fading_member_has_its_own_line_behind_its_whole_group() {
    let member = |opacity| Character { group: Some(7), opacity, ..Character::outlined(line(3.0)) };
    let plan = plan(&list_of(&[(member(0.5), &[square(0.0, 0.0)]), (member(1.0), &[square(5.0, 8.0)])]));
    assert_eq!(order(&plan), "line 3, line 3, part 1, part 0");
    assert_eq!(plan.pictures.all().len(), 2, "a slice on either side of the other member");
}

#[test]
fn a_view_has_only_the_layers_that_its_lines_need() {
    let pair = |front, rear, part: Part| {
        plan(&list_of(&[
            (Character::outlined(front), &[part]),
            (Character::outlined(rear), &[square(5.0, 50.0)]),
        ]))
    };
    let flat = square(0.0, 0.0);
    assert_eq!(kinds(&pair(line(4.0), line(4.0), flat), 0), [LayerKind::Flat]);
    assert_eq!(kinds(&pair(line(2.0), line(9.0), flat), 0), [LayerKind::Flat; 2]);
    assert_eq!(
        kinds(&pair(Outline { occlusion: Occlusion::None, ..line(4.0) }, line(4.0), flat), 1),
        [LayerKind::Flat]
    );

    let mut tilted = flat;
    tilted.transform[0][2] = 10.0;
    assert_eq!(kinds(&pair(line(4.0), line(4.0), tilted), 0), [LayerKind::Flat]);
    let solid = Part { blend: Blend::Opaque, ..tilted };
    assert_eq!(kinds(&pair(line(4.0), line(4.0), solid), 0), [LayerKind::Flat, LayerKind::Solid]);
    assert_eq!(
        kinds(&pair(Outline { z_bias: ZBias::World(1.0), ..line(4.0) }, line(4.0), solid), 0),
        [LayerKind::Flat]
    );
}
