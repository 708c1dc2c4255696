//! `image` with animated pictures.

use std::io::Cursor;

use image::{
    AnimationDecoder, Frame, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder},
    imageops,
};

use crate::support::*;

const HUNDREDTHS: [u16; 3] = [10, 3, 25];

/// A square that hops, so that a frame left over from the one before would show.
fn hop(index: usize) -> RgbaImage {
    let mut frame = filled(16, 6, CLEAR);
    imageops::replace(&mut frame, &filled(4, 4, ART), index as i64 * 6, 1);
    frame
}

fn with_gif() -> Folder {
    let (folder, mut gif) = (Folder::new(), gif::Encoder::new(Vec::new(), 16, 6, &[]).unwrap());
    gif.set_repeat(gif::Repeat::Finite(2)).unwrap();
    for (index, delay) in HUNDREDTHS.into_iter().enumerate() {
        let frame = gif::Frame::from_rgba(16, 6, &mut hop(index));
        gif.write_frame(&gif::Frame { delay, dispose: gif::DisposalMethod::Background, ..frame }).unwrap();
        folder.save(&format!("stills/{index}.png"), &hop(index));
    }
    folder.write("in/hop.gif", gif.into_inner().unwrap());
    folder
}

#[test]
fn an_animation_keeps_its_frames_times_and_plays() {
    let folder = with_gif();
    let flags = "--pixel-art --width 2 --color f00";
    for words in ["stills -o alone", "in -o out", "in/hop.gif -o out/hop.png"] {
        folder.succeed(&format!("image {words} {flags}"));
    }
    folder.succeed("image out/hop.png --method none -o out/again.gif");
    let [gif, png, again] =
        ["hop.gif", "hop.png", "again.gif"].map(|name| Cursor::new(folder.read(&format!("out/{name}"))));
    for gif in [&gif, &again] {
        assert_eq!(gif::Decoder::new(gif.clone()).unwrap().repeat(), gif::Repeat::Finite(2));
    }
    let control = png::Decoder::new(png.clone()).read_info().unwrap().info().animation_control;
    assert_eq!(control.unwrap().num_plays, 3);
    let [gif, again] = [gif, again].map(|file| GifDecoder::new(file).unwrap().into_frames());
    for frames in [gif, again, PngDecoder::new(png).unwrap().apng().unwrap().into_frames()] {
        let frames: Vec<Frame> = frames.collect_frames().unwrap();
        let times = frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis() as u16);
        assert!(times.eq(HUNDREDTHS.map(|hundredths| hundredths * 10)));
        assert!(
            frames
                .into_iter()
                .map(Frame::into_buffer)
                .eq((0..3).map(|index| folder.picture(&format!("alone/{index}.png"))))
        );
    }
    folder.fail("image in/hop.gif -o out.webp", 1, &["out.webp", ".png", ".gif"]);
    folder.fail("image in/hop.gif --tag run -o out.gif", 1, &["hop.gif", "no tag \"run\""]);
}
