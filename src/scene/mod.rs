//! Scene files, images, atlases, glTF and animation.

mod model;
