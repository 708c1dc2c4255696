//! Which files to outline, and where each result goes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Error, Result, anyhow, ensure};
use ash_outline::scene::{FileKind, Picture, Sheet};

use crate::output::{self, check_png_name, has_extension, identity};

/// Of the files that are skipped for one reason.
const MOST_NAMED: usize = 8;

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
    pub is_atlas: bool,
}

impl Job {
    fn new(input: &Path, output: PathBuf) -> Self {
        Self { input: input.into(), output, is_atlas: FileKind::of(input) == Ok(FileKind::Atlas) }
    }

    fn check_output_name(&self) -> Result<()> {
        let (input, output) = (self.input.display(), self.output.display());
        if self.is_atlas {
            let extension = self.input.extension().unwrap_or_default().to_string_lossy();
            let fits = extension.is_empty() || has_extension(&self.output, &extension);
            // A file that is no atlas after all has a better thing to say.
            if !fits {
                Sheet::open(&self.input)?;
            }
            ensure!(
                fits,
                "{output}: {input} is written as an atlas of the same format, so end the name in .{extension}"
            );
        } else if !has_extension(&self.output, "gif") {
            check_png_name(&self.output).map_err(|error| anyhow!("{error}, or in .gif"))?;
        }
        Ok(())
    }

    /// In a folder of results, only an animated GIF is not written as PNG.
    fn extension(&self) -> &'static str {
        let is_gif = has_extension(&self.input, "gif");
        if is_gif && Picture::open(&self.input).is_ok_and(|picture| picture.is_animated()) {
            "gif"
        } else {
            "png"
        }
    }
}

#[derive(Default)]
pub struct Plan {
    pub jobs: Vec<Job>,
    /// Inputs that are already known to fail.
    pub failures: Vec<Error>,
    /// By the reason.
    skipped: BTreeMap<String, Vec<PathBuf>>,
}

/// The atlases in a folder, by the identity of each page.
fn atlases_by_page(folder: &Path) -> HashMap<PathBuf, PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_text =
        |path: &PathBuf| ["json", "atlas", "xml", "txt"].iter().any(|text| has_extension(path, text));
    let atlases = paths.filter(is_text).filter(|path| FileKind::of(path) == Ok(FileKind::Atlas));
    let pages = atlases.flat_map(|atlas| {
        let files = Sheet::open(&atlas).map_or(Vec::new(), |sheet| sheet.files().into());
        files.into_iter().map(move |file: PathBuf| (identity(&file), atlas.clone()))
    });
    pages.collect()
}

impl Plan {
    /// Also says what it skips, and which atlases the results will no longer fit.
    pub fn new(inputs: &[PathBuf], out: &Path, overwrite: bool, grows: bool) -> Result<Self> {
        let mut plan = Self::default();
        let out_is_folder = out.is_dir() || out.to_string_lossy().ends_with(path::is_separator);
        match inputs {
            [input] if !input.is_dir() && !out_is_folder => {
                plan.jobs.push(Job::new(input, out.into()));
                plan.jobs[0].check_output_name()?;
            }
            _ => {
                ensure!(
                    out.is_dir() || !out.exists(),
                    "{}: it is a file, and these inputs need a folder",
                    out.display()
                );
                plan.add_inputs(inputs, out);
                plan.leave_pages_to_their_atlases();
                plan.name_outputs();
            }
        }
        if !overwrite {
            plan.spare_inputs();
        }
        plan.report_skipped();
        plan.warn_of_pages(grows);
        Ok(plan)
    }

    fn skip(&mut self, path: PathBuf, reason: impl Into<String>) {
        self.skipped.entry(reason.into()).or_default().push(path);
    }

    fn add_inputs(&mut self, inputs: &[PathBuf], out: &Path) {
        let several_folders = inputs.iter().filter(|input| input.is_dir()).count() > 1;
        for input in inputs {
            if !input.is_dir() {
                self.jobs.push(Job::new(input, out.join(input.file_name().unwrap_or_default())));
                continue;
            }
            let own_folder = out.join(identity(input).file_name().unwrap_or_default());
            let before = self.jobs.len() + self.failures.len();
            self.add_folder(input, if several_folders { &own_folder } else { out }, &identity(out));
            if before == self.jobs.len() + self.failures.len() {
                self.failures.push(anyhow!("{}: it holds no picture that can be read", input.display()));
            }
        }
        let mut seen = HashSet::new();
        self.jobs.retain(|job| seen.insert((identity(&job.input), job.output.clone())));
    }

