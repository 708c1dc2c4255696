//! Places each part in the view, and fills in its record.

use glam::{Mat3A, Mat4, Vec4};

use super::{
    bindings::{Binding, Bindings},
    camera::Camera,
    details::{Details, Whole},
    inputs::{Inputs, NONE},
    pictures::Pictures,
    pieces::Pieces,
    placed::{FLAT_TOLERANCE, Placed},
    planes::Planes,
    quads::Quads,
    queues::Queues,
    records::{NO_WORD, PartRecord, flag_if, part_flag as flag, threshold_and_opacity},
    slabs::Slabs,
    soft::{SoftSprite, SoftSprites},
    sources::{ImageSource, MeshSource, Sources, has_texel_axes, sprite_words, unit_size},
    subjects::{Subjects, USUAL_CUTOFF},
};
use crate::{Art, Blend, Borders, Error, Geometry, Part, Result, Shading, assets::PlacedBox, error::require};

/// A mesh counts as faceted with so many pixels, of the three sides of its bounds, for each triangle. The work on its
/// edges then grows with its width on the screen, and stays well below that on its area.
const PIXELS_PER_FACET: f32 = 3.0;

/// What a part has from its character.
#[derive(Clone, Copy)]
struct Member {
    character: u32,
    has_slab: bool,
    opacity: f32,
    picture: u32,
    subject: u32,
    is_silhouette: bool,
}

/// Everything that placing a part adds to.
pub(super) struct Placer<'a> {
    pub parts: &'a mut Vec<Placed>,
    pub subjects: &'a mut Subjects,
    pub pictures: &'a mut Pictures,
    pub quads: &'a mut Quads,
    pub planes: &'a mut Planes,
    pub soft_sprites: &'a mut SoftSprites,
    pub sources: &'a mut Sources,
    pub pieces: &'a mut Pieces,
    pub queues: &'a mut Queues,
    pub bindings: &'a mut Bindings,
    pub words: &'a mut Vec<u32>,
}

