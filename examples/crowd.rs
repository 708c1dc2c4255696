//! A thousand animated characters. The scene is `scenes/crowd.toml`.

mod common;

const LOOK_AT: &str = "\
Each of the 1,000 has its own line and its own place in its walk.
The frame has no more passes than it would for one.";

fn main() -> anyhow::Result<()> {
    common::show("crowd", LOOK_AT)
}
