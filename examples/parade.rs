//! Four animated characters walk past each other and behind props. The scene is `scenes/parade.toml`.

mod common;

const LOOK_AT: &str = "\
Each character is about a dozen parts inside one line, and a nearer line crosses a farther character.
The lamp and the fence hide a line, and the glass tints it.";

fn main() -> anyhow::Result<()> {
    common::show("parade", LOOK_AT)
}
