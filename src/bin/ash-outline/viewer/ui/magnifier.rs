//! The pixels round the pointer, enlarged, with the middle one's value.

use ash_outline::{Color, standalone::Screenshot};
use egui::{Align2, Color32, Mesh, Pos2, Rect, Stroke, StrokeKind, TextStyle, Ui, Vec2, vec2};

use super::theme;

/// Pixels on each side of the middle one.
const REACH: i32 = 10;
const CELL: f32 = 9.0;
const BORDER: f32 = 5.0;
const CAPTION: f32 = 20.0;
const FROM_POINTER: f32 = 20.0;

/// `picture` is on show in `rect`.
pub fn show(ui: &Ui, picture: &Screenshot, rect: Rect, pointer: Pos2) {
    let size = Vec2::from(picture.size().map(|side| side as f32));
    // A pointer on a pixel's corner must not be rounded into the pixel before it.
    let middle =
        ((pointer - rect.min) / rect.size() * size + Vec2::splat(0.01)).floor().min(size - Vec2::splat(1.0));
    let pixel_at = |offset: Vec2| {
        let at = middle + offset;
        (at.min_elem() >= 0.0 && at.x < size.x && at.y < size.y)
            .then(|| picture.pixel(at.x as u32, at.y as u32))
    };

    let grid = Vec2::splat((2 * REACH + 1) as f32 * CELL);
    let outer = grid + vec2(2.0 * BORDER, 2.0 * BORDER + CAPTION);
    let mut corner = pointer + Vec2::splat(FROM_POINTER);
    for axis in 0..2 {
        if corner[axis] + outer[axis] > ui.clip_rect().max[axis] {
            corner[axis] -= outer[axis] + 2.0 * FROM_POINTER;
        }
    }
    let frame = Rect::from_min_size(corner.max(ui.clip_rect().min).round(), outer);
    let centre = frame.min + Vec2::splat(BORDER) + grid / 2.0;
    let cell = |offset: Vec2| Rect::from_center_size(centre + offset * CELL, Vec2::splat(CELL));

    let mut mesh = Mesh::default();
    for offset in (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| vec2(x as f32, y as f32))) {
        if let Some([r, g, b, a]) = pixel_at(offset) {
            mesh.add_colored_rect(cell(offset), Color32::from_rgba_unmultiplied(r, g, b, a));
        }
    }
    let painter = ui.painter();
    painter.rect(frame, theme::RADIUS, theme::WELL, Stroke::new(1.0, theme::RAISED), StrokeKind::Inside);
    painter.add(mesh);
    for (growth, color) in [(0.0, Color32::BLACK), (1.0, Color32::WHITE)] {
        painter.rect_stroke(cell(Vec2::ZERO).expand(growth), 0, Stroke::new(1.0, color), StrokeKind::Outside);
    }
    let (caption, font) =
        (frame.shrink2(vec2(2.0 * BORDER, BORDER + 1.0)), TextStyle::Monospace.resolve(ui.style()));
    let value = pixel_at(Vec2::ZERO).map(|pixel| Color::srgb8(pixel).to_string()).unwrap_or_default();
    painter.text(
        caption.left_bottom(),
        Align2::LEFT_BOTTOM,
        format!("{}, {}", middle.x, middle.y),
        font.clone(),
        theme::QUIET,
    );
    painter.text(caption.right_bottom(), Align2::RIGHT_BOTTOM, value, font, theme::TEXT);
}
