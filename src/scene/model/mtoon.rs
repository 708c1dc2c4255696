//! MToon, the toon material of VRM avatars: its two tones, its order, and its own line.

use glam::{Vec3, Vec4};
use gltf::json::texture::Info;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Model, document::items};
use crate::{Color, Outline, Toon, Unit, limits};

pub(super) const EXTENSION: &str = "VRMC_materials_mtoon";
/// Where the queues of blended materials start: with depth writes, and without.
const QUEUES: [i32; 2] = [2501, 3000];
/// An inverted hull shows a line where a surface passes this many of its widths in front of another.
const INNER_WIDTHS: f32 = 3.0;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum WidthMode {
    #[default]
    None,
    WorldCoordinates,
    ScreenCoordinates,
}

/// The extension, as a file has it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Properties {
    transparent_with_z_write: bool,
    render_queue_offset_number: i32,
    shade_color_factor: Option<[f32; 3]>,
    pub shade_multiply_texture: Option<Info>,
    shading_shift_factor: f32,
    shading_toony_factor: Option<f32>,
    outline_width_mode: WidthMode,
    outline_width_factor: f32,
    pub outline_width_multiply_texture: Option<Info>,
    outline_color_factor: [f32; 3],
    outline_lighting_mix_factor: Option<f32>,
    matcap_texture: Option<Value>,
    parametric_rim_color_factor: [f32; 3],
}

/// A material's own line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnLine {
    /// In metres, or as a share of the picture's height.
    width: f32,
    is_on_screen: bool,
    pub color: Color,
    art_color: f32,
    /// In the model's textures.
    pub(super) width_map: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MToon {
    /// Without its texture, which is among the model's.
    pub toon: Toon,
    pub shade_texture: Option<usize>,
    pub queue: i32,
    pub depth_writes: bool,
    pub line: Option<OwnLine>,
}

fn color(factor: [f32; 3]) -> Color {
    Color::linear(Vec3::from(factor).clamp(Vec3::ZERO, Vec3::ONE).extend(1.0).into())
}

impl Properties {
    pub fn has_rim(&self) -> bool {
        self.matcap_texture.is_some() || Vec3::from(self.parametric_rim_color_factor).max_element() > 0.05
    }

    /// A material that names no shade has its own colour there: `tint` and `texture`.
    pub fn convert(
        &self,
        (tint, texture): (Color, Option<usize>),
        [shade_texture, width_map]: [Option<usize>; 2],
    ) -> MToon {
        let (shade, shade_texture) = match (self.shade_color_factor, shade_texture) {
            (None, None) => (tint.with_alpha(1.0), texture),
            (factor, texture) => (color(factor.unwrap_or([1.0; 3])), texture),
        };
        let has_line = self.outline_width_mode != WidthMode::None && self.outline_width_factor > 0.0;
        MToon {
            toon: Toon {
                shift: self.shading_shift_factor.clamp(-2.0, 2.0),
                sharpness: self.shading_toony_factor.unwrap_or(0.9).clamp(0.0, 1.0),
                ..Toon::new(shade)
            },
            shade_texture,
            queue: QUEUES[usize::from(!self.transparent_with_z_write)]
                .saturating_add(self.render_queue_offset_number),
            depth_writes: self.transparent_with_z_write,
            line: has_line.then(|| OwnLine {
                width: self.outline_width_factor.min(1.0),
                is_on_screen: self.outline_width_mode == WidthMode::ScreenCoordinates,
                color: color(self.outline_color_factor),
                art_color: self.outline_lighting_mix_factor.unwrap_or(1.0).clamp(0.0, 1.0),
                width_map,
            }),
        }
    }
}

/// The blended materials of a model that are not MToon come where Unity has them.
pub(super) const USUAL_QUEUE: i32 = QUEUES[1];

