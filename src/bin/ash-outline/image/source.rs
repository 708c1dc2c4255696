//! A decoded picture: which of its pixels are art, and how they go back into the result.

use std::{collections::HashMap, str::FromStr};

use anyhow::Result;
use ash_outline::{Color, Filter, ParseColorError, scene::Picture};

use super::{
    enlarged::reduce,
    layout::{Layout, Pixel},
    style::Style,
    unmix,
};
use crate::options::number;

#[derive(Clone, Copy)]
enum Key {
    Corner,
    Color(Color),
}

impl FromStr for Key {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("corner") { Ok(Self::Corner) } else { text.parse().map(Self::Color) }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures with no alpha")]
pub struct KeyFlags {
    /// The background's colour, or `corner` for each picture's top left pixel
    #[arg(long, value_name = "HEX|corner")]
    key: Option<Key>,
    /// How near to the key is background, as a distance in RGB from 0 to 1. A JPEG needs about 0.1
    #[arg(long, requires = "key", default_value_t = 0.01, value_parser = number(0.001..=2.0))]
    bias: f32,
    /// Makes the keyed background transparent
    #[arg(long, requires = "key")]
    transparent: bool,
}

pub struct Source<'a> {
    picture: Picture,
    /// What stands for a picture that was enlarged.
    reduced: Option<Vec<Pixel>>,
    key: Option<Pixel>,
    /// The edge pixels that the key is taken out of, by index.
    unmixed: HashMap<usize, Pixel>,
    flags: &'a KeyFlags,
}

/// Straight alpha, blended in linear light as the GPU does.
fn over(top: Pixel, bottom: Pixel) -> Pixel {
    match top[3] {
        0 => bottom,
        255 => top,
        _ => {
            let [top, bottom] = [top, bottom].map(|pixel| Color::srgb8(pixel).to_linear());
            let under = bottom[3] * (1.0 - top[3]);
            let alpha = top[3] + under;
            let [r, g, b] = [0, 1, 2].map(|i| (top[i] * top[3] + bottom[i] * under) / alpha);
            Color::linear([r, g, b, alpha]).to_srgb8()
        }
    }
}

impl<'a> Source<'a> {
    pub fn new(picture: Picture, flags: &'a KeyFlags, style: &Style) -> Result<Self> {
        let reduced = (style.pixel_size > 1).then(|| reduce(&picture, style.pixel_size)).transpose()?;
        let key = flags.key.map(|key| match key {
            Key::Corner => picture.rgba().as_chunks().0[0],
            Key::Color(color) => color.to_srgb8(),
        });
        // A transparent corner's colour is not the background's: the picture has alpha for that.
        let mut source =
            Self { key: key.filter(|key| key[3] > 0), picture, reduced, unmixed: HashMap::new(), flags };
        // Pixel art mixes nothing, and only what goes behind the edge can show a fringe.
        let backs_edge = flags.transparent || !style.outlines.is_empty();
        if let Some(key) = source.key.filter(|_| backs_edge && style.filter == Filter::Linear) {
            let pixels = source.picture.rgba().as_chunks().0;
            source.unmixed = unmix::edge(pixels, source.picture.size(), key, flags.bias * 255.0);
        }
        Ok(source)
    }

    fn pixels(&self) -> &[Pixel] {
        self.reduced.as_deref().unwrap_or(self.picture.rgba().as_chunks().0)
    }

    fn is_key(&self, pixel: Pixel) -> bool {
        self.key.is_some_and(|key| {
            let squared: i32 = (0..3).map(|i| (i32::from(pixel[i]) - i32::from(key[i])).pow(2)).sum();
            (squared as f32) < (self.flags.bias * 255.0).powi(2)
        })
    }

    /// A pixel as the GPU gets it: transparent where it is keyed, so that every method can find the edge.
    pub fn art(&self, index: usize) -> Pixel {
        match self.pixels()[index] {
            pixel if self.is_key(pixel) => [0; 4],
            pixel => self.unmixed.get(&index).copied().unwrap_or(pixel),
        }
    }

    pub fn reaches(&self, cutoff: f32) -> bool {
        (0..self.pixels().len()).any(|index| f32::from(self.art(index)[3]) / 255.0 >= cutoff)
    }

    /// Puts back the keyed background, and the art that the line must leave as it is.
    pub fn restore(&self, layout: &Layout, drawn: &mut [Pixel], style: &Style) {
        let keeps_art = style.has_art && !style.paints_on_art();
        for (drawn, index) in drawn.iter_mut().zip(layout.sources()) {
            // The background lies behind a mixed pixel, and takes the place of art that is left out.
            let shown = index
                .filter(|index| !self.unmixed.contains_key(index))
                .map(|index| self.pixels()[index])
                .filter(|&pixel| style.has_art || self.is_key(pixel));
            let Some(source) = shown.or(self.key) else { continue };
            if self.is_key(source) {
                if !self.flags.transparent {
                    *drawn = over(*drawn, source);
                }
            } else if keeps_art && (source[3] == 255 || source[3] > 0 && source[3] == drawn[3]) {
                // An unchanged alpha means that no line is behind, and premultiplying only lost precision.
                *drawn = source;
            }
        }
    }
}
