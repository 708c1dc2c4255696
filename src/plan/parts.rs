//! Places each part in the view, and fills in its record.

use glam::{Mat3A, Mat4, Vec2, Vec3A};

use super::{
    Binding, Inputs, Plan,
    lines::NO_LINE,
    records::{PartRecord, flag_if, part_flag as flag},
    sources::{ImageSource, MeshSource},
    style::ArtScale,
};
use crate::{Art, Blend, Error, Method, Occlusion, Part, Result, Shading, Unit, error::require};

/// A part's depth may vary by this share of its distance and size, and still count as one depth.
const FLAT_TOLERANCE: f32 = 2e-6;

pub(super) struct Placed {
    pub record: PartRecord,
    /// Of its middle.
    pub distance: f32,
    pub index_count: u32,
    pub binding: u32,
    /// An index into the plan's lines: its character's, whether or not this part helps to make it.
    pub line: u32,
    pub makes_line: bool,
    pub blend: Blend,
    /// Opaque or masked, and not being faded.
    pub writes_depth: bool,
}

impl Placed {
    pub fn has(&self, flag: u32) -> bool {
        self.record.flags & flag != 0
    }
}

impl Plan {
    pub(super) fn place_parts(&mut self, inputs: &Inputs) -> Result<()> {
        self.parts.clear();
        for (character, part) in &inputs.list.parts {
            let Some(&line) = self.line_of_character.get(character.0 as usize) else {
                return Err(Error::UnknownId("character"));
            };
            let opacity = inputs.list.characters[character.0 as usize].opacity;
            if opacity > 0.0 && (inputs.art == Art::Ours || line != NO_LINE && part.makes_line()) {
                self.place(part, opacity, line, inputs)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn place(&mut self, part: &Part, opacity: f32, line_index: u32, inputs: &Inputs) -> Result<()> {
        let camera = &inputs.camera;
        let line = self.lines.get_mut(line_index as usize).filter(|_| part.makes_line());
        let outline = line.as_ref().map(|line| line.outline(inputs));
        let by_stencil = outline.is_some_and(|outline| outline.method == Method::Stencil);

        let image = ImageSource::of(part, inputs)?;
        let mesh = self.sources.mesh(part, &image, by_stencil, inputs, &mut self.words)?;
        let (skin_word, bounds) = mesh.skinned(part, inputs)?;
        let (clip_word, clip_texture) = self.sources.clip(part)?;
        if bounds.is_empty() {
            return Ok(());
        }
        let placed = bounds.transformed(&part.transform);
        let distance = placed.centre.dot(camera.forward) + camera.origin_distance;
        let size = placed.half_size().element_sum();
        require((distance + size).is_finite() && part.tint.is_finite(), || {
            format!("a part's transform, bounds or tint is not finite: {part:?}")
        })?;
        let half_depth: f32 = placed.half_axes.iter().map(|axis| axis.dot(camera.forward).abs()).sum();
        let is_flat = half_depth <= FLAT_TOLERANCE * (distance.abs() + size);
        let half_depth = if is_flat { 0.0 } else { half_depth };
        let depth = camera.depth_at(distance);
        if is_flat && !(0.0..=1.0).contains(&depth) {
            return Ok(());
        }

        let transform = Mat4::from_cols_array_2d(&part.transform);
        let is_sprite = mesh.flags & flag::SPRITE != 0;
        let mut flags =
            image.flags | mesh.flags | material_flags(part, &transform) | flag_if(is_flat, flag::FLAT);
        flags |= flag_if(is_sprite && (is_flat || !camera.is_perspective()), flag::AFFINE);
        let mut taps = [0.0; 2];
        if let Some((line, outline)) = line.zip(outline) {
            line.include(
                self.parts.len() as u32,
                [distance - half_depth, distance + half_depth],
                is_flat,
                part,
            );
            if by_stencil {
                flags |= flag_if(outline.unit != Unit::Pixels, flag::LOCAL_TAPS);
                taps = match outline.unit {
                    Unit::Pixels => [outline.width * inputs.scale; 2],
                    unit => (unit_size(unit, &image, &mesh) * outline.width).into(),
                };
            } else {
                flags |= flag_if(outline.occlusion == Occlusion::Source, flag::SOURCE_OCCLUSION);
                flags |= flag_if(!outline.antialias, flag::HARD_LINE);
                taps[0] = outline.cutoff;
                self.rounds[line.round].bounds.include_box(&placed);
                if outline.unit != Unit::Pixels && line.art_scale.is_none() {
                    let unit = unit_size(outline.unit, &image, &mesh);
                    line.art_scale =
                        Some(ArtScale::new(unit, &transform, placed.centre.into(), is_sprite, camera));
                }
            }
        }

        let threshold = if let Blend::Masked(threshold) = part.blend { threshold } else { 0.0 };
        let unorm = |value: f32| u32::from((value * 65535.0 + 0.5) as u16);
        let rows = transform.transpose();
        let binding =
            Binding { texture: image.view, clip_texture, vertices: mesh.lent[0], indices: mesh.lent[1] };
        self.parts.push(Placed {
            record: PartRecord {
                rows: [rows.x_axis.into(), rows.y_axis.into(), rows.z_axis.into()],
                tint: part.tint.to_linear(),
                image: image.words,
                first_vertex: mesh.first_vertex,
                first_index: mesh.first_index,
                vertex_layout: mesh.vertex_layout,
                skin_word,
                flags,
                clip_word,
                threshold_and_opacity: unorm(threshold) | unorm(opacity) << 16,
                depth,
                line: NO_LINE,
                line_depth: 0.0,
                taps,
            },
            distance,
            index_count: mesh.index_count,
            binding: self.bindings.index(binding, mesh.lent_bytes),
            line: line_index,
            makes_line: outline.is_some(),
            blend: part.blend,
            writes_depth: part.writes_depth() && opacity >= 1.0,
        });
        Ok(())
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub fn write_parts(&self, records: &mut [PartRecord]) {
        records.iter_mut().zip(&self.parts).for_each(|(record, part)| *record = part.record);
    }
}

#[inline(always)]
fn material_flags(part: &Part, transform: &Mat4) -> u32 {
    let sidedness = if part.double_sided {
        0
    } else {
        let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis].map(Vec3A::from_vec4);
        flag::ONE_SIDED | flag_if(Mat3A::from_cols(x, y, z).determinant() < 0.0, flag::MIRRORED)
    };
    sidedness
        | flag_if(part.blend == Blend::Opaque, flag::OPAQUE)
        | flag_if(matches!(part.blend, Blend::Masked(_)), flag::MASKED)
        | flag_if(part.shading == Shading::Lit, flag::LIT)
        | flag_if(part.shading == Shading::Shaded, flag::SHADED)
}

/// The size of a texel, or of the whole texture, in the part's own units. For a mesh it is an average.
fn unit_size(unit: Unit, image: &ImageSource, mesh: &MeshSource) -> Vec2 {
    let to_vector = |size: [u32; 2]| Vec2::from(size.map(|side| side as f32));
    let texels = (mesh.shape.uv_max - mesh.shape.uv_min) * to_vector(image.region_size);
    let texel = (mesh.shape.bounds.max - mesh.shape.bounds.min).truncate() / texels;
    let texel = if texel.is_finite() { texel } else { Vec2::ZERO };
    if unit == Unit::Uv { texel * to_vector(image.texture_size) } else { texel }
}
