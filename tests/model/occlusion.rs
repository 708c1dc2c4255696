//! Lines among scenery, under perspective.

use ash_outline::{Color, standalone::Screenshot};
use glam::{IVec2, Mat4, Vec2, Vec3};
use serde_json::json;

use crate::{builder::Gltf, reference::*, studio::*};

const SCENERY: Rgb = [255, 255, 0];

/// A cube with a leaning pillar in front, which crosses the cube's line at the top and the bottom.
struct BehindPillar {
    cube: String,
    pillar: String,
    cube_shape: Silhouette,
    pillar_shape: Silhouette,
}

impl BehindPillar {
    fn new(studio: &Studio, pillar_material: serde_json::Value) -> Self {
        let cube = placed([3.0; 3], [0.3, 0.5, 0.1], [0.0; 3]);
        let pillar = placed([0.9, 9.0, 1.0], [0.0, 0.0, 0.2], [0.3, 0.0, 4.0]);
        Self {
            cube: studio.character("cube", &painted(Gltf::cube, cube, ART)),
            pillar: studio.character("pillar", &single(Gltf::square, pillar, |_| pillar_material)),
            cube_shape: studio.silhouette(&Sheet::cube(cube)),
            pillar_shape: studio.silhouette(&[Sheet::square(pillar)]),
        }
    }

    /// The pillar comes first, so that only depth can put it in front.
    fn tables(&self, outline: &str) -> String {
        format!("{}{}{outline}", self.pillar, self.cube)
    }

    /// `through` gives what the pillar makes of the colour behind it.
    fn expected(
        &self,
        method: Method,
        pixel: Vec2,
        through: impl Fn(Option<Rgb>) -> Option<Rgb>,
    ) -> Option<Rgb> {
        let behind = self.cube_shape.outlined(method, WIDTH, pixel);
        if self.pillar_shape.covers(pixel)? { through(behind) } else { behind }
    }
}

#[test]
fn an_opaque_pillar_hides_the_line_and_gets_none_with_one_sample_or_four() {
    let mut studio = Studio::new();
    let set = BehindPillar::new(&studio, paint(SCENERY));
    let pillar_edge_pixels = |picture: &Screenshot| {
        let blended = |[red, green, blue]: Rgb| red == green && red > 0 && blue > 0;
        pixels().filter(|&pixel| blended(color(picture, pixel))).count()
    };
    for (method, samples) in METHODS.into_iter().flat_map(|method| [(method, 1), (method, 4)]) {
        studio.samples = samples;
        let (picture, case) =
            (studio.render(&set.tables(&outline(method, ""))), format!("pillar, {method:?}, {samples}x"));
        assert_shows(&picture, &case, &[LINE, SCENERY], |pixel| {
            set.expected(method, pixel, |_| Some(SCENERY))
        });
        assert_eq!(pillar_edge_pixels(&picture) > 40, samples == 4, "{case}");
    }
}

#[test]
fn four_samples_smooth_the_stencil_ring_of_a_solid() {
    let mut studio = Studio::new();
    let cube = BehindPillar::new(&studio, paint(SCENERY)).cube + &outline(Method::Stencil, "");
    let [hard, smooth] = [1, 4].map(|samples| {
        studio.samples = samples;
        let picture = studio.render(&cube);
        pixels().filter(|&pixel| matches!(color(&picture, pixel), [1..=254, 0, 1..=254])).count()
    });
    assert!(hard == 0 && smooth > 100, "{hard} and {smooth} pixels blend line and ground");
}

#[test]
fn the_key_colour_line_stays_hard_with_four_samples() {
    let mut studio = Studio::new();
    studio.samples = 4;
    let tables = BehindPillar::new(&studio, paint(SCENERY)).tables("");
    let plain = studio.render(&tables);
    let keyed = studio.render(&format!("{tables}[key_color]\nsize = 3\ncolor = \"#ff0000\""));
    assert_shows(&keyed, "key colour, 4x", &[LINE, ART, SCENERY], |pixel| {
        let neighbours = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let neighbours = neighbours.map(|step| (pixel.as_ivec2() + step * 3).clamp(IVec2::ZERO, SIZE - 1));
        let background = neighbours.into_iter().filter(|&at| color(&plain, at) == GROUND).count();
        Some(if (1..=3).contains(&background) { LINE } else { color(&plain, pixel.as_ivec2()) })
    });
}

