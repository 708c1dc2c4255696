//! Writes an animation frame by frame, as a GIF or a PNG.

use std::{io::Write, time::Duration};

use anyhow::Result;

use super::format::png_encoder;

/// The palette samples every tenth pixel.
const GIF_SPEED: i32 = 10;
/// Browsers show a frame of a hundredth of a second, or of none, for a tenth.
pub const BRIEFEST_GIF_DELAY: Duration = Duration::from_millis(20);
const HUNDREDTH: Duration = Duration::from_millis(10);

pub enum Movie<'a> {
    Gif { encoder: gif::Encoder<&'a mut dyn Write>, size: [u16; 2], elapsed: Duration },
    Png(png::Writer<&'a mut dyn Write>),
}

/// The nearest fraction of a second that 16 bits above and below can hold.
fn fraction(delay: Duration) -> (u16, u16) {
    let seconds = delay.as_secs_f64();
    let most = f64::from(u16::MAX).min(f64::from(u16::MAX) / seconds).max(1.0) as u16;
    let error = |below: u16| ((seconds * f64::from(below)).round() / f64::from(below) - seconds).abs();
    let mut denominators = [100, 1000].into_iter().chain(1..=most).filter(|&below| below <= most);
    let below = denominators.find(|&below| error(below) < 1e-8).unwrap_or(most);
    ((seconds * f64::from(below)).round() as u16, below)
}

impl<'a> Movie<'a> {
    /// `plays` is `None` for ever.
    pub fn gif(file: &'a mut dyn Write, size: [u32; 2], plays: Option<u32>) -> Result<Self> {
        let size = [size[0].try_into()?, size[1].try_into()?];
        let mut encoder = gif::Encoder::new(file, size[0], size[1], &[])?;
        // A GIF counts the plays after the first.
        match plays.and_then(|plays| u16::try_from(plays.saturating_sub(1)).ok()) {
            Some(0) => {}
            more => encoder.set_repeat(more.map_or(gif::Repeat::Infinite, gif::Repeat::Finite))?,
        }
        Ok(Self::Gif { encoder, size, elapsed: Duration::ZERO })
    }

    pub fn png(file: &'a mut dyn Write, size: [u32; 2], frames: u32, plays: Option<u32>) -> Result<Self> {
        let mut encoder = png_encoder(file, size)?;
        encoder.set_animated(frames, plays.unwrap_or(0))?;
        Ok(Self::Png(encoder.write_header()?))
    }

    pub fn add(&mut self, rgba: &[u8], delay: Duration) -> Result<()> {
        match self {
            Self::Png(png) => {
                let (above, below) = fraction(delay);
                png.set_frame_delay(above, below)?;
                Ok(png.write_image_data(rgba)?)
            }
            Self::Gif { encoder, size: [width, height], elapsed } => {
                let cut = |&[r, g, b, alpha]: &[u8; 4]| if alpha < 128 { [0; 4] } else { [r, g, b, u8::MAX] };
                let mut pixels: Vec<_> = rgba.as_chunks().0.iter().flat_map(cut).collect();
                let mut frame = gif::Frame::from_rgba_speed(*width, *height, &mut pixels, GIF_SPEED);
                // Rounding each frame's start, not its length, keeps the whole at the right speed.
                let hundredths = |time: Duration| time.div_duration_f64(HUNDREDTH).round();
                let start = hundredths(*elapsed);
                *elapsed += if delay > HUNDREDTH { delay.max(BRIEFEST_GIF_DELAY) } else { delay };
                (frame.delay, frame.dispose) =
                    ((hundredths(*elapsed) - start) as u16, gif::DisposalMethod::Background);
                Ok(encoder.write_frame(&frame)?)
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Png(png) => Ok(png.finish()?),
            Self::Gif { encoder, .. } => Ok(encoder.into_inner().map(drop)?),
        }
    }
}
