//! Decoding pictures.

use std::fs;

use ash_outline::scene::{Flipbook, Picture};
use image::{ImageBuffer, ImageEncoder, ImageFormat, LumaA, Rgb, RgbImage, codecs::jpeg::JpegEncoder};

use crate::{samples::encoded, support::*};

#[test]
fn every_format_gives_rgba() {
    for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp]
    {
        let picture = decode(&encoded(RgbImage::from_pixel(3, 2, Rgb([128; 3])), format)).unwrap();
        assert_eq!(picture.size(), [3, 2], "{format:?}");
        assert_eq!(picture.rgba(), [128, 128, 128, 255].repeat(6), "{format:?}");
    }
    let deep = ImageBuffer::from_pixel(1, 1, LumaA([0x8080_u16, 0x4040]));
    let picture = decode(&encoded(deep, ImageFormat::Png)).unwrap();
    assert_eq!(picture.rgba(), [128, 128, 128, 64]);
}

#[test]
fn a_photo_is_turned_as_its_exif_says() {
    let white_on_the_left = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let turn_clockwise = *b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(turn_clockwise.into()).unwrap();
    encoder.encode_image(&white_on_the_left).unwrap();
    let picture = decode(&bytes).unwrap();
    assert_eq!(picture.size(), [16, 32]);
    assert!(picture.rgba()[15 * 4] > 240 && picture.rgba()[31 * 16 * 4] < 16);
}

#[test]
fn a_cut_off_picture_is_an_error_that_names_the_file() {
    let folder = Folder::new();
    let noise = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, (x * 31) as u8, (y * 57) as u8]));
    for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp]
    {
        let bytes = encoded(noise.clone(), format);
        for length in [0, 5, 30, bytes.len() / 2, bytes.len() * 9 / 10] {
            let path = folder.write("cut.img", &bytes[..length]);
            let error =
                Picture::open(&path).err().unwrap_or_else(|| panic!("{format:?} cut at {length} loads"));
            assert!(blames(&error, &path), "{error}");
        }
    }
}

#[test]
fn an_oversized_picture_is_refused_from_its_header() {
    let mut bytes = encoded(RgbImage::new(16_385, 2), ImageFormat::Png);
    bytes.truncate(64);
    let message = decode(&bytes).unwrap_err().to_string();
    assert!(message.contains("16385x2") && message.contains("16384"), "{message}");

    let folder = Folder::new();
    fs::File::create(folder.path("huge.png")).unwrap().set_len(1 << 31).unwrap();
    assert!(Picture::open(folder.path("huge.png")).unwrap_err().to_string().contains("2147483648 bytes"));
}

#[test]
fn a_gif_is_animated_by_a_second_frame_of_any_size_and_not_by_a_missing_trailer() {
    let still = encoded(RgbImage::from_pixel(8, 8, Rgb([255, 0, 0])), ImageFormat::Gif);
    let open_ended = &still[..still.len() - 1];
    let huge_frame = [0x2c, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0x80, 0, 0, 0, 0, 0, 0, 2, 1, 0x2c, 0, 0x3b];
    let animated = [open_ended, &huge_frame].concat();
    for (bytes, is_animated) in [(&still[..], false), (open_ended, false), (&animated, true)] {
        let picture = decode(bytes).unwrap();
        let book = Flipbook::open(Folder::new().write("a.gif", bytes), None).unwrap();
        assert_eq!((&picture.rgba()[..4], book.delays().len() > 1), (&RED[..], is_animated));
    }
}
