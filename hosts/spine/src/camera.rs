//! Fits a whole animation into the picture.

use ash_outline::Matrix;

/// A rectangle of the skeleton's space.
pub struct Framing {
    least: [f32; 2],
    most: [f32; 2],
}

impl Framing {
    /// Round these points and the skeleton's origin.
    pub fn new(points: impl Iterator<Item = [f32; 2]>) -> Self {
        points.fold(Self { least: [0.0; 2], most: [0.0; 2] }, |Self { least, most }, [x, y]| Self {
            least: [least[0].min(x), least[1].min(y)],
            most: [most[0].max(x), most[1].max(y)],
        })
    }

    /// Leaves at least `margin` pixels on every side, where there is room.
    pub fn view_projection(&self, size: [u32; 2], margin: f32) -> Matrix {
        let size = size.map(|side| side as f32);
        let fit = |axis: usize| {
            (size[axis] - 2.0 * margin).max(size[axis] / 2.0) / (self.most[axis] - self.least[axis]).max(1.0)
        };
        let pixels_a_unit = fit(0).min(fit(1));
        let [x, y] = [0, 1].map(|axis| (self.least[axis] + self.most[axis]) / 2.0);
        // Spine's y points up, and Vulkan's down.
        let (right, up) = (2.0 * pixels_a_unit / size[0], -2.0 * pixels_a_unit / size[1]);
        [
            [right, 0.0, 0.0, 0.0],
            [0.0, up, 0.0, 0.0],
            [0.0, 0.0, 1.0 / 4096.0, 0.0],
            [-x * right, -y * up, 0.5, 1.0],
        ]
    }
}
