//! A scene's textures. While the file is read they are only ordered, from their pictures' headers, so that a scene
//! past the limit takes no memory. Then each picture is decoded in turn, and let go once it is cut up.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    library::Library,
    value::{Blame, Value},
};
use crate::{
    Wrap,
    scene::{
        atlas::Cut,
        content::Texture,
        error::{Error, Result},
        limits::FILE_BYTES,
        origin::Source,
        picture::{Header, Picture, PictureFile, area},
    },
};

/// A texture, by what it is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub image: PathBuf,
    /// Which frame of an animation.
    pub moment: usize,
    pub cut: Option<Cut>,
    pub premultiplied: bool,
    pub opaque: bool,
    /// A masked part's, of 255.
    pub cutoff: Option<u8>,
}

/// A mesh's alpha as a texture.
pub(super) struct Mask {
    pub mesh: usize,
    pub texture: Option<usize>,
    pub wrap: [Wrap; 2],
}

struct Original {
    header: Rc<Header>,
    /// A bare picture has no key to blame.
    blame: Option<Blame>,
    is_cut: bool,
    /// The textures to make of each frame.
    orders: BTreeMap<usize, Vec<(usize, Recipe)>>,
}

#[derive(Default)]
pub(super) struct Orders {
    originals: BTreeMap<PathBuf, Original>,
    indices: HashMap<Recipe, usize>,
    masks: Vec<(usize, Mask)>,
}

impl Library {
    /// `file` is the key that names the picture.
    pub fn header(&mut self, path: &Path, file: Option<Value>) -> Result<Rc<Header>> {
        if let Some(original) = self.orders.originals.get(path) {
            return Ok(original.header.clone());
        }
        let header = self.files.bytes(path, FILE_BYTES).and_then(|bytes| {
            let header = PictureFile::new(path, &bytes).map(|file| file.header);
            header
                .and_then(|header| header.check_frames().map(|()| header))
                .map_err(|error| error.in_file(path))
        });
        let header = Rc::new(if let Some(file) = file { file.blame(header)? } else { header? });
        header.warnings.iter().for_each(|warning| self.warn(path, warning));
        let (blame, orders) = (file.map(Value::blame_later), BTreeMap::new());
        self.orders
            .originals
            .insert(path.into(), Original { header: header.clone(), blame, is_cut: false, orders });
        Ok(header)
    }

    fn order(&mut self, size: [u32; 2], premultiplied: bool, blamed: Value) -> Result<usize> {
        self.budgets.texels.spend(blamed, area(size))?;
        self.textures.push(Texture { size, picture: None, premultiplied, cutoff: None });
        Ok(self.textures.len() - 1)
    }

    /// `file` takes the blame for a bad image, and `selection` for a bad cut.
    pub fn texture(&mut self, mut recipe: Recipe, file: Value, selection: Value) -> Result<usize> {
        let whole = self.header(&recipe.image, Some(file))?.size;
        recipe.cut = recipe.cut.filter(|cut| *cut != Cut::region([0, 0, whole[0], whole[1]]));
        if let Some(&index) = self.orders.indices.get(&recipe) {
            return Ok(index);
        }
        if let Some(cut) = &recipe.cut {
            let holder = file.path()?;
            selection.blame(cut.check(whole).map_err(|error| error.in_file(&holder)))?;
        }
        let index = self.order(
            recipe.cut.as_ref().map_or(whole, |cut| cut.untrimmed),
            recipe.premultiplied,
            selection,
        )?;
        self.textures[index].cutoff = recipe.cutoff.map(|cutoff| f32::from(cutoff) / 255.0);
        if let Some(original) = self.orders.originals.get_mut(&recipe.image) {
            if recipe.cut.is_some() && !std::mem::replace(&mut original.is_cut, true) {
                self.budgets.texels.spend(file, area(whole))?;
            }
            original.orders.entry(recipe.moment).or_default().push((index, recipe.clone()));
        }
        self.orders.indices.insert(recipe, index);
        Ok(index)
    }

    pub fn mask(&mut self, mask: Mask, size: [u32; 2], blamed: Value) -> Result<usize> {
        let index = self.order(size, false, blamed)?;
        self.orders.masks.push((index, mask));
        Ok(index)
    }

    fn cut_up(&mut self, path: &Path, original: &Original) -> Result<()> {
        let Some((last, _)) = original.orders.last_key_value() else { return Ok(()) };
        let bytes = self.files.read(path, FILE_BYTES).map_err(Error::new)?;
        let file = PictureFile::new(path, &bytes)?;
        if (file.header.size, file.header.frames()) != (original.header.size, original.header.frames()) {
            return Err(Error::new("it changed while it was read"));
        }
        file.play(0..file.header.frames().min(last + 1))?.enumerate().try_for_each(|(moment, whole)| {
            let whole = whole?;
            for (index, recipe) in original.orders.get(&moment).into_iter().flatten() {
                let mut picture =
                    recipe.cut.as_ref().map_or(whole.clone(), |cut| Picture::new(cut.restore(&whole.image)));
                if recipe.opaque {
                    picture.make_opaque();
                }
                self.textures[*index].picture = Some(picture);
            }
            Ok(())
        })
    }

    /// Gives every texture its picture. `sources` are the scene's files.
    pub fn decode_textures(&mut self, sources: &[&Source]) -> Result<()> {
        let Orders { originals, masks, .. } = std::mem::take(&mut self.orders);
        for (path, original) in originals {
            self.cut_up(&path, &original).map_err(|error| match original.blame {
                Some(blame) => blame.error(sources, error.in_file(&path)),
                None => error.in_file(&path),
            })?;
        }
        for (index, Mask { mesh, texture, wrap }) in masks {
            let picture = texture.and_then(|texture| self.textures[texture].picture.as_ref());
            let alpha = self.meshes[mesh].bake_alpha(
                picture.map(|picture| &*picture.image),
                wrap,
                self.textures[index].size,
            );
            self.textures[index].picture = Some(Picture::new(alpha));
        }
        Ok(())
    }
}
