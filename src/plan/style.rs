//! Decides how each subject's distance lines are found, and gives each stroke its record.

use super::{
    Inputs,
    band::{self, Setting},
    figure::Figure,
    masks::MaskKind,
    records::{LineRecord, flag_if, line_flag as flag},
    subjects::{MAIN_ROUND, OVERLAY_ROUND, Purpose, Stroke, Subject, Subjects},
};
use crate::{Art, Occlusion, Outline, Result, Unit, error::require};

/// How one silhouette of a subject is treated.
#[derive(Clone, Copy)]
pub(super) struct Treatment {
    pub mask: MaskKind,
    /// Whether its lines follow its surface.
    follows: bool,
    by_source: bool,
}

impl Treatment {
    /// `None` where the subject has no distance line in that round.
    pub fn of(subjects: &Subjects, subject: &Subject, round: usize, inputs: &Inputs) -> Option<Self> {
        let strokes = subjects.strokes[subject.strokes.clone()].iter().filter(|stroke| stroke.round == round);
        let is_automatic = strokes.clone().next().filter(|_| !subject.is_stencil)?.z_bias.is_none();
        let figure = &subject.figure;
        let (mut by_source, mut reads_depth, mut tapers) = (false, false, false);
        for stroke in strokes {
            let outline = subjects.outline(stroke, inputs);
            by_source |= outline.occlusion == Occlusion::Source;
            reads_depth |= outline.inner.is_some() || stroke.purpose == Purpose::HiddenFill;
            tapers |= outline.unit == Unit::World && inputs.camera.is_perspective();
        }
        let is_solid = figure.has_volume && inputs.has_camera && !subject.is_layer;
        // Nothing hides an overlay, so only its shape can need depth.
        let follows = is_solid && is_automatic && (round == MAIN_ROUND || reads_depth || tapers);
        let mask = if figure.any_host_surface {
            MaskKind::Rendered
        } else if figure.any_host_drawn && subjects.host_drawn_is_bounded[round] {
            MaskKind::Bounded
        } else if !(follows || by_source || reads_depth && figure.has_depth) {
            MaskKind::Flat
        } else if figure.any_host_drawn || !figure.has_depth {
            MaskKind::Bounded
        } else {
            MaskKind::Rendered
        };
        Some(Self { mask, follows, by_source })
    }

    /// Whether the art will be in front of whatever we draw under it.
    fn is_covered_by_art(
        self,
        subject: &Subject,
        outline: &Outline,
        purpose: Purpose,
        inputs: &Inputs,
    ) -> bool {
        let figure = &subject.figure;
        let in_host_depth = inputs.has_host_depth && subject.opacity == 1.0;
        match (outline.occlusion, inputs.art) {
            _ if !subject.has_art => false,
            (Occlusion::None, _) => purpose == Purpose::Backing,
            (Occlusion::Depth, Art::Ours) => true,
            (_, Art::Ours) => {
                self.mask == MaskKind::Rendered
                    || figure.all_opaque
                    || !figure.any_opaque
                    || subject.opacity < 1.0
            }
            // What is translucent comes after the host's blended art.
            (Occlusion::Depth, Art::HostBetween) => {
                subject.opacity == 1.0
                    && (outline.color.alpha() >= 1.0 && outline.softness == 0.0 || figure.all_opaque)
            }
            _ => in_host_depth && self.takes_art_for_opaque(figure),
        }
    }

    /// A host need not say how it blends a solid. Without a texture of ours, nothing shows that it has a soft edge.
    fn takes_art_for_opaque(self, figure: &Figure) -> bool {
        figure.all_opaque || self.follows && !figure.any_soft
    }

    fn shape_flags(self, subject: &Subject, inputs: &Inputs) -> u32 {
        let figure = &subject.figure;
        let is_drawn = subject.has_art && subject.opacity == 1.0;
        let (all_opaque, some_opaque) = match inputs.art {
            Art::Ours => (figure.all_opaque, figure.any_opaque),
            Art::HostBetween => (figure.all_opaque, true),
            _ => (self.takes_art_for_opaque(figure), true),
        };
        flag_if(is_drawn && !(figure.any_glass && inputs.art == Art::Ours), flag::SHAPE_HIDES)
            | flag_if(
                is_drawn && figure.any_soft && !figure.any_glass && !figure.any_faint,
                flag::SHAPE_BACKED,
            )
            | flag_if(figure.has_depth, flag::SHAPE_HAS_DEPTH)
            | flag_if(self.follows, flag::SHAPE_FOLLOWED)
            | flag_if(!self.follows && !self.by_source, flag::SHAPE_CASTS_COVERED)
            | flag_if(is_drawn && some_opaque, flag::SHAPE_SOME_OPAQUE)
            | flag_if(is_drawn && all_opaque, flag::SHAPE_ALL_OPAQUE)
    }
}

