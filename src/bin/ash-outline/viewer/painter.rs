//! Draws the scene as the state asks: whole, split, or pass by pass.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use ash_outline::{
    Character, CharacterId, Color, DrawList, Encoding, Method, Outline, Pass, ShaderSource, Unit,
    ash::vk,
    scene::{LineMethod, Scene, Stage},
    standalone::{self, Frame, Gpu, Offscreen, Screenshot, Settings},
};

use super::{
    picker::Picker,
    state::{Mode, State},
    ui::theme,
    watch::Watch,
};
use crate::{input, shading};

/// In points: the least that a highlight has, and how much wider it is than a character's own line.
const HIGHLIGHT_WIDTH: f32 = 4.0;
const HIGHLIGHT_GROWTH: f32 = 1.0;
/// The most that a view takes.
const LARGEST_SCALE: f32 = 8.0;
/// A still picture is drawn again only until its timings have settled, so that a slow device stays responsive.
const MOST_REPEATS: u32 = 100;
const REPEAT_TIME: Duration = Duration::from_secs(2);

/// All that the picture depends on.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    left: Settings,
    /// What the left pane leaves of it goes to the compared method.
    width: u32,
    compared: LineMethod,
    revision: u64,
    hovered: Option<CharacterId>,
    marked: Option<usize>,
    magnifies: bool,
    pass: Option<Pass>,
}

impl Look {
    fn of(state: &State, left: Settings, width: u32) -> Self {
        Self {
            left,
            width,
            compared: state.compared,
            revision: state.revision,
            hovered: state.hovered.filter(|id| state.document.scene().character_of(*id) != state.selected),
            marked: state
                .selected
                .filter(|_| state.selected_in == state.revision && state.mode == Mode::Scene),
            magnifies: state.magnifies && state.mode != Mode::Passes,
            pass: (state.mode == Mode::Passes).then_some(state.pass),
        }
    }
}

/// What decides the pipelines that a picture needs.
#[derive(PartialEq)]
struct Setup {
    target: (Encoding, u32, u8),
    is_3d: bool,
    /// Distance, stencil and key colour.
    methods: [bool; 3],
    compared: Option<LineMethod>,
    picks: bool,
    inspects: bool,
}

impl Setup {
    fn of(state: &State) -> Self {
        let scene = state.document.scene();
        let lines = || (0..scene.character_count()).flat_map(|character| scene.outlines(character));
        let has = |method| lines().any(|line| line.method == method);
        Self {
            target: (scene.encoding(), scene.samples(), scene.stencil_reference()),
            is_3d: scene.is_3d(),
            methods: [has(Method::Distance), has(Method::Stencil), scene.key_color().is_some()],
            compared: (state.mode == Mode::Split).then_some(state.compared),
            picks: state.pointer.is_some(),
            inspects: state.mode == Mode::Passes,
        }
    }
}

pub struct Painter {
    pub offscreen: Offscreen,
    stage: Option<Stage>,
    list: DrawList,
    compared_list: DrawList,
    picker: Option<Picker>,
    /// What the state's `hovered` was found from.
    picked: Option<(Settings, u64, [u32; 2])>,
    /// The picture, how many times it has been drawn, and since when.
    drawn: Option<(Look, u32, Instant)>,
    /// Those that have been drawn, whose pipelines are built.
    setups: Vec<Setup>,
    shader_folder: Option<PathBuf>,
    /// The line function that was last compiled. `None` before the first time.
    line_function: Option<Option<PathBuf>>,
    shader_watch: Watch,
}

fn highlight(character: &mut Character, color: egui::Color32) {
    let own =
        character.outline.filter(|outline| outline.unit == Unit::Pixels).map_or(0.0, |outline| outline.width);
    let width = (own + HIGHLIGHT_GROWTH).clamp(HIGHLIGHT_WIDTH, 4.0 * HIGHLIGHT_WIDTH);
    let mut line = Outline::distance(width, Color::srgb8(color.to_array()));
    if let Some(own) = character.outline.filter(|own| own.method == line.method) {
        (line.inner, line.crease, line.borders) = (own.inner, own.crease, own.borders);
        line.inner_width = Some(width / 2.0);
    }
    character.outline = Some(line);
    character.group = None;
}

