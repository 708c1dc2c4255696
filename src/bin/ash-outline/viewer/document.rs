//! The scene on show: where it came from, and what has been changed since.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::Result;
use ash_outline::scene::Scene;

use super::{
    edits::{Edits, Version},
    watch::Watch,
};
use crate::{input::SceneFlags, options::LineFlags, output};

/// The command line's flags are for its own INPUT, and not for what is opened later.
pub const PLAIN: SceneFlags = SceneFlags {
    line: LineFlags { method: None, width: None, color: None },
    size: None,
    samples: None,
    time: 0.0,
    animation: None,
};
/// A broken scene may be waiting for a file that no good version has named, so it is tried again anyway.
const RETRY: Duration = Duration::from_secs(2);

pub struct Document<'a> {
    pub edits: Edits,
    /// As its file has it.
    pub loaded: Scene,
    pub input: PathBuf,
    flags: &'a SceneFlags,
    /// It takes the place of the scene's own.
    line_function: Option<PathBuf>,
    /// The width maps that were added in the viewer, and one that the next reload is to add.
    width_maps: Vec<PathBuf>,
    pub wanted_map: Option<PathBuf>,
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
            edits: Edits::new(loaded.clone()),
            loaded,
            input: input.into(),
            flags,
            line_function,
            width_maps: Vec::new(),
            wanted_map: None,
            watch,
            failed: None,
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.edits.now.scene
    }

    pub fn name(&self) -> String {
        self.input.file_name().unwrap_or_default().display().to_string()
    }

    pub fn stem(&self) -> String {
        self.input.file_stem().unwrap_or_default().display().to_string()
    }

    pub fn character_name(&self, character: usize) -> String {
        self.scene()
            .character_name(character)
            .map_or_else(|| format!("character {}", character + 1), String::from)
    }

    pub fn line_function(&self) -> Option<&Path> {
        self.line_function.as_deref().or(self.scene().line_function())
    }

    pub fn set_line_function(&mut self, path: PathBuf) -> Result<()> {
        self.line_function = Some(path);
        use_effects(&mut self.loaded)?;
        self.edits.versions_mut().try_for_each(|version| use_effects(&mut version.scene))
    }

    pub fn revert(&mut self) {
        self.edits.now = Version { scene: self.loaded.clone(), animation: None };
    }

    /// Takes note that the scene was saved, and says whether that was over its own file.
    pub fn note_saving(&mut self, path: &Path) -> bool {
        self.edits.mark_saved();
        let is_own = output::identity(path) == output::identity(&self.input);
        if is_own {
            // What the flags did is in the file now, with whatever was edited after them.
            (self.loaded, self.flags) = (self.scene().clone(), &PLAIN);
        }
        is_own
    }

    pub fn is_due_for_reload(&mut self) -> bool {
        self.wanted_map.is_some()
            || self.watch.has_changed()
            || self.failed.is_some_and(|failed| failed.elapsed() > RETRY)
    }

    /// Nothing changes unless the scene loads and `accept` takes it.
    pub fn reload(&mut self, accept: impl FnOnce(&Scene) -> Result<()>) -> Result<()> {
        let wanted = self.wanted_map.take().map(|path| output::identity(&path));
        let reloaded = load(&self.input, self.flags, self.line_function.is_some()).and_then(|mut loaded| {
            self.width_maps.iter().chain(&wanted).try_for_each(|path| loaded.add_width_map(path))?;
            self.width_maps.extend(wanted);
            let edits = self.edits_on(&loaded)?;
            accept(&edits.now.scene)?;
            self.watch.follow(loaded.files().to_vec());
            (self.edits, self.loaded) = (edits, loaded);
            Ok(())
        });
        self.failed = reloaded.is_err().then(Instant::now);
        reloaded
    }

    /// The edits made in the viewer, and their steps, outlive a reload.
    fn edits_on(&self, fresh: &Scene) -> Result<Edits> {
        // Choosing an animation measures all its poses, so each is chosen once.
        let (mut edits, mut animated) = (self.edits.clone(), HashMap::new());
        for version in edits.versions_mut() {
            let base = animated.entry(version.animation.clone()).or_insert_with(|| {
                let mut scene = fresh.clone();
                let is_there =
                    version.animation.as_ref().is_some_and(|name| scene.set_animation(name).is_ok());
                (scene, is_there)
            });
            version.animation.take_if(|_| !base.1);
            *version = version.carry_over(&self.loaded, base.0.clone())?;
        }
        Ok(edits)
    }
}
