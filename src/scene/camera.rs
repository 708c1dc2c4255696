//! From the scene to clip space: the 2D view, the 3D camera, and framing.

use std::{cell::RefCell, sync::Arc};

use glam::{
    Affine3A, Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec3Swizzles,
    camera::rh::proj::vulkan::{orthographic, perspective},
};

use super::{
    anchor::origin_near,
    content::{Camera, Fit, Space},
    extent::{Extent, bounds},
    loaded::Scene,
    model::{Lens, Scratch},
};
use crate::{Matrix, View};

/// The share of the picture that framing fills: a 10% margin is left on each side.
const FILLED: f32 = 0.8;
/// Toward a camera that shows a solid's front, side and top.
const THREE_QUARTERS: Vec3A = Vec3A::new(0.6, 0.36, 0.72);

thread_local! {
    /// For posing a model's camera, so that asking for the view allocates nothing.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// How someone has moved the view away from the scene's own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Navigation {
    /// Moves the picture right and down, in pixels, after `zoom`.
    pub pan: [f32; 2],
    /// Magnifies the picture about its middle. 1 by default.
    pub zoom: f32,
    /// Degrees that a 3D camera travels round its target: to its right, and upward.
    pub orbit: [f32; 2],
}

impl Default for Navigation {
    fn default() -> Self {
        Self { pan: [0.0; 2], zoom: 1.0, orbit: [0.0; 2] }
    }
}

/// A 3D camera at one moment.
struct Shot {
    /// Its right, up and back, and its place.
    eye: Affine3A,
    /// What it orbits.
    pivot: Vec3A,
    is_orthographic: bool,
    /// Half the height that it sees: at distance 1, unless orthographic.
    half_height: f32,
    near: Option<f32>,
    far: Option<f32>,
}

/// A still camera, as the keys of `[camera]` describe one.
pub(super) struct Viewpoint {
    pub position: Vec3A,
    pub target: Vec3A,
    /// Where the camera's own would not give this view.
    pub up: Option<Vec3A>,
    pub is_orthographic: bool,
    /// `height`, or else `fov`.
    pub opening: f32,
}

fn axes(back: Vec3A, up: Vec3A) -> Mat3A {
    let back = back.normalize_or(Vec3A::Z);
    // Straight down, the far side of the ground is at the top.
    let across = [up.cross(back), Vec3A::NEG_Z.cross(back) * back.y.signum()]
        .into_iter()
        .find(|right| right.length() > 1e-4);
    let right = across.map_or(Vec3A::X, Vec3A::normalize);
    Mat3A::from_cols(right, back.cross(right), back)
}

/// The place, along the points' own axes, from which they fill a view of these slopes.
fn stand_back(points: impl Iterator<Item = Vec3A> + Clone, slopes: Vec2, may_shift: bool) -> Vec3A {
    let reach = |sign: f32| {
        points.clone().fold(Vec2::NEG_INFINITY, |most, point| most.max(point.xy() * sign + slopes * point.z))
    };
    let (right, left) = (reach(1.0), reach(-1.0));
    let nearest = points.clone().map(|point| point.z).fold(0.0, f32::max);
    let needed = if may_shift { (right + left) / 2.0 } else { right.max(left) };
    let distance = (needed / slopes).max_element().max(nearest * 1.05).max(1e-6);
    if !may_shift {
        return Vec3A::Z * distance;
    }
    // That centres the tighter axis. A few rounds centre the other.
    let mut place = Vec3A::from(((right - left) / 2.0).extend(distance));
    for _ in 0..4 {
        let (low, high) = bounds(points.clone().map(|point| (point - place) / (distance - point.z)));
        place += ((low + high) / 2.0 * (distance - nearest)).with_z(0.0);
    }
    place
}

impl Scene {
    /// Whether the scene has a `[camera]`.
    pub fn is_3d(&self) -> bool {
        self.content.camera.is_some()
    }

    /// For [`View::view_projection`](crate::View::view_projection), on a picture of [`size`](Self::size).
    /// Clip-space y points down, and depth runs from 0 (near) to 1.
    pub fn view_projection(&self, seconds: f32) -> Matrix {
        self.view_projection_from(seconds, &Navigation::default())
    }

    /// The same, panned, zoomed and orbited.
    pub fn view_projection_from(&self, seconds: f32, navigation: &Navigation) -> Matrix {
        let own = match &self.content.camera {
            Some(camera) => self.project(&self.shot(camera, seconds, navigation.orbit)),
            None => self.screen_view(),
        };
        let pan = Vec2::from(navigation.pan) * 2.0 / self.pixels();
        let zoom = Mat4::from_scale(Vec2::splat(navigation.zoom).extend(1.0));
        (Mat4::from_translation(pan.extend(0.0)) * zoom * own).to_cols_array_2d()
    }

