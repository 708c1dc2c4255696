//! What safe code can do to an off-screen target. Each misuse must be refused or harmless, under validation.

#![deny(unfulfilled_lint_expectations)]

mod frames;
mod loans;
mod support;
mod swaps;
mod twins;
