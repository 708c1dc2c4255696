//! The scene of most tests. It is all rectangles with square, hard lines, so the right picture is plain to see.
//!
//! The front figure overlaps the rear one. A fence between them hides only the rear line, and a wall both.

use ash::vk;
use ash_outline::{Character, Color, Corners, DrawList, Geometry, Matrix, Method, Outline, Part, Vertex};

use crate::picture::{Picture, contains, opaque, rect};

pub const SIZE: [u32; 2] = [72, 56];

#[derive(Clone, Copy)]
pub struct Block {
    /// x, y, width and height, in pixels of the viewport.
    pub place: [i32; 4],
    pub z: f32,
    pub color: u32,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub art: Block,
    pub line_color: u32,
    pub width: i32,
}

pub const GROUND: Block = Block { place: [0, 0, 16_384, 16_384], z: 100.0, color: 0x20a040 };
pub const FENCE: Block = Block { place: [20, 31, 8, 6], z: 5.0, color: 0x805020 };
pub const WALL: Block = Block { place: [56, 4, 6, 30], z: -50.0, color: 0x909090 };
pub const REAR: Figure = Figure {
    art: Block { place: [10, 8, 30, 22], z: 20.0, color: 0xffcc00 },
    line_color: 0xff0000,
    width: 3,
};
pub const FRONT: Figure = Figure {
    art: Block { place: [30, 20, 24, 26], z: -10.0, color: 0x00ccff },
    line_color: 0x0000ff,
    width: 4,
};

/// These lists run from back to front.
pub const SCENERY: [Block; 3] = [GROUND, FENCE, WALL];
pub const ART: [Block; 5] = [GROUND, REAR.art, FENCE, FRONT.art, WALL];
pub const OUTLINED: [Block; 7] = [GROUND, REAR.line(), REAR.art, FENCE, FRONT.line(), FRONT.art, WALL];
pub const OUTLINED_OVER_SCENERY: [Block; 7] =
    [GROUND, FENCE, WALL, REAR.line(), REAR.art, FRONT.line(), FRONT.art];
pub const OUTLINED_ALONE: [Block; 5] = [GROUND, REAR.line(), REAR.art, FRONT.line(), FRONT.art];

pub const METHODS: [Method; 2] = [Method::Stencil, Method::Distance];
pub const SQUARE_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// From the origin to (1, 1).
pub fn unit_square() -> [Vertex; 4] {
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|[x, y]| Vertex::new([x, y, 0.0], [x, y]))
}

impl Block {
    /// Where it shows in a target.
    pub fn within(&self, viewport: vk::Rect2D) -> vk::Rect2D {
        let ([x, y, width, height], vk::Rect2D { offset, extent }) = (self.place, viewport);
        let [width, height] = [width.min(extent.width as i32 - x), height.min(extent.height as i32 - y)];
        rect(offset.x + x, offset.y + y, width as u32, height as u32)
    }

    /// For a texture whose left half is clear.
    pub fn with_left_margin(self) -> Self {
        let [x, y, width, height] = self.place;
        Self { place: [x - width, y, 2 * width, height], ..self }
    }
}

impl Figure {
    pub const fn line(&self) -> Block {
        let ([x, y, width, height], by) = (self.art.place, self.width);
        Block {
            place: [x - by, y - by, width + 2 * by, height + 2 * by],
            z: self.art.z,
            color: self.line_color,
        }
    }

    pub fn outline(&self, method: Method) -> Outline {
        let mut outline = Outline::distance(self.width as f32, Color::hex(self.line_color));
        (outline.method, outline.corners, outline.antialias) = (method, Corners::Square, false);
        outline
    }

    pub fn add(&self, list: &mut DrawList, method: Method, part: Part) {
        let character = list.add_character(Character::outlined(self.outline(method)));
        list.add_part(character, part);
    }
}

pub fn painted(size: [u32; 2], blocks: &[Block]) -> Picture {
    let viewport = rect(0, 0, size[0], size[1]);
    Picture::from_fn(size, |pixel| {
        opaque(blocks.iter().rfind(|block| contains(block.within(viewport), pixel)).expect("a ground").color)
    })
}

/// Under any of these, a block lands on the same pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lens {
    pub reverse_z: bool,
    pub y_up: bool,
    pub perspective: bool,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub lens: Lens,
    pub size: [u32; 2],
}

impl Camera {
    pub fn matrix(&self) -> Matrix {
        let Lens { reverse_z, y_up, perspective } = self.lens;
        // Clip z and w, each as a slope in z and a constant. In perspective the eye is at -200, with no far plane.
        let (z, w) =
            if perspective { ([0.005, 0.75], [0.005, 1.0]) } else { ([1.0 / 256.0, 0.5], [0.0, 1.0]) };
        let z = if reverse_z { [w[0] - z[0], w[1] - z[1]] } else { z };
        let [x, y] = self.size.map(|side| 2.0 / side as f32);
        [
            [x, 0.0, 0.0, 0.0],
            [0.0, if y_up { -y } else { y }, 0.0, 0.0],
            [0.0, 0.0, z[0], w[0]],
            [0.0, 0.0, z[1], w[1]],
        ]
    }

    fn clip_z_and_w(&self, z: f32) -> [f32; 2] {
        let [.., slope, constant] = self.matrix();
        [2, 3].map(|row| slope[row] * z + constant[row])
    }

    pub fn depth(&self, z: f32) -> f32 {
        let [z, w] = self.clip_z_and_w(z);
        z / w
    }

    /// Stretches a part that is `units` large over a block.
    pub fn place(&self, mut part: Part, units: [f32; 2], block: Block) -> Part {
        let ([x, y, width, height], [_, w]) =
            (block.place.map(|value| value as f32), self.clip_z_and_w(block.z));
        let [middle_x, middle_y] = self.size.map(|side| side as f32 / 2.0);
        (part.transform[0][0], part.transform[1][1]) = (w * width / units[0], w * height / units[1]);
        part.tint = Color::hex(block.color);
        part.at([w * (x - middle_x), w * (y - middle_y), block.z])
    }

    /// An opaque part from a geometry that is the unit square.
    pub fn solid(&self, geometry: Geometry, block: Block) -> Part {
        let mut part = self.place(Part::new(geometry), [1.0; 2], block);
        part.blend = ash_outline::Blend::Opaque;
        part
    }

    /// Both figures as plain solids, rear first.
    pub fn figures(&self, list: &mut DrawList, methods: [Method; 2]) {
        list.clear();
        for (figure, method) in [REAR, FRONT].into_iter().zip(methods) {
            figure.add(list, method, self.solid(Geometry::Sprite, figure.art));
        }
    }
}
