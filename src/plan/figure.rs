//! What a subject's parts add up to: where they are, and what kind of art.

use glam::{Mat4, Vec2, Vec3A, Vec4};

use super::{
    camera::Camera,
    inputs::NONE,
    sources::{ImageSource, MeshSource, has_texel_axes, unit_size},
};
use crate::{Blend, Bounds, Filter, Geometry, Part, Shading, Unit, assets::PlacedBox};

/// Planes that differ by less than this angle are parallel.
const PARALLEL: f32 = 1e-3;

/// The distance of a nearest and a farthest point, each with the part that has it.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub nearest: (f32, u32),
    pub farthest: (f32, u32),
}

impl Span {
    const EMPTY: Self = Self { nearest: (f32::INFINITY, NONE), farthest: (f32::NEG_INFINITY, NONE) };

    pub fn is_empty(&self) -> bool {
        self.nearest.1 == NONE
    }

    /// Parts come in list order. At equal distance, the later one is in front.
    #[inline]
    pub fn include(&mut self, part: u32, [near, far]: [f32; 2]) {
        if near <= self.nearest.0 {
            self.nearest = (near, part);
        }
        if far > self.farthest.0 {
            self.farthest = (far, part);
        }
    }

    pub fn join(&mut self, other: Self) {
        let toward_camera = |(distance, part): (f32, u32)| (-distance, part);
        if !other.is_empty() && toward_camera(other.nearest) > toward_camera(self.nearest) {
            self.nearest = other.nearest;
        }
        if !other.is_empty() && toward_camera(other.farthest) < toward_camera(self.farthest) {
            self.farthest = other.farthest;
        }
    }
}

/// The part that widths in texels are measured by: the textured one with the most texels.
#[derive(Clone, Copy)]
pub(super) struct TexelGuide {
    texels: f32,
    /// How many pixels a texel spans, and the whole texture.
    pub texel_pixels: f32,
    pub texture_pixels: f32,
    /// A corner of the texel grid, if the texels are upright squares.
    pub grid_origin: Option<Vec2>,
}

impl TexelGuide {
    fn new(part: &Part, placed: &PlacedBox, image: &ImageSource, mesh: &MeshSource, camera: &Camera) -> Self {
        let (transform, shape) = (Mat4::from_cols_array_2d(&part.transform), &mesh.shape);
        let to_vector = |size: [u32; 2]| Vec2::from(size.map(|side| side as f32));
        let texels = ((shape.uv_max - shape.uv_min) * to_vector(image.region_size)).element_product();
        let unit = unit_size(Unit::Texels, image, mesh);
        let (texel_pixels, grid_origin) = if has_texel_axes(mesh) {
            let axes = [transform.x_axis * unit.x, transform.y_axis * unit.y];
            let [x, y] = axes.map(|axis| camera.pixels_along(axis.truncate(), placed.centre.into()));
            let pixels = x.perp_dot(y).abs().sqrt();
            let upright = [x, y].iter().all(|axis| (axis.abs().element_sum() - pixels).abs() < 1e-3 * pixels);
            let on_grid = upright && part.geometry == Geometry::Sprite;
            (pixels, on_grid.then(|| camera.project(transform.w_axis.truncate())))
        } else {
            // As if the texture were spread over the sides of its box.
            let [x, y, z] = placed.half_axes.map(|axis| 2.0 * axis.length());
            let area = (x * y + y * z + z * x) * if shape.is_sheet() { 1.0 } else { 2.0 };
            ((area / texels).sqrt() / camera.pixel_size_at(camera.distance_of(placed.centre)), None)
        };
        let texture_pixels = texel_pixels * to_vector(image.texture_size).element_product().sqrt();
        Self { texels, texel_pixels, texture_pixels, grid_origin }
    }

    /// Ties are settled by value, so that the order of the parts decides nothing.
    fn rank(&self) -> (f32, f32, f32, Option<[f32; 2]>) {
        (self.texels, -self.texel_pixels, self.texture_pixels, self.grid_origin.map(Into::into))
    }
}

pub(super) struct Figure {
    pub bounds: Bounds,
    pub span: Span,
    /// On a group's first subject: that of all its members.
    pub family_span: Span,
    /// Whether some part's depth varies.
    pub has_depth: bool,
    /// Whether that is more than blended, parallel planes seen at an angle.
    pub has_volume: bool,
    pub any_facing: bool,
    /// Of its planes, and the least and the most that they lie along it.
    normal: Option<Vec3A>,
    offsets: [f32; 2],
    pub all_opaque: bool,
    pub any_opaque: bool,
    /// Blended and textured, so that its edge may be soft.
    pub any_soft: bool,
    /// Blended, and nowhere opaque.
    pub any_glass: bool,
    /// With an edge that fades over several texels.
    pub any_blurred: bool,
    /// The most that any part has.
    pub alpha: f32,
    pub any_host_drawn: bool,
    pub any_host_surface: bool,
    /// How far inside its silhouette the art may still be translucent, in pixels.
    pub soft_width: f32,
    /// The most pixels that one texel spans, and one texture, for a subject measured by them.
    pub largest_units: [f32; 2],
    pub guide: Option<TexelGuide>,
}

