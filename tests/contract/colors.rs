//! Lines have exactly their colours on every kind of target, and leave a bright scene as it is.

use ash::vk::{Format, ImageAspectFlags as Aspects};
use ash_outline::{Color, DrawList, KeyColor, Method};

use crate::{
    host::Host,
    picture::positions,
    rig::{Config, Rig, color_value},
    stage::*,
};

const WHITE: Block = Block { color: 0xffffff, ..GROUND };
const BRIGHT: [f32; 4] = [4.0, 2.5, 1.5, 1.0];

#[test]
fn black_and_grey_lines_on_white_are_exact_and_values_above_one_survive() {
    let host = Host::new();
    let mut renderer = host.renderer();
    for color in [Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB, Format::R16G16B16A16_SFLOAT] {
        let rig = Rig::new(&host, &mut renderer, Config { color, ..Config::default() });
        let methods = [Some(Method::Stencil), Some(Method::Distance), None];
        for (method, line_color) in
            methods.into_iter().flat_map(|method| [(method, 0x000000), (method, 0x808080)])
        {
            let figure = Figure { art: Block { color: 0xff0000, ..FRONT.art }, line_color, ..FRONT };
            let (mut list, key) =
                (DrawList::new(), KeyColor::new(Some(Color::WHITE), Color::hex(line_color)));
            let (before, expected): (&[_], _) = match method {
                Some(method) => {
                    figure.add(
                        &mut list,
                        method,
                        rig.camera.solid(ash_outline::Geometry::Sprite, figure.art),
                    );
                    (&[WHITE], painted(SIZE, &[WHITE, figure.line(), figure.art]))
                }
                None => (
                    &[WHITE, figure.art],
                    painted(SIZE, &[WHITE, figure.art]).keyed(WHITE.color, 1, line_color),
                ),
            };
            host.begin_frame(&mut renderer);
            rig.reset(before);
            // It touches the mesh methods' line, and is as white as the key once encoded.
            let lamp = Block { place: [58, 0, 10, 56], ..WHITE };
            rig.color.paint(
                Aspects::COLOR,
                [(lamp.within(rig.viewports[0]), color_value(color, Color::linear(BRIGHT)))],
            );
            rig.record(&mut renderer, &list, |view| view.key_color = method.is_none().then_some(key));
            let mut drawn = rig.capture().color;
            host.finish();

            let what = format!("{line_color:06x} by {method:?} on {color:?}");
            if color == Format::R16G16B16A16_SFLOAT {
                for (pixel, value) in
                    positions(SIZE).zip(drawn.floats()).filter(|([x, _], _)| (58..68).contains(x))
                {
                    assert_eq!(value, BRIGHT, "{what} at {pixel:?}");
                }
            }
            drawn.picture().assert_like(&expected, 0, &what);
        }
    }
}
