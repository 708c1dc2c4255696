//! A plain painter that follows the methods' definitions and shares no trick with the GPU: every part and
//! every line is a layer, and the layers are blended from back to front.

mod distance;
mod stencil;

use ash_outline::{
    Blend, Color, Encoding, Filter, Method, Outline, Side, ZBias,
    standalone::{Screenshot, Settings},
};
pub use distance::Silhouette;
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::{
    art::Rgba,
    figure::{Figure, Sprite, difference, draw, located, save},
};

/// Filtering and blending round to 8 bits at several steps.
const TOLERANCE: u8 = 4;
/// A GPU may round a blend factor to 8 bits, which the sRGB curve magnifies in dark colours.
const BLEND_ROUNDING: Vec4 = Vec4::new(0.002, 0.002, 0.002, 0.0);

impl Sprite {
    fn region_or_all(&self) -> [u32; 4] {
        self.region.unwrap_or([0, 0, self.art.size[0], self.art.size[1]])
    }

    /// Filters `value` at a point on the screen. `None` outside the quad, grown by `slack` texels.
    fn sample(&self, point: Vec2, slack: f32, value: impl Fn(Rgba) -> Vec4) -> Option<Vec4> {
        let [left, top, width, height] = self.region_or_all();
        let (texel, size) =
            (self.place.inverse().transform_point2(point), Vec2::new(width as f32, height as f32));
        if texel.min_element() < -slack || (texel - size).max_element() >= slack {
            return None;
        }
        let texel = if self.filter == Filter::Nearest { texel.floor() } else { texel - 0.5 };
        let (corner, share) = (texel.floor(), texel - texel.floor());
        let at = |x: f32, y: f32| {
            let [x, y] = (corner + Vec2::new(x, y)).clamp(Vec2::ZERO, size - 1.0).as_uvec2().into();
            value(self.art.texels[((top + y) * self.art.size[0] + left + x) as usize])
        };
        Some(at(0.0, 0.0).lerp(at(1.0, 0.0), share.x).lerp(at(0.0, 1.0).lerp(at(1.0, 1.0), share.x), share.y))
    }

    /// Of the texture alone.
    pub fn alpha(&self, point: Vec2, slack: f32) -> f32 {
        let alpha = self.sample(point, slack, |texel| Vec4::splat(f32::from(texel[3]) / 255.0));
        alpha.map_or(0.0, |alpha| if self.blend == Blend::Opaque { 1.0 } else { alpha.x })
    }

    fn color(&self, point: Vec2, slack: f32, encoding: Encoding) -> Vec4 {
        let filtered =
            self.sample(point, slack, |texel| premultiplied(Color::srgb8(texel), Encoding::Linear));
        let Some(filtered) = filtered.filter(|color| color.w > 0.0) else { return Vec4::ZERO };
        let straight = Color::linear((filtered.xyz() / filtered.w).extend(filtered.w).into());
        premultiplied(straight, encoding) * premultiplied(self.tint, encoding)
    }

    fn makes_line(&self) -> bool {
        self.outlined && matches!(self.blend, Blend::Alpha | Blend::Opaque)
    }
}

fn premultiplied(color: Color, encoding: Encoding) -> Vec4 {
    let color = Vec4::from(if encoding == Encoding::Gamma { color.to_srgb() } else { color.to_linear() });
    (color.xyz() * color.w).extend(color.w)
}

enum Layer<'a> {
    Part(&'a Sprite),
    Stencil(&'a Sprite, f32, Color),
    /// The least and the most of each pixel that the line covers.
    Distance(Color, Vec<[f32; 2]>),
}

/// From back to front.
fn layers<'a>(settings: &Settings, figures: &'a [Figure]) -> Vec<Layer<'a>> {
    let (mut layers, mut distance_lines, mut order) = (Vec::new(), Vec::new(), 0.0);
    let mut silhouettes = Vec::new();
    for figure in figures {
        assert_eq!(figure.character.opacity, 1.0, "a fade is held against the frames that it mixes");
        let numbered: Vec<_> =
            figure.sprites.iter().map(|sprite| (sprite, (order += 1.0, order).1)).collect();
        let drawn = numbered.iter().filter(|_| figure.character.art);
        layers.extend(drawn.map(|&(sprite, order)| ((-sprite.z, order), Layer::Part(sprite))));
        let Some(first) = figure.character.outline else { continue };
        let casting = numbered.iter().filter(|(sprite, _)| sprite.makes_line());
        let places = casting.clone().map(|&(sprite, order)| (-sprite.z, order));
        let rearmost = places.clone().min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
        let frontmost = places.max_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
        let behind = |(nearness, order): (f32, f32), bias: f32| (nearness - bias, order - 0.5);
        let bias = |outline: Outline| if let ZBias::World(bias) = outline.z_bias { Some(bias) } else { None };
        if first.method == Method::Stencil {
            layers.extend(casting.map(|&(sprite, order)| {
                let place =
                    bias(first).map_or(behind(rearmost, 0.0), |bias| behind((-sprite.z, order), bias));
                (place, Layer::Stencil(sprite, first.width, first.color))
            }));
            continue;
        }
        for (index, outline) in figure.lines().enumerate() {
            let (nearness, order) = match outline.side {
                Side::Outside => behind(rearmost, bias(outline).unwrap_or(0.0)),
                _ => (frontmost.0, frontmost.1 + 0.25),
            };
            distance_lines.push(((nearness, order - index as f32 / 32.0), outline, silhouettes.len()));
        }
        silhouettes.push((Silhouette::new(figure), figure.character.art));
    }
    distance_lines.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap());
    for (index, &(place, outline, own)) in distance_lines.iter().enumerate() {
        let nearer =
            distance_lines[..index].iter().filter(|line| line.2 != own).map(|line| &silhouettes[line.2]);
        let coverages = centres(settings.size).map(|centre| {
            let [least, most] = silhouettes[own].0.coverage_bounds(&outline, settings.scale, centre);
            // A nearer character's silhouette may hide the line even where its art is not quite opaque.
            let is_covered =
                least > 0.0 && nearer.clone().any(|(other, has_art)| *has_art && other.covers(centre));
            [if is_covered { 0.0 } else { least }, most]
        });
        layers.push((place, Layer::Distance(outline.color, coverages.collect())));
    }
    layers.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
    layers.into_iter().map(|(_, layer)| layer).collect()
}

