//! The styles of the distance method. The scene is `scenes/styles.toml`.

mod common;

const LOOK_AT: &str = "\
All ten are drawn by the same passes, in one frame.
Each caption is the key to set in a scene file's outline, or the field of Outline.";

fn main() -> anyhow::Result<()> {
    common::show("styles", LOOK_AT)
}
