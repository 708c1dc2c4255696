//! Pictures as a PNG would store them, whatever the format that they came from.

use ash::vk::{self, Format};
use ash_outline::Color;

use crate::host::Readback;

pub fn rect(x: i32, y: i32, width: u32, height: u32) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } }
}

pub fn contains(area: vk::Rect2D, [x, y]: [i32; 2]) -> bool {
    let vk::Rect2D { offset, extent } = area;
    (0..extent.width as i32).contains(&(x - offset.x)) && (0..extent.height as i32).contains(&(y - offset.y))
}

/// In reading order.
pub fn positions([width, height]: [u32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| [x, y]))
}

/// For a positive, finite half float.
fn from_half(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits & 0x7fff) << 13) * 2.0_f32.powi(112)
}

impl Readback<'_> {
    pub fn floats(&mut self) -> Vec<[f32; 4]> {
        bytemuck::cast_slice::<_, [u16; 4]>(self.buffer.bytes())
            .iter()
            .map(|texel| texel.map(from_half))
            .collect()
    }

    pub fn picture(mut self) -> Picture {
        let pixels = match self.format {
            Format::R16G16B16A16_SFLOAT => {
                self.floats().into_iter().map(|texel| Color::linear(texel).to_srgb8()).collect()
            }
            Format::B8G8R8A8_UNORM => {
                self.buffer.bytes().as_chunks().0.iter().map(|&[b, g, r, a]| [r, g, b, a]).collect()
            }
            _ => self.buffer.bytes().as_chunks().0.to_vec(),
        };
        Picture { size: self.size, pixels }
    }

    pub fn depths(mut self) -> Vec<f32> {
        let bytes = self.buffer.bytes();
        match self.format {
            Format::D16_UNORM => {
                bytemuck::cast_slice(bytes).iter().map(|&depth: &u16| f32::from(depth) / 65535.0).collect()
            }
            Format::D24_UNORM_S8_UINT => bytemuck::cast_slice(bytes)
                .iter()
                .map(|&depth: &u32| (depth & 0xff_ffff) as f32 / 16_777_215.0)
                .collect(),
            _ => bytemuck::cast_slice(bytes).to_vec(),
        }
    }
}

#[derive(Clone)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

pub fn opaque(rgb: u32) -> [u8; 4] {
    (rgb << 8 | 0xff).to_be_bytes()
}

impl Picture {
    pub fn from_fn(size: [u32; 2], pixel: impl FnMut([i32; 2]) -> [u8; 4]) -> Self {
        Self { size, pixels: positions(size).map(pixel).collect() }
    }

    /// Clamped to the picture.
    pub fn at(&self, [x, y]: [i32; 2]) -> [u8; 4] {
        let [width, height] = self.size.map(|side| side as i32);
        self.pixels[(y.clamp(0, height - 1) * width + x.clamp(0, width - 1)) as usize]
    }

    /// The key-colour rule, with neighbours `size` pixels away.
    pub fn keyed(&self, key: u32, size: i32, line: u32) -> Self {
        Self::from_fn(self.size, |[x, y]| {
            let around = [[x - size, y], [x + size, y], [x, y - size], [x, y + size]];
            let background = around.into_iter().filter(|&pixel| self.at(pixel) == opaque(key)).count();
            if (1..4).contains(&background) { opaque(line) } else { self.at([x, y]) }
        })
    }

    #[track_caller]
    pub fn assert_like(&self, expected: &Self, tolerance: u8, what: &str) {
        assert_eq!(self.size, expected.size, "{what}");
        let differs =
            |&at: &[i32; 2]| self.at(at).iter().zip(expected.at(at)).any(|(a, b)| a.abs_diff(b) > tolerance);
        let wrong: Vec<_> = positions(self.size).filter(differs).collect();
        if let [first, ..] = wrong[..] {
            let (count, last, found, wanted) =
                (wrong.len(), wrong[wrong.len() - 1], self.at(first), expected.at(first));
            panic!(
                "{what}: {count} pixels differ, from {first:?} to {last:?}; the first is {found:?} and not {wanted:?}"
            );
        }
    }
}
