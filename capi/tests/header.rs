//! The committed header is the one that the source gives.

use std::{env, error::Error, fs, path::Path};

#[test]
fn the_header_is_up_to_date() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml"))?;
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/lib.rs"))
        .generate()?
        .write(&mut generated);

    let path = root.join("include/ash_outline.h");
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &generated)?;
    }
    assert!(
        fs::read_to_string(&path)?.lines().eq(str::from_utf8(&generated)?.lines()),
        "the C interface has changed. Programs built against the old header must keep working, or have their \
         step in CHANGELOG.md. Then run `UPDATE_HEADER=1 cargo test -p ash-outline-c`"
    );
    Ok(())
}
