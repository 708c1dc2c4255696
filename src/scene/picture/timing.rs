//! How many frames an animation has and how long each lasts, found without decoding any.

use std::time::Duration;

use image::ImageFormat;

use super::chunks::{png_chunks, webp_chunks};
use crate::scene::limits::FRAMES;

/// Aseprite's name for a run of frames.
#[derive(Clone, Debug)]
pub(in crate::scene) struct Tag {
    pub name: String,
    /// The first and the last frame, as the source sprite numbers them.
    pub from: u32,
    pub to: u32,
    pub reverse: bool,
    pub ping_pong: bool,
    /// How many times it plays, where each way of a ping-pong counts. 0 is for ever.
    pub repeat: u32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Timing {
    /// One for each frame, but at most one more than the limit. A still picture may have none.
    pub delays: Vec<Duration>,
    /// `None` for ever.
    pub plays: Option<u32>,
    /// Why the frames end before the file says that they do.
    pub damage: Option<String>,
}

impl Timing {
    pub fn of(format: ImageFormat, bytes: &[u8]) -> Self {
        match format {
            ImageFormat::Gif => gif(bytes),
            ImageFormat::Png => png(bytes),
            ImageFormat::WebP => webp(bytes),
            _ => Self::default(),
        }
    }
}

fn gif(bytes: &[u8]) -> Timing {
    let (mut options, mut timing) = (gif::DecodeOptions::new(), Timing::default());
    options.skip_frame_decoding(true);
    let Ok(mut gif) = options.read_info(bytes) else { return timing };
    while timing.delays.len() <= FRAMES {
        match gif.next_frame_info() {
            Ok(Some(frame)) => timing.delays.push(Duration::from_millis(u64::from(frame.delay) * 10)),
            Ok(None) => break,
            Err(error) => {
                // Many a whole picture lacks only its trailer.
                timing.damage = (timing.delays.len() > 1).then(|| error.to_string());
                break;
            }
        }
    }
    // A GIF counts the plays after the first.
    if let gif::Repeat::Finite(more) = gif.repeat() {
        timing.plays = Some(u32::from(more) + 1);
    }
    timing
}

fn png(bytes: &[u8]) -> Timing {
    let control =
        png_chunks(bytes).take_while(|(name, _)| *name != b"IDAT").find(|(name, _)| *name == b"acTL");
    let Some(&[count, plays]) = control.map(|(_, data)| data.as_chunks().0) else { return Timing::default() };
    let [count, plays] = [count, plays].map(u32::from_be_bytes);
    let delays = png_chunks(bytes).filter(|(name, _)| *name == b"fcTL").filter_map(|(_, data)| {
        let &[above, below] = data.get(20..24)?.as_chunks().0 else { return None };
        let [above, below] = [above, below].map(u16::from_be_bytes);
        Some(Duration::from_secs(above.into()) / if below == 0 { 100 } else { below.into() })
    });
    let wanted = (count as usize).min(FRAMES + 1);
    let delays: Vec<_> = delays.take(wanted).collect();
    let damage = (delays.len() < wanted).then(|| format!("it should have {count} frames"));
    Timing { delays, plays: (plays > 0).then_some(plays), damage }
}

fn webp(bytes: &[u8]) -> Timing {
    let named = |wanted| webp_chunks(bytes).filter(move |(name, _)| *name == wanted).map(|(_, data)| data);
    let Some(&[_, _, _, _, low, high]) = named(b"ANIM").next() else { return Timing::default() };
    let delays = named(b"ANMF").filter_map(|data| {
        let &[low, middle, high] = data.get(12..15)? else { return None };
        Some(Duration::from_millis(u32::from_le_bytes([low, middle, high, 0]).into()))
    });
    let length = bytes.as_chunks().0.get(1).map_or(0, |&length| u32::from_le_bytes(length) as usize + 8);
    Timing {
        delays: delays.take(FRAMES + 1).collect(),
        plays: Some(u16::from_le_bytes([low, high]).into()).filter(|&plays| plays > 0),
        damage: (bytes.len() < length).then(|| format!("it should have {length} bytes")),
    }
}
