//! The art that a scene refers to: each file loaded once, each texture made once, all within the limits.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use image::RgbaImage;

use super::value::Value;
use crate::{
    limits::PARTS,
    scene::{
        Picture,
        atlas::{Atlas, Cut},
        content::Texture,
        error::Result,
        files::Files,
        limits,
        model::Model,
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

/// A texture, by what it is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub image: PathBuf,
    pub cut: Option<Cut>,
    pub premultiplied: bool,
    pub opaque: bool,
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
    pictures: HashMap<PathBuf, Picture>,
    atlases: HashMap<PathBuf, Rc<Atlas>>,
    texture_indices: HashMap<Recipe, usize>,
    model_indices: HashMap<PathBuf, usize>,
    shape_indices: HashMap<Shape, usize>,
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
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
            pictures: HashMap::new(),
            atlases: HashMap::new(),
            texture_indices: HashMap::new(),
            model_indices: HashMap::new(),
            shape_indices: HashMap::new(),
        }
    }

    pub fn add_picture(&mut self, path: PathBuf, picture: Picture) {
        if picture.is_animated() {
            self.warnings
                .push(format!("{}: it is animated, and only its first frame is used", path.display()));
        }
        self.pictures.insert(path, picture);
    }

    pub fn add_model(&mut self, path: PathBuf, model: Model) -> usize {
        self.warnings.extend(model.warnings().iter().map(|warning| format!("{}: {warning}", path.display())));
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
        if !self.atlases.contains_key(&path) {
            let atlas = value.blame(Atlas::read(&path, &mut self.files))?;
            self.atlases.insert(path.clone(), Rc::new(atlas));
        }
        Ok(self.atlases[&path].clone())
    }

    /// `file` takes the blame for a bad image, and `selection` for a bad cut.
    pub fn texture(&mut self, recipe: Recipe, file: Value, selection: Value) -> Result<usize> {
        if let Some(&index) = self.texture_indices.get(&recipe) {
            return Ok(index);
        }
        if !self.pictures.contains_key(&recipe.image) {
            let picture = file.blame(Picture::read(&recipe.image, &mut self.files))?;
            self.add_picture(recipe.image.clone(), picture);
            if recipe.cut.is_some() {
                self.budgets.texels.spend(file, area(self.pictures[&recipe.image].size()))?;
            }
        }
        let page = &self.pictures[&recipe.image];
        let mut picture = match recipe.cut {
            Some(cut) => {
                let holder = file.path()?;
                selection.blame(cut.check(&page.image).map_err(|error| error.in_file(&holder)))?;
                self.budgets.texels.spend(selection, area(cut.untrimmed))?;
                Picture::new(cut.restore(&page.image))
            }
            None => {
                self.budgets.texels.spend(file, area(page.size()))?;
                page.clone()
            }
        };
        if recipe.opaque {
            picture.make_opaque();
        }
        self.textures.push(Texture { picture, premultiplied: recipe.premultiplied });
        self.texture_indices.insert(recipe, self.textures.len() - 1);
        Ok(self.textures.len() - 1)
    }

    /// Adds a texture that `paint` makes, once the budget has allowed for it.
    pub fn painted(
        &mut self,
        value: Value,
        size: [u32; 2],
        paint: impl FnOnce(&Self) -> RgbaImage,
    ) -> Result<usize> {
        self.budgets.texels.spend(value, area(size))?;
        self.textures.push(Texture { picture: Picture::new(paint(self)), premultiplied: false });
        Ok(self.textures.len() - 1)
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
