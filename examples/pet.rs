//! A pet that lives on the desktop, as `ash-outline pet` shows it. Drag it about; a right click or Escape closes it.
//!
//! The module is a whole see-through host on the public API. `--validate` runs it under the validation layer.

#[path = "../src/bin/ash-outline/pet/desktop/mod.rs"]
mod desktop;

use ash_outline::{Shaders, scene::Scene};

fn main() -> anyhow::Result<()> {
    let mut options = desktop::window_options();
    options.gpu.validate = std::env::args_os().any(|word| word == "--validate");
    desktop::show(&Scene::builtin("pet")?, &Shaders::default(), 0.0, options)
}
