//! The states that a scene's edits have gone through, for undo and redo.

use anyhow::Result;
use ash_outline::scene::Scene;

const MOST_STEPS: usize = 200;

/// A scene with the edits of one moment.
#[derive(Clone)]
pub struct Version {
    pub scene: Scene,
    /// The one that was chosen in the viewer.
    pub animation: Option<String>,
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        let settings = |scene: &Scene, it| {
            let nodes = [scene.hidden_nodes(it), scene.outlined_nodes(it)].map(<[_]>::to_vec);
            let pieces = (scene.styles(it).to_vec(), scene.has_own_lines(it));
            (scene.outlines(it), scene.draws_art(it), scene.blocks_xray(it), nodes, pieces)
        };
        self.animation == other.animation
            && self.scene.key_color() == other.scene.key_color()
            && (0..self.scene.character_count())
                .all(|it| settings(&self.scene, it) == settings(&other.scene, it))
    }
}

impl Version {
    /// Carries what has been edited since `before` over to `fresh`, unless that has changed the same thing.
    pub fn carry_over(&self, before: &Scene, mut fresh: Scene) -> Result<Self> {
        fn lasting<T: PartialEq>(scenes: [&Scene; 3], read: impl Fn(&Scene) -> T) -> Option<T> {
            let [before, edited, now] = scenes.map(read);
            (now == before && edited != now).then_some(edited)
        }

        let untouched = fresh.clone();
        let scenes = [before, &self.scene, &untouched];
        for character in 0..fresh.character_count().min(before.character_count()) {
            if fresh.character_name(character) != before.character_name(character) {
                continue;
            }
            if let Some(Some(wanted)) = lasting(scenes, |scene| scene.has_own_lines(character)) {
                fresh.set_own_lines(character, wanted)?;
            }
            if let Some(lines) = lasting(scenes, |scene| scene.outlines(character)) {
                fresh.set_outlines(character, &lines)?;
            }
            if let Some(art) = lasting(scenes, |scene| scene.draws_art(character)) {
                fresh.set_draws_art(character, art)?;
            }
            if let Some(blocks) = lasting(scenes, |scene| scene.blocks_xray(character)) {
                fresh.set_blocks_xray(character, blocks)?;
            }
            // Styles, or a choice of nodes, lapse if the character has lost a piece that they name.
            if let Some(styles) = lasting(scenes, |scene| scene.styles(character).to_vec()) {
                let _ = fresh.set_styles(character, styles);
            }
            if let Some(keys) = lasting(scenes, |scene| scene.hidden_nodes(character).to_vec()) {
                let _ = fresh.set_hidden_nodes(character, &keys);
            }
            if let Some(keys) = lasting(scenes, |scene| scene.outlined_nodes(character).to_vec()) {
                let _ = fresh.set_outlined_nodes(character, &keys);
            }
        }
        if let Some(pass) = lasting(scenes, Scene::key_color) {
            fresh.set_key_color(pass)?;
        }
        Ok(Self { scene: fresh, animation: self.animation.clone() })
    }
}

#[derive(Clone)]
pub struct Edits {
    /// What is on show. It runs ahead of the steps while a slider is dragged.
    pub now: Version,
    saved: Version,
    /// Oldest first.
    steps: Vec<Version>,
    /// The step that `now` came from.
    place: usize,
}

impl Edits {
    pub fn new(scene: Scene) -> Self {
        let now = Version { scene, animation: None };
        Self { saved: now.clone(), steps: vec![now.clone()], place: 0, now }
    }

    /// Makes one step of all that has changed since the last.
    pub fn settle(&mut self) {
        if self.now != self.steps[self.place] {
            self.steps.truncate(self.place + 1);
            self.steps.drain(..self.steps.len().saturating_sub(MOST_STEPS));
            self.place = self.steps.len();
            self.steps.push(self.now.clone());
        }
    }

    /// -1 is undo, and 1 is redo.
    pub fn can_step(&self, by: isize) -> bool {
        self.place.checked_add_signed(by).is_some_and(|place| place < self.steps.len())
    }

    pub fn step(&mut self, by: isize) {
        self.settle();
        if self.can_step(by) {
            self.place = self.place.saturating_add_signed(by);
            self.now = self.steps[self.place].clone();
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.now != self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.now.clone();
    }

    pub fn versions_mut(&mut self) -> impl Iterator<Item = &mut Version> {
        [&mut self.now, &mut self.saved].into_iter().chain(&mut self.steps)
    }
}
