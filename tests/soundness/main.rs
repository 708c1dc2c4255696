//! What safe code can do to an off-screen target. Each misuse must be refused or harmless, under validation.

mod frames;
mod support;
mod swaps;
