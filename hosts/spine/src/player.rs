//! Spine's files, and one looping animation. Nothing here knows about outlines.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, Result, ensure};
use rusty_spine::{
    AnimationState, AnimationStateData, Atlas, Physics, Skeleton, SkeletonBinary, SkeletonData, SkeletonJson,
};

use crate::slots::{PosedSlot, posed_slots};

/// A binary skeleton starts with a hash, and the length of its version.
const BYTES_BEFORE_VERSION: usize = 9;
/// Physics constraints follow the bones' path, so time passes in steps.
const STEPS_A_SECOND: f32 = 60.0;

fn read_text(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned())
}

pub fn load_atlas(path: &Path) -> Result<Arc<Atlas>> {
    let load = || anyhow::Ok(Arc::new(Atlas::new(read_text(path)?.as_bytes(), "")?));
    load().with_context(|| format!("cannot load the atlas {}", path.display()))
}

pub fn load_skeleton(path: &Path, atlas: Arc<Atlas>) -> Result<Arc<SkeletonData>> {
    let load = || {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Ok(SkeletonJson::new(atlas).read_skeleton_data(read_text(path)?.as_bytes())?);
        }
        let bytes = fs::read(path)?;
        ensure!(
            bytes.get(BYTES_BEFORE_VERSION..).is_some_and(|rest| rest.starts_with(b"4.2")),
            "it is neither a .json file nor a binary export of Spine 4.2"
        );
        Ok(SkeletonBinary::new(atlas).read_skeleton_data(&bytes)?)
    };
    load().map(Arc::new).with_context(|| format!("cannot load the skeleton {}", path.display()))
}

pub struct Player {
    state: AnimationState,
    skeleton: Skeleton,
    seconds: f32,
    pub duration: f32,
}

impl Player {
    pub fn new(data: &Arc<SkeletonData>, animation: &str, skin: Option<&str>) -> Result<Self> {
        let mut skeleton = Skeleton::new(data.clone());
        if let Some(skin) = skin {
            let skins: Vec<_> = data.skins().map(|skin| skin.name().to_owned()).collect();
            skeleton
                .set_skin_by_name(skin)
                .ok()
                .with_context(|| format!("no skin {skin:?} among {skins:?}"))?;
        }
        skeleton.set_to_setup_pose();
        let mut state = AnimationState::new(Arc::new(AnimationStateData::new(data.clone())));
        let names: Vec<_> = data.animations().map(|animation| animation.name().to_owned()).collect();
        let track = state.set_animation_by_name(0, animation, true).ok();
        let duration = track
            .with_context(|| format!("no animation {animation:?} among {names:?}"))?
            .animation()
            .duration();
        Ok(Self { state, skeleton, seconds: 0.0, duration })
    }

    /// Plays on to a later time.
    pub fn pose(&mut self, seconds: f32) -> Vec<PosedSlot> {
        let passed = seconds - std::mem::replace(&mut self.seconds, seconds);
        let steps = (passed * STEPS_A_SECOND).ceil().max(1.0);
        for _ in 0..steps as u32 {
            self.state.update(passed / steps);
            self.state.apply(&mut self.skeleton);
            self.skeleton.update(passed / steps);
            self.skeleton.update_world_transform(Physics::Update);
        }
        posed_slots(&self.skeleton)
    }
}
