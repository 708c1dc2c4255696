//! Draws rooms on the GPU, from our own meshes.

use std::sync::OnceLock;

use ash_outline::{
    DrawList,
    standalone::{Screenshot, Settings},
};

use crate::{
    room::{Camera, Expected, Findings, Props, Rgb, Room, SIZE, SKY, color},
    studio::offscreen,
};

pub fn settings(camera: &Camera, samples: u32) -> Settings {
    let mut settings = Settings::new(SIZE.into());
    (settings.background, settings.samples) = (color(SKY), samples);
    settings.view_projection = Some(camera.matrix(false, false));
    settings
}

pub fn list(room: &Room) -> DrawList {
    static PROPS: OnceLock<Props> = OnceLock::new();
    let props = PROPS.get_or_init(|| Props::new(offscreen().assets()));
    room.list(|piece, list| props.part(piece, list))
}

pub fn draw_with(settings: &Settings, room: &Room) -> Screenshot {
    let list = list(room);
    offscreen().render(settings, &list).unwrap()
}

pub fn draw(room: &Room, samples: u32) -> Screenshot {
    draw_with(&settings(&room.camera, samples), room)
}

/// Holds each room, drawn with so many samples, against the rays.
#[track_caller]
pub fn check(what: &str, rooms: impl IntoIterator<Item = (Room, u32)>) -> Findings {
    let mut findings = Findings::default();
    for (index, (room, samples)) in rooms.into_iter().enumerate() {
        let [picture, bare] = [room.clone(), room.clone().without_lines()].map(|room| draw(&room, samples));
        let case = format!("{what} {index} {samples}x");
        findings.hold(&case, &Expected::new(&room, samples > 1), picture.pixels(), bare.pixels());
    }
    findings.assert_right(what)
}

pub fn with_and_without_msaa(room: Room) -> [(Room, u32); 2] {
    [(room.clone(), 1), (room, 4)]
}

pub fn count(picture: &Screenshot, [red, green, blue]: Rgb) -> usize {
    picture.pixels().iter().filter(|&&pixel| pixel == [red, green, blue, 255]).count()
}
