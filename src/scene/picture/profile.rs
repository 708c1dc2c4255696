//! Converts pictures from their colour profile to sRGB.

use std::sync::Arc;

use image::RgbaImage;
use moxcms::{
    CicpProfile, CmsError, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, Transform8BitExecutor,
    TransformOptions,
};

use super::chunks::png_chunks;

/// sRGB's white, red, green and blue as a `cHRM` chunk writes them.
const SRGB_CHROMATICITIES: [u32; 8] = [31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000];
const SRGB_GAMMA: u32 = 45455;

pub(super) struct Profile {
    transform: Arc<Transform8BitExecutor>,
    is_grey: bool,
}

/// `None` for sRGB. The error is a warning: the values are then used as they are.
pub(super) type Found = Result<Option<Profile>, String>;

impl Profile {
    pub fn of_icc(icc: &[u8]) -> Found {
        let unreadable = |error| format!("its ICC colour profile cannot be used ({error})");
        let profile = ColorProfile::new_from_slice(icc).map_err(unreadable)?;
        match profile.color_space {
            DataColorSpace::Rgb | DataColorSpace::Gray => Self::new(&profile).map_err(unreadable),
            other => Err(format!("its ICC colour profile is for {}", format!("{other:?}").to_uppercase())),
        }
    }

    /// Takes the chunks in the order of precedence that PNG gives them.
    pub fn of_png(png: &[u8], icc: Option<&[u8]>) -> Found {
        let chunk = |wanted| {
            let mut chunks = png_chunks(png).take_while(|(name, _)| *name != b"IDAT");
            chunks.find(|(name, _)| *name == wanted).map(|(_, data)| data)
        };
        if let Some(&[primaries, transfer, _, full_range]) = chunk(b"cICP") {
            return Self::of_cicp(primaries, transfer, full_range);
        } else if let Some(icc) = icc {
            return Self::of_icc(icc);
        }
        // Painting programs and engines ignore these two, so the values are what the artist saw.
        let differs = |name, usual: &[u32]| {
            let numbers = chunk(name).unwrap_or_default().as_chunks().0.iter();
            numbers.zip(usual).any(|(&number, &usual)| u32::from_be_bytes(number).abs_diff(usual) > 1000)
        };
        match (chunk(b"sRGB"), differs(b"gAMA", &[SRGB_GAMMA]), differs(b"cHRM", &SRGB_CHROMATICITIES)) {
            (None, true, _) => Err("its gAMA chunk, a gamma other than sRGB's, is ignored".into()),
            (None, _, true) => Err("its cHRM chunk, with primaries other than sRGB's, is ignored".into()),
            _ => Ok(None),
        }
    }

    fn of_cicp(primaries: u8, transfer: u8, full_range: u8) -> Found {
        const HDR: [u8; 2] = [16, 18];
        if HDR.contains(&transfer) || full_range == 0 {
            return Err("its cICP chunk asks for HDR or narrow-range colour, which is not converted".into());
        }
        let converted = || {
            Self::new(&ColorProfile::new_from_cicp(CicpProfile {
                color_primaries: primaries.try_into()?,
                transfer_characteristics: transfer.try_into()?,
                matrix_coefficients: MatrixCoefficients::Identity,
                full_range: true,
            }))
        };
        converted().map_err(|_| format!("its cICP chunk has unknown codes, {primaries} and {transfer}"))
    }

    fn new(profile: &ColorProfile) -> Result<Option<Self>, CmsError> {
        let is_grey = profile.color_space == DataColorSpace::Gray;
        let layout = if is_grey { Layout::GrayAlpha } else { Layout::Rgba };
        let options = TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() };
        let transform =
            profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgba, options)?;
        let converter = Self { transform, is_grey };
        // sRGB comes under many profiles, and rounding must not touch the values of any.
        let samples = RgbaImage::from_fn(6, 36, |x, y| {
            let [r, g, b] = if is_grey { [y * 7; 3] } else { [x, y % 6, y / 6].map(|step| 8 + step * 48) };
            [r as u8, g as u8, b as u8, u8::MAX].into()
        });
        let mut converted = samples.clone();
        converter.apply(&mut converted)?;
        Ok(samples.iter().zip(&*converted).any(|(old, new)| old.abs_diff(*new) > 2).then_some(converter))
    }

    pub fn apply(&self, image: &mut RgbaImage) -> Result<(), CmsError> {
        let (row_bytes, mut source) = (image.width() as usize * 4, Vec::new());
        image.chunks_mut(row_bytes).try_for_each(|row| {
            source.clear();
            match self.is_grey {
                true => {
                    source.extend(row.as_chunks().0.iter().flat_map(|&[grey, _, _, alpha]| [grey, alpha]))
                }
                false => source.extend_from_slice(row),
            }
            self.transform.transform(&source, row)
        })
    }
}
