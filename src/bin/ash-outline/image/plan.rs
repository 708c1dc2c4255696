//! Which files to outline, and where each result goes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use ash_outline::scene::{FileKind, Flipbook, Sheet};

use crate::output::{self, Format, Outputs, has_extension, identity, is_our_png};

/// Of the files that are skipped for one reason.
const MOST_NAMED: usize = 8;

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
    pub is_atlas: bool,
    /// An atlas's pages and related packs.
    beside: Vec<PathBuf>,
    /// Whether the output's name is neither one that the user gave, nor its input's.
    is_renamed: bool,
}

/// None for a file that is no sound atlas.
fn files_of_atlas(path: &Path) -> Vec<PathBuf> {
    Sheet::open(path).map_or(Vec::new(), |sheet| sheet.files().into())
}

impl Job {
    fn new(input: &Path, output: PathBuf) -> Self {
        let is_atlas = FileKind::of(input) == Ok(FileKind::Atlas);
        Self { input: input.into(), output, is_atlas, beside: Vec::new(), is_renamed: false }
    }

    /// All that it writes.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.output].into_iter().chain(&self.beside)
    }

    /// A file that the user did not name may be replaced only where it is a result from before.
    fn spare_bystanders(&self) -> Result<()> {
        let own = if self.is_atlas { files_of_atlas(&self.output) } else { Vec::new() };
        let own: HashSet<_> = own.iter().map(|file| identity(file)).collect();
        let mut others = self.beside.iter().filter(|file| !own.contains(&identity(file)));
        let renamed =
            Some(&self.output).filter(|file| self.is_renamed && file.is_file() && !is_our_png(file));
        match renamed.or(others.find(|file| file.exists())) {
            Some(file) => bail!(
                "it would replace {}, which is not an earlier result; --overwrite allows that",
                file.display()
            ),
            None => Ok(()),
        }
    }

    /// In a folder of results, only an animated GIF is not written as PNG.
    fn extension(&self) -> &'static str {
        let is_gif = has_extension(&self.input, "gif");
        if is_gif && Flipbook::open(&self.input, None).is_ok_and(|book| book.delays().len() > 1) {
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
        files_of_atlas(&atlas).into_iter().map(move |file| (identity(&file), atlas.clone()))
    });
    pages.collect()
}

impl Plan {
    /// Also says what it skips, and which atlases the results will no longer fit.
    pub fn new(inputs: &[PathBuf], out: &Path, overwrite: bool, grows: bool) -> Result<Self> {
        let mut plan = Self::default();
        let out_is_folder = out.is_dir() || out.to_string_lossy().ends_with(path::is_separator);
        match inputs {
            [input] if !input.is_dir() && !out_is_folder => plan.jobs.push(Job::new(input, out.into())),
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
        let read = plan.jobs.iter().filter(|job| job.is_atlas).flat_map(|job| files_of_atlas(&job.input));
        let read =
            read.chain(plan.jobs.iter().map(|job| job.input.clone())).map(|file| identity(&file)).collect();
        plan.check_names();
        if !overwrite {
            plan.spare_inputs(&read);
            plan.refuse(|job| job.spare_bystanders());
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
            Ok(FileKind::Picture) => self.jobs.push(Job::new(&input, output)),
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
            if !owners.contains_key(&identity(&job.input)) {
                owners.extend(
                    files_of_atlas(&job.input).iter().map(|file| (identity(file), job.input.clone())),
                );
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
            job.is_renamed = true;
        }
    }

    /// Every file's name must fit its format, and be no other job's.
    fn check_names(&mut self) {
        let mut taken = HashMap::new();
        self.refuse(|job| {
            if job.is_atlas {
                job.beside = Sheet::open(&job.input)?.repacked_files(&job.output)?.split_off(1);
            } else {
                Outputs::default().check(&job.output, Format::of_picture(&job.output))?;
            }
            job.files().try_for_each(|file| {
                let first = taken.entry(identity(file)).or_insert_with(|| job.input.clone());
                ensure!(
                    *first == job.input,
                    "{} is already the output of {}",
                    file.display(),
                    first.display()
                );
                Ok(())
            })
        });
    }

    fn spare_inputs(&mut self, inputs: &HashSet<PathBuf>) {
        self.refuse(|job| match job.files().find(|file| inputs.contains(&identity(file))) {
            Some(file) => bail!("its output {} is an input; --overwrite allows that", file.display()),
            None => Ok(()),
        });
    }

    fn refuse(&mut self, mut check: impl FnMut(&mut Job) -> Result<()>) {
        self.jobs.retain_mut(|job| {
            let Err(error) = check(job) else { return true };
            let (name, text) = (format!("{}: ", job.input.display()), format!("{error:#}"));
            self.failures.push(anyhow!("{name}{}", text.strip_prefix(&name).unwrap_or(&text)));
            false
        });
    }
}
