//! The art that a scene refers to: each file loaded once, and all within the limits.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{textures::Orders, value::Value};
use crate::{
    limits::PARTS,
    scene::{
        atlas::Atlas, content::Texture, error::Result, files::Files, format::Format, limits, model::Model,
        shapes::Mesh,
    },
};

/// A running total, held against its limit before the memory is taken.
pub(super) struct Budget {
    what: &'static str,
    limit: u64,
    spent: u64,
}

impl Budget {
    fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: 0 }
    }

    pub fn spend(&mut self, value: Value, amount: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        let Self { what, limit, spent } = *self;
        if spent <= limit {
            return Ok(());
        }
        Err(value.error(format!("this makes {spent} {what} in the scene, and the limit is {limit}")))
    }
}

pub(super) struct Budgets {
    pub characters: Budget,
    pub parts: Budget,
    pub vertices: Budget,
    pub keyframes: Budget,
    pub texels: Budget,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Box,
    Sphere,
}

pub(super) struct Library {
    pub files: Files,
    pub budgets: Budgets,
    pub textures: Vec<Texture>,
    pub meshes: Vec<Mesh>,
    pub models: Vec<Model>,
    pub warnings: Vec<String>,
    pub orders: Orders,
    warned: HashSet<String>,
    atlases: HashMap<PathBuf, Rc<Atlas>>,
    pictures: HashMap<PathBuf, Rc<Atlas>>,
    model_indices: HashMap<PathBuf, usize>,
    shape_indices: HashMap<Shape, usize>,
}

impl Library {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            budgets: Budgets {
                characters: Budget::new("characters", limits::CHARACTERS as u64),
                parts: Budget::new("parts", PARTS as u64),
                vertices: Budget::new("vertices and triangles", limits::VERTICES as u64),
                keyframes: Budget::new("keyframes", limits::KEYFRAMES as u64),
                texels: Budget::new("texels", limits::TEXELS),
            },
            textures: Vec::new(),
            meshes: Vec::new(),
            models: Vec::new(),
            warnings: Vec::new(),
            orders: Orders::default(),
            warned: HashSet::new(),
            atlases: HashMap::new(),
            pictures: HashMap::new(),
            model_indices: HashMap::new(),
            shape_indices: HashMap::new(),
        }
    }

    /// Says each thing of a file once.
    pub fn warn(&mut self, file: &Path, warning: &str) {
        let warning = format!("{}: {warning}", file.display());
        if self.warned.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }

    pub fn add_model(&mut self, path: PathBuf, model: Model) -> usize {
        self.warnings.extend(model.warnings().iter().map(|warning| format!("{}: {warning}", path.display())));
        self.files.named.extend(model.files().iter().cloned());
        self.model_indices.insert(path, self.models.len());
        self.models.push(model);
        self.models.len() - 1
    }

    pub fn load_model(&mut self, path: &Path) -> Result<Model> {
        let model = Model::load(path, &mut |path| self.files.read(path, limits::FILE_BYTES));
        model.map_err(|cause| crate::scene::Error::new(cause).in_file(path))
    }

    pub fn model(&mut self, value: Value) -> Result<usize> {
        let path = value.path()?;
        if let Some(&index) = self.model_indices.get(&path) {
            return Ok(index);
        }
        let model = value.blame(self.load_model(&path))?;
        Ok(self.add_model(path, model))
    }

    pub fn atlas(&mut self, value: Value) -> Result<Rc<Atlas>> {
        let path = value.path()?;
        if let Some(atlas) = self.atlases.get(&path) {
            return Ok(atlas.clone());
        } else if self.pictures.contains_key(&path)
            || Format::of(&value.blame(self.files.head(&path))?).is_some()
        {
            let frames = self.frames_of_picture(value)?;
            let is_animation = frames.is_animation;
            return is_animation
                .then_some(frames)
                .ok_or_else(|| value.error("it is a still picture, not an atlas"));
        }
        let atlas = Rc::new(value.blame(Atlas::read(&path, &mut self.files))?);
        atlas.warnings.values().for_each(|warning| self.warn(&path, warning));
        self.atlases.insert(path, atlas.clone());
        Ok(atlas)
    }

    pub fn frames_of_picture(&mut self, value: Value) -> Result<Rc<Atlas>> {
        let path = value.path()?;
        let header = self.header(&path, Some(value))?;
        let frames =
            self.pictures.entry(path).or_insert_with_key(|path| Rc::new(Atlas::of_picture(path, &header)));
        Ok(frames.clone())
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> usize {
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }

    pub fn shape(&mut self, shape: Shape) -> usize {
        *self.shape_indices.entry(shape).or_insert_with(|| {
            self.meshes.push(if shape == Shape::Box { Mesh::unit_box() } else { Mesh::unit_sphere() });
            self.meshes.len() - 1
        })
    }
}
