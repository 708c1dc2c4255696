//! `image`: outlines finished pictures. Some threads decode and others encode, while this one drives the GPU.

mod fields;
mod layout;
mod painter;
mod plan;
mod source;
mod style;

use std::{
    num::NonZero,
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
};

use anyhow::{Context, Error, Result, bail, ensure};
use ash_outline::{scene::Picture, standalone};

use self::{
    layout::{Layout, Pixel},
    painter::Painter,
    plan::{Job, Plan},
    source::{KeyFlags, Source},
    style::Style,
};
use crate::{
    options::{Global, size},
    output,
};

/// Of each kind. Each holds a whole picture, so this bounds the memory.
const MOST_THREADS: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// PNG, JPEG, WebP or GIF files, or folders to search for them
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    inputs: Vec<PathBuf>,
    /// A PNG file for one input, else a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keeps the size. By default the canvas grows on every side by the line's reach
    #[arg(long)]
    no_pad: bool,
    /// Outlines a sprite sheet cell by cell, with cells of this many pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    grid: Option<[u32; 2]>,
    /// Allows an output to replace an input
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    style: style::Flags,
    #[command(flatten)]
    key: KeyFlags,
}

struct Decoded<'a> {
    job: &'a Job,
    source: Source<'a>,
    layout: Layout,
}

struct Batch<'a> {
    args: &'a Args,
    style: Style,
    jobs: &'a [Job],
    started: AtomicUsize,
    progress: Mutex<Progress>,
}

struct Progress {
    written: usize,
    failures: Vec<Error>,
    total: usize,
}

impl<'a> Batch<'a> {
    fn report(&self, job: &Job, result: Result<()>) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = if result.is_ok() { format!("-> {}", job.output.display()) } else { "failed".into() };
        match result {
            Ok(()) => progress.written += 1,
            Err(failure) => progress.failures.push(failure),
        }
        let done = progress.written + progress.failures.len();
        output::note(format_args!("[{done}/{}] {} {outcome}", progress.total, job.input.display()));
    }

    fn decode(&self, job: &'a Job) -> Result<Decoded<'a>> {
        let picture = Picture::open(&job.input)?;
        ensure!(
            !picture.is_animated(),
            "{}: it is animated, and all but one frame would be lost; export a sprite sheet, and use --grid",
            job.input.display()
        );
        let layout = Layout::new(picture.size(), self.args.grid, &self.style, !self.args.no_pad)
            .with_context(|| job.input.display().to_string())?;
        let source = Source::new(picture, &self.args.key);
        if let Some(cutoff) = self.style.cutoff().filter(|&cutoff| !source.reaches(cutoff)) {
            let name = job.input.display();
            output::note(format_args!(
                "warning: {name}: its alpha never reaches the --cutoff of {cutoff}, so it gets no line"
            ));
        }
        Ok(Decoded { job, source, layout })
    }

    fn decode_all(&self, to_gpu: &SyncSender<Decoded<'a>>) {
        while let Some(job) = self.jobs.get(self.started.fetch_add(1, Relaxed)) {
            match self.decode(job).map(|decoded| to_gpu.send(decoded).is_ok()) {
                Ok(true) => {}
                Ok(false) => return,
                Err(failure) => self.report(job, Err(failure)),
            }
        }
    }

    fn encode_all(&self, from_gpu: &Mutex<Receiver<(Decoded, Vec<Pixel>)>>) {
        let next = || from_gpu.lock().ok()?.recv().ok();
        while let Some((Decoded { job, source, layout }, mut canvas)) = next() {
            source.restore(&layout, &mut canvas, &self.style);
            let png = |file: &mut dyn std::io::Write| {
                output::write_png(file, layout.output_size(), canvas.as_flattened())
            };
            self.report(job, output::write_file(&job.output, png));
        }
    }

    /// Fails only where no later picture could succeed.
    fn run(&self, global: &Global) -> Result<()> {
        let threads =
            thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS).min(self.jobs.len());
        let (to_encoders, from_gpu) = mpsc::sync_channel(0);
        let from_gpu = &Mutex::new(from_gpu);
        thread::scope(move |scope| {
            let (to_gpu, from_decoders) = mpsc::sync_channel(0);
            for to_gpu in vec![to_gpu; threads] {
                scope.spawn(move || self.decode_all(&to_gpu));
                scope.spawn(|| self.encode_all(from_gpu));
            }
            let mut pictures = from_decoders.into_iter().peekable();
            if pictures.peek().is_none() {
                return Ok(());
            }
            global.with_gpu(|gpu| {
                let mut painter = Painter::new(gpu, &self.style)?;
                pictures.try_for_each(|decoded| {
                    let (job, name) = (decoded.job, decoded.job.input.display().to_string());
                    match painter.paint(&decoded.source, &decoded.layout) {
                        Ok(canvas) => {
                            to_encoders.send((decoded, canvas)).ok().context("the encoders have stopped")?
                        }
                        Err(standalone::Error::Renderer(refusal)) => {
                            self.report(job, Err(refusal).context(name))
                        }
                        Err(fatal) => return Err(fatal).context(name),
                    }
                    Ok(())
                })
            })
        })
    }
}

pub fn run(args: &Args, global: &Global) -> Result<()> {
    let style = args.style.style()?;
    let Plan { jobs, failures } = Plan::new(&args.inputs, &args.output, args.overwrite)?;
    let progress = Progress { written: 0, total: jobs.len() + failures.len(), failures };
    let batch = Batch { args, style, jobs: &jobs, started: AtomicUsize::new(0), progress: progress.into() };
    batch.run(global)?;
    let Progress { failures, total, .. } =
        batch.progress.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut lines: Vec<_> = failures.iter().map(|failure| format!("{failure:#}")).collect();
    lines.sort();
    match &lines[..] {
        [] => Ok(()),
        [only] if total == 1 => bail!("{only}"),
        _ => bail!("{} of {total} inputs failed:\n  {}", lines.len(), lines.join("\n  ")),
    }
}
