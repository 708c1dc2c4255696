//! `image`: outlines finished pictures. Each thread takes an input at a time, and they take turns on the GPU.

mod args;
mod enlarged;
mod fields;
mod layout;
mod painter;
mod plan;
mod source;
mod style;
mod unmix;
mod work;

use std::{
    num::NonZero,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use anyhow::{Error, Result, bail};

pub use self::args::Args;
use self::{painter::SharedPainter, plan::Plan, work::Work};
use crate::{options::Global, output};

/// Each holds a picture and its result, so this bounds the memory.
const MOST_THREADS: usize = 8;

pub fn run(args: &Args, global: &Global) -> Result<()> {
    let style = &args.style.style()?;
    let grows = !args.no_pad && style.reach() > 0;
    let Plan { jobs, failures, .. } = Plan::new(&args.inputs, &args.output, args.overwrite, grows)?;
    let (painter, total) = (SharedPainter::new(global.gpu_options(), style), jobs.len() + failures.len());
    let (started, progress) = (AtomicUsize::new(0), Mutex::new((failures.len(), failures)));
    let work = || {
        while let Some(job) = jobs.get(started.fetch_add(1, Relaxed)) {
            let result = Work { job, args, style, painter: &painter }.run();
            if painter.is_broken() {
                return;
            }
            let (done, failures) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
            let written: Vec<_> = job.files().map(|file| file.display().to_string()).collect();
            let outcome = if result.is_ok() { format!("-> {}", written.join(", ")) } else { "failed".into() };
            failures.extend(result.err());
            *done += 1;
            output::note(format_args!("[{done}/{total}] {} {outcome}", job.input.display()));
        }
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS).min(jobs.len());
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    painter.close()?;
    report(&progress.into_inner().unwrap_or_else(PoisonError::into_inner).1, total)
}

fn report(failures: &[Error], total: usize) -> Result<()> {
    let mut lines: Vec<_> = failures.iter().map(|failure| format!("{failure:#}")).collect();
    lines.sort();
    match &lines[..] {
        [] => Ok(()),
        [only] if total == 1 => bail!("{only}"),
        _ => bail!("{} of {total} inputs failed:\n  {}", lines.len(), lines.join("\n  ")),
    }
}
