//! Gives a scene's art to a renderer.

use std::sync::Arc;

use super::{
    content::Content,
    loaded::Scene,
    model::{Model, ShownTexture},
    picture::{Picture, area},
    stage::{SceneAssets, Stage},
};
use crate::{Assets, Error, Result, TextureData};

/// So many waiting texels are worth a frame of their own.
const FLUSH_TEXELS: u64 = 1 << 20;

/// A share in one of the scene's textures, which lasts until the renderer has its copy.
enum Image {
    Picture { picture: Picture, premultiplied: bool, cutoff: Option<f32> },
    OfModel(usize, ShownTexture),
}

impl Image {
    /// `None` once a renderer has taken them.
    fn all_of(content: &Content) -> Option<Vec<Self>> {
        let pictures = content.textures.iter().map(|texture| {
            Some(Self::Picture {
                picture: texture.picture.clone()?,
                premultiplied: texture.premultiplied,
                cutoff: texture.cutoff,
            })
        });
        let mut all = pictures.collect::<Option<Vec<_>>>()?;
        for (index, model) in content.models.iter().enumerate() {
            all.extend(model.shown_textures()?.into_iter().map(|texture| Self::OfModel(index, texture)));
        }
        Some(all)
    }

    /// Without the margins that the renderer leaves out, where those are known.
    fn size(&self) -> [u32; 2] {
        match self {
            Self::Picture { picture, premultiplied, .. } => TextureData {
                premultiplied: *premultiplied,
                ..TextureData::new(picture.size(), picture.rgba())
            }
            .crop()
            .size(),
            Self::OfModel(_, texture) => texture.size(),
        }
    }

    fn add(self, added: &mut SceneAssets, assets: &mut Assets) -> Result<()> {
        match self {
            Self::Picture { picture, premultiplied, cutoff } => {
                added.textures.push(assets.add_texture(&TextureData {
                    premultiplied,
                    cutoff,
                    ..TextureData::new(picture.size(), picture.rgba())
                })?);
                Ok(())
            }
            Self::OfModel(model, texture) => added.models[model].add_texture(texture, assets),
        }
    }
}

impl Scene {
    /// Copies the scene's art to a renderer. On failure, none of it stays there.
    pub fn upload(&self, assets: &mut Assets) -> Result<Stage> {
        self.stage(self.images()?, assets, |assets| assets, |_| Ok(()))
    }

    /// As [`upload`](Self::upload), for art too large to hold several times over. Each texture leaves the scene
    /// as the renderer gets it, so only a clone made before this call can be uploaded again.
    ///
    /// `assets` finds the renderer's in `host`. `flush` is called whenever much art is waiting: it should draw a
    /// frame, which may be empty, and wait for it, so that the copies on their way to the GPU are freed.
    pub fn hand_over<H, E: From<Error>>(
        &mut self,
        host: &mut H,
        assets: impl Fn(&mut H) -> &mut Assets,
        flush: impl FnMut(&mut H) -> Result<(), E>,
    ) -> Result<Stage, E> {
        let images = self.images()?;
        if let Some(content) = Arc::get_mut(&mut self.content) {
            content.textures.iter_mut().for_each(|texture| texture.picture = None);
            content.models.iter_mut().for_each(Model::let_textures_go);
        }
        assets(host).reserve_textures(&images.iter().map(Image::size).collect::<Vec<_>>());
        self.stage(images, host, assets, flush)
    }

    fn images(&self) -> Result<Vec<Image>> {
        Image::all_of(&self.content)
            .ok_or_else(|| Error::Invalid("this scene has handed over its art".into()))
    }

    fn stage<H, E: From<Error>>(
        &self,
        images: Vec<Image>,
        host: &mut H,
        assets: impl Fn(&mut H) -> &mut Assets,
        mut flush: impl FnMut(&mut H) -> Result<(), E>,
    ) -> Result<Stage, E> {
        let mut added = SceneAssets::default();
        let filled = (|| {
            for mesh in &self.content.meshes {
                added.meshes.push(assets(host).add_mesh(&mesh.vertices, &mesh.indices)?);
            }
            for model in &self.content.models {
                added.models.push(model.upload_meshes(assets(host))?);
            }
            let mut waiting = 0;
            for image in images {
                waiting += area(image.size());
                image.add(&mut added, assets(host))?;
                if waiting >= FLUSH_TEXELS {
                    waiting = 0;
                    flush(host)?;
                }
            }
            Ok(())
        })();
        match filled {
            Ok(()) => Ok(Stage::new(self.content.clone(), added)),
            Err(error) => added.remove(assets(host)).map_err(E::from).and(Err(error)),
        }
    }
}
