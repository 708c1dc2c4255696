//! `ash-outline bench`, for `cargo bench`. Arguments after `--` go to it.

use std::{env, io, process};

fn main() -> io::Result<()> {
    let arguments = env::args_os().skip(1).filter(|argument| argument != "--bench");
    let status =
        process::Command::new(env!("CARGO_BIN_EXE_ash-outline")).arg("bench").args(arguments).status()?;
    process::exit(status.code().unwrap_or(1))
}
