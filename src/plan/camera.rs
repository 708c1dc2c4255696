//! What a view's matrix says about depth and the screen. *Distance* here is in world units along the view.

use glam::{DMat4, Mat4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::{Bounds, Result, error::require};

#[derive(Clone, Copy)]
pub(crate) struct Camera {
    /// With y pointing down.
    pub matrix: Mat4,
    pub size: Vec2,
    pub forward: Vec3A,
    /// The distance of the world's origin. In perspective, the eye's is 0.
    pub origin_distance: f32,
    pub horizon_depth: f32,
    pub depth_curve: f32,
    pub depth_slope: f32,
    /// 0 for a parallel projection.
    pub w_slope: f32,
    pub w_near: f32,
    /// In world units: in perspective, at a distance of 1.
    pub pixel_size: f32,
    pub has_square_pixels: bool,
    pub reverse_z: bool,
    pub depth_step: [f32; 2],
    /// Whether it looks along an axis, so that parts in one plane get exactly one distance.
    pub is_along_axis: bool,
}

impl Camera {
    pub fn new(mut matrix: Mat4, size: Vec2, reverse_z: bool, depth_step: [f32; 2]) -> Result<Self> {
        let w_slope = matrix.row(3).xyz().length();
        if w_slope == 0.0 {
            matrix /= matrix.w_axis.w;
        }
        require(matrix.is_finite(), || "the view's matrix is not finite, or its last row is zero".into())?;
        let (z, w) = (matrix.row(2), matrix.row(3));
        let away = if reverse_z { -1.0 } else { 1.0 };
        let forward = if w_slope > 0.0 { w.xyz() / w_slope } else { (z.xyz() * away).normalize_or(Vec3::Z) };
        let depth_slope = z.xyz().dot(forward);
        let [across, down] = [0, 1]
            .map(|axis| matrix.row(axis).xyz().reject_from_normalized(forward).length() * size[axis] / 2.0);
        let mut camera = Self {
            matrix,
            size,
            forward: forward.into(),
            origin_distance: 0.0,
            horizon_depth: z.w,
            depth_curve: 0.0,
            depth_slope,
            w_slope,
            w_near: 1.0,
            pixel_size: if w_slope > 0.0 { w_slope } else { 1.0 } / down.max(f32::MIN_POSITIVE),
            has_square_pixels: (across - down).abs() <= 0.02 * down,
            reverse_z,
            depth_step,
            is_along_axis: forward.cmpne(Vec3::ZERO).bitmask().is_power_of_two(),
        };
        if w_slope > 0.0 {
            camera.origin_distance = w.w / w_slope;
            camera.horizon_depth = depth_slope / w_slope;
            camera.depth_curve = z.w - camera.horizon_depth * w.w;
            camera.w_near = camera.depth_curve / (camera.nearest_depth() - camera.horizon_depth);
            require(
                camera.depth_curve * away < 0.0 && camera.w_near.is_normal() && camera.w_near > 0.0,
                || format!("the view's matrix does not fit reverse_z = {reverse_z} with depth from 0 to 1"),
            )?;
        }
        Ok(camera)
    }

    /// A parallel camera with its far plane moved back by `extra`.
    pub fn deepened(&self, extra: f32) -> Self {
        let (share, nearest) = (1.0 / (1.0 + extra * self.depth_slope.abs()), self.nearest_depth());
        let squeeze = Mat4::from_translation(Vec3::Z * nearest * (1.0 - share))
            * Mat4::from_scale(Vec3::new(1.0, 1.0, share));
        let matrix = squeeze * self.matrix;
        Self { matrix, horizon_depth: matrix.w_axis.z, depth_slope: self.depth_slope * share, ..*self }
    }

    pub fn is_perspective(&self) -> bool {
        self.w_slope > 0.0
    }

    /// Whether it could be that of a 2D game.
    pub fn is_flat_on(&self) -> bool {
        !self.is_perspective() && self.is_along_axis
    }

    pub fn nearest_depth(&self) -> f32 {
        if self.reverse_z { 1.0 } else { 0.0 }
    }

    pub fn farthest_depth(&self) -> f32 {
        1.0 - self.nearest_depth()
    }

    /// Turns depth into z, which grows with distance under either convention, and back.
    pub fn forward_z(&self, depth: f32) -> f32 {
        if self.reverse_z { -depth } else { depth }
    }

    /// Outside 0 to 1 before the near plane and past the far one.
    pub fn depth_at(&self, distance: f32) -> f32 {
        if self.is_perspective() {
            self.horizon_depth + self.depth_curve / (distance * self.w_slope).max(self.w_near / 2.0)
        } else {
            self.horizon_depth + self.depth_slope * distance
        }
    }

    pub fn distance_of(&self, point: Vec3A) -> f32 {
        self.forward.dot(point) + self.origin_distance
    }

    /// The least distance of a box's corners.
    pub fn nearest_of(&self, bounds: Bounds) -> f32 {
        self.distance_of(
            Vec3::select(Vec3::from(self.forward).cmpgt(Vec3::ZERO), bounds.min, bounds.max).into(),
        )
    }

    /// The depth of a plane at the viewport's top left, and how it grows with each pixel. `None` if it is seen edge on.
    pub fn depth_plane(&self, plane: Vec4, clip_to_world: &DMat4) -> Option<(f32, Vec2)> {
        let clip = clip_to_world.transpose() * plane.as_dvec4();
        let (depth, slope) =
            ((clip.x + clip.y - clip.w) / clip.z, -2.0 * clip.xy() / clip.z / self.size.as_dvec2());
        (slope.abs().max_element() < 1.0).then(|| (depth as f32, slope.as_vec2()))
    }

    /// A pixel's size in world units. Nearer than the near plane, it is as it is there.
    #[inline]
    pub fn pixel_size_at(&self, distance: f32) -> f32 {
        self.pixel_size * if self.is_perspective() { distance.max(self.w_near / self.w_slope) } else { 1.0 }
    }

    /// The distance that is nearer by so many pixels' size. `nearer` in `depth.glsl` is its twin.
    pub fn brought_nearer(&self, distance: f32, pixels: f32) -> f32 {
        let shift = pixels * self.pixel_size;
        if self.is_perspective() { distance * (1.0 - shift.min(0.9)) } else { distance - shift }
    }

    pub fn step_at(&self, depth: f32) -> f32 {
        self.depth_step[0].max(self.depth_step[1] * depth.abs())
    }

    /// The eye's position, or with w = 0 the direction toward it.
    pub fn eye(&self) -> Vec4 {
        let eye = self.matrix.inverse().z_axis;
        let eye = eye / eye.w;
        if self.is_perspective() && eye.is_finite() { eye } else { (-self.forward).extend(0.0) }
    }

    /// In pixels from the viewport's top left.
    pub fn project(&self, world: Vec3) -> Vec2 {
        let clip = self.matrix * world.extend(1.0);
        (clip.xy() / clip.w + 1.0) * self.size / 2.0
    }

    /// How many pixels a small step spans, as seen face on at a point.
    pub fn pixels_along(&self, step: Vec3, at: Vec3) -> Vec2 {
        let w = self.matrix.row(3).dot(at.extend(1.0)).max(self.w_near);
        (self.matrix * step.extend(0.0)).xy() * self.size / (2.0 * w)
    }

    /// The corners, in pixels, of a rectangle round a box. Unbounded if the box reaches behind the eye.
    pub fn screen_bounds(&self, bounds: Bounds) -> [Vec2; 2] {
        let mut corners = [Vec2::INFINITY, Vec2::NEG_INFINITY];
        for index in 0..8 {
            let corner = Vec3::select([1, 2, 4].map(|bit| index & bit != 0).into(), bounds.max, bounds.min);
            if self.matrix.row(3).dot(corner.extend(1.0)) < self.w_near / 2.0 {
                return [Vec2::NEG_INFINITY, Vec2::INFINITY];
            }
            let pixel = self.project(corner);
            corners = [corners[0].min(pixel), corners[1].max(pixel)];
        }
        corners
    }
}

/// Whether two rectangles overlap, each given by its corners.
pub(super) fn meet(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    (a[0].cmplt(b[1]) & a[1].cmpgt(b[0])).all()
}
