//! Decides how each subject's distance lines are found, and gives each stroke its record.

use super::{
    band::{self, Setting},
    figure::Figure,
    inputs::Inputs,
    layers::LayerKind,
    pieces::{Pieces, Styling},
    records::{LineRecord, flag_if, line_flag as flag},
    stack::Purpose,
    subjects::{MAIN_ROUND, OVERLAY_ROUND, Stroke, Subject, Subjects},
};
use crate::{Art, Borders, Error, Geometry, Occlusion, Outline, Part, Result, Unit, error::require};

/// How one silhouette of a subject is treated.
#[derive(Clone, Copy)]
pub(super) struct Treatment {
    pub layer: LayerKind,
    /// Whether each stretch of its lines lies at the depth of its own edge.
    follows: bool,
    by_source: bool,
    is_in_picture: bool,
}

impl Treatment {
    /// `None` where the subject has no silhouette in that round.
    pub fn of(subjects: &Subjects, subject: &Subject, round: usize, inputs: &Inputs) -> Option<Self> {
        let strokes = subjects.strokes[subject.strokes.clone()].iter().filter(|stroke| stroke.is_in(round));
        let (figure, first, fades) = (&subject.figure, strokes.clone().next()?, subject.opacity < 1.0);
        let (mut by_source, mut reads_depth, mut scales, mut xray) =
            (false, subject.is_styled, false, subject.blocks_xray);
        for outline in
            strokes.filter(|it| it.purpose != Purpose::Occluder).map(|it| subjects.outline(it, inputs))
        {
            by_source |= outline.occlusion == Occlusion::Source;
            reads_depth |= outline.inner.or(outline.crease).is_some()
                || outline.borders != Borders::None
                || outline.art_color > 0.0
                || outline.hidden_fill.is_some() && round == MAIN_ROUND;
            scales |= outline.unit == Unit::World && inputs.camera.is_perspective();
            xray |= outline.has_xray();
        }
        let is_solid =
            (figure.has_volume || figure.any_host_surface) && inputs.has_camera && !subject.is_layer;
        if first.purpose == Purpose::Occluder && !(subject.blocks_xray || is_solid && figure.any_opaque) {
            return None;
        }
        // Nothing hides an overlay, so only its shape can need depth.
        let follows_solid =
            is_solid && first.z_bias.is_none() && (round == MAIN_ROUND || reads_depth || scales);
        let is_planar = subject.is_planar && round == MAIN_ROUND;
        let needs_depth = figure.has_depth
            && !is_planar
            && (by_source || reads_depth || first.purpose == Purpose::Occluder);
        let has_depths =
            follows_solid || figure.any_host_surface || needs_depth && (is_solid || !figure.any_host_drawn);
        let layer = match (has_depths, xray && round == MAIN_ROUND && !fades) {
            (false, false) => LayerKind::Flat,
            (false, true) => LayerKind::FlatXray,
            (true, true) => LayerKind::Xray,
            (true, false) if hides(subject, inputs) => LayerKind::Solid,
            (true, false) => LayerKind::SeeThrough,
        };
        let is_in_picture =
            fades && subject.has_art && art_of(subject, inputs) == Art::Ours && round == MAIN_ROUND;
        Some(Self { layer, follows: follows_solid || is_planar, by_source, is_in_picture })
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
        let in_host_depth = inputs.has_exact_depth && subject.opacity == 1.0;
        match (outline.occlusion, art_of(subject, inputs)) {
            _ if !subject.has_art => false,
            (Occlusion::None, _) => purpose == Purpose::Backing,
            (_, Art::Ours) => true,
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
        figure.all_opaque || self.follows && !self.layer.is_flat() && !figure.any_soft
    }

    fn shape_flags(self, subject: &Subject, has_lines: bool, inputs: &Inputs) -> u32 {
        let (figure, is_flat) = (&subject.figure, self.layer.is_flat());
        let is_drawn = subject.has_art && (subject.opacity == 1.0 || self.is_in_picture);
        let (all_opaque, some_opaque) = match art_of(subject, inputs) {
            // The view's depth cannot tell which of a fading character's samples are opaque.
            Art::Ours if self.is_in_picture && !is_flat => (figure.any_opaque, figure.any_opaque),
            Art::Ours => (figure.all_opaque, figure.any_opaque),
            Art::HostBetween => (figure.all_opaque, true),
            _ => (self.takes_art_for_opaque(figure), true),
        };
        // The depth test finds the edge of flat art more exactly than its mask does.
        let some_opaque = some_opaque && (!is_flat || self.follows || self.by_source);
        let all_opaque = all_opaque && (!is_flat || self.by_source && self.is_in_picture);
        flag_if(has_lines && hides(subject, inputs), flag::SHAPE_HIDES)
            | flag_if(
                is_drawn && figure.any_soft && !figure.any_glass && !figure.any_blurred,
                flag::SHAPE_COVERS_LINES,
            )
            | flag_if(figure.has_depth, flag::SHAPE_HAS_DEPTH)
            | flag_if(self.follows || !has_lines && !is_flat, flag::SHAPE_FOLLOWED)
            | flag_if(self.follows && is_flat, flag::SHAPE_PLANAR)
            | flag_if((is_flat || !self.follows) && !self.by_source, flag::SHAPE_CASTS_COVERED)
            | flag_if(subject.blocks_xray, flag::SHAPE_STOPS_XRAY)
            | flag_if(is_drawn && some_opaque, flag::SHAPE_SOME_OPAQUE)
            | flag_if(is_drawn && all_opaque, flag::SHAPE_ALL_OPAQUE)
    }
}

/// Among art of ours, that of a host's own silhouette is there already.
fn art_of(subject: &Subject, inputs: &Inputs) -> Art {
    let is_hosts = subject.figure.any_host_drawn || subject.figure.any_host_surface;
    if is_hosts && inputs.art == Art::Ours { Art::HostBefore } else { inputs.art }
}

/// Whether no line from behind shows within its silhouette.
fn hides(subject: &Subject, inputs: &Inputs) -> bool {
    subject.has_art
        && subject.opacity == 1.0
        && !(subject.figure.any_glass && art_of(subject, inputs) == Art::Ours)
}

fn underlap(figure: &Figure) -> f32 {
    const MOST: f32 = 64.0;
    // Bare glass has a hard edge, and shows all that is under it.
    if figure.any_glass && !figure.any_soft {
        return 0.75;
    }
    (figure.soft_width + 0.5).clamp(band::USUAL_UNDERLAP, MOST)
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

/// A host that has given us no asset, and lists only its own silhouettes, has nothing for us to draw.
fn check_art(subjects: &Subjects, inputs: &Inputs) -> Result<()> {
    let is_hosts =
        |(_, part): &(_, Part)| matches!(part.geometry, Geometry::HostDrawn(_) | Geometry::HostSurface(_));
    let Inputs { list, assets, .. } = inputs;
    let is_mistaken = inputs.art == Art::Ours
        && !list.parts.is_empty()
        && list.parts.iter().all(is_hosts)
        && subjects.all.iter().any(|subject| subject.has_art)
        && assets.textures.slots.values().count() + assets.meshes.slots.values().count() == 0;
    require(!is_mistaken, || {
        "we cannot draw the art of a HostSurface or a HostDrawn part: set the view's art to HostBefore or HostBetween".into()
    })
}

/// Flat art has no folds or creases. A blocker that this leaves with no line must still block.
fn idle_inner_lines(subjects: &mut Subjects, index: usize, round: usize, inputs: &Inputs) {
    let Subject { ref strokes, blocks_xray, .. } = subjects.all[index];
    let strokes = strokes.clone();
    for at in strokes.clone() {
        let stroke = &subjects.strokes[at];
        if stroke.is_in(round)
            && stroke.purpose == Purpose::Inner
            && subjects.outline(stroke, inputs).borders == Borders::None
        {
            let is_last = subjects.strokes[strokes.clone()].iter().filter(|it| it.is_in(round)).count() == 1;
            subjects.strokes[at].purpose =
                if blocks_xray && is_last && round == MAIN_ROUND { Purpose::Occluder } else { Purpose::Idle };
        }
    }
}

fn check_host_parts(subject: &Subject, inputs: &Inputs) -> Result<()> {
    let Figure { any_host_drawn, any_host_surface, .. } = subject.figure;
    let kind = match (any_host_drawn, any_host_surface) {
        (false, false) => return Ok(()),
        (true, false) => "HostDrawn",
        (false, true) => "HostSurface",
        (true, true) => {
            return Err(Error::Invalid(
                "a character or a group has both HostDrawn and HostSurface parts".into(),
            ));
        }
    };
    require(!subject.is_stencil, || {
        format!("a {kind} part has no mesh for the stencil method: give it a distance line")
    })?;
    require(inputs.has_camera || any_host_drawn, || {
        "a HostSurface part needs the view's view_projection".into()
    })?;
    Ok(())
}

/// Fills in each distance stroke's record, but for its depths and its place among the others.
pub(super) fn style_strokes(subjects: &mut Subjects, pieces: &Pieces, inputs: &Inputs) -> Result<()> {
    check_art(subjects, inputs)?;
    for index in 0..subjects.all.len() {
        let styling = pieces.styling(index as u32);
        subjects.all[index].is_styled = styling.is_some();
        check_host_parts(&subjects.all[index], inputs)?;
        for round in [MAIN_ROUND, OVERLAY_ROUND] {
            let is_flat = |subjects: &Subjects| {
                Treatment::of(subjects, &subjects.all[index], round, inputs)
                    .is_some_and(|it| it.layer.is_flat())
            };
            let has_inner = |stroke: &Stroke| stroke.purpose == Purpose::Inner;
            if subjects.strokes[subjects.all[index].strokes.clone()].iter().any(has_inner)
                && is_flat(subjects)
            {
                idle_inner_lines(subjects, index, round, inputs);
            }
            let subject = &subjects.all[index];
            let Some(treatment) = Treatment::of(subjects, subject, round, inputs) else { continue };
            require(treatment.layer.is_flat() || !subject.figure.any_host_drawn, || {
                "a HostDrawn part has no depth, and cannot be a solid under a 3D camera: make it a HostSurface".into()
            })?;
            let strokes = subject.strokes.clone();
            let is_line = |stroke: &Stroke| stroke.is_in(round) && stroke.purpose != Purpose::Occluder;
            let shape =
                treatment.shape_flags(subject, subjects.strokes[strokes.clone()].iter().any(is_line), inputs);
            for at in strokes.clone() {
                if subjects.strokes[at].is_in(round) {
                    subjects.strokes[at].record =
                        record_of(subjects, &subjects.strokes[at], treatment, styling, inputs);
                }
            }
            let strokes = &mut subjects.strokes[strokes];
            LineRecord::unite(strokes, |stroke| stroke.is_in(round).then_some(&mut stroke.record), shape);
        }
    }
    Ok(())
}

fn record_of(
    subjects: &Subjects,
    stroke: &Stroke,
    treatment: Treatment,
    styling: Styling,
    inputs: &Inputs,
) -> LineRecord {
    let subject = &subjects.all[stroke.subject as usize];
    if stroke.purpose == Purpose::Occluder {
        return LineRecord { opacity: subject.opacity, ..LineRecord::occluder() };
    }
    let (outline, figure, span) = (subjects.outline(stroke, inputs), &subject.figure, subject.figure.span);
    let scales = treatment.follows
        && figure.has_depth
        && outline.unit == Unit::World
        && inputs.camera.is_perspective();
    let nearest = if subject.is_planar { inputs.camera.nearest_of(figure.bounds) } else { span.nearest.0 };
    let distance = if scales { nearest } else { span.nearest.0.midpoint(span.farthest.0) };
    // A hard line is for art with hard edges.
    let is_hosts_art = subject.has_art && art_of(subject, inputs) != Art::Ours && outline.antialias;
    let setting = Setting {
        purpose: stroke.purpose,
        unit_pixels: unit_pixels(outline.unit, figure, distance, inputs),
        grid_origin: figure
            .guide
            .and_then(|guide| guide.grid_origin)
            .filter(|_| outline.unit == Unit::Texels),
        covered_by_art: treatment.is_covered_by_art(subject, outline, stroke.purpose, inputs),
        overlap: if is_hosts_art { band::overlap(outline, stroke.purpose, inputs.edge_blur) } else { 0.0 },
        ends_sharply: art_of(subject, inputs) == Art::HostBetween,
        underlap: underlap(figure),
        has_art: subject.has_art,
        opacity: subject.opacity,
        is_solid: !treatment.layer.is_flat(),
        scales: scales && stroke.purpose != Purpose::Backing,
        styling,
        first_width: subject.first_outline(inputs).width,
        is_first: stroke.is_first(),
    };
    let mut record = band::line_record(outline, &setting, inputs);
    record.flags |= flag_if(treatment.is_in_picture, flag::IN_PICTURE);
    LineRecord { opacity: subject.opacity, ..record }
}
