//! The `scenes/` folder, compiled in.

/// Each scene's name and description. Its file is `NAME.toml`, and the first is the default.
pub(crate) const SCENES: &[(&str, &str)] = &[
    ("parade", "Four friends walk past each other and behind props, with distance lines"),
    ("parade-stencil", "The same friends with stencil lines"),
    ("ruins", "Toon characters in 3D, one of them selected and seen through a wall"),
    ("workshop", "Line art: an engine as a technical illustration, beside a toon character"),
    ("methods", "The three methods side by side"),
    ("styles", "The styles of the distance method"),
    ("z-bias", "A stencil z-bias that is too small, right and too large"),
    ("garden", "A garden on a key colour"),
    ("both", "Stencil and key colour in one frame"),
    ("crowd", "1,000 characters, each with its own line"),
    ("pixel", "Crisp pixel art, with round and square corners"),
    ("lanterns", "Lit 2D parts at night"),
    ("pet", "A desktop pet whose key colour becomes transparent"),
    ("diorama", "A skinned 3D model, a pillar and alpha-cut leaves"),
];

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_bytes!(concat!("../../scenes/", $path)))),*]
    };
}

const FILES: &[(&str, &[u8])] = embed![
    "art/dino.glb",
    "art/engine.glb",
    "art/fox.json",
    "art/fox.png",
    "art/gardener.json",
    "art/gardener.png",
    "art/hedgehog.json",
    "art/hedgehog.png",
    "art/meadow.png",
    "art/methods-board.png",
    "art/pixel-board.png",
    "art/pixel.json",
    "art/pixel.png",
    "art/props.json",
    "art/props.png",
    "art/rabbit.json",
    "art/rabbit.png",
    "art/sprout.json",
    "art/sprout.png",
    "art/styles-board.png",
    "art/z-bias-board.png",
    "both.toml",
    "crowd.toml",
    "diorama.toml",
    "garden.toml",
    "lanterns.toml",
    "methods.toml",
    "parade-stencil.toml",
    "parade.toml",
    "pet.toml",
    "pixel.toml",
    "presets/cast.toml",
    "presets/fox.toml",
    "presets/gardener.toml",
    "presets/hedgehog.toml",
    "presets/meadow.toml",
    "presets/props.toml",
    "presets/rabbit.toml",
    "presets/sprout.toml",
    "ruins.toml",
    "styles.toml",
    "workshop.toml",
    "z-bias.toml",
];

/// The contents of a file, by its path within `scenes/`.
pub(crate) fn file(path: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, bytes)| *bytes)
}
