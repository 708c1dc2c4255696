//! What a picture must hold, from rays cast on the CPU. Pixels on an edge are left undecided.

use ash_outline::{Color, standalone::Screenshot};
use glam::{IVec2, Mat4, Vec2, Vec3, Vec4};

use crate::studio::{ART, FOV, GROUND, LINE, NEAR, Rgb, SIZE};

/// Room round the picture for silhouettes whose line reaches into it.
const BORDER: i32 = 16;
const EDGE: f32 = 1.5;
/// In linear light: what filtering may carry past the edge.
const TRACE: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Stencil,
    Distance,
}

pub const METHODS: [Method; 2] = [Method::Stencil, Method::Distance];

/// The points of a transformed x-y plane that `covers` accepts.
pub struct Sheet {
    to_plane: Mat4,
    covers: fn(Vec2) -> bool,
}

impl Sheet {
    pub fn new(transform: Mat4, covers: fn(Vec2) -> bool) -> Self {
        Self { to_plane: transform.inverse(), covers }
    }

    pub fn square(transform: Mat4) -> Self {
        Self::new(transform, |point| point.abs().max_element() <= 0.5)
    }

    pub fn triangle([a, b, c]: [Vec3; 3]) -> Self {
        let [x, y, z] = [b - a, c - a, (b - a).cross(c - a)].map(|axis| axis.extend(0.0));
        let covers = |point: Vec2| point.min_element() >= -1e-4 && point.element_sum() <= 1.0001;
        Self::new(Mat4::from_cols(x, y, z, a.extend(1.0)), covers)
    }

    pub fn cube(transform: Mat4) -> Vec<Self> {
        let face = |[x, y, z]: [Vec3; 3], side: f32| {
            Self::square(
                transform
                    * Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), (z * side).extend(1.0)),
            )
        };
        let axes = |first: usize| [0, 1, 2].map(|axis| Vec3::AXES[(first + axis) % 3]);
        (0..3).flat_map(|first| [face(axes(first), 0.5), face(axes(first), -0.5)]).collect()
    }

    /// `direction` goes one unit deep.
    fn is_hit(&self, eye: Vec3, direction: Vec3) -> bool {
        let (from, along) = (self.to_plane.transform_point3(eye), self.to_plane.transform_vector3(direction));
        let depth = -from.z / along.z;
        depth >= NEAR && (self.covers)((from + along * depth).truncate())
    }
}

/// Which pixel centres some sheets cover.
pub struct Silhouette(Vec<Vec<bool>>);

impl Silhouette {
    /// As the studio's camera sees them from `eye`.
    pub fn new(eye: Vec3, sheets: &[Sheet]) -> Self {
        let forward = -eye.normalize();
        let right = forward.cross(Vec3::Y).normalize();
        let focal_length = SIZE.y as f32 / 2.0 / (FOV.to_radians() / 2.0).tan();
        let covered = |x: i32, y: i32| {
            let slope = (IVec2::new(x, y).as_vec2() + 0.5 - SIZE.as_vec2() / 2.0) / focal_length;
            let direction = forward + right * slope.x + forward.cross(right) * slope.y;
            sheets.iter().any(|sheet| sheet.is_hit(eye, direction))
        };
        let padded = |length: i32| -BORDER..length + BORDER;
        Self(padded(SIZE.y).map(|y| padded(SIZE.x).map(|x| covered(x, y)).collect()).collect())
    }

    fn finds(&self, covered: bool, centre: Vec2, radius: f32) -> bool {
        let (low, high) = ((centre - radius).ceil().as_ivec2(), (centre + radius).floor().as_ivec2());
        let mut near = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        near.any(|at| {
            self.0[(at.y + BORDER) as usize][(at.x + BORDER) as usize] == covered
                && at.as_vec2().distance(centre) <= radius
        })
    }

    /// `None` on the edge.
    pub fn covers(&self, pixel: Vec2) -> Option<bool> {
        let (inside, outside) = (self.finds(true, pixel, EDGE), self.finds(false, pixel, EDGE));
        (inside != outside).then_some(inside)
    }

    /// The colour of a pixel when this silhouette stands alone with its line.
    pub fn outlined(&self, method: Method, width: f32, pixel: Vec2) -> Option<Rgb> {
        if self.covers(pixel)? {
            return Some(ART);
        }
        let (surely, maybe) = match method {
            Method::Distance => (self.finds(true, pixel, width - 1.0), self.finds(true, pixel, width + EDGE)),
            Method::Stencil => {
                let half = [Vec2::X, Vec2::Y, Vec2::splat(0.7), Vec2::new(0.7, -0.7)];
                let taps = half.map(|tap| [width, -width].map(|reach| self.covers(pixel + tap * reach)));
                let taps = taps.as_flattened();
                (taps.contains(&Some(true)), taps.iter().any(|&tap| tap != Some(false)))
            }
        };
        (surely == maybe).then_some(if surely { LINE } else { GROUND })
    }
}

pub fn pixels() -> impl Iterator<Item = IVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| IVec2::new(x, y)))
}

pub fn color(picture: &Screenshot, pixel: IVec2) -> Rgb {
    let [red, green, blue, _] = picture.pixel(pixel.x as u32, pixel.y as u32);
    [red, green, blue]
}

/// Holds every decided pixel against `expected`, which must ask for plenty of each colour in `needed`.
#[track_caller]
pub fn assert_shows(
    picture: &Screenshot,
    case: &str,
    needed: &[Rgb],
    expected: impl Fn(Vec2) -> Option<Rgb>,
) {
    let decided: Vec<(IVec2, Rgb)> = pixels().filter_map(|at| Some((at, expected(at.as_vec2())?))).collect();
    for color in needed {
        let count = decided.iter().filter(|(_, expected)| expected == color).count();
        assert!(count >= 40, "{case}: the reference has only {count} pixels of {color:?}");
    }
    let light = |[red, green, blue]: Rgb| Vec4::from(Color::srgb8([red, green, blue, 255]).to_linear());
    let differs = |found: Rgb, expected: Rgb| !light(found).abs_diff_eq(light(expected), TRACE);
    let wrong: Vec<_> =
        decided.iter().filter(|&&(at, expected)| differs(color(picture, at), expected)).collect();
    if let Some(&&(at, expected)) = wrong.first() {
        let name = case.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        image::save_buffer(&path, picture.rgba(), SIZE.x as u32, SIZE.y as u32, image::ColorType::Rgba8)
            .unwrap();
        panic!(
            "{case}: {} wrong pixels in {path}; {at} is {:?}, not {expected:?}",
            wrong.len(),
            color(picture, at)
        );
    }
}