impl Painter {
    pub fn new(gpu: &Gpu, shader_folder: Option<PathBuf>) -> Result<Self> {
        Ok(Self {
            offscreen: Offscreen::new(gpu)?,
            stage: None,
            list: DrawList::new(),
            compared_list: DrawList::new(),
            picker: None,
            picked: None,
            drawn: None,
            setups: Vec::new(),
            shader_folder,
            line_function: None,
            shader_watch: Watch::default(),
        })
    }

    /// Takes a scene's art in place of the last one's, unless a trial frame shows that it cannot be drawn.
    pub fn stage(&mut self, scene: &Scene) -> Result<()> {
        let mut stage = input::upload(scene, &mut self.offscreen)?;
        self.forget_picture();
        let mut settings = input::settings(scene, 0.0);
        settings.size = [1, 1];
        let trial = self.offscreen.render_with(&settings, |frame| {
            stage.pose(scene, 0.0, &mut self.list)?;
            frame.draw(&self.list)
        });
        let unwanted = if trial.is_ok() { self.stage.replace(stage) } else { Some(stage) };
        unwanted.map_or(Ok(()), |stage| stage.remove(self.offscreen.assets()))?;
        trial?;
        self.picker.as_mut().map_or(Ok(()), Picker::forget_scene)
    }

    /// Compiles again if a file was saved, or the line function is another one. A failure keeps the pipelines.
    pub fn follow_shaders(&mut self, line_function: Option<&Path>) -> Option<Result<()>> {
        let is_same = self.line_function.as_ref().is_some_and(|last| last.as_deref() == line_function);
        if !self.shader_watch.has_changed() && is_same {
            return None;
        }
        let is_first = self.line_function.replace(line_function.map(PathBuf::from)).is_none();
        let folder = self.shader_folder.as_deref();
        if is_first && line_function.is_none() && folder.is_none() {
            return None;
        }
        let ours =
            folder.into_iter().flat_map(|folder| ShaderSource::file_names().map(|name| folder.join(name)));
        self.shader_watch.follow(ours.chain(line_function.map(PathBuf::from)));
        Some(
            shading::compile(line_function, folder)
                .and_then(|shaders| Ok(self.offscreen.set_shaders(&shaders)?)),
        )
    }

    /// Whether the next picture is the first of its kind, and may take the driver a while. It says so once.
    pub fn starts_building(&mut self, state: &State) -> bool {
        let setup = Setup::of(state);
        let is_new = !self.setups.contains(&setup);
        self.setups.extend(is_new.then_some(setup));
        is_new
    }

    /// What the renderer refuses is shown, since the user can take it back. Other failures end the viewer.
    pub fn draw(&mut self, state: &mut State, extent: vk::Extent2D) -> Result<()> {
        let failure = self.try_draw(state, [extent.width, extent.height]).err();
        let is_fatal = |error: &anyhow::Error| {
            error.downcast_ref().is_some_and(|error| !matches!(error, standalone::Error::Renderer(_)))
        };
        match failure {
            Some(error) if is_fatal(&error) => return Err(error),
            failure => state.problems.drawing.report(failure.as_ref()),
        }
        Ok(())
    }

    fn try_draw(&mut self, state: &mut State, size: [u32; 2]) -> Result<()> {
        let left_width = if state.mode == Mode::Split { size[0].div_ceil(2) } else { size[0] };
        let scale = state.canvas.pixels_per_point.min(LARGEST_SCALE);
        let left =
            state.camera.settings(state.document.scene(), state.seconds, [left_width, size[1]], scale)?;
        self.pick(state, &left)?;

        let look = Look::of(state, left, size[0]);
        let (_, repeats, since) = match &mut self.drawn {
            Some(drawn) if drawn.0 == look => drawn,
            other => other.insert((look, 0, Instant::now())),
        };
        if *repeats >= 2 && (*repeats >= MOST_REPEATS || since.elapsed() > REPEAT_TIME) {
            return Ok(());
        }
        *repeats += 1;
        let is_new = *repeats == 1;
        self.paint(state, &look, is_new).inspect_err(|_| self.drawn = None)?;
        state.outdated = true;
        Ok(())
    }

