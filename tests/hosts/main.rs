//! The example hosts and the C interface, built as their users build them and run under validation.

mod c;
mod cross;
mod editor;
mod pictures;
mod run;
mod spine;