impl Default for Figure {
    fn default() -> Self {
        Self {
            bounds: Bounds::EMPTY,
            span: Span::EMPTY,
            family_span: Span::EMPTY,
            has_depth: false,
            has_volume: false,
            any_facing: false,
            normal: None,
            offsets: [f32::INFINITY, f32::NEG_INFINITY],
            all_opaque: true,
            any_opaque: false,
            any_soft: false,
            any_glass: false,
            any_blurred: false,
            alpha: 0.0,
            any_host_drawn: false,
            any_host_surface: false,
            soft_width: 0.0,
            largest_units: [0.0; 2],
            guide: None,
        }
    }
}

impl Figure {
    #[inline(always)]
    pub fn include(&mut self, part: &Part, placed: &PlacedBox, is_flat: bool, mesh: &MeshSource, alpha: f32) {
        let is_opaque = part.writes_depth();
        self.bounds.include_box(placed);
        self.all_opaque &= is_opaque;
        self.any_opaque |= is_opaque;
        self.any_soft |= !is_opaque && part.texture.is_some();
        self.any_glass |= !is_opaque && alpha < 1.0;
        self.alpha = self.alpha.max(if is_opaque { 1.0 } else { alpha });
        self.any_facing |= is_flat;
        self.any_host_drawn |= matches!(part.geometry, Geometry::HostDrawn(_));
        self.any_host_surface |= matches!(part.geometry, Geometry::HostSurface(_));
        if !is_flat && !self.has_volume {
            let [x, y, z] = placed.half_axes;
            let normal = (x.cross(y) + y.cross(z) + z.cross(x)).normalize_or_zero();
            let first = *self.normal.get_or_insert(normal);
            let offset = first.dot(placed.centre);
            // A host's own flat art has no other way to be drawn.
            let is_model = (is_opaque || part.shading == Shading::Shaded) && !self.any_host_drawn;
            self.offsets = [self.offsets[0].min(offset), self.offsets[1].max(offset)];
            self.has_depth = true;
            self.has_volume = is_model || !mesh.shape.is_sheet() || first.cross(normal).length() > PARALLEL;
        }
    }

    /// Once all parts are in: one that faces the camera crosses any that is turned from it.
    pub fn settle(&mut self, camera: &Camera) {
        let crosses = |normal: Vec3A| normal.cross(camera.forward).length() > PARALLEL;
        self.has_volume |= self.any_facing && self.normal.is_some_and(crosses);
    }

    /// For flat art at an angle: the one of its planes that is farthest from the `eye`.
    pub fn rear_plane(&self, eye: Vec4) -> Option<Vec4> {
        let [low, high] = self.offsets.map(|offset| self.normal.map(|normal| normal.extend(-offset)));
        if (low? + high?).dot(eye) > 0.0 { low } else { high }
    }

    /// For a textured part. `pixel_size` is in world units, at the part.
    #[inline(always)]
    pub fn include_soft_width(
        &mut self,
        part: &Part,
        image: &ImageSource,
        mesh: &MeshSource,
        pixel_size: f32,
    ) {
        if part.blend != Blend::Alpha || !has_texel_axes(mesh) {
            return;
        }
        self.any_blurred |= image.is_blurred();
        let unit =
            if part.geometry == Geometry::Sprite { Vec2::ONE } else { unit_size(Unit::Texels, image, mesh) };
        let squares = Vec2::new(part.axis(0).length_squared(), part.axis(1).length_squared());
        let texel = (squares * unit * unit).max_element().sqrt();
        // Filtering adds a texel to what the texture has, or one of a level that may be two pixels wide.
        let texel = texel / pixel_size;
        let blur = if part.filter == Filter::Nearest {
            0.0
        } else if texel < 0.99 {
            2.0
        } else {
            texel
        };
        self.soft_width = self.soft_width.max(image.fringe * texel + blur);
    }

    /// For a textured part of a subject that is measured in texels.
    #[inline(never)]
    pub fn offer_guide(
        &mut self,
        part: &Part,
        placed: &PlacedBox,
        image: &ImageSource,
        mesh: &MeshSource,
        camera: &Camera,
    ) {
        let guide = TexelGuide::new(part, placed, image, mesh, camera);
        if !(guide.texels > 0.0 && guide.texel_pixels.is_finite()) {
            return;
        }
        let (x, y) = (part.axis(0).length(), part.axis(1).length());
        let stretch = (x / y).max(y / x).sqrt();
        let [texel, texture] = &mut self.largest_units;
        *texel = texel.max(guide.texel_pixels * stretch);
        *texture = texture
            .max(guide.texel_pixels * stretch * image.texture_size[0].max(image.texture_size[1]) as f32);
        if self.guide.is_none_or(|best| guide.rank() > best.rank()) {
            self.guide = Some(guide);
        }
    }
}
