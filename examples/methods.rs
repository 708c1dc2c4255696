//! The three methods side by side. The scene is `scenes/methods.toml`.

mod common;

const LOOK_AT: &str = "\
The stencil's line is lumpy at the tips, and the key colour's eats into the art and skips the overlap.
The distance line is round and even.";

fn main() -> anyhow::Result<()> {
    common::show("methods", LOOK_AT)
}