impl Placer<'_> {
    pub fn place_all(mut self, inputs: &Inputs, slabs: &Slabs, records: &mut [PartRecord]) -> Result<()> {
        self.parts.clear();
        self.planes.clear();
        self.quads.clear();
        self.pieces.clear();
        self.queues.parts.clear();
        self.soft_sprites.0.clear();
        for (character, part) in &inputs.list.parts {
            let Some(role) = self.subjects.roles.get(character.0 as usize) else {
                return Err(Error::UnknownId("character"));
            };
            let owner = &inputs.list.characters[character.0 as usize];
            let is_silhouette = role.subject != NONE && part.makes_line();
            let slab = slabs.of(character.0);
            let in_view = slab.is_none_or(|slab| slab.in_view);
            if owner.opacity > 0.0 && in_view && (inputs.art == Art::Ours && owner.art || is_silhouette) {
                let picture = self.pictures.index_of(character.0);
                let member = Member {
                    character: character.0,
                    has_slab: slab.is_some(),
                    opacity: if picture == NONE { owner.opacity } else { 1.0 },
                    picture,
                    subject: role.subject,
                    is_silhouette,
                };
                let record = &mut records[self.parts.len()];
                match part.geometry {
                    // A copy of `place` for sprites alone sheds all that only meshes need.
                    Geometry::Sprite => {
                        let image = ImageSource::of(part, inputs)?;
                        self.place(part, member, &image, &MeshSource::sprite(&image), inputs, record)?
                    }
                    _ => self.place_mesh(part, member, inputs, record)?,
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn place_mesh(
        &mut self,
        part: &Part,
        member: Member,
        inputs: &Inputs,
        record: &mut PartRecord,
    ) -> Result<()> {
        let image = ImageSource::of(part, inputs)?;
        let by_stencil = member.is_silhouette && self.subjects.all[member.subject as usize].is_stencil;
        let mesh = self.sources.mesh(part, &image, by_stencil, inputs, self.words)?;
        self.place(part, member, &image, &mesh, inputs, record)
    }

    #[inline(always)]
    fn place(
        &mut self,
        part: &Part,
        Member { character, has_slab, opacity, picture, subject, is_silhouette }: Member,
        image: &ImageSource,
        mesh: &MeshSource,
        inputs: &Inputs,
        record: &mut PartRecord,
    ) -> Result<()> {
        let camera = &inputs.camera;
        let (skin_word, bounds) = mesh.skinned(part, inputs)?;
        let whole =
            match self.subjects.all.get(subject as usize).filter(|own| is_silhouette && !own.is_stencil) {
                Some(own) => Whole {
                    subject,
                    borders: own.borders,
                    has_creases: own.has_creases,
                    part: self.parts.len() as u32,
                },
                None => Whole { subject: NONE, borders: Borders::None, has_creases: false, part: 0 },
            };
        let written;
        let details = match Details::are_needed(part, whole) {
            true => {
                written = Details::write(part, whole, (self.sources, self.pieces), inputs, self.words)?;
                &written
            }
            false => &Details::NONE,
        };
        let queue = details.material.queue.filter(|_| !part.writes_depth());
        if bounds.is_empty() {
            return Ok(());
        }
        let placed = bounds.transformed(&part.transform);
        let (along, half_depth) = placed.span(camera.forward);
        let (distance, size) = (along + camera.origin_distance, placed.half_size().element_sum());
        require((Vec4::from(part.tint.to_linear()) + (distance + size)).is_finite(), || {
            format!("a part's transform, bounds or tint is not finite: {part:?}")
        })?;
        // A flat part takes its depth from its place in the order, which a queue upsets.
        let is_flat = half_depth <= FLAT_TOLERANCE * (distance.abs() + size) && queue.is_none();
        let reach = if is_flat { [distance; 2] } else { [distance - half_depth, distance + half_depth] };
        let depth = if is_flat { camera.depth_at(distance) } else { 0.0 };
        if !(0.0..=1.0).contains(&depth) && !has_slab {
            return Ok(());
        }
        let writes_depth = part.writes_depth() && opacity >= 1.0;
        if let Some(queue) = queue {
            self.queues.parts.push((character, queue, self.parts.len() as u32));
        } else if (half_depth != 0.0 || !camera.is_along_axis) && (is_flat || !writes_depth) {
            self.planes.offer(self.parts.len() as u32, character, &placed);
        }

        let is_sprite = mesh.flags & flag::SPRITE != 0;
        let mut flags = image.flags | mesh.flags | material_flags(part) | flag_if(is_flat, flag::FLAT);
        flags |= flag_if(is_sprite && (is_flat || !camera.is_perspective()), flag::AFFINE);
        let mut taps = [0.0; 2];
        let mut threshold = if let Blend::Masked(threshold) = part.blend { threshold } else { 0.0 };
        if picture != NONE {
            self.pictures.all_mut()[picture as usize].bounds.include_box(&placed);
        }
        if !writes_depth && !self.pictures.all().is_empty() {
            self.quads.note_blended(self.parts.len() as u32, &placed);
        }
        if is_silhouette {
            let (number, subject) = (subject, &mut self.subjects.all[subject as usize]);
            let is_textured = part.texture.is_some();
            let [least, most] =
                [0, 1].map(|end| part.tint.alpha() * image.alphas[end] * mesh.shape.alphas[end]);
            subject.figure.include(part, &placed, is_flat, mesh, most);
            if is_textured && subject.uses_texels {
                subject.figure.offer_guide(part, &placed, image, mesh, camera);
            }
            if !subject.is_stencil {
                flags |= subject.part_flags;
                let is_usual = subject.cutoff == USUAL_CUTOFF && part.blend == Blend::Alpha;
                // Glass has one alpha, and so no contour but its own edge.
                if is_usual && least == most && most < 1.0 {
                    threshold = most / 2.0;
                }
                if is_textured {
                    subject.figure.include_soft_width(part, image, mesh, camera.pixel_size_at(reach[0]));
                    let has_field =
                        image.has_field && is_usual && flags & flag::HARD_LINE == 0 && most == 1.0;
                    let serves = has_field
                        && (flags & flag::AFFINE == 0 || field_serves(part, flags, distance, camera));
                    flags |= flag_if(serves, flag::FIELD);
                    if image.is_blurred()
                        && is_sprite
                        && least < most
                        && part.blend == Blend::Alpha
                        && flags & flag::PACKED != 0
                    {
                        self.soft_sprites.0.push(soft_sprite(
                            number,
                            self.parts.len(),
                            part,
                            image,
                            &placed,
                            camera,
                        ));
                    }
                }
            } else if subject.uses_texels && is_textured && has_texel_axes(mesh) {
                let outline = subject.first_outline(inputs);
                flags |= subject.part_flags;
                taps = (unit_size(outline.unit, image, mesh) * outline.width).into();
            }
        }

        let rows = Mat4::from_cols_array_2d(&part.transform).transpose();
        let binding = match (image.view, details.second_texture, details.width_map, mesh.lent) {
            (None, None, None, [None, None]) => 0,
            (texture, second_texture, width_map, [vertices, indices]) => self.bindings.index(
                Binding { texture, second_texture, width_map, vertices, indices, picture_page: None },
                mesh.lent_bytes,
            ),
        };
        *record = PartRecord {
            rows: [rows.x_axis.into(), rows.y_axis.into(), rows.z_axis.into()],
            tint: part.tint.to_linear(),
            image: image.words,
            first_vertex: mesh.first_vertex,
            first_index: mesh.first_index,
            vertex_layout: mesh.vertex_layout,
            skin_word,
            details_word: details.word,
            threshold_and_opacity: threshold_and_opacity(threshold, opacity),
            taps,
        };
        self.parts.push(Placed {
            flags,
            depth,
            line_depth: 0.0,
            distance,
            reach,
            place: 0,
            character,
            first_index: mesh.first_index,
            index_count: mesh.index_count,
            binding,
            subject,
            is_silhouette,
            is_clipped: part.clip.is_some(),
            is_toon: details.is_toon,
            blends_with_depth: details.material.depth_writes && part.blend == Blend::Alpha && opacity >= 1.0,
            is_joined: false,
            is_skinned: skin_word != NO_WORD,
            is_faceted: !is_sprite
                && flags & (flag::OPAQUE | flag::HARD_LINE) == flag::OPAQUE
                && (mesh.index_count / 3) as f32 * PIXELS_PER_FACET * camera.pixel_size_at(distance)
                    <= 2.0 * size,
            may_be_cut: !is_flat
                && (has_slab || reach.iter().any(|&end| !(0.0..=1.0).contains(&camera.depth_at(end)))),
            blend: part.blend,
            writes_depth,
        });
        Ok(())
    }
}

/// Apart, since few parts are.
#[inline(never)]
fn soft_sprite(
    subject: u32,
    index: usize,
    part: &Part,
    image: &ImageSource,
    placed: &PlacedBox,
    camera: &Camera,
) -> SoftSprite {
    let mut words = sprite_words(part, image);
    let words = std::array::from_fn(|_| words.next().unwrap_or(0));
    SoftSprite { subject, part: index as u32, corners: camera.screen_bounds(placed.bounds()), words }
}

/// Writes the five words of each part that `loadPart` in `geometry.glsl` reads, and returns where they start.
pub(super) fn write_placements(parts: &[Placed], subjects: &Subjects, words: &mut Vec<u32>) -> u32 {
    let first = words.len();
    words.resize(first + 5 * parts.len(), 0);
    for (placement, part) in words[first..].as_chunks_mut().0.iter_mut().zip(parts) {
        let subject = subjects.all.get(part.subject as usize);
        let (flags, line_depth) =
            match subject.filter(|own| own.is_stencil && subjects.bias_per_part(own).is_none()) {
                Some(subject) => {
                    (part.flags | flag::FLAT_LINE, subjects.strokes[subject.strokes.start].record.depth)
                }
                None => (part.flags, part.line_depth),
            };
        *placement = [
            flags,
            part.depth.to_bits(),
            subject.map_or(NONE, |subject| subject.handle),
            line_depth.to_bits(),
            part.place,
        ];
    }
    first as u32
}

/// Whether a sprite is scaled alike in every direction, to a size that one of its levels suits. `fieldServes` in
/// `silhouette.glsl` asks the same of other parts.
#[inline(always)]
fn field_serves(part: &Part, flags: u32, distance: f32, camera: &Camera) -> bool {
    let (x, y) = (part.axis(0), part.axis(1));
    let (across, down) = (x.length_squared(), y.length_squared());
    let is_even = (across - down).abs() + 2.0 * x.dot(y).abs() <= 0.1 * across;
    let texel = across.sqrt() / camera.pixel_size_at(distance);
    let coarsest_texel = texel * (1 << (flags & flag::LEVELS)) as f32;
    is_even && camera.has_square_pixels && flags & flag::FLAT != 0 && texel <= 1.8 && coarsest_texel >= 0.35
}

#[inline(always)]
fn material_flags(part: &Part) -> u32 {
    let sidedness = if part.double_sided {
        0
    } else {
        let axes = Mat3A::from_cols(part.axis(0), part.axis(1), part.axis(2));
        flag::ONE_SIDED | flag_if(axes.determinant() < 0.0, flag::MIRRORED)
    };
    sidedness
        | flag_if(part.blend == Blend::Opaque, flag::OPAQUE)
        | flag_if(matches!(part.blend, Blend::Masked(_)), flag::MASKED)
        | flag_if(part.shading == Shading::Lit, flag::LIT)
        | flag_if(part.shading == Shading::Shaded, flag::SHADED)
        // No bit is left, so the two that exclude one another stand for it together.
        | flag_if(part.shading == Shading::Silhouette, flag::LIT | flag::SHADED)
}
