//! One input on its way through: taken apart into pictures, and put together again in its own form.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ash_outline::{
    TextureData,
    scene::{Flipbook, Picture, Sheet, limits::TEXELS},
};

use super::{
    args::Args,
    enlarged::enlarge,
    layout::{Layout, Pixel},
    painter::SharedPainter,
    plan::Job,
    source::Source,
    style::Style,
};
use crate::output::{
    self, Format, Outputs, has_extension,
    movie::{BRIEFEST_GIF_DELAY, Movie},
};

pub struct Work<'a, 'style> {
    pub job: &'a Job,
    pub args: &'a Args,
    pub style: &'a Style,
    pub painter: &'a SharedPainter<'style>,
}

/// With the cutoff left alone, faint art is measured at half its own alpha.
fn least_alpha(cutoff: f32) -> f32 {
    if cutoff == ash_outline::Outline::default().cutoff { 1.0 / 255.0 } else { cutoff }
}

impl Work<'_, '_> {
    pub fn run(&self) -> Result<()> {
        let (mut outputs, mut has_line) = (Outputs::default(), false);
        let paint = |picture, layout: &Layout| {
            let source = Source::new(picture, &self.args.key, self.style).with_context(|| self.name())?;
            has_line =
                has_line || self.style.cutoff().is_none_or(|cutoff| source.reaches(least_alpha(cutoff)));
            let mut canvas = self.painter.paint(&source, layout).with_context(|| self.name())?;
            source.restore(layout, &mut canvas, self.style);
            Ok(enlarge(canvas, layout.output_size()[0], self.style.pixel_size))
        };
        match self.job.is_atlas {
            true => self.atlas(paint, &mut outputs)?,
            false => self.flipbook(paint, &mut outputs)?,
        }
        if let Some(cutoff) = self.style.cutoff().filter(|_| !has_line) {
            self.warn(&format!("its alpha never reaches the --cutoff of {cutoff}, so it gets no line"));
        }
        outputs.commit()
    }

    fn name(&self) -> String {
        self.job.input.display().to_string()
    }

    fn warn(&self, warning: &str) {
        output::warn(format_args!("{}: {warning}", self.name()));
    }

    /// Holds the results to the limits, before any picture is decoded. Each size stands for `copies` frames.
    fn layouts(&self, sizes: impl Iterator<Item = [u32; 2]>, copies: usize) -> Result<Vec<Layout>> {
        let mut pixels = 0;
        let layouts = sizes.map(|size| {
            let layout = Layout::new(size, self.args.grid, self.style, !self.args.no_pad)?;
            pixels += layout.file_size().map(u64::from).iter().product::<u64>() * copies as u64;
            ensure!(pixels <= TEXELS, "with their lines, its frames pass the limit of {TEXELS} pixels");
            Ok(layout)
        });
        layouts.collect::<Result<_>>().with_context(|| self.name())
    }

    fn atlas(
        &self,
        mut paint: impl FnMut(Picture, &Layout) -> Result<Vec<Pixel>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let (Job { input, output, .. }, args, name) = (self.job, self.args, self.name());
        ensure!(args.grid.is_none(), "{name}: --grid is for pictures, and an atlas has its own frames");
        ensure!(
            args.tag.is_none(),
            "{name}: --tag is for Aseprite's own files, and an atlas keeps all its frames"
        );
        let sheet = Sheet::open(input)?;
        sheet.warnings().iter().for_each(output::warn);
        if !args.no_pad && self.style.reach() > 0 && has_skeleton(input) {
            self.warn(
                "Spine fits each frame to its attachment, so art in a grown frame shrinks; --no-pad keeps it",
            );
        }
        let layouts = self.layouts(sheet.sizes(), 1)?;
        let canvases =
            sheet.pictures()?.into_iter().zip(&layouts).map(|(picture, layout)| paint(picture, layout));
        let canvases = canvases.collect::<Result<Vec<_>>>()?;
        let pictures = layouts.iter().zip(&canvases);
        let pictures =
            pictures.map(|(layout, canvas)| TextureData::new(layout.file_size(), canvas.as_flattened()));
        sheet.repack(&pictures.collect::<Vec<_>>(), output)?.into_iter().try_for_each(|(path, bytes)| {
            let format = if has_extension(&path, "png") { Format::Png } else { Format::Atlas };
            outputs.stage(&path, format, |file| Ok(file.write_all(&bytes)?))
        })
    }

    /// A frame is written before the next is decoded, so a long animation takes no more memory than a short one.
    fn flipbook(
        &self,
        mut paint: impl FnMut(Picture, &Layout) -> Result<Vec<Pixel>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let (book, path) = (Flipbook::open(&self.job.input, self.args.tag.as_deref())?, &self.job.output);
        book.warnings().iter().for_each(output::warn);
        let (delays, format) = (book.delays(), Format::of_picture(path));
        let layout = &self.layouts([book.size()].into_iter(), delays.len())?[0];
        let size = layout.file_size();
        if format == Format::Png && delays.len() == 1 {
            return book.play(|still, _| outputs.stage_png(path, size, paint(still, layout)?.as_flattened()));
        }
        if format == Format::Gif
            && delays.iter().any(|delay| *delay < BRIEFEST_GIF_DELAY && delay.as_millis() % 10 != 0)
        {
            self.warn("it is faster than the 50 frames a second that a GIF can play; a .png keeps its times");
        }
        outputs.stage(path, format, |file| {
            let mut movie = match format {
                Format::Gif => Movie::gif(file, size, book.plays())?,
                _ => Movie::png(file, size, delays.len() as u32, book.plays())?,
            };
            book.play(|picture, delay| movie.add(paint(picture, layout)?.as_flattened(), delay))?;
            movie.finish()
        })
    }
}

/// Whether a Spine skeleton lies beside the atlas: any binary one, or JSON of the same name.
fn has_skeleton(atlas: &Path) -> bool {
    let mut beside = atlas.with_file_name(".").read_dir().into_iter().flatten().flatten();
    has_extension(atlas, "atlas")
        && (atlas.with_extension("json").is_file()
            || beside.any(|entry| has_extension(&entry.path(), "skel")))
}