#[test]
fn a_hidden_line_shows_on_the_pillar_in_its_own_colour() {
    const HIDDEN: Rgb = [0, 255, 255];
    let mut studio = Studio::new();
    let set = BehindPillar::new(&studio, paint(SCENERY));
    for samples in [1, 4] {
        studio.samples = samples;
        let picture = studio.render(&set.tables(&outline(Method::Distance, ", hidden_color = \"#00ffff\"")));
        assert_shows(&picture, &format!("hidden colour, {samples}x"), &[LINE, HIDDEN], |pixel| {
            // The line reaches 2 px under the art, which here is hidden too.
            let near_edge = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                .iter()
                .any(|&step| set.cube_shape.covers(pixel + step * 2.0) != Some(true));
            set.expected(Method::Distance, pixel, |behind| match behind? {
                LINE => Some(HIDDEN),
                ART if near_edge => None,
                _ => Some(SCENERY),
            })
        });
    }
}

#[test]
fn glass_tints_the_line_behind_it() {
    let studio = Studio::new();
    let mut glass = paint([255; 3]);
    (glass["alphaMode"], glass["pbrMetallicRoughness"]["baseColorFactor"][3]) = (json!("BLEND"), json!(0.5));
    let set = BehindPillar::new(&studio, glass);
    let half = Color::linear([0.5; 4]).to_srgb8()[0];
    let tinted = |color: Rgb| color.map(|channel| channel.max(half));
    for method in METHODS {
        let picture = studio.render(&set.tables(&outline(method, "")));
        assert_shows(&picture, &format!("glass, {method:?}"), &[LINE, tinted(LINE)], |pixel| {
            set.expected(method, pixel, |behind| behind.map(tinted))
        });
    }
}

fn on_scenery(color: Rgb) -> Rgb {
    if color == GROUND { SCENERY } else { color }
}

#[test]
fn z_bias_is_in_world_units_at_any_distance() {
    let studio = Studio::new();
    for distance in [2.0, 10.0, 100.0] {
        let z = studio.eye.z - distance;
        let transform = placed([0.3 * distance; 3], [0.0; 3], [0.15 * distance, 0.0, z]);
        let sheet = studio.character("sheet", &painted(Gltf::square, transform, ART));
        let wall = painted(Gltf::square, placed([500.0; 3], [0.0; 3], [0.0, 0.0, z - 1.0]), SCENERY);
        let (wall, shape) = (studio.character("wall", &wall), studio.silhouette(&[Sheet::square(transform)]));
        for method in METHODS {
            for (bias, line) in [("0.9", LINE), ("1.1", SCENERY), ("\"auto\"", LINE)] {
                let picture = studio
                    .render(&format!("{wall}{sheet}{}", outline(method, &format!(", z_bias = {bias}"))));
                assert_shows(
                    &picture,
                    &format!("z_bias {bias} at {distance}, {method:?}"),
                    &[line],
                    |pixel| {
                        shape
                            .outlined(method, WIDTH, pixel)
                            .map(|color| if color == LINE { line } else { on_scenery(color) })
                    },
                );
            }
        }
    }
}

#[test]
fn a_line_goes_round_the_feet_on_a_floor_unless_its_z_bias_is_a_number() {
    let mut studio = Studio::new();
    studio.eye = Vec3::new(3.0, 6.0, 8.0);
    let standing = placed([2.0; 3], [0.0; 3], [0.0, 1.0, 0.0]);
    let cube = studio.character("cube", &painted(Gltf::cube, standing, ART));
    let floor = Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2) * Mat4::from_scale(Vec3::splat(200.0));
    let floor = studio.character("floor", &painted(Gltf::square, floor, SCENERY));
    let shape = studio.silhouette(&Sheet::cube(standing));
    let [by_depth, by_source, flat] = ["", ", occlusion = \"source\"", ", z_bias = 0"]
        .map(|more| studio.render(&format!("{floor}{cube}{}", outline(Method::Distance, more))));
    for (case, picture) in [("floor", &by_depth), ("floor by source", &by_source)] {
        assert_shows(picture, case, &[LINE], |pixel| {
            shape.outlined(Method::Distance, WIDTH, pixel).map(on_scenery)
        });
    }
    let swallowed = |&pixel: &IVec2| color(&by_depth, pixel) == LINE && color(&flat, pixel) == SCENERY;
    assert!(pixels().filter(swallowed).count() > 200, "the floor never came in front of the flat line");
}
