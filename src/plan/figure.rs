//! What a subject's parts add up to: where they are, and what kind of art.

use glam::{Mat4, Vec2, Vec3A};

use super::{
    Camera, NONE,
    sources::{ImageSource, MeshSource},
    stencil::unit_size,
};
use crate::{Blend, Bounds, Filter, Geometry, Part, Shading, Unit, assets::PlacedBox};

/// Sheets that differ by less than this angle are parallel.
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

/// Whether texels run along the part's own x and y, as those of 2D art do.
#[inline]
pub(super) fn has_texel_axes(mesh: &MeshSource) -> bool {
    let size = mesh.shape.bounds.max - mesh.shape.bounds.min;
    size.z <= 0.1 * size.x.min(size.y) && mesh.shape.uv_max.cmpgt(mesh.shape.uv_min).all()
}

pub(super) struct Figure {
    pub bounds: Bounds,
    pub span: Span,
    /// On a group's first subject: that of all its members.
    pub family_span: Span,
    /// Whether some part's depth varies.
    pub has_depth: bool,
    /// Whether that is more than blended, parallel sheets seen at an angle.
    pub has_volume: bool,
    normal: Option<Vec3A>,
    pub all_opaque: bool,
    pub any_opaque: bool,
    /// Blended and textured, so that its edge may be soft.
    pub any_soft: bool,
    /// Blended, with a tint that can be seen through.
    pub any_glass: bool,
    /// Blended, with a texture that is nowhere opaque.
    pub any_faint: bool,
    pub any_host_drawn: bool,
    pub all_host_drawn: bool,
    pub any_host_surface: bool,
    /// How far inside its silhouette the art may still be translucent, in pixels.
    pub fringe: f32,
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
            normal: None,
            all_opaque: true,
            any_opaque: false,
            any_soft: false,
            any_glass: false,
            any_faint: false,
            any_host_drawn: false,
            all_host_drawn: true,
            any_host_surface: false,
            fringe: 0.0,
            largest_units: [0.0; 2],
            guide: None,
        }
    }
}

impl Figure {
    #[inline(always)]
    pub fn include(&mut self, part: &Part, placed: &PlacedBox, is_flat: bool, mesh: &MeshSource) {
        let is_opaque = part.writes_depth();
        self.bounds.include_box(placed);
        self.all_opaque &= is_opaque;
        self.any_opaque |= is_opaque;
        self.any_soft |= !is_opaque && part.texture.is_some();
        self.any_glass |= !is_opaque && part.tint.alpha() < 1.0;
        self.any_host_drawn |= matches!(part.geometry, Geometry::HostDrawn(_));
        self.all_host_drawn &= matches!(part.geometry, Geometry::HostDrawn(_));
        self.any_host_surface |= matches!(part.geometry, Geometry::HostSurface(_));
        if !is_flat && !self.has_volume {
            let [x, y, z] = placed.half_axes;
            let normal = x.cross(y) + y.cross(z) + z.cross(x);
            let first = *self.normal.get_or_insert(normal);
            let crosses = first.cross(normal).length_squared()
                > PARALLEL * PARALLEL * first.length_squared() * normal.length_squared();
            self.has_depth = true;
            self.has_volume =
                is_opaque || crosses || part.shading == Shading::Shaded || !mesh.shape.is_sheet();
        }
    }

    /// For a textured part. `pixel_size` is in world units, at the part.
    #[inline(always)]
    pub fn include_fringe(&mut self, part: &Part, image: &ImageSource, mesh: &MeshSource, pixel_size: f32) {
        if part.blend != Blend::Alpha || !has_texel_axes(mesh) {
            return;
        }
        self.any_faint |= image.fringe == 0.0;
        let unit =
            if part.geometry == Geometry::Sprite { Vec2::ONE } else { unit_size(Unit::Texels, image, mesh) };
        let [x, y] = [0, 1].map(|axis| Vec3A::from_vec4(part.transform[axis].into()).length_squared());
        let texel = (Vec2::new(x, y) * unit * unit).max_element().sqrt();
        // Filtering adds a texel to what the texture has, or one of a level that may be two pixels wide.
        let texel = texel / pixel_size;
        let blur = if part.filter == Filter::Nearest {
            0.0
        } else if texel < 0.99 {
            2.0
        } else {
            texel
        };
        self.fringe = self.fringe.max(image.fringe * texel + blur);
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
        let [x, y] = [0, 1].map(|axis| Vec3A::from_vec4(part.transform[axis].into()).length());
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
