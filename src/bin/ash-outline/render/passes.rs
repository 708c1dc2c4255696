//! `render --passes`: the attachments after each pass, as files.

use std::{collections::BTreeSet, path::Path};

use anyhow::Result;
use ash_outline::{Pass, standalone::Screenshot};

use crate::{input::Player, output::Outputs};

pub fn write(
    player: &mut Player,
    seconds: f32,
    passes: impl Iterator<Item = Pass>,
    folder: &Path,
    outputs: &mut Outputs,
) -> Result<()> {
    // A pass that has no depth and stencil shows them as the last one left them, and black before any did.
    let (mut depth, mut stencil) = (None, None);
    // A frame that stops after each pass takes them in their own order, which a timed one need not.
    for (pass, number) in BTreeSet::from_iter(passes).into_iter().zip(1..) {
        let snapshot =
            player.posed(seconds, |offscreen, settings, list| offscreen.inspect(settings, list, pass))?;
        (depth, stencil) = (snapshot.depth.or(depth), snapshot.stencil.or(stencil));
        let black = [0, 0, 0, 255].repeat(snapshot.color.pixels().len());
        let attachments = [
            ("color", snapshot.color.rgba()),
            ("depth", depth.as_ref().map_or(&black[..], Screenshot::rgba)),
            ("stencil", stencil.as_ref().map_or(&black[..], Screenshot::rgba)),
        ];
        for (name, rgba) in
            attachments.into_iter().chain(snapshot.mask.as_ref().map(|mask| ("mask", mask.rgba())))
        {
            let path = folder.join(format!("{number:02}-{}-{name}.png", pass.name()));
            outputs.stage_png(&path, snapshot.color.size(), rgba)?;
        }
    }
    outputs.warn_of_strays(folder, |name| {
        matches!(name.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'-', ..]) && name.ends_with(".png")
    });
    Ok(())
}
