//! A stencil z-bias that is too small, right, and too large. The scene is `scenes/z-bias.toml`.

mod common;

const LOOK_AT: &str = "\
Left: the bias is less than the depth of the fox's parts, so lines cross its body.
Middle: one line round the fox. Right: the line has sunk behind the gardener.";

fn main() -> anyhow::Result<()> {
    common::show("z-bias", LOOK_AT)
}
