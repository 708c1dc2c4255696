//! Which files to outline, and where each result goes.

use std::{
    collections::{HashMap, HashSet},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Error, Result, anyhow, ensure};

use crate::output::{check_png_name, has_extension, identity};

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
}

#[derive(Default)]
pub struct Plan {
    pub jobs: Vec<Job>,
    /// Inputs that are already known to fail.
    pub failures: Vec<Error>,
}

fn is_named_as_picture(path: &Path) -> bool {
    image::ImageFormat::from_path(path).is_ok_and(|format| format.reading_enabled())
}

impl Plan {
    pub fn new(inputs: &[PathBuf], out: &Path, overwrite: bool) -> Result<Self> {
        let mut plan = Self::default();
        let out_is_folder = out.is_dir() || out.to_string_lossy().ends_with(path::is_separator);
        match inputs {
            [input] if !input.is_dir() && !out_is_folder => {
                check_png_name(out)?;
                plan.jobs.push(Job { input: input.clone(), output: out.into() });
            }
            _ => {
                ensure!(
                    out.is_dir() || !out.exists(),
                    "{}: it is a file, and these inputs need a folder",
                    out.display()
                );
                plan.add_inputs(inputs, out);
                plan.name_outputs();
            }
        }
        if !overwrite {
            plan.spare_inputs();
        }
        Ok(plan)
    }

    fn add_inputs(&mut self, inputs: &[PathBuf], out: &Path) {
        let several_folders = inputs.iter().filter(|input| input.is_dir()).count() > 1;
        for input in inputs {
            if !input.is_dir() {
                self.jobs.push(Job {
                    input: input.clone(),
                    output: out.join(input.file_name().unwrap_or_default()),
                });
                continue;
            }
            let own_folder = out.join(identity(input).file_name().unwrap_or_default());
            let before = self.jobs.len() + self.failures.len();
            self.add_folder(input, if several_folders { &own_folder } else { out }, &identity(out));
            if before == self.jobs.len() + self.failures.len() {
                self.failures.push(anyhow!("{}: it holds no PNG, JPEG, WebP or GIF file", input.display()));
            }
        }
        let mut seen = HashSet::new();
        self.jobs.retain(|job| seen.insert((identity(&job.input), job.output.clone())));
    }

    /// Leaves out hidden names, links to folders, which may loop, and the results of an earlier run.
    fn add_folder(&mut self, folder: &Path, out: &Path, results: &Path) {
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = match entries.with_context(|| folder.display().to_string()) {
            Ok(entries) => entries,
            Err(error) => return self.failures.push(error),
        };
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(|entry| entry.file_name());
        for entry in entries {
            let (input, output) = (entry.path(), out.join(entry.file_name()));
            if !input.is_dir() && is_named_as_picture(&input) {
                self.jobs.push(Job { input, output });
            } else if input.is_dir() && !input.is_symlink() && identity(&input) != results {
                self.add_folder(&input, &output, results);
            }
        }
    }

    /// `a.jpg` becomes `a.png`, or `a.jpg.png` if another input wants that name too.
    fn name_outputs(&mut self) {
        let mut wanted = HashMap::<_, u32>::new();
        for job in &self.jobs {
            *wanted.entry(job.output.with_extension("png")).or_default() += 1;
        }
        for job in self.jobs.iter_mut().filter(|job| !has_extension(&job.output, "png")) {
            let plain = job.output.with_extension("png");
            job.output = if wanted[&plain] == 1 { plain } else { job.output.with_added_extension("png") };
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
