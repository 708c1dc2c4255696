//! Where the picture is in the window, and how the user has moved the view.

use std::path::Path;

use ash_outline::{
    ash::vk,
    scene::{Navigation, Scene},
    standalone::Settings,
};
use egui::{Pos2, Rect, Vec2};
use glam::{Mat4, Vec3};

const ZOOM_RANGE: [f32; 2] = [1.0 / 16.0, 64.0];
const DEGREES_PER_POINT: f32 = 0.4;
const STEEPEST_ORBIT: f32 = 89.0;

/// The part of the window that the panels leave.
#[derive(Clone, Copy)]
pub struct Canvas {
    /// In points.
    pub rect: Rect,
    pub pixels_per_point: f32,
}

impl Canvas {
    /// At least a pixel, within the window.
    pub fn area(&self, [width, height]: [u32; 2]) -> vk::Rect2D {
        let pixels = self.rect * self.pixels_per_point;
        let span = |from: f32, to: f32, side: u32| {
            let from = (from.round() as u32).min(side - 1);
            (from as i32, (to.round() as u32).clamp(from + 1, side) - from)
        };
        let ((x, width), (y, height)) =
            (span(pixels.min.x, pixels.max.x, width), span(pixels.min.y, pixels.max.y, height));
        vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } }
    }

    pub fn pixel_at(&self, point: Pos2) -> [u32; 2] {
        let pixel = (point * self.pixels_per_point).round() - (self.rect.min * self.pixels_per_point).round();
        [pixel.x as u32, pixel.y as u32]
    }
}

/// Distances are in points.
#[derive(Default)]
pub struct Camera(Navigation);

impl Camera {
    pub fn zoom(&self) -> f32 {
        self.0.zoom
    }

    pub fn navigation(&self) -> &Navigation {
        &self.0
    }

    pub fn is_moved(&self) -> bool {
        self.0 != Navigation::default()
    }

    /// Saves the scene with its camera where this one is, in a pane of this many points.
    pub fn save(&self, scene: &Scene, seconds: f32, pane: Vec2, path: &Path) -> anyhow::Result<()> {
        let mut fitted = scene.clone();
        fitted.set_size([pane.x, pane.y].map(|side| side.round().max(1.0) as u32))?;
        Ok(fitted.save_from(path, seconds, &self.0)?)
    }

    pub fn pan(&mut self, by: Vec2) {
        self.0.pan = (Vec2::from(self.0.pan) + by).into();
    }

    pub fn orbit(&mut self, by: Vec2) {
        let [right, up] = &mut self.0.orbit;
        *right -= by.x * DEGREES_PER_POINT;
        *up = (*up + by.y * DEGREES_PER_POINT).clamp(-STEEPEST_ORBIT, STEEPEST_ORBIT);
    }

    /// `anchor`, from the pane's middle, stays where it is.
    pub fn zoom_about(&mut self, anchor: Vec2, factor: f32) {
        let zoom = (self.0.zoom * factor).clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]);
        self.0.pan = (anchor + (Vec2::from(self.0.pan) - anchor) * zoom / self.0.zoom).into();
        self.0.zoom = zoom;
    }

    /// The scene is laid out in points, so that art and lines have one size to the eye on every monitor.
    pub fn settings(
        &self,
        scene: &Scene,
        seconds: f32,
        pixels: [u32; 2],
        scale: f32,
    ) -> anyhow::Result<Settings> {
        let points = pixels.map(|side| (side as f32 / scale).round().max(1.0) as u32);
        let mut fitted = scene.clone();
        fitted.set_size(points)?;
        let mut navigation = self.0;
        if !scene.is_3d() {
            // A scene that keeps its own size would sit in the corner. Whole points keep its art sharp.
            let [own, shown] =
                [scene, &fitted].map(|it| Mat4::from_cols_array_2d(&it.view_projection(seconds)));
            let middle = (shown * own.inverse()).project_point3(Vec3::ZERO);
            let off_centre = Vec2::new(middle.x * points[0] as f32, middle.y * points[1] as f32) / 2.0;
            navigation.pan = (Vec2::from(navigation.pan) - off_centre.round() * navigation.zoom).into();
        }
        let mut settings = crate::input::settings(scene, seconds);
        settings.size = pixels;
        settings.scale = scale;
        settings.view_projection = Some(fitted.view_projection_from(seconds, &navigation));
        Ok(settings)
    }
}
