//! One input on its way through: taken apart into pictures, and put together again in its own form.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use ash_outline::{
    TextureData,
    scene::{Flipbook, Sheet, limits::TEXELS},
};

use super::{
    Args,
    layout::{Layout, Pixel},
    plan::Job,
    source::Source,
    style::Style,
};
use crate::output::{
    self, Outputs, has_extension,
    movie::{BRIEFEST_GIF_DELAY, Movie},
};

enum Form {
    Flipbook { delays: Vec<Duration>, plays: Option<u32> },
    Atlas(Box<Sheet>),
}

pub struct Work<'a> {
    pub job: &'a Job,
    pub frames: Vec<(Source<'a>, Layout)>,
    form: Form,
}

fn warn(file: &Path, warning: &str) {
    output::warn(format_args!("{}: {warning}", file.display()));
}

impl<'a> Work<'a> {
    pub fn open(job: &'a Job, args: &'a Args, style: &Style) -> Result<Self> {
        let name = job.input.display();
        let (pictures, form) = if job.is_atlas {
            ensure!(args.grid.is_none(), "{name}: --grid is for pictures, and an atlas has its own frames");
            ensure!(
                args.tag.is_none(),
                "{name}: --tag is for Aseprite's own files, and an atlas keeps all its frames"
            );
            let sheet = Sheet::open(&job.input)?;
            sheet.warnings().iter().for_each(output::warn);
            if !args.no_pad && style.reach() > 0 && has_skeleton(&job.input) {
                warn(
                    &job.input,
                    "Spine fits each frame to its attachment, so art in a grown frame shrinks; --no-pad keeps it",
                );
            }
            (sheet.pictures()?, Form::Atlas(sheet.into()))
        } else {
            let book = Flipbook::open(&job.input, args.tag.as_deref())?;
            book.warnings().iter().for_each(output::warn);
            let (pictures, delays) = book.frames().iter().cloned().unzip();
            (pictures, Form::Flipbook { delays, plays: book.plays() })
        };
        let (mut frames, mut pixels) = (Vec::new(), 0);
        for picture in pictures {
            let layout = Layout::new(picture.size(), args.grid, style, !args.no_pad)
                .with_context(|| name.to_string())?;
            pixels += layout.output_size().map(u64::from).iter().product::<u64>();
            ensure!(
                pixels <= TEXELS,
                "{name}: with their lines, its frames pass the limit of {TEXELS} pixels"
            );
            frames.push((Source::new(picture, &args.key, style), layout));
        }
        if let Some(cutoff) =
            style.cutoff().filter(|&cutoff| !frames.iter().any(|(source, _)| source.reaches(cutoff)))
        {
            warn(
                &job.input,
                &format!("its alpha never reaches the --cutoff of {cutoff}, so it gets no line"),
            );
        }
        Ok(Self { job, frames, form })
    }

    /// `claim` is asked for each name that the plan could not know.
    pub fn write(
        &self,
        canvases: &[Vec<Pixel>],
        overwrite: bool,
        claim: impl Fn(&Path) -> Result<()>,
    ) -> Result<()> {
        let (Job { input, output, .. }, size) = (self.job, self.frames[0].1.output_size());
        match &self.form {
            Form::Atlas(sheet) => {
                let sizes = self.frames.iter().map(|(_, layout)| layout.output_size());
                let pictures =
                    sizes.zip(canvases).map(|(size, canvas)| TextureData::new(size, canvas.as_flattened()));
                let mut outputs = Outputs::sparing(if overwrite { &[] } else { sheet.files() });
                for (path, bytes) in sheet.repack(&pictures.collect::<Vec<_>>(), output)? {
                    if path != *output {
                        claim(&path).with_context(|| input.display().to_string())?;
                    }
                    outputs.stage(&path, |file| Ok(file.write_all(&bytes)?))?;
                }
                outputs.commit()
            }
            Form::Flipbook { delays, plays } => output::write_file(output, |file| {
                let mut movie = match canvases {
                    _ if has_extension(output, "gif") => {
                        if delays
                            .iter()
                            .any(|delay| *delay < BRIEFEST_GIF_DELAY && delay.as_millis() % 10 != 0)
                        {
                            warn(
                                input,
                                "it is faster than the 50 frames a second that a GIF can play; a .png keeps its times",
                            );
                        }
                        Movie::gif(file, size, *plays)?
                    }
                    [still] => return output::write_png(file, size, still.as_flattened()),
                    _ => Movie::png(file, size, canvases.len() as u32, *plays)?,
                };
                canvases
                    .iter()
                    .zip(delays)
                    .try_for_each(|(canvas, &delay)| movie.add(canvas.as_flattened(), delay))?;
                movie.finish()
            }),
        }
    }
}

/// Whether a Spine skeleton lies beside the atlas: any binary one, or JSON of the same name.
fn has_skeleton(atlas: &Path) -> bool {
    let mut beside = atlas.with_file_name(".").read_dir().into_iter().flatten().flatten();
    has_extension(atlas, "atlas")
        && (atlas.with_extension("json").is_file()
            || beside.any(|entry| has_extension(&entry.path(), "skel")))
}
