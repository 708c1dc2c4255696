//! `view`: shows a scene in a window, with the means to try methods and styles on it.

mod camera;
mod document;
mod edits;
mod history;
mod overlay;
mod painter;
mod picker;
mod state;
mod ui;
mod watch;

use std::{
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use ash_outline::standalone::window::{Screen, Window, WindowOptions, winit::event::WindowEvent};

use self::{
    camera::Camera,
    document::{Document, PLAIN},
    overlay::Overlay,
    painter::Painter,
    state::{Dialog, Leave, Mode, Request, State},
    ui::Interface,
};
use crate::{
    capture::{Capturer, HOW_TO_GET},
    input::SceneFlags,
    options::Global,
    output::{self, Format, Outputs},
    trace,
};

/// Room for the controls beside a small scene.
const SMALLEST_CANVAS: [u32; 2] = [640, 600];
/// A frame that took longer, or a minimised spell, does not make the animation jump.
const LONGEST_STEP: Duration = Duration::from_millis(500);

/// Between looks at whether the first pipelines are built.
const STARTING_STEP: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a glTF model, an image, or a built-in scene's name
    #[arg(default_value = crate::input::DEMO)]
    input: PathBuf,
    #[command(flatten)]
    scene: SceneFlags,
    /// Closes the window after N frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Starts with the animation stopped
    #[arg(long)]
    paused: bool,
    /// Uses X11 even where Wayland is there, as it does by itself under RenderDoc
    #[arg(long)]
    x11: bool,
    /// Loads RenderDoc without being launched by it, so that the C key captures a frame
    #[arg(long)]
    renderdoc: bool,
    /// Colours every line by this function, and reloads it on save (needs the shaderc feature)
    #[arg(long, value_name = "FILE.glsl")]
    line_function: Option<PathBuf>,
    /// Takes the renderer's GLSL from this folder, and reloads it on save (needs the shaderc feature)
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
}

struct Viewer<'a> {
    state: State<'a>,
    interface: Interface,
    painter: Painter,
    overlay: Overlay,
    last_frame: Instant,
    title: String,
    /// Whether a frame may go to saying that pipelines are being built. Frames that are counted all go to the scene.
    announces: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<()> {
    let document = Document::open(&args.input, &args.scene, args.line_function.clone())?;
    let own = document.scene().size();
    let canvas = args.scene.size.unwrap_or([0, 1].map(|axis| own[axis].max(SMALLEST_CANVAS[axis])));
    let mut options = WindowOptions::new("ash-outline", ui::window_size(canvas));
    options.gpu = global.gpu_options();
    options.frames = args.frames;
    options.x11 = args.x11 || args.renderdoc || Capturer::attached().is_some();
    let window = match args.renderdoc {
        true => {
            Capturer::under_layer(options.gpu.clone(), |gpu| {
                options.gpu.clone_from(gpu);
                Window::open(&options)
            })?
            .0
        }
        false => Window::open(&options)?,
    };

    let gpu = window.gpu().clone();
    let (mut painter, scene) = (Painter::new(&gpu, args.shaders.clone())?, document.scene().clone());
    let mut viewer = Viewer {
        state: State::new(document, args.scene.time, !args.paused, gpu.info().name.clone()),
        interface: Interface::default(),
        painter: Painter::new(&gpu, None)?,
        overlay: Overlay::new(window.screen())?,
        last_frame: Instant::now(),
        title: String::new(),
        announces: args.frames.is_none(),
    };
    // The first pipelines can take many seconds. Meanwhile the window says so, and can be moved and closed.
    thread::scope(|scope| {
        let mut starting = Some(scope.spawn(move || painter.stage(&scene).map(|()| painter)));
        window.run(move |screen| {
            if let Some(thread) = starting.take_if(|thread| thread.is_finished() || !viewer.announces) {
                let staged = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                viewer.painter = staged.with_context(|| args.input.display().to_string())?;
                viewer.last_frame = Instant::now();
            }
            if starting.is_some() { viewer.wait(screen) } else { viewer.frame(screen) }
        })
    })?;
    Ok(gpu.close()?)
}