    /// The camera that shows at `seconds` what `navigation` does. A pan becomes a step sideways, so it is exact
    /// at the target's distance.
    pub(super) fn viewpoint(&self, seconds: f32, navigation: &Navigation) -> Option<Viewpoint> {
        let camera = self.content.camera.as_ref()?;
        let Shot { eye, pivot, is_orthographic, half_height, .. } =
            self.shot(camera, seconds, navigation.orbit);
        let half_height = half_height / navigation.zoom;
        let distance = (eye.translation - pivot).dot(eye.z_axis).max(self.extent.radius / 100.0);
        let per_pixel = 2.0 * half_height * if is_orthographic { 1.0 } else { distance } / self.pixels().y;
        let [right, down] = navigation.pan.map(|pixels| pixels * per_pixel);
        let target = eye.transform_point3a(Vec3A::new(-right, down, -distance));
        // The `orbit` key stays, and turns the camera this far again.
        let unturned =
            Mat3A::from_axis_angle(camera.up.into(), -(camera.orbit * seconds).to_radians()) * eye.matrix3;
        let is_upright = axes(unturned.z_axis, camera.up).abs_diff_eq(unturned, 1e-3);
        let matrix3 = if is_upright { unturned } else { eye.matrix3 };
        Some(Viewpoint {
            position: target + matrix3.z_axis * distance,
            target,
            up: (!is_upright).then_some(matrix3.y_axis),
            is_orthographic,
            opening: match is_orthographic {
                true => 2.0 * half_height,
                false => (2.0 * half_height.atan()).to_degrees().clamp(0.1, 170.0),
            },
        })
    }

    /// Moves a new scene's origin to where its camera first looks, if that is far away.
    pub(super) fn bring_origin_near(&mut self) {
        let Some(camera) = &self.content.camera else { return };
        let Shot { eye, pivot, .. } = self.shot(camera, 0.0, [0.0; 2]);
        if let Some((origin, content)) =
            origin_near(pivot, eye.translation.distance(pivot)).zip(Arc::get_mut(&mut self.content))
        {
            content.move_origin(origin);
            self.extent = Extent::measure(content, &self.styles);
        }
    }

    /// The viewer's right, up and back in the scene's space.
    pub(super) fn eye_axes(&self, seconds: f32, navigation: &Navigation) -> Mat3A {
        match &self.content.camera {
            Some(camera) => self.shot(camera, seconds, navigation.orbit).eye.matrix3,
            None => Mat3A::from_diagonal(Space::Screen.axes_of(Space::World).into()),
        }
    }

