//! Stencil and key colour in one frame. The scene is `scenes/both.toml`.

mod common;

const LOOK_AT: &str = "\
The white stencil lines part the characters from each other.
The dark key-colour line comes last, and goes round them and the island together.";

fn main() -> anyhow::Result<()> {
    common::show("both", LOOK_AT)
}
