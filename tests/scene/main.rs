//! Scene files, atlases and images: what they load as, and what they draw.
#![cfg(feature = "scene")]

use ash_outline::scene::Scene;

#[test]
fn every_built_in_scene_loads() {
    let failures: Vec<_> = Scene::builtin_names()
        .filter_map(|(name, _)| Some(Scene::builtin(name).err()?.to_string()))
        .collect();
    assert_eq!(failures, [""; 0]);
}