/// Gives each `VRM/MToon` material of VRM 0.x the extension that it amounts to.
pub(super) fn migrate(json: &mut Value) {
    let all = json["extensions"]["VRM"]["materialProperties"].as_array().cloned().unwrap_or_default();
    for (material, old) in items(json, "materials").zip(all).filter(|(_, old)| old["shader"] == "VRM/MToon") {
        let number = |key: &str, usual: f64| old["floatProperties"][key].as_f64().unwrap_or(usual);
        let texture =
            |key: &str| old["textureProperties"][key].as_u64().map(|index| json!({ "index": index }));
        let linear = |key: &str| {
            let channels: [f32; 4] = serde_json::from_value(old["vectorProperties"][key].clone()).ok()?;
            Some(Vec4::from(Color::srgb(channels).to_linear()).truncate().to_array())
        };
        // The old shift is where the ramp starts, and the new one is its middle.
        let start = number("_ShadeShift", 0.0);
        let end = 1.0 + (start - 1.0) * number("_ShadeToony", 0.9);
        let writes_depth = number("_BlendMode", 0.0) == 3.0;
        let queue = old["renderQueue"].as_i64().filter(|queue| (0..10_000).contains(queue));
        // The old widths are centimetres, or hundredths of half the picture's height.
        let (mode, unit) = match number("_OutlineWidthMode", 0.0) as u8 {
            1 => ("worldCoordinates", 0.01),
            2 => ("screenCoordinates", 0.005),
            _ => ("none", 0.0),
        };
        let new = json!({
            "transparentWithZWrite": writes_depth,
            "renderQueueOffsetNumber": queue.map_or(0, |queue| queue - i64::from(QUEUES[usize::from(!writes_depth)])),
            "shadeColorFactor": linear("_ShadeColor"),
            "shadeMultiplyTexture": texture("_ShadeTexture"),
            "shadingShiftFactor": -(start + end) / 2.0,
            "shadingToonyFactor": 1.0 - (end - start) / 2.0,
            "outlineWidthMode": mode,
            "outlineWidthFactor": number("_OutlineWidth", 0.0) * unit,
            "outlineWidthMultiplyTexture": texture("_OutlineWidthTexture"),
            "outlineColorFactor": linear("_OutlineColor").unwrap_or_default(),
            "outlineLightingMixFactor": number("_OutlineColorMode", 0.0) * number("_OutlineLightingMix", 1.0),
            "parametricRimColorFactor": linear("_RimColor").unwrap_or_default(),
        });
        let extensions =
            material.as_object_mut().map(|fields| fields.entry("extensions").or_insert(json!({})));
        if let Some(extensions) = extensions.and_then(Value::as_object_mut) {
            extensions.entry(EXTENSION).or_insert(new);
        }
    }
}

/// What a model's own lines add up to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OwnLines {
    /// The widest.
    pub outline: Outline,
    /// What a width of the picture's height is in that one's unit.
    picture_height: f32,
}

impl OwnLines {
    fn width_of(&self, line: OwnLine) -> f32 {
        (line.width * if line.is_on_screen { self.picture_height } else { 1.0 }).min(limits::LINE_WIDTH)
    }

    /// Of the widest.
    pub fn share(&self, line: OwnLine) -> f32 {
        self.width_of(line) / self.outline.width
    }
}

impl Model {
    pub fn has_own_lines(&self) -> bool {
        self.primitives.iter().any(|primitive| primitive.coat.mtoon.is_some_and(|it| it.line.is_some()))
    }

    /// For a picture so many pixels high. `None` where no material has a line.
    pub fn own_lines(&self, pixels: u32) -> Option<OwnLines> {
        let lines = || self.primitives.iter().filter_map(|primitive| primitive.coat.mtoon?.line);
        let heights = self.primitives.iter().flat_map(|it| &it.vertices).map(|vertex| vertex.position()[1]);
        let span = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        // One outline has one unit. Among widths in metres, those on screen count as if the model filled the picture.
        let (is_on_screen, metres) = (lines().all(|line| line.is_on_screen), (1.25 * span).clamp(1e-3, 1e3));
        let picture_height = if is_on_screen { pixels as f32 } else { metres };
        let mut own = OwnLines { outline: Outline::default(), picture_height };
        let widest = lines().max_by(|&a, &b| own.width_of(a).total_cmp(&own.width_of(b)))?;
        let width = own.width_of(widest).max(1e-6);
        own.outline = Outline {
            unit: if is_on_screen { Unit::Pixels } else { Unit::World },
            inner: Some(INNER_WIDTHS * if is_on_screen { width / picture_height * metres } else { width }),
            art_color: lines().map(|line| line.art_color).sum::<f32>() / lines().count() as f32,
            ..Outline::distance(width, widest.color)
        };
        Some(own)
    }
}
