//! The scene on show: where it came from, and what has been changed since.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::Result;
use ash_outline::scene::Scene;

use super::watch::Watch;
use crate::{input::SceneFlags, options::LineFlags};

/// The command line's flags are for its own INPUT, and not for what is opened later.
pub const PLAIN: SceneFlags = SceneFlags {
    line: LineFlags { method: None, width: None, color: None },
    size: None,
    time: 0.0,
    animation: None,
};
/// A broken scene may be waiting for a file that no good version has named, so it is tried again anyway.
const RETRY: Duration = Duration::from_secs(2);

pub struct Document<'a> {
    pub scene: Scene,
    /// Before any edit.
    pub loaded: Scene,
    pub input: PathBuf,
    flags: &'a SceneFlags,
    /// It takes the place of the scene's own.
    line_function: Option<PathBuf>,
    watch: Watch,
    failed: Option<Instant>,
}

/// Sends every flat line to the line function.
fn use_effects(scene: &mut Scene) -> Result<()> {
    for character in 0..scene.character_count() {
        let mut lines = scene.outlines(character);
        lines.iter_mut().for_each(|line| line.effect = line.effect.max(1));
        if !lines.is_empty() {
            scene.set_outlines(character, &lines)?;
        }
    }
    if let Some(mut pass) = scene.key_color() {
        pass.effect = pass.effect.max(1);
        scene.set_key_color(Some(pass))?;
    }
    Ok(())
}

fn load(input: &Path, flags: &SceneFlags, with_effects: bool) -> Result<Scene> {
    let mut scene = flags.open(input)?;
    if with_effects {
        use_effects(&mut scene)?;
    }
    Ok(scene)
}

impl<'a> Document<'a> {
    pub fn open(input: &Path, flags: &'a SceneFlags, line_function: Option<PathBuf>) -> Result<Self> {
        let loaded = load(input, flags, line_function.is_some())?;
        let mut watch = Watch::default();
        watch.follow(loaded.files().to_vec());
        Ok(Self {
            scene: loaded.clone(),
            loaded,
            input: input.into(),
            flags,
            line_function,
            watch,
            failed: None,
        })
    }

    pub fn name(&self) -> String {
        self.input.file_name().unwrap_or_default().display().to_string()
    }

    pub fn stem(&self) -> String {
        self.input.file_stem().unwrap_or_default().display().to_string()
    }

    pub fn character_name(&self, character: usize) -> String {
        self.scene
            .character_name(character)
            .map_or_else(|| format!("character {}", character + 1), String::from)
    }

    pub fn line_function(&self) -> Option<&Path> {
        self.line_function.as_deref().or(self.scene.line_function())
    }

    pub fn set_line_function(&mut self, path: PathBuf) -> Result<()> {
        self.line_function = Some(path);
        use_effects(&mut self.loaded)?;
        use_effects(&mut self.scene)
    }

    pub fn is_due_for_reload(&mut self) -> bool {
        self.watch.has_changed() || self.failed.is_some_and(|failed| failed.elapsed() > RETRY)
    }

    /// Nothing changes unless the scene loads and `accept` takes it.
    pub fn reload(&mut self, accept: impl FnOnce(&Scene) -> Result<()>) -> Result<()> {
        let reloaded = load(&self.input, self.flags, self.line_function.is_some()).and_then(|loaded| {
            let scene = self.with_edits(&loaded)?;
            accept(&scene)?;
            self.watch.follow(loaded.files().to_vec());
            (self.scene, self.loaded) = (scene, loaded);
            Ok(())
        });
        self.failed = reloaded.is_err().then(Instant::now);
        reloaded
    }

    /// An edit made in the viewer outlives a reload, unless the file has changed the same thing.
    fn lasting_edit<T: PartialEq>(&self, fresh: &Scene, read: impl Fn(&Scene) -> T) -> Option<T> {
        let [before, edited, now] = [&self.loaded, &self.scene, fresh].map(read);
        (now == before && edited != now).then_some(edited)
    }

    fn with_edits(&self, fresh: &Scene) -> Result<Scene> {
        let mut scene = fresh.clone();
        for character in 0..fresh.character_count().min(self.loaded.character_count()) {
            if fresh.character_name(character) != self.loaded.character_name(character) {
                continue;
            }
            if let Some(lines) = self.lasting_edit(fresh, |scene| scene.outlines(character)) {
                scene.set_outlines(character, &lines)?;
            }
            if let Some(art) = self.lasting_edit(fresh, |scene| scene.draws_art(character)) {
                scene.set_draws_art(character, art)?;
            }
            if let Some(blocks) = self.lasting_edit(fresh, |scene| scene.blocks_xray(character)) {
                scene.set_blocks_xray(character, blocks)?;
            }
        }
        if let Some(pass) = self.lasting_edit(fresh, Scene::key_color) {
            scene.set_key_color(pass)?;
        }
        Ok(scene)
    }
}
