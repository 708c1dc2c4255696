//! Materials as parts: a base colour, and a glow that is added over it.

use glam::{Affine2, BVec4, UVec2, Vec2, Vec3, Vec4};
use gltf::json::{
    self, Index, Root,
    material::AlphaMode,
    texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode},
    validation::Checked::{self, Valid},
};
use serde::Deserialize;

use super::{
    error::{Result, ensure, fault},
    extensions::{FOREIGN_IMAGES, extension},
    images::{Alpha, Images, Opened},
    mtoon::{self, MToon},
    warnings::Warnings,
};
use crate::{Blend, Color, Filter, Geometry, Part, Shading, Wrap};

/// Where a texture's coordinates come from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
    /// The texture's, in texels.
    pub size: Vec2,
}

/// One drawing of a primitive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coat {
    /// Everything but the geometry, the texture and the pose.
    pub part: Part,
    /// In the model's textures.
    pub texture: Option<(usize, Mapping)>,
    /// Which of the red, green, blue and alpha of vertex colours count.
    pub takes_vertex_colors: BVec4,
    pub material: Option<usize>,
    pub mtoon: Option<MToon>,
}

impl Coat {
    /// Keeps a cut-out to the texels that `uvs` span. Filtering would otherwise bring in a trace of its
    /// neighbour in the atlas, or of a repeating texture's far side, and a trace of alpha makes a line.
    pub fn confine(&mut self, uvs: &mut [Vec2]) {
        const SLACK_TEXELS: f32 = 0.02;
        let Some((_, Mapping { size, .. })) = self.texture else { return };
        if !matches!(self.part.blend, Blend::Alpha | Blend::Masked(_)) || uvs.is_empty() {
            return;
        }
        let low = (uvs.iter().copied().fold(Vec2::INFINITY, Vec2::min) * size + SLACK_TEXELS).floor();
        let high = (uvs.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max) * size - SLACK_TEXELS).ceil();
        let inside = low.cmpge(Vec2::ZERO) & high.cmple(size);
        for axis in (0..2).filter(|&axis| inside.test(axis)) {
            self.part.wrap[axis] = Wrap::Clamp;
        }
        let span = high - low;
        if inside.all() && span.min_element() >= 1.0 && span != size {
            self.part.region = Some([low.x, low.y, span.x, span.y].map(|texels| texels as u32));
            uvs.iter_mut().for_each(|uv| *uv = (*uv * size - low) / span);
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<Info>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrength {
    emissive_strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Transmission {
    transmission_factor: Option<f32>,
    transmission_texture: Option<Info>,
}

/// How much of what lies behind shows through glass. We draw no reflection, so some of its colour stands for that.
fn clearness(material: &json::Material, warn: &mut dyn FnMut(&str)) -> Result<f32> {
    const CLEAREST: f32 = 0.7;
    let others = material.extensions.as_ref().map(|extensions| &extensions.others);
    let Some(glass) = extension::<Transmission>(others, "KHR_materials_transmission")? else {
        return Ok(0.0);
    };
    if glass.transmission_texture.is_some() {
        warn(": a transmissionTexture is left out, so the glass is as opaque as its alphaMode makes it");
        return Ok(0.0);
    }
    let surface = &material.pbr_metallic_roughness;
    let metal = if surface.metallic_roughness_texture.is_some() { 0.0 } else { surface.metallic_factor.0 };
    Ok(CLEAREST * glass.transmission_factor.unwrap_or(0.0).clamp(0.0, 1.0) * (1.0 - metal).clamp(0.0, 1.0))
}

#[derive(Deserialize)]
struct WebpTexture {
    source: Index<json::Image>,
}

/// Reads each material when a primitive first shows it.
pub(super) struct Materials<'a> {
    root: &'a Root,
    pub images: Images<'a>,
    known: Vec<Option<Vec<Coat>>>,
}

impl<'a> Materials<'a> {
    pub fn new(root: &'a Root, images: Images<'a>) -> Self {
        Self { root, images, known: vec![None; root.materials.len()] }
    }

    /// None for a material that shows nothing, and two for one that glows.
    pub fn coats(
        &mut self,
        index: Option<Index<json::Material>>,
        warnings: &mut Warnings,
    ) -> Result<Vec<Coat>> {
        let Some(index) = index.map(|index| index.value()) else {
            return self.read(&json::Material::default(), &mut |_| ());
        };
        if let Some(coats) = &self.known[index] {
            return Ok(coats.clone());
        }
        let key = format!("materials[{index}]");
        let coats = self.read(&self.root.materials[index], &mut |reason| warnings.add(&key, reason));
        let mut coats = coats.map_err(|error| error.under(&key))?;
        coats.iter_mut().for_each(|coat| coat.material = Some(index));
        Ok(self.known[index].insert(coats).clone())
    }

    fn read(&mut self, material: &json::Material, warn: &mut dyn FnMut(&str)) -> Result<Vec<Coat>> {
        let extensions = material.extensions.as_ref();
        let others = extensions.map(|extensions| &extensions.others);
        // Where MToon is known, the unlit material beside it is only a stand-in.
        let toon = extension::<mtoon::Properties>(others, mtoon::EXTENSION)?;
        let unlit = toon.is_none() && extensions.is_some_and(|extensions| extensions.unlit.is_some());
        let cutoff = material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
        let mut part = Part::new(Geometry::Sprite);
        part.double_sided = material.double_sided;
        part.shading = if unlit { Shading::Unlit } else { Shading::Shaded };
        part.blend = match material.alpha_mode {
            Valid(AlphaMode::Blend) => Blend::Alpha,
            Valid(AlphaMode::Mask) if cutoff > 1.0 => return Ok(Vec::new()),
            Valid(AlphaMode::Mask) if cutoff > 0.0 => Blend::Masked(cutoff),
            _ => Blend::Opaque,
        };
        let opaque = part.blend == Blend::Opaque;

        let metallic = &material.pbr_metallic_roughness;
        let (factor, texture) = match extension(others, "KHR_materials_pbrSpecularGlossiness")? {
            Some(SpecularGlossiness { diffuse_factor, diffuse_texture }) => {
                (diffuse_factor.unwrap_or([1.0; 4]), diffuse_texture)
            }
            None => (metallic.base_color_factor.0, metallic.base_color_texture.clone()),
        };
        let tint = Color::linear(Vec4::from(factor).clamp(Vec4::ZERO, Vec4::ONE).into());
        part.tint = if opaque { tint.with_alpha(1.0) } else { tint };
        let alpha = match part.blend {
            Blend::Opaque => Alpha::Ignored,
            Blend::Masked(cutoff) => Alpha::Cut(cutoff / part.tint.alpha()),
            _ => Alpha::Blended,
        };
        let clearness = clearness(material, warn)?;
        if clearness > 0.0 && alpha == Alpha::Ignored || part.blend == Blend::Alpha {
            part.blend = Blend::Alpha;
            part.tint = part.tint.with_alpha(part.tint.alpha() * (1.0 - clearness));
        }
        let mut coats = vec![self.coat(part, texture.as_ref(), alpha, warn)?];
        if let Some(toon) = &toon {
            coats[0] = self.with_mtoon(coats[0], toon, texture.as_ref(), warn)?;
        }

        let strength = extension::<EmissiveStrength>(others, "KHR_materials_emissive_strength")?;
        let strength = strength.and_then(|it| it.emissive_strength).unwrap_or(1.0);
        let glow = (Vec3::from(material.emissive_factor.0) * strength).clamp(Vec3::ZERO, Vec3::splat(1e4));
        if glow == Vec3::ZERO || unlit {
            return Ok(coats);
        }
        let is_blended = part.blend == Blend::Alpha;
        part.tint = Color::linear(glow.extend(if is_blended { part.tint.alpha() } else { 1.0 }).into());
        (part.blend, part.shading) = (Blend::Additive, Shading::Unlit);
        let mut coat = self.coat(part, material.emissive_texture.as_ref(), Alpha::Ignored, warn)?;
        // Without the texture that confines it, a glow would flood the whole mesh.
        if coat.texture.is_some() != material.emissive_texture.is_some() {
            return Ok(coats);
        }
        if let Some((shape, mapping)) = coats[0].texture.filter(|_| alpha != Alpha::Ignored) {
            if coat
                .texture
                .is_some_and(|(_, own)| (own.set, own.transform) != (mapping.set, mapping.transform))
            {
                warn(": emission is left out, as it has other coordinates than the alpha that cuts it");
                return Ok(coats);
            }
            if let Opened::Texture { index, .. } =
                self.images.cut_out(coat.texture.map(|(color, _)| color), shape)?
            {
                coat.texture = Some((index, mapping));
                (coat.part.wrap, coat.part.filter) = (coats[0].part.wrap, coats[0].part.filter);
            }
        }
        coats.push(Coat { takes_vertex_colors: BVec4::new(false, false, false, is_blended), ..coat });
        Ok(coats)
    }

    fn with_mtoon(
        &mut self,
        coat: Coat,
        toon: &mtoon::Properties,
        base: Option<&Info>,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Coat> {
        if toon.has_rim() {
            warn(": MToon's rim light is left out");
        }
        let own = coat.texture.map(|(index, _)| index);
        let mut open = |info: &Option<Info>| match info {
            Some(info) if base.is_some_and(|base| base.index == info.index) => Ok(own),
            _ => self
                .coat(coat.part, info.as_ref(), Alpha::Ignored, warn)
                .map(|it| it.texture.map(|(index, _)| index)),
        };
        let maps = [open(&toon.shade_multiply_texture)?, open(&toon.outline_width_multiply_texture)?];
        Ok(Coat {
            mtoon: Some(toon.convert((coat.part.tint, own), maps)),
            takes_vertex_colors: BVec4::FALSE,
            ..coat
        })
    }

    fn coat(
        &mut self,
        mut part: Part,
        info: Option<&Info>,
        alpha: Alpha,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Coat> {
        let plain =
            Coat { part, texture: None, takes_vertex_colors: BVec4::TRUE, material: None, mtoon: None };
        let Some(info) = info else { return Ok(plain) };
        let index = info.index;
        let texture = self.root.get(index).ok_or_else(|| fault!("texture index {index} is out of range"))?;
        let default = Sampler::default();
        let sampler = texture.sampler.and_then(|sampler| self.root.get(sampler)).unwrap_or(&default);
        part.wrap = [sampler.wrap_s, sampler.wrap_t].map(wrap);
        if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) {
            part.filter = Filter::Nearest;
        }
        let others = texture.extensions.as_ref().map(|it| &it.others);
        let image =
            extension::<WebpTexture>(others, "EXT_texture_webp")?.map_or(texture.source, |webp| webp.source);
        let foreign =
            FOREIGN_IMAGES.iter().find(|(name, _)| others.is_some_and(|all| all.contains_key(*name)));
        let opened = match foreign.filter(|_| self.root.get(image).is_none()) {
            Some(&(extension, format)) => Opened::Foreign { extension, format },
            None => {
                ensure!(
                    self.root.get(image).is_some(),
                    "textures[{index}].source is missing or out of range"
                );
                let mipmaps =
                    !matches!(sampler.min_filter, Some(Valid(MinFilter::Nearest | MinFilter::Linear)));
                self.images.open(image.value(), alpha, mipmaps)?
            }
        };
        match opened {
            Opened::Texture { index, size } => {
                Ok(Coat { part, texture: Some((index, mapping(info, size))), ..plain })
            }
            Opened::Foreign { extension, format } => {
                warn(&format!(
                    ": a texture in {format} ({extension}) is left out, with its alpha: export the model with PNG, \
                     JPEG or WebP textures"
                ));
                Ok(plain)
            }
        }
    }
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn mapping(info: &Info, size: [u32; 2]) -> Mapping {
    let size = UVec2::from(size).as_vec2();
    let Some(moved) = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref()) else {
        return Mapping { set: info.tex_coord, transform: Affine2::IDENTITY, size };
    };
    // The angle is counter-clockwise with v pointing down.
    let (scale, angle, offset) = (Vec2::from(moved.scale.0), -moved.rotation.0, Vec2::from(moved.offset.0));
    let transform = Affine2::from_scale_angle_translation(scale, angle, offset);
    Mapping { set: moved.tex_coord.unwrap_or(info.tex_coord), transform, size }
}