impl Viewer<'_> {
    fn wait(&mut self, screen: &mut Screen) -> Result<()> {
        self.overlay.run(screen, |ui| ui::starting(ui, &mut self.state))?;
        screen.rest(STARTING_STEP);
        self.present(screen)
    }

    fn frame(&mut self, screen: &mut Screen) -> Result<()> {
        let step = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().min(LONGEST_STEP);
        if self.state.playing {
            self.state.seconds += step.as_secs_f32();
        }
        self.reload_changes();
        if screen.events().contains(&WindowEvent::CloseRequested) {
            self.state.requests.push(Request::Leave(Leave::Quit));
        }
        let mut is_building = false;
        let pause = self.overlay.run(screen, |ui| {
            ui::show(ui, &mut self.state, &mut self.interface);
            is_building |=
                self.announces && (self.painter.starts_building(&self.state) || self.state.is_opening());
            if is_building {
                ui::building(ui, &self.state);
            }
        })?;
        let requests = std::mem::take(&mut self.state.requests);
        if is_building {
            // The message has to be up before the work begins.
            self.present(screen)?;
            screen.gpu().wait_idle()?;
            self.paint(screen)?;
            self.state.outdated = true;
        } else {
            self.draw(screen)?;
        }

        if requests.is_empty() && !self.state.is_animated() && !std::mem::take(&mut self.state.outdated) {
            screen.rest(pause.min(watch::INTERVAL));
        }
        for request in requests {
            if let Err(error) = self.carry_out(request, screen) {
                self.state.tell_failure(&error);
            }
        }
        let is_unsaved = self.state.document.edits.is_unsaved();
        screen.hold_open(is_unsaved);
        let title =
            format!("{}{} - ash-outline", self.state.document.name(), if is_unsaved { " *" } else { "" });
        if self.title != title {
            screen.window().set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn paint(&mut self, screen: &Screen) -> Result<()> {
        let area = self.state.canvas.area(screen.size());
        self.painter.draw(&mut self.state, area.extent)
    }

    fn present(&mut self, screen: &mut Screen) -> Result<()> {
        let area = self.state.canvas.area(screen.size());
        self.overlay.present(screen, &self.painter.offscreen, area)
    }

    fn draw(&mut self, screen: &mut Screen) -> Result<()> {
        self.paint(screen)?;
        self.present(screen)
    }

    fn reload(&mut self) {
        let State { document, problems, selected, revision, .. } = &mut self.state;
        let reloaded = document.reload(|scene| self.painter.stage(scene));
        problems.scene.report(reloaded.as_ref().err());
        if reloaded.is_ok() {
            selected.take_if(|selected| *selected >= document.scene().character_count());
            *revision += 1;
        }
    }

    fn reload_changes(&mut self) {
        if self.state.document.is_due_for_reload() {
            self.reload();
        }
        if let Some(compiled) = self.painter.follow_shaders(self.state.document.line_function()) {
            self.state.problems.shaders.report(compiled.as_ref().err());
            self.state.revision += 1;
        }
    }

    fn save(&mut self, path: &Path, with_camera: bool) -> Result<()> {
        let State { document, camera, canvas, mode, seconds, .. } = &self.state;
        let pane = canvas.rect.size() / egui::vec2(if *mode == Mode::Split { 2.0 } else { 1.0 }, 1.0);
        match with_camera {
            true => camera.save(document.scene(), *seconds, pane, path)?,
            false => document.scene().save(path)?,
        }
        if self.state.document.note_saving(path) {
            self.reload();
            if with_camera {
                self.state.camera = Camera::default();
            }
        }
        self.state.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    fn export(&mut self, path: &Path) -> Result<()> {
        let picture = self.painter.plain_picture(&mut self.state)?;
        let mut outputs = Outputs::sparing(self.state.document.scene().files());
        outputs.stage_png(path, picture.size(), picture.rgba())?;
        outputs.commit()?;
        self.state.tell(format!("Exported {}", path.display()));
        Ok(())
    }

    fn leave(&mut self, leave: Leave, screen: &mut Screen) -> Result<()> {
        let Leave::Open(input) = leave else {
            screen.close();
            return Ok(());
        };
        let document = Document::open(&input, &PLAIN, None)?;
        self.painter.stage(document.scene()).with_context(|| input.display().to_string())?;
        self.state.switch_to(document);
        Ok(())
    }

    fn carry_out(&mut self, request: Request, screen: &mut Screen) -> Result<()> {
        match request {
            Request::Leave(leave) if self.state.document.edits.is_unsaved() => {
                self.state.dialog = Some(Dialog::Unsaved(leave));
            }
            Request::Leave(leave) | Request::LeaveAnyway(leave) => self.leave(leave, screen)?,
            Request::LineFunction(path) => self.state.document.set_line_function(path)?,
            Request::Save { path, with_camera, then } => {
                self.save(&path, with_camera)?;
                then.map_or(Ok(()), |leave| self.leave(leave, screen))?;
            }
            Request::Export(path) => self.export(&path)?,
            Request::Trace => {
                let (path, mut outputs) = (self.unused_name("trace.json"), Outputs::default());
                let State { device, history, .. } = &self.state;
                outputs.stage(&path, Format::Json, |file| trace::write(file, device, history.frames()))?;
                outputs.commit()?;
                self.state.tell(format!("Wrote {}, which Perfetto opens", path.display()));
            }
            Request::Capture => {
                let mut capturer = Capturer::attached().with_context(|| {
                    format!("To capture, launch the viewer from RenderDoc or with --renderdoc. {HOW_TO_GET}")
                })?;
                let (path, mut outputs) = (self.unused_name("rdc"), Outputs::default());
                self.painter.forget_picture();
                capturer.capture(&mut outputs, &path, || self.draw(screen))?;
                outputs.commit()?;
                self.state.tell(format!("Wrote {}, which RenderDoc opens", path.display()));
            }
        }
        Ok(())
    }

    /// A name in the working folder, after the scene's.
    fn unused_name(&self, ending: &str) -> PathBuf {
        output::unused_name(Path::new(""), &self.state.document.stem(), ending)
    }
}
