//! What the interface changes and the painter draws.

use std::{path::PathBuf, time::Instant};

use ash_outline::{
    CharacterId, Pass,
    scene::{LineMethod, Scene},
    standalone::{Screenshot, Snapshot},
};

use super::{
    camera::{Camera, Canvas},
    document::Document,
    history::History,
};
use crate::output;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Scene,
    /// Beside a copy with another method.
    Split,
    /// The frame debugger.
    Passes,
}

/// The ways to leave a scene, and its edits with it.
#[derive(Clone)]
pub enum Leave {
    Open(PathBuf),
    Quit,
}

/// What the viewer asks.
#[derive(Clone)]
pub enum Dialog {
    Open,
    Save {
        then: Option<Leave>,
    },
    Export,
    Unsaved(Leave),
    /// Before a request that would replace this file.
    Replace(PathBuf, Request),
}

/// What the interface cannot do by itself.
#[derive(Clone)]
pub enum Request {
    /// Asks first if there are unsaved edits.
    Leave(Leave),
    LeaveAnyway(Leave),
    LineFunction(PathBuf),
    Save {
        path: PathBuf,
        with_camera: bool,
        then: Option<Leave>,
    },
    Export(PathBuf),
    Trace,
    Capture,
}

impl Request {
    pub fn open(path: PathBuf) -> Self {
        match path.extension().is_some_and(|end| end.eq_ignore_ascii_case("glsl")) {
            true => Self::LineFunction(path),
            false => Self::Leave(Leave::Open(path)),
        }
    }
}

/// A failure that is shown for as long as it lasts.
#[derive(Default)]
pub struct Problem(pub Option<String>);

impl Problem {
    pub fn report(&mut self, error: Option<&anyhow::Error>) {
        let text = error.map(|error| format!("{error:#}"));
        if let Some(text) = text.as_ref().filter(|_| text != self.0) {
            output::note(format_args!("error: {text}"));
        }
        self.0 = text;
    }
}

#[derive(Default)]
pub struct Problems {
    pub scene: Problem,
    pub shaders: Problem,
    pub drawing: Problem,
}

/// A message that goes away by itself.
pub struct Notice {
    pub text: String,
    pub is_failure: bool,
    pub since: Instant,
}

pub struct State<'a> {
    pub document: Document<'a>,
    /// Rises with every edit and reload.
    pub revision: u64,
    pub seconds: f32,
    pub playing: bool,
    pub camera: Camera,
    pub canvas: Canvas,
    pub mode: Mode,
    pub shows_panels: bool,
    pub compared: LineMethod,

    /// The pixel to look for a character in, and whether it was clicked.
    pub pointer: Option<([u32; 2], bool)>,
    pub hovered: Option<CharacterId>,
    /// One of the scene's characters. Edits apply to it alone.
    pub selected: Option<usize>,
    /// The selection is highlighted until the next edit, which has to be seen.
    pub selected_in: u64,
    /// Which line of a stack the panel edits.
    pub line: usize,

    pub magnifies: bool,
    /// The last frame, while the magnifier needs it.
    pub picture: Option<Screenshot>,
    /// The frame debugger shows the last pass that is not after this one.
    pub pass: Pass,
    pub snapshot: Option<Snapshot>,
    pub history: History,
    pub device: String,

    pub dialog: Option<Dialog>,
    pub problems: Problems,
    pub notice: Option<Notice>,
    pub requests: Vec<Request>,
    /// The painter found something that the interface has yet to show.
    pub outdated: bool,
}

impl<'a> State<'a> {
    pub fn new(document: Document<'a>, seconds: f32, playing: bool, device: String) -> Self {
        Self {
            document,
            revision: 0,
            seconds,
            playing,
            camera: Camera::default(),
            canvas: Canvas { rect: egui::Rect::ZERO, pixels_per_point: 1.0 },
            mode: Mode::Scene,
            shows_panels: true,
            compared: LineMethod::Stencil,
            pointer: None,
            hovered: None,
            selected: None,
            selected_in: 0,
            line: 0,
            magnifies: false,
            picture: None,
            pass: Pass::Transparent,
            snapshot: None,
            history: History::default(),
            device,
            dialog: None,
            problems: Problems::default(),
            notice: None,
            requests: Vec::new(),
            outdated: false,
        }
    }

    pub fn switch_to(&mut self, document: Document<'a>) {
        self.document = document;
        self.revision += 1;
        self.seconds = 0.0;
        self.camera = Camera::default();
        (self.hovered, self.selected) = (None, None);
        self.history = History::default();
        self.problems.scene = Problem::default();
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.playing &= mode != Mode::Passes;
    }

    pub fn can_animate(&self) -> bool {
        self.document.scene().duration() > 0.0 || self.document.line_function().is_some()
    }

    pub fn is_animated(&self) -> bool {
        self.playing && self.can_animate()
    }

    /// Whether another scene is about to be loaded.
    pub fn is_opening(&self) -> bool {
        self.requests.iter().any(|request| match request {
            Request::Leave(Leave::Open(_)) => !self.document.edits.is_unsaved(),
            Request::LeaveAnyway(Leave::Open(_)) => true,
            _ => false,
        })
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Scene) -> Result<(), ash_outline::scene::Error>) {
        self.revision += 1;
        if let Err(error) = change(&mut self.document.edits.now.scene) {
            self.tell_failure(&error.into());
        }
    }

    /// -1 is undo, and 1 is redo.
    pub fn step_edits(&mut self, by: isize) {
        self.document.edits.step(by);
        self.revision += 1;
    }

    pub fn tell(&mut self, text: String) {
        output::note(&text);
        self.notice = Some(Notice { text, is_failure: false, since: Instant::now() });
    }

    pub fn tell_failure(&mut self, error: &anyhow::Error) {
        output::note(format_args!("error: {error:#}"));
        self.notice = Some(Notice { text: format!("{error:#}"), is_failure: true, since: Instant::now() });
    }
}