    fn add_folder(&mut self, folder: &Path, out: &Path, results: &Path) {
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = match entries.with_context(|| folder.display().to_string()) {
            Ok(entries) => entries,
            Err(error) => return self.failures.push(error),
        };
        entries.sort_by_key(|entry| entry.file_name());
        for entry in entries {
            let (input, output) = (entry.path(), out.join(entry.file_name()));
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                self.skip(input, "its name is hidden");
            } else if !input.is_dir() {
                self.add_found(input, output);
            } else if input.is_symlink() {
                self.skip(input, "it is a link to a folder, which may loop");
            } else if identity(&input) == results {
                self.skip(input, "it is the folder of results");
            } else {
                self.add_folder(&input, &output, results);
            }
        }
    }

    fn add_found(&mut self, input: PathBuf, output: PathBuf) {
        let is_named_as_picture =
            image::ImageFormat::from_path(&input).is_ok_and(|format| format.reading_enabled());
        match FileKind::of(&input) {
            Ok(FileKind::Picture) => self.jobs.push(Job { input, output, is_atlas: false }),
            Ok(FileKind::Atlas) if Sheet::open(&input).is_ok() => {
                self.skip(input, "it is an atlas; name it as an input to have its frames outlined");
            }
            Ok(_) => self.skip(input, "it is not a picture"),
            Err(error) if is_named_as_picture => self.failures.push(error.into()),
            Err(error) => {
                let reason = error.to_string().replacen(&format!("{}: ", input.display()), "", 1);
                self.skip(input, reason);
            }
        }
    }

    /// A shell's `*` names an atlas, its pages and its related packs alike.
    fn leave_pages_to_their_atlases(&mut self) {
        let mut owners = HashMap::new();
        for job in self.jobs.iter().filter(|job| job.is_atlas) {
            if let Some(sheet) =
                Sheet::open(&job.input).ok().filter(|_| !owners.contains_key(&identity(&job.input)))
            {
                owners.extend(sheet.files().iter().map(|file| (identity(file), job.input.clone())));
            }
        }
        for job in std::mem::take(&mut self.jobs) {
            match owners.get(&identity(&job.input)).filter(|owner| **owner != job.input) {
                Some(owner) => self.skip(job.input, format!("it is written with {}", owner.display())),
                None => self.jobs.push(job),
            }
        }
    }

    fn report_skipped(&self) {
        for (reason, paths) in &self.skipped {
            let (named, others) = paths.split_at(paths.len().min(MOST_NAMED));
            named.iter().for_each(|path| output::note(format_args!("skipped {}: {reason}", path.display())));
            if !others.is_empty() {
                output::note(format_args!("skipped {} more for the same reason", others.len()));
            }
        }
    }

    fn warn_of_pages(&self, grows: bool) {
        let mut folders = HashMap::new();
        for Job { input, .. } in self.jobs.iter().filter(|job| !job.is_atlas) {
            let atlases =
                folders.entry(input.with_file_name(".")).or_insert_with_key(|folder| atlases_by_page(folder));
            if let Some(atlas) = atlases.get(&identity(input)) {
                let (page, atlas) =
                    (input.display(), input.with_file_name(atlas.file_name().unwrap_or_default()));
                let harm = if grows {
                    "which will no longer fit it"
                } else {
                    "and lines may cross between its frames"
                };
                let atlas = atlas.display();
                output::warn(format_args!(
                    "{page} is a page of {atlas}, {harm}: give {atlas} as the input instead"
                ));
            }
        }
    }

    /// `a.jpg` becomes `a.png`, or `a.jpg.png` if another input wants that name too.
    fn name_outputs(&mut self) {
        let pictures = self.jobs.iter_mut().filter(|job| !job.is_atlas);
        let (pictures, mut wanted): (Vec<_>, HashMap<_, u32>) =
            (pictures.map(|job| (job.extension(), job)).collect(), HashMap::new());
        for (extension, job) in &pictures {
            *wanted.entry(job.output.with_extension(extension)).or_default() += 1;
        }
        for (extension, job) in
            pictures.into_iter().filter(|(extension, job)| !has_extension(&job.output, extension))
        {
            let plain = job.output.with_extension(extension);
            job.output = if wanted[&plain] == 1 { plain } else { job.output.with_added_extension(extension) };
        }
        let mut taken = HashMap::new();
        self.refuse(|job| {
            let first = taken.entry(identity(&job.output)).or_insert_with(|| job.input.clone());
            (*first != job.input)
                .then(|| format!("{} is already the output of {}", job.output.display(), first.display()))
        });
    }

    fn spare_inputs(&mut self) {
        let inputs: HashSet<_> = self.jobs.iter().map(|job| identity(&job.input)).collect();
        self.refuse(|job| {
            let replaces_input = inputs.contains(&identity(&job.output));
            replaces_input
                .then(|| format!("its output {} is an input; --overwrite allows that", job.output.display()))
        });
    }

    fn refuse(&mut self, mut reason: impl FnMut(&Job) -> Option<String>) {
        self.jobs.retain(|job| {
            let Some(reason) = reason(job) else { return true };
            self.failures.push(anyhow!("{}: {reason}", job.input.display()));
            false
        });
    }
}
