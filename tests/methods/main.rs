//! The three methods in 2D, on the GPU under validation, against a CPU reference.

mod art;
mod cases;
mod covered;
mod distance;
mod draws;
mod fading;
mod figure;
mod glows;
mod key_color;
mod parts;
mod reference;
mod seams;
mod stacks;
mod steadiness;
mod stencil;
mod styles;
mod texels;
mod timing;