    /// Makes the next frame draw the scene, even if it has not changed.
    pub fn forget_picture(&mut self) {
        self.drawn = None;
    }

    /// The last picture again, without its highlights.
    pub fn plain_picture(&mut self, state: &mut State) -> Result<Screenshot> {
        let (look, ..) = self.drawn.take().context("there is no picture while the scene cannot be drawn")?;
        self.paint(state, &Look { hovered: None, marked: None, magnifies: true, pass: None, ..look }, true)?;
        state.outdated = true;
        state.picture.take().context("there is no scene")
    }

    fn paint(&mut self, state: &mut State, look: &Look, is_new: bool) -> Result<()> {
        let (scene, Some(stage)) = (state.document.scene(), &mut self.stage) else { return Ok(()) };
        let (left, [left_width, height]) = (look.left, look.left.size);
        stage.pose_from(scene, left.time, state.camera.navigation(), &mut self.list)?;
        for (character, index) in self.list.characters_mut().iter_mut().zip(0..) {
            let id = CharacterId::from_index(index);
            if look.marked.is_some() && scene.character_of(id) == look.marked {
                highlight(character, theme::ACCENT);
            } else if look.hovered == Some(id) {
                highlight(character, theme::HOVER);
            }
        }
        let mut right = None;
        if left_width < look.width {
            let mut compared = scene.clone();
            compared.override_outlines(Some(look.compared), None, None)?;
            stage.pose_from(&compared, left.time, state.camera.navigation(), &mut self.compared_list)?;
            right = Some(state.camera.settings(
                &compared,
                left.time,
                [look.width - left_width, height],
                left.scale,
            )?);
        }

        let record = |frame: &mut Frame| {
            let pane = |x: u32, width| vk::Rect2D {
                offset: vk::Offset2D { x: x as i32, y: 0 },
                extent: vk::Extent2D { width, height },
            };
            frame.draw_in(pane(0, left_width), &left, &self.list)?;
            right.map_or(Ok(()), |right| {
                frame.draw_in(pane(left_width, right.size[0]), &right, &self.compared_list)
            })
        };
        let mut whole = left;
        whole.size = [look.width, height];
        if look.magnifies {
            state.picture = Some(self.offscreen.render_with(&whole, record)?);
        } else {
            self.offscreen.draw_with(&whole, record)?;
        }
        state.history.collect(&self.offscreen);
        // Where no frame is sure to follow, this one's timings have to be waited for.
        if !is_new || look.pass.is_some() {
            self.offscreen.wait()?;
            state.history.collect(&self.offscreen);
        }
        if let Some(pass) = look.pass.filter(|_| is_new) {
            state.snapshot = Some(self.offscreen.inspect(&whole, &self.list, pass)?);
        }
        Ok(())
    }

    fn pick(&mut self, state: &mut State, settings: &Settings) -> Result<()> {
        let Some((pixel, clicked)) = state.pointer else {
            (state.hovered, self.picked) = (None, None);
            return Ok(());
        };
        let (scene, question) = (state.document.scene(), (*settings, state.revision, pixel));
        if self.picked.replace(question) != Some(question) {
            let picker = self.picker.take().map_or_else(|| Picker::new(self.offscreen.gpu()), Ok)?;
            state.hovered = self.picker.insert(picker).pick(scene, settings, pixel)?;
            state.outdated = true;
        }
        if clicked {
            let found = state.hovered.and_then(|id| scene.character_of(id));
            state.selected = found.filter(|_| found != state.selected);
            (state.selected_in, state.outdated) = (state.revision, true);
        }
        Ok(())
    }
}
