//! The three methods in 2D, on the GPU under validation, against a CPU reference.

mod art;
mod cases;
mod distance;
mod draws;
mod figure;
mod key_color;
mod parts;
mod reference;
mod stencil;
mod styles;
mod timing;