/// How many pixels one of a line's units spans. In world units, that is at `distance`.
pub(super) fn unit_pixels(unit: Unit, figure: &Figure, distance: f32, inputs: &Inputs) -> f32 {
    // Art with no texels to measure by takes a pixel for one, and its own size for its texture's.
    match (unit, figure.guide) {
        (Unit::Texels, Some(guide)) => guide.texel_pixels,
        (Unit::Uv, Some(guide)) => guide.texture_pixels,
        (Unit::Uv, None) => {
            (figure.bounds.max - figure.bounds.min).max_element() / inputs.camera.pixel_size_at(distance)
        }
        (Unit::World, _) => inputs.camera.pixel_size_at(distance).recip(),
        (Unit::Pixels | Unit::Texels, _) => inputs.scale,
    }
}

/// Fills in each distance stroke's record, but for its depths and its place among the others.
pub(super) fn style_strokes(subjects: &mut Subjects, inputs: &Inputs) -> Result<()> {
    subjects.host_drawn_is_bounded = [false; 2];
    subjects.host_drawn_is_bounded = [MAIN_ROUND, OVERLAY_ROUND].map(|round| {
        let treatment =
            |&(index, _): &(u32, _)| Treatment::of(subjects, &subjects.all[index as usize], round, inputs);
        subjects.host_drawn.iter().filter_map(treatment).any(|treatment| treatment.mask == MaskKind::Bounded)
    });
    for index in 0..subjects.all.len() {
        let figure = &subjects.all[index].figure;
        require(!(figure.any_host_drawn && figure.any_host_surface), || {
            "a character or a group has both HostDrawn and HostSurface parts".into()
        })?;
        for round in [MAIN_ROUND, OVERLAY_ROUND] {
            let subject = &subjects.all[index];
            let Some(treatment) = Treatment::of(subjects, subject, round, inputs) else { continue };
            let (strokes, shape) = (subject.strokes.clone(), treatment.shape_flags(subject, inputs));
            for at in strokes.clone() {
                if subjects.strokes[at].round == round {
                    subjects.strokes[at].record =
                        record_of(subjects, &subjects.strokes[at], treatment, inputs);
                }
            }
            let strokes = &mut subjects.strokes[strokes];
            LineRecord::unite(strokes, |stroke| (stroke.round == round).then_some(&mut stroke.record), shape);
        }
    }
    Ok(())
}

fn record_of(subjects: &Subjects, stroke: &Stroke, treatment: Treatment, inputs: &Inputs) -> LineRecord {
    let (subject, outline) = (&subjects.all[stroke.subject as usize], subjects.outline(stroke, inputs));
    let (figure, span) = (&subject.figure, subject.figure.span);
    let tapers = treatment.follows && outline.unit == Unit::World && inputs.camera.is_perspective();
    let distance = if tapers { span.nearest.0 } else { span.nearest.0.midpoint(span.farthest.0) };
    let setting = Setting {
        purpose: stroke.purpose,
        unit_pixels: unit_pixels(outline.unit, figure, distance, inputs),
        grid_origin: figure
            .guide
            .and_then(|guide| guide.grid_origin)
            .filter(|_| outline.unit == Unit::Texels),
        covered_by_art: treatment.is_covered_by_art(subject, outline, stroke.purpose, inputs),
        ends_sharply: inputs.art == Art::HostBetween,
        fringe: figure.fringe,
        has_art: subject.has_art,
    };
    let mut record = band::line_record(outline, &setting, inputs);
    let is_line = stroke.purpose == Purpose::Line;
    record.flags |= flag_if(tapers && is_line && record.width > 0.0, flag::TAPERS);
    record.opacity = subject.opacity;
    if is_line && treatment.mask != MaskKind::Flat {
        record.inner = outline.inner.unwrap_or(0.0);
    }
    record
}
