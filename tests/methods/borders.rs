//! Line art on flat art, together with the other styles.

use ash_outline::{Blend, Borders, Character, Color, DrawList, Geometry, Outline, Part, PieceStyle, Side};

use crate::{art::*, figure::*};

fn two_halves(outline: Outline) -> Figure {
    figure(
        outline,
        [(BLUE, 10.0), (GREEN, 130.0)].map(|(color, x)| sprite(&block([120, 200], color), x, 10.0)),
    )
}

#[test]
fn a_border_takes_nothing_from_a_wide_inside_line() {
    let inside = with(distance(60.0, RED), |line| line.side = Side::Inside);
    let bordered = with(inside, |line| (line.borders, line.inner_width) = (Borders::Part, Some(2.0)));
    let [plain, with_border] =
        [inside, bordered].map(|line| draw(&canvas([260, 220], BLACK), &[two_halves(line)]));
    let lost = located(&plain)
        .zip(with_border.pixels())
        .filter(|&((_, before), &after)| before == RED && after != RED);
    assert_eq!(lost.count(), 0, "see {}", save(&[&plain, &with_border]));
    let [without, on_border] = [&plain, &with_border].map(|picture| picture.pixel(130, 110));
    assert!(without == GREEN && on_border[0] > 240, "{on_border:?}");
}

#[test]
fn a_blocker_whose_only_line_needs_depth_still_blocks() {
    let x_ray = with(distance(4.0, RED), |line| line.hidden_color = Some(Color::srgb8(YELLOW)));
    let folds = with(distance(0.0, RED), |line| (line.inner, line.inner_width) = (Some(0.1), Some(2.0)));
    let shown = [false, true].map(|blocks_xray| {
        let mut wall = sprite(&block([60, 60], BLUE), 0.0, 0.0).blended(Blend::Opaque).alone(folds);
        wall.character.blocks_xray = blocks_xray;
        count(
            &draw(
                &canvas([60, 60], BLACK),
                &[sprite(&block([20, 20], GREEN), 20.0, 20.0).at_z(5.0).alone(x_ray), wall],
            ),
            YELLOW,
        )
    });
    assert!(shown[0] > 200 && shown[1] == 0, "{shown:?}");
}

#[test]
fn of_two_flush_parts_the_wider_casts_their_border_with_or_without_a_hidden_fill() {
    for hidden_fill in [None, Some(Color::srgb8(YELLOW))] {
        let (mut list, mut line) = (DrawList::new(), distance(4.0, RED));
        (line.borders, line.hidden_fill) = (Borders::Part, hidden_fill);
        let character = list.add_character(Character::outlined(line));
        let bare = list.add_style(with(PieceStyle::default(), |style| style.width = Some(0.0)));
        for (x, style) in [(10.0, None), (30.0, Some(bare))] {
            let mut part = Part::new(Geometry::Sprite).at([x, 10.0, 0.0]);
            (part.transform[0][0], part.transform[1][1], part.style) = (20.0, 20.0, style);
            list.add_part(character, part);
        }
        let picture = on_gpu(|offscreen| offscreen.render(&canvas([60, 40], BLACK), &list).unwrap());
        assert_eq!([8, 30, 51].map(|x| picture.pixel(x, 20)), [RED, RED, BLACK], "{hidden_fill:?}");
    }
}
