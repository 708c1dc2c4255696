//! A picture file whose headers are read, so that limits can be held before any texel takes memory.

use std::{fmt::Display, io::Cursor, path::Path};

use image::{
    AnimationDecoder, DynamicImage, Frame, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
    RgbaImage, codecs::gif::GifDecoder, metadata::Orientation,
};

use super::{
    Picture, area,
    aseprite::Sprite,
    canvas::{png_frames, webp_frames},
    check_size,
    chunks::reaches_end_marker,
    profile::{Found, Profile},
    timing::{Tag, Timing},
};
use crate::scene::{
    error::{Error, Result},
    foreign,
    format::Format,
    limits::{FRAMES, TEXELS},
};

#[derive(Clone, Debug)]
pub(in crate::scene) struct Header {
    pub format: Format,
    /// Upright.
    pub size: [u32; 2],
    pub timing: Timing,
    pub tags: Vec<Tag>,
    pub warnings: Vec<String>,
}

impl Header {
    pub fn frames(&self) -> usize {
        self.timing.delays.len().max(1)
    }

    /// Whether all the frames may be decoded.
    pub fn check_frames(&self) -> Result<()> {
        let (frames, [width, height]) = (self.frames(), self.size);
        let texels = frames as u64 * area(self.size);
        if frames > FRAMES {
            Err(Error::new(format!("it passes the limit of {FRAMES} frames")))
        } else if texels > TEXELS {
            let cause = format!("{frames} frames of {width}x{height} make {texels} texels");
            Err(Error::new(format!("{cause}, and the limit is {TEXELS}")))
        } else {
            self.timing.damage.as_ref().map_or(Ok(()), |damage| Err(damaged(damage)))
        }
    }
}

enum Contents<'a> {
    Image(ImageFormat, &'a [u8], Orientation),
    Sprite(Box<Sprite<'a>>),
}

pub(in crate::scene) struct PictureFile<'a> {
    pub header: Header,
    contents: Contents<'a>,
    profile: Option<Profile>,
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the image is damaged or cut off: {cause}"))
}

fn undecodable(error: ImageError) -> Error {
    match error {
        ImageError::Unsupported(cause) => Error::new(format!("{cause}: export it as an 8-bit PNG")),
        _ => damaged(error),
    }
}

fn decoder(format: ImageFormat, bytes: &[u8]) -> Result<impl ImageDecoder> {
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(undecodable)
}

type Frames<'a> = Box<dyn Iterator<Item = Result<RgbaImage>> + 'a>;

fn animation(format: ImageFormat, bytes: &[u8]) -> Result<Frames<'_>> {
    // Before any turn that EXIF asks for.
    let size = decoder(format, bytes)?.dimensions().into();
    Ok(match format {
        ImageFormat::Png => Box::new(png_frames(bytes, size)?),
        ImageFormat::WebP => Box::new(webp_frames(bytes, size)),
        _ => {
            // A GIF's frame may claim to be far larger than its canvas.
            let (mut gif, mut limits) =
                (GifDecoder::new(Cursor::new(bytes)).map_err(undecodable)?, Limits::no_limits());
            limits.max_alloc = Some(area(size) * 16 + (1 << 20));
            gif.set_limits(limits).map_err(undecodable)?;
            Box::new(gif.into_frames().map(|frame| frame.map(Frame::into_buffer).map_err(undecodable)))
        }
    })
}

impl<'a> PictureFile<'a> {
    /// `path` only helps to name a format that is refused.
    pub fn new(path: &Path, bytes: &'a [u8]) -> Result<Self> {
        let (mut header, contents, profile) = match Format::of(bytes) {
            Some(Format::Image(format)) => Self::image(format, bytes)?,
            Some(Format::Aseprite) => {
                let sprite = Sprite::parse(bytes)?;
                let (header, profile) = (sprite.header(), sprite.icc.map_or(Ok(None), Profile::of_icc));
                (header, Contents::Sprite(sprite.into()), profile)
            }
            None => {
                let cause = foreign::describe(path, bytes, "a picture");
                return Err(Error::new(cause.unwrap_or(format!("it is not a {} image", Format::NAMES))));
            }
        };
        let profile = profile.unwrap_or_else(|cause| {
            header.warnings.push(format!("{cause}, so its values are taken as sRGB"));
            None
        });
        Ok(Self { header, contents, profile })
    }

    fn image(format: ImageFormat, bytes: &'a [u8]) -> Result<(Header, Contents<'a>, Found)> {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let mut decoder = decoder(format, bytes)?;
        let mut size: [u32; 2] = decoder.dimensions().into();
        check_size("the image", size)?;
        if format == ImageFormat::Jpeg && !reaches_end_marker(bytes) {
            return Err(Error::new("the image is cut off: it has no end marker"));
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        if matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) {
            size.reverse();
        }
        let icc = decoder.icc_profile().ok().flatten();
        let profile = match format {
            ImageFormat::Png => Profile::of_png(bytes, icc.as_deref()),
            _ => icc.as_deref().map_or(Ok(None), Profile::of_icc),
        };
        let (timing, tags, warnings) = (Timing::of(format, bytes), Vec::new(), Vec::new());
        let header = Header { format: Format::Image(format), size, timing, tags, warnings };
        Ok((header, Contents::Image(format, bytes, orientation), profile))
    }

    fn finish(&self, image: impl Into<DynamicImage>) -> Result<Picture> {
        let mut image: DynamicImage = image.into();
        if let Contents::Image(.., orientation) = self.contents {
            image.apply_orientation(orientation);
        }
        let mut image = image.into_rgba8();
        if <[u32; 2]>::from(image.dimensions()) != self.header.size {
            return Err(damaged("its headers disagree on its size"));
        }
        self.profile.iter().try_for_each(|profile| profile.apply(&mut image)).map_err(damaged)?;
        Ok(Picture::new(image))
    }

    /// What a program that plays no animation shows.
    pub fn still(&self) -> Result<Picture> {
        let (format, bytes) = match &self.contents {
            Contents::Sprite(sprite) => return self.finish(sprite.frame(0)?),
            &Contents::Image(format, bytes, _) => (format, bytes),
        };
        let mut picture =
            self.finish(DynamicImage::from_decoder(decoder(format, bytes)?).map_err(undecodable)?)?;
        // A 32-bit TGA that declares no alpha bits may have a spare byte of zeros, or real alpha after all.
        let declares_no_alpha = format == ImageFormat::Tga && bytes[17] & 0xf == 0;
        if declares_no_alpha && picture.image.pixels().all(|pixel| pixel[3] == 0) {
            picture.make_opaque();
        }
        Ok(picture)
    }

    /// Decodes these frames, one at a time. Only an Aseprite file's may come in another order than 0, 1, 2.
    pub fn play<'f>(
        &'f self,
        order: impl Iterator<Item = usize> + 'f,
    ) -> Result<Box<dyn Iterator<Item = Result<Picture>> + 'f>> {
        self.header.check_frames()?;
        Ok(match &self.contents {
            _ if self.header.frames() == 1 => Box::new(order.map(|_| self.still())),
            Contents::Sprite(sprite) => Box::new(order.map(|index| self.finish(sprite.frame(index)?))),
            &Contents::Image(format, bytes, _) => {
                let mut frames = animation(format, bytes)?;
                Box::new(order.map(move |index| {
                    let frame = frames.next().ok_or_else(|| damaged(format!("frame {index} is missing")))?;
                    self.finish(frame?)
                }))
            }
        })
    }
}