fn centres([width, height]: [u32; 2]) -> impl Iterator<Item = Vec2> {
    (0..width * height).map(move |index| Vec2::new((index % width) as f32, (index / width) as f32) + 0.5)
}

impl Layer<'_> {
    /// `doubt`, from -1 to 1, moves every edge and threshold by as much as a GPU may be off.
    fn over(&self, pixel: Vec4, settings: &Settings, index: usize, centre: Vec2, doubt: f32) -> Vec4 {
        let encoding = settings.encoding;
        let (source, blend) = match self {
            Layer::Part(sprite) => (sprite.color(centre, doubt * 0.02, encoding), sprite.blend),
            Layer::Stencil(sprite, width, color)
                if stencil::marks(sprite, centre, width * settings.scale, doubt) =>
            {
                (premultiplied(color.with_alpha(1.0), encoding), Blend::Alpha)
            }
            Layer::Distance(color, coverages) => {
                (premultiplied(*color, encoding) * coverages[index][usize::from(doubt > 0.0)], Blend::Alpha)
            }
            _ => return pixel,
        };
        match blend {
            Blend::Additive => source + pixel,
            Blend::SoftAdditive => source * (1.0 - pixel) + pixel,
            Blend::Multiply => source * pixel + pixel * (1.0 - source.w),
            _ => source + pixel * (1.0 - source.w),
        }
        .min(Vec4::ONE)
    }
}

/// The least and the most that each channel may be, with every layer off in its own direction.
fn paint_pixel(settings: &Settings, layers: &[Layer], index: usize, centre: Vec2) -> [Rgba; 2] {
    let [mut low, mut high] = [premultiplied(settings.background, settings.encoding); 2];
    for layer in layers {
        let over = |pixel| [-1.0, 0.0, 1.0].map(|doubt| layer.over(pixel, settings, index, centre, doubt));
        low = over(low).into_iter().fold(Vec4::MAX, Vec4::min);
        high = over(high).into_iter().fold(Vec4::MIN, Vec4::max);
    }
    [(low - BLEND_ROUNDING, high.w), (high + BLEND_ROUNDING, low.w)].map(|(pixel, divisor)| {
        let straight = (pixel.xyz() / divisor.max(1e-6)).min(Vec3::ONE).extend(pixel.w).into();
        if settings.encoding == Encoding::Gamma { Color::srgb(straight) } else { Color::linear(straight) }
            .to_srgb8()
    })
}

fn first_wrong(picture: &Screenshot, settings: &Settings, layers: &[Layer]) -> Option<String> {
    located(picture).enumerate().find_map(|(index, (centre, pixel))| {
        let [low, high] = paint_pixel(settings, layers, index, centre);
        let nearest = std::array::from_fn(|channel| pixel[channel].max(low[channel]).min(high[channel]));
        (difference(pixel, nearest) > TOLERANCE)
            .then(|| format!("at {centre} the GPU has {pixel:?}, and the reference {low:?} to {high:?}"))
    })
}

/// Draws on the GPU and holds every pixel against the reference. Then proves the check: with its lines taken
/// away, the same scene must fail it.
#[track_caller]
pub fn check(settings: &Settings, figures: &[Figure]) -> Screenshot {
    let (picture, layers) = (draw(settings, figures), layers(settings, figures));
    if let Some(wrong) = first_wrong(&picture, settings, &layers) {
        panic!("{wrong}; see {}", save(&[&picture]));
    }
    let mut bare = figures.to_vec();
    bare.iter_mut().for_each(|figure| figure.stacked.clear());
    if bare.iter_mut().filter_map(|figure| figure.character.outline.take()).count() > 0 {
        assert!(
            first_wrong(&draw(settings, &bare), settings, &layers).is_some(),
            "the check passes without any line"
        );
    }
    picture
}
