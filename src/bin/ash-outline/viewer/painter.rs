//! Draws the scene as the state asks: whole, split, or pass by pass.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ash_outline::{
    Character, CharacterId, Color, DrawList, Outline, Pass, ShaderSource, Unit,
    ash::vk,
    scene::{Scene, Stage},
    standalone::{self, Frame, Gpu, Offscreen, Settings},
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

pub struct Painter {
    pub offscreen: Offscreen,
    stage: Option<Stage>,
    list: DrawList,
    compared_list: DrawList,
    picker: Option<Picker>,
    /// What the state's `hovered` and `snapshot` were made from, so that a still picture repeats neither.
    picked: Option<(Settings, u64, [u32; 2])>,
    inspected: Option<(Settings, u64, Pass)>,
    shader_folder: Option<PathBuf>,
    /// The line function that was last compiled. `None` before the first time.
    line_function: Option<Option<PathBuf>>,
    shader_watch: Watch,
}

fn highlight(character: &mut Character, color: egui::Color32) {
    let own =
        character.outline.filter(|outline| outline.unit == Unit::Pixels).map_or(0.0, |outline| outline.width);
    let width = (own + HIGHLIGHT_GROWTH).clamp(HIGHLIGHT_WIDTH, 4.0 * HIGHLIGHT_WIDTH);
    character.outline = Some(Outline::distance(width, Color::srgb8(color.to_array())));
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
            inspected: None,
            shader_folder,
            line_function: None,
            shader_watch: Watch::default(),
        })
    }

    /// Takes a scene's art in place of the last one's, unless a trial frame shows that it cannot be drawn.
    pub fn stage(&mut self, scene: &Scene) -> Result<()> {
        let mut stage = scene.upload(self.offscreen.assets())?;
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
                .and_then(|shaders| Ok(self.offscreen.renderer().set_shaders(&shaders)?)),
        )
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

    fn try_draw(&mut self, state: &mut State, [width, height]: [u32; 2]) -> Result<()> {
        let is_split = state.mode == Mode::Split && width > 1;
        let scale = state.canvas.pixels_per_point.min(8.0);
        let left_width = if is_split { width / 2 } else { width };
        let left =
            state.camera.settings(&state.document.scene, state.seconds, [left_width, height], scale)?;
        self.pick(state, &left)?;

        let (scene, Some(stage)) = (&state.document.scene, &mut self.stage) else { return Ok(()) };
        stage.pose(scene, state.seconds, &mut self.list)?;
        let marked =
            state.selected.filter(|_| state.selected_in == state.revision && state.mode == Mode::Scene);
        for (character, index) in self.list.characters_mut().iter_mut().zip(0..) {
            let id = CharacterId::from_index(index);
            let is_selected = || state.selected.is_some() && scene.character_of(id) == state.selected;
            if marked.is_some() && is_selected() {
                highlight(character, theme::ACCENT);
            } else if state.hovered == Some(id) && !is_selected() {
                highlight(character, theme::HOVER);
            }
        }
        let mut right = None;
        if is_split {
            let mut compared = scene.clone();
            compared.override_outlines(Some(state.compared), None, None)?;
            stage.pose(&compared, state.seconds, &mut self.compared_list)?;
            right =
                Some(state.camera.settings(&compared, state.seconds, [width - left_width, height], scale)?);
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
        whole.size = [width, height];
        if state.magnifies && state.mode != Mode::Passes {
            let picture = Some(self.offscreen.render_with(&whole, record)?);
            state.outdated |= picture != state.picture;
            state.picture = picture;
        } else {
            self.offscreen.draw_with(&whole, record)?;
        }
        state.history.collect(&self.offscreen);
        self.inspect(state, &whole)
    }

    fn pick(&mut self, state: &mut State, settings: &Settings) -> Result<()> {
        let Some((pixel, clicked)) = state.pointer else {
            (state.hovered, self.picked) = (None, None);
            return Ok(());
        };
        let (scene, question) = (&state.document.scene, (*settings, state.revision, pixel));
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

    fn inspect(&mut self, state: &mut State, settings: &Settings) -> Result<()> {
        let question = (state.mode == Mode::Passes).then_some((*settings, state.revision, state.pass));
        if std::mem::replace(&mut self.inspected, question) == question || question.is_none() {
            return Ok(());
        }
        // The inspected frame's own timings include its reads, so only those before it are kept.
        self.offscreen.wait()?;
        state.history.collect(&self.offscreen);
        state.snapshot = Some(self.offscreen.inspect(settings, &self.list, state.pass)?);
        state.outdated = true;
        Ok(())
    }
}
