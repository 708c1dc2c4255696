//! A garden outlined by its key colour. The scene is `scenes/garden.toml`.

mod common;

const LOOK_AT: &str = "\
One full-screen pass draws a line wherever the picture meets the sky's colour.
It knows nothing of characters, so there is none where they stand in front of the grass.";

fn main() -> anyhow::Result<()> {
    common::show("garden", LOOK_AT)
}
