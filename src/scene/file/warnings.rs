//! Settings that a scene file may hold, but that cannot take effect.

use std::collections::{HashMap, HashSet};

use glam::Vec4;

use super::{table::Table, value::Value};
use crate::{
    Blend, Borders, Occlusion, Outline, Unit,
    scene::{
        OutlineField,
        content::{Content, Figure},
        style::{Line, LineMethod, Style},
        track::Track,
    },
};

/// Finding each one's line takes a walk through the file.
const MOST: usize = 50;

/// A character's `outline` as it was written.
pub(super) struct Written<'a> {
    pub key: Option<Value<'a>>,
    pub lines: Vec<Table<'a>>,
}

/// What a silhouette is made of, over its whole animation.
#[derive(Clone, Copy, Default)]
struct Art {
    /// `None` where there are no parts.
    most_alpha: Option<f32>,
    has_texels: bool,
    has_depth: bool,
}

fn most_alpha(tint: &Track<Vec4>) -> f32 {
    tint.keys.iter().map(|key| key.value.w).reduce(f32::max).unwrap_or(tint.rest.w)
}

fn texture_alpha(rgba: &[u8]) -> f32 {
    let mut alphas = rgba.iter().skip(3).step_by(4);
    let most = alphas.try_fold(0, |most, &alpha| (alpha < u8::MAX).then_some(alpha.max(most)));
    f32::from(most.unwrap_or(u8::MAX)) / 255.0
}

impl Art {
    fn of(figure: &Figure, style: &Style, content: &Content, texture_alphas: &[f32]) -> Self {
        let copies = figure.instances.iter().map(|copy| copy.tint.w).fold(0.0, f32::max);
        let mut art = Self { has_depth: figure.has_depth, ..Self::default() };
        let mut add = |blend: Option<Blend>, has_texels: bool, alpha: f32| {
            let alpha = match (blend, alpha * copies * most_alpha(&figure.tint)) {
                (Some(Blend::Opaque), _) => 1.0,
                (Some(Blend::Masked(cutoff)), alpha) => f32::from(alpha >= cutoff),
                (Some(Blend::Alpha), alpha) => alpha,
                _ => 0.0,
            };
            art = art.with(Self { most_alpha: Some(alpha), has_texels: has_texels && alpha > 0.0, ..art });
        };
        for piece in &figure.pieces {
            let details = piece.details.as_deref();
            let makes_line =
                piece.fixed_keys.outlined && details.is_none_or(|details| details.clip.is_none());
            let tint = details.map_or(piece.tint.w, |details| most_alpha(&details.tint));
            for cel in details.map_or(piece.cel.as_slice(), |details| &details.cels) {
                let alpha = tint * cel.texture.map_or(1.0, |texture| texture_alphas[texture]);
                add(makes_line.then_some(piece.fixed_keys.blend), cel.texture.is_some(), alpha);
            }
        }
        for (part, has_texels) in
            figure.model.iter().flat_map(|&model| content.models[model].coats(&style.nodes))
        {
            add(part.outlined.then_some(part.blend), has_texels, part.tint.alpha());
        }
        art
    }

    fn with(self, other: Self) -> Self {
        Self {
            most_alpha: self.most_alpha.into_iter().chain(other.most_alpha).reduce(f32::max),
            has_texels: self.has_texels || other.has_texels,
            has_depth: self.has_depth || other.has_depth,
        }
    }
}

#[derive(Default)]
struct Warnings {
    messages: Vec<String>,
    /// A preset's key is named once, however many characters have it.
    named: HashSet<*const ()>,
}

impl Warnings {
    fn add(&mut self, value: Option<Value>, cause: &str) {
        if let Some(value) = value
            && self.named.insert(std::ptr::from_ref(value.raw()).cast())
            && self.messages.len() < MOST
        {
            self.messages.push(value.error(cause).to_string());
        }
    }

    fn stencil_line(&mut self, table: &Table, line: &Line) {
        for field in OutlineField::all().iter().filter(|field| field.distance_only) {
            if field.get(&line.outline) != field.get(&Outline::default()) {
                self.add(
                    table.get(field.key),
                    "the stencil method ignores it: it needs `method = \"distance\"`",
                );
            }
        }
        if !line.behind.is_empty() {
            self.add(table.get("method"), "only distance lines can be stacked, so the first is drawn alone");
        }
    }

