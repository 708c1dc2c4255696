//! The three methods in 2D, on the GPU under validation, against a CPU reference.

mod art;
mod borders;
mod cases;
mod covered;
mod distance;
mod draws;
mod fading;
mod figure;
mod glows;
mod key_color;
mod margins;
mod parts;
mod planes;
mod reference;
mod seams;
mod stacks;
mod steadiness;
mod stencil;
mod styles;
mod texels;
mod timing;
