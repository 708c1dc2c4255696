//! `image`: outlines finished pictures. Some threads decode and others encode, while this one drives the GPU.

mod fields;
mod layout;
mod painter;
mod plan;
mod source;
mod style;
mod unmix;
mod work;

use std::{
    collections::HashSet,
    num::NonZero,
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
};

use anyhow::{Context, Error, Result, bail, ensure};
use ash_outline::standalone;

use self::{
    layout::Pixel,
    painter::Painter,
    plan::{Job, Plan},
    source::KeyFlags,
    style::Style,
    work::Work,
};
use crate::{
    options::{Global, size},
    output,
};

/// Of each kind. Each holds a whole input, so this bounds the memory.
const MOST_THREADS: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Pictures (PNG, JPEG, WebP, GIF, TGA, BMP, Aseprite), atlases (JSON, .atlas, XML), or folders of pictures
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    inputs: Vec<PathBuf>,
    /// For one input a PNG, a GIF, or an atlas of the input's format; else a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keeps the size. By default the canvas grows on every side by the line's reach
    #[arg(long)]
    no_pad: bool,
    /// Outlines a sprite sheet cell by cell, with cells of this many pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    grid: Option<[u32; 2]>,
    /// Takes only the frames of this tag from an Aseprite file
    #[arg(long, value_name = "NAME")]
    tag: Option<String>,
    /// Allows an output to replace an input
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    style: style::Flags,
    #[command(flatten)]
    key: KeyFlags,
}

/// An input, and a canvas for each of its frames.
type Painted<'a> = (Work<'a>, Vec<Vec<Pixel>>);

struct Batch<'a> {
    args: &'a Args,
    style: Style,
    jobs: &'a [Job],
    /// The identities that an atlas's pages may not take.
    taken: Mutex<HashSet<PathBuf>>,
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

    fn claim(&self, path: &Path) -> Result<()> {
        let is_free =
            self.taken.lock().unwrap_or_else(PoisonError::into_inner).insert(output::identity(path));
        ensure!(is_free, "{} is another input, or the output of one", path.display());
        Ok(())
    }

    fn decode_all(&self, to_gpu: &SyncSender<Work<'a>>) {
        while let Some(job) = self.jobs.get(self.started.fetch_add(1, Relaxed)) {
            match Work::open(job, self.args, &self.style).map(|work| to_gpu.send(work).is_ok()) {
                Ok(true) => {}
                Ok(false) => return,
                Err(failure) => self.report(job, Err(failure)),
            }
        }
    }

    fn encode_all(&self, from_gpu: &Mutex<Receiver<Painted>>) {
        let next = || from_gpu.lock().ok()?.recv().ok();
        while let Some((work, mut canvases)) = next() {
            for ((source, layout), canvas) in work.frames.iter().zip(&mut canvases) {
                source.restore(layout, canvas, &self.style);
            }
            self.report(work.job, work.write(&canvases, self.args.overwrite, |path| self.claim(path)));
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
                pictures.try_for_each(|work| {
                    let (job, name) = (work.job, work.job.input.display().to_string());
                    match work.frames.iter().map(|(source, layout)| painter.paint(source, layout)).collect() {
                        Ok(canvases) => {
                            to_encoders.send((work, canvases)).ok().context("the encoders have stopped")?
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
    let grows = !args.no_pad && style.reach() > 0;
    let Plan { jobs, failures, .. } = Plan::new(&args.inputs, &args.output, args.overwrite, grows)?;
    let spared = jobs.iter().filter(|_| !args.overwrite).map(|job| &job.input);
    let taken = Mutex::new(
        jobs.iter().map(|job| &job.output).chain(spared).map(|path| output::identity(path)).collect(),
    );
    let progress = Progress { written: 0, total: jobs.len() + failures.len(), failures };
    let batch =
        Batch { args, style, jobs: &jobs, taken, started: AtomicUsize::new(0), progress: progress.into() };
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
