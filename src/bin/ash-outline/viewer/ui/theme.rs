//! Colours, type and spacing. The interface is dark and grey, so that the picture's colours read true.

use egui::{
    Color32, Context, CornerRadius, FontId, Shadow, Stroke, TextStyle, Theme, style::HandleShape, vec2,
};

pub const WELL: Color32 = Color32::from_rgb(0x12, 0x13, 0x17);
pub const PANEL: Color32 = Color32::from_rgb(0x1c, 0x1e, 0x24);
pub const CONTROL: Color32 = Color32::from_rgb(0x2b, 0x2e, 0x37);
pub const RAISED: Color32 = Color32::from_rgb(0x40, 0x45, 0x52);
pub const TEXT: Color32 = Color32::from_rgb(0xec, 0xee, 0xf3);
pub const QUIET: Color32 = Color32::from_rgb(0xa3, 0xa9, 0xb8);
pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xc2, 0x47);
pub const HOVER: Color32 = Color32::from_rgb(0x4d, 0xe1, 0xff);
pub const FAILURE: Color32 = Color32::from_rgb(0x7a, 0x1f, 0x2b);

pub const ROW: f32 = 22.0;
pub const RADIUS: u8 = 5;

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Heading, FontId::proportional(16.0)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]);
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(8.0, 5.0);
        spacing.button_padding = vec2(10.0, 3.0);
        spacing.interact_size = vec2(56.0, ROW);
        spacing.slider_rail_height = 4.0;
        spacing.combo_height = 420.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        visuals.popup_shadow =
            Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(110) };
        visuals.weak_text_color = Some(QUIET);
        visuals.selection.bg_fill = Color32::from_rgb(0x8f, 0x6c, 0x24);
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.55 };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
        widgets.noninteractive.fg_stroke.color = TEXT;
        let looks = [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, RAISED),
            (&mut widgets.active, RAISED),
            (&mut widgets.open, RAISED),
        ];
        for (look, fill) in looks {
            (look.weak_bg_fill, look.bg_fill) = (fill, RAISED);
            (look.bg_stroke, look.fg_stroke) = (Stroke::NONE, Stroke::new(1.2, TEXT));
            (look.corner_radius, look.expansion) = (CornerRadius::same(RADIUS), 0.0);
        }
    });
}