    fn distance_line(&mut self, table: &Table, outline: &Outline, front: &Outline, art: Art) {
        if outline.cutoff != front.cutoff {
            let cause =
                format!("a stack has one silhouette, and its first line's `cutoff` is {}", front.cutoff);
            self.add(table.get("cutoff"), &cause);
        }
        for (key, color) in [("hidden_color", outline.hidden_color), ("hidden_fill", outline.hidden_fill)] {
            if color.is_some() && outline.occlusion == Occlusion::None {
                self.add(
                    table.get(key),
                    "it never shows, as nothing covers a line with `occlusion = \"none\"`",
                );
            }
        }
        for key in [("inner", outline.inner), ("crease", outline.crease)]
            .into_iter()
            .filter_map(|(key, value)| value.and(Some(key)))
        {
            if !art.has_depth {
                self.add(table.get(key), "flat art has no inner lines or creases: they need a solid");
            }
        }
        if outline.inner.or(outline.crease).is_none() && outline.borders == Borders::None {
            for key in ["inner_width", "inner_color"] {
                self.add(
                    table.get(key).filter(|value| !value.is_word("none")),
                    "it needs `inner`, `crease` or `borders`",
                );
            }
        }
    }

    /// `shared` is the art of the character's whole group.
    fn character(&mut self, written: &Written, line: &Line, own: Art, shared: Art) {
        let (first, cutoff) = (&written.lines[0], line.outline.cutoff);
        for (table, outline) in
            written.lines.iter().zip([&line.outline].into_iter().chain(line.drawn_behind()))
        {
            if outline.unit == Unit::Texels && !shared.has_texels && shared.most_alpha.is_some() {
                let cause = "the art has no texels to measure by, so a texel counts as one pixel; \
                             `unit = \"world\"` makes a line scale with its art";
                self.add(table.get("unit"), cause);
            }
            match line.method {
                LineMethod::Stencil => self.stencil_line(table, line),
                _ => self.distance_line(table, outline, &line.outline, shared),
            }
        }
        // With the cutoff left alone, faint art is measured at half its own alpha.
        let is_lost = |&alpha: &f32| alpha < cutoff && (alpha == 0.0 || cutoff != Outline::default().cutoff);
        if let Some(alpha) = own.most_alpha.filter(is_lost).filter(|_| line.method == LineMethod::Distance) {
            let cause = format!(
                "the outlined parts' alpha is at most {alpha:.3}, and never reaches the `cutoff` of {cutoff}, \
                 so they get no line"
            );
            self.add(first.get("cutoff").or(written.key), &cause);
        }
    }
}

/// Each names its file, line, key and value.
pub(super) fn idle_settings(content: &Content, styles: &[Style], written: &[Written]) -> Vec<String> {
    let alphas: Vec<_> = content
        .textures
        .iter()
        .map(|texture| texture.picture.as_ref().map_or(1.0, |picture| texture_alpha(picture.rgba())))
        .collect();
    let outlined =
        styles.iter().zip(&content.figures).zip(written).filter_map(|((style, figure), written)| {
            let line = style.line.as_ref().filter(|line| line.drawn().is_some())?;
            Some((written, line, Art::of(figure, style, content, &alphas)))
        });
    let outlined: Vec<_> = outlined.collect();
    let (mut warnings, mut groups) = (Warnings::default(), HashMap::new());
    for &(written, line, art) in &outlined {
        let Some(group) = line.group else { continue };
        let (method, shared) = groups.entry(group).or_insert((line.method, art));
        *shared = shared.with(art);
        if *method != line.method {
            let cause =
                "the group mixes the stencil and distance methods, and each makes a silhouette of its own";
            warnings.add(written.lines.iter().find_map(|table| table.get("group")), cause);
        }
    }
    for (written, line, art) in outlined {
        warnings.character(written, line, art, line.group.map_or(art, |group| groups[&group].1));
    }
    let more = warnings.named.len() - warnings.messages.len();
    warnings.messages.extend((more > 0).then(|| format!("{more} more settings have no effect")));
    warnings.messages
}
