//! A window that stays open takes no more memory.

use crate::{
    resident::assert_steady,
    session::{SCENE, desktop_with, view},
};

#[test]
fn view_takes_the_same_memory_at_any_number_of_frames() {
    let desktop = desktop_with(SCENE, "1100x700");
    assert_steady(|frames| view(&desktop, &format!("scene.toml --frames {frames}")));
}

#[test]
fn pet_takes_the_same_memory_at_any_number_of_frames() {
    let desktop = desktop_with("", "400x300");
    assert_steady(|frames| {
        let mut command = desktop.command(env!("CARGO_BIN_EXE_ash-outline"));
        command.args(format!("pet ring.png --validate --size 64x64 --frames {frames}").split(' '));
        command
    });
}