    fn pixels(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side as f32))
    }

    fn screen_view(&self) -> Mat4 {
        let (pixels, own) = (self.pixels(), Vec2::from(self.content.size.map(|side| side as f32)));
        let (center, scale) = match self.content.fit {
            Fit::Contain => (own / 2.0, (pixels / own).min_element()),
            Fit::Cover => (own / 2.0, (pixels / own).max_element()),
            Fit::Frame if !self.extent.points.is_empty() => {
                let (low, high) = bounds(self.extent.points.iter().copied());
                (
                    self.extent.center.xy(),
                    (pixels * FILLED / (high - low).xy().max(Vec2::splat(1e-6))).min_element(),
                )
            }
            Fit::None | Fit::Frame => (pixels / 2.0, 1.0),
        };
        let shown = pixels / scale;
        Mat4::from_cols_array_2d(&View::pixel_camera(shown.into()))
            * Mat4::from_translation((shown / 2.0 - center).extend(0.0))
    }

    fn shot(&self, camera: &Camera, seconds: f32, [right, upward]: [f32; 2]) -> Shot {
        let mut shot = self.borrowed_shot(camera, seconds).unwrap_or_else(|| self.own_shot(camera, seconds));
        let turn = Mat3A::from_axis_angle(camera.up.into(), (camera.orbit * seconds + right).to_radians())
            * Mat3A::from_axis_angle(shot.eye.x_axis.normalize_or(Vec3A::X).into(), -upward.to_radians());
        shot.eye = Affine3A {
            matrix3: turn * shot.eye.matrix3,
            translation: shot.pivot + turn * (shot.eye.translation - shot.pivot),
        };
        shot
    }

    fn borrowed_shot(&self, camera: &Camera, seconds: f32) -> Option<Shot> {
        let (character, model, id) = camera.borrowed?;
        let (figure, model) = (&self.content.figures[character], &self.content.models[model]);
        let instance = figure.instances.first()?;
        let clock = instance.clock(seconds);
        let (local, lens) = SCRATCH.with_borrow_mut(|scratch| {
            model.camera_at(id, self.styles[character].pose(model, figure, clock), scratch)
        });
        let placed =
            Mat4::from(figure.model_root(instance, figure.timeline.local(clock), model, Space::World))
                * local;
        let [up, back, place] = [placed.y_axis, placed.z_axis, placed.w_axis].map(Vec3A::from_vec4);
        let scale = back.length().max(1e-6);
        let (is_orthographic, half_height, near, far) = match lens {
            Lens::Perspective { y_fov, near, far } => (false, (y_fov / 2.0).tan(), near, far),
            Lens::Orthographic { half_height, near, far } => (true, half_height * scale, near, Some(far)),
        };
        Some(Shot {
            eye: Affine3A { matrix3: axes(back, up.normalize_or(Vec3A::Y)), translation: place },
            pivot: self.extent.center,
            is_orthographic,
            half_height,
            near: camera.near.or(Some(near * scale)),
            far: camera.far.or(far.map(|far| far * scale)),
        })
    }

    fn own_shot(&self, camera: &Camera, seconds: f32) -> Shot {
        let time = camera.timeline.local(seconds);
        let slope = (camera.fov.at(time).to_radians() / 2.0).tan();
        let target = camera.target.as_ref().map(|target| target.at(time));
        let is_flat = camera.position.is_none() && self.extent.facing.is_some();
        let is_orthographic = camera.is_orthographic.unwrap_or(is_flat || camera.height.is_some());
        let (matrix3, translation, pivot, half_height);
        if let Some(position) = &camera.position {
            (translation, pivot) = (position.at(time), target.unwrap_or(-self.content.origin.as_vec3a()));
            matrix3 = axes(translation - pivot, camera.up);
            half_height = (translation.distance(pivot) * slope).max(1e-6);
        } else {
            pivot = target.unwrap_or(self.extent.center);
            matrix3 = axes(self.extent.facing.unwrap_or(THREE_QUARTERS), camera.up);
            let placeholder: &[Vec3A] =
                if self.extent.points.is_empty() { &[Vec3A::ONE, Vec3A::NEG_ONE] } else { &[] };
            let points = self
                .extent
                .points
                .iter()
                .chain(placeholder)
                .map(|point| matrix3.transpose() * (point - pivot));
            let shape = Vec2::new(self.pixels().x / self.pixels().y, 1.0) * FILLED;
            let (low, high) = bounds(points.clone());
            let middle = if target.is_none() { (low + high).xy() / 2.0 } else { Vec2::ZERO };
            half_height = ((high.xy() - middle).max(middle - low.xy()) / shape).max_element().max(1e-6);
            let place = match is_orthographic {
                true => middle.extend(high.z + self.extent.radius * 2.0).into(),
                false => stand_back(points, shape * slope, target.is_none()),
            };
            translation = pivot + matrix3 * place;
        }
        let half_height = camera.height.as_ref().map_or(half_height, |height| height.at(time) / 2.0);
        Shot {
            eye: Affine3A { matrix3, translation },
            pivot,
            is_orthographic,
            half_height: if is_orthographic { half_height } else { slope },
            near: camera.near,
            far: camera.far,
        }
    }

    fn project(&self, shot: &Shot) -> Mat4 {
        // Room to spare for motion between the measured moments, and for lines behind the scene.
        let (depth, reach) =
            ((shot.eye.translation - self.extent.center).dot(shot.eye.z_axis), self.extent.radius * 1.5);
        let far = shot.far.unwrap_or((depth + reach).max(reach));
        let closest = (far / 100.0).min(shot.eye.translation.distance(shot.pivot) / 20.0).max(far / 1e5);
        let near = shot
            .near
            .unwrap_or((depth - reach).max(if shot.is_orthographic { 0.0 } else { closest }).min(far / 2.0));
        let far = if far > near { far } else { near + near.abs().max(1e-3) };
        let aspect = self.pixels().x / self.pixels().y;
        let lens = if shot.is_orthographic {
            let (x, y) = (shot.half_height * aspect, shot.half_height);
            orthographic(-x, x, -y, y, near, far)
        } else {
            perspective(shot.half_height.atan() * 2.0, aspect, near.max(f32::MIN_POSITIVE), far)
        };
        lens * Mat4::from_mat3a(shot.eye.matrix3.transpose())
            * Mat4::from_translation(-Vec3::from(shot.eye.translation))
    }
}
