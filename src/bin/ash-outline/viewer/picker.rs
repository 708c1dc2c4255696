//! Finds the character whose art covers a pixel, by one id render of that pixel.

use anyhow::Result;
use ash_outline::{
    Blend, Character, CharacterId, Color, DrawList, Encoding, Part, Shading,
    scene::{Scene, Stage},
    standalone::{Gpu, Offscreen, Settings},
};
use glam::{Mat4, Vec2};

/// What counts as art and not as glass or a shadow.
const CUTOFF: f32 = 0.5;

/// It has a renderer of its own, so that picking is in neither the timings nor the picture.
pub struct Picker {
    offscreen: Offscreen,
    stage: Option<Stage>,
    posed: DrawList,
    /// A hidden copy of `posed`, for its vertices and skins, and then the silhouettes.
    list: DrawList,
}

/// The part as an opaque shape whose colour is its character's number. Glows and shades have none.
fn silhouette(of: CharacterId, part: &Part) -> Option<Part> {
    let [red, green, blue, _] = of.index().to_le_bytes();
    let mut shape = *part;
    shape.blend = match part.blend {
        Blend::Alpha => Blend::Masked(CUTOFF),
        Blend::Opaque | Blend::Masked(_) => part.blend,
        _ => return None,
    };
    shape.tint = Color::srgb8([red, green, blue, u8::MAX]).with_alpha(part.tint.alpha());
    shape.shading = Shading::Silhouette;
    Some(shape)
}

fn one_pixel(whole: &Settings, pixel: [u32; 2]) -> Settings {
    let [size, pixel] = [whole.size, pixel].map(|pair| Vec2::from(pair.map(|value| value as f32)));
    let crop =
        Mat4::from_translation((size - 2.0 * pixel - 1.0).extend(0.0)) * Mat4::from_scale(size.extend(1.0));
    let mut settings = Settings::new([1, 1]);
    // This target stores a colour's bytes as they are.
    (settings.encoding, settings.background) = (Encoding::Gamma, Color::TRANSPARENT);
    settings.view_projection =
        whole.view_projection.map(|camera| (crop * Mat4::from_cols_array_2d(&camera)).to_cols_array_2d());
    settings
}

impl Picker {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            offscreen: Offscreen::new(gpu)?,
            stage: None,
            posed: DrawList::new(),
            list: DrawList::new(),
        })
    }

    /// The next pick is from another scene.
    pub fn forget_scene(&mut self) -> Result<()> {
        Ok(self.stage.take().map_or(Ok(()), |stage| stage.remove(self.offscreen.assets()))?)
    }

    fn list_silhouettes(&mut self) {
        self.list.clone_from(&self.posed);
        let mut twins = Vec::new();
        for owner in self.posed.characters_mut() {
            let mut twin = Character::scenery();
            twin.layer = owner.layer;
            twins.push((owner.opacity > 0.0).then(|| self.list.add_character(twin)));
        }
        self.list.characters_mut()[..twins.len()].iter_mut().for_each(|owner| owner.opacity = 0.0);
        for (owner, part) in self.posed.parts() {
            if let Some((twin, shape)) = twins[owner.index() as usize].zip(silhouette(owner, part)) {
                self.list.add_part(twin, shape);
            }
        }
    }

    pub fn pick(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        pixel: [u32; 2],
    ) -> Result<Option<CharacterId>> {
        let stage = self.stage.take().map_or_else(|| crate::input::upload(scene, &mut self.offscreen), Ok)?;
        self.stage.insert(stage).pose(scene, settings.time, &mut self.posed)?;
        self.list_silhouettes();
        let [red, green, blue, alpha] =
            self.offscreen.render(&one_pixel(settings, pixel), &self.list)?.pixel(0, 0);
        Ok((alpha == u8::MAX).then(|| CharacterId::from_index(u32::from_le_bytes([red, green, blue, 0]))))
    }
}

#[cfg(test)]
mod tests {
    use ash_outline::standalone::GpuOptions;

    use super::*;

    /// Character n is drawn in the n-th of these, so the picture itself says what is in front.
    const COLORS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 0, 255], [255, 255, 0, 255]];

    /// A cart whose two sides lie before and behind its rider, a twin at the same depth, and a turned box.
    const FLAT: &str = r##"
        [[character]]
        tint = "#f00"
        part = [{ image = "a.png", z = 5, scale = 4 }, { image = "a.png", z = -5, position = [4, 24], scale = [5, 1] }]
        [[character]]
        tint = "#0f0"
        part = [{ image = "a.png", position = [12, 12], scale = 3 }]
        [[character]]
        tint = "#000"
        part = [{ image = "a.png", position = [28, 4], scale = 2 }]
        [[character]]
        tint = "#ff0"
        lit = false
        position = [36, 36]
        z = -1
        rotation = [30, 30, 0]
        part = [{ shape = "box", size = [16, 16, 16] }]
    "##;
    /// Solids that pass through one another and through a sprite.
    const SOLID: &str = r##"
        camera = { position = [0, 2, 9], target = [0, 0, 0] }
        [[character]]
        tint = "#f00"
        lit = false
        part = [{ shape = "box", size = [4, 0.5, 4] }]
        [[character]]
        tint = "#0f0"
        lit = false
        rotation = [20, 40, 0]
        part = [{ shape = "box", size = [1.5, 4, 1.5] }]
        [[character]]
        tint = "#000"
        lit = false
        part = [{ shape = "box", size = [5, 0.8, 0.8], position = [0, 1, 0] }]
        [[character]]
        tint = "#ff0"
        lit = false
        part = [{ image = "a.png", pivot = [4, 0], scale = [0.6, 0.3] }]
    "##;

    fn open(tables: &str) -> (Scene, Picker) {
        let folder = tempfile::tempdir().unwrap();
        image::RgbaImage::from_pixel(8, 8, [255; 4].into()).save(folder.path().join("a.png")).unwrap();
        let scene =
            Scene::from_toml(&format!("size = [48, 48]\nbackground = \"#00f\"\n{tables}"), folder.path());
        (scene.unwrap(), Picker::new(&Gpu::new(&GpuOptions::validated()).unwrap()).unwrap())
    }

    #[test]
    fn the_pick_is_what_the_picture_shows() {
        for tables in [FLAT, SOLID] {
            let (scene, mut picker) = open(tables);
            let (settings, mut list) = (crate::input::settings(&scene, 0.0), DrawList::new());
            scene.upload(picker.offscreen.assets()).unwrap().pose(&scene, 0.0, &mut list).unwrap();
            let picture = picker.offscreen.render(&settings, &list).unwrap();
            let mut seen = std::collections::HashSet::new();
            for [x, y] in (0..256).map(|cell| [cell % 16 * 3 + 1, cell / 16 * 3 + 1]) {
                let color = picture.pixel(x, y);
                if (0..9).all(|near| picture.pixel(x + near % 3 - 1, y + near / 3 - 1) == color) {
                    let found = picker.pick(&scene, &settings, [x, y]).unwrap().map(|id| id.index() as usize);
                    assert_eq!(
                        found,
                        COLORS.iter().position(|known| *known == color),
                        "at {x}, {y} of {tables}"
                    );
                    seen.insert(found);
                }
            }
            assert_eq!(seen.len(), COLORS.len() + 1);
        }
    }

    #[test]
    fn an_id_of_three_bytes_comes_back_whole() {
        let crowd = "[[character]]\ninstances = { grid = [300, 240], spacing = [8, 8] }\npart = [{ image = \"a.png\" }]";
        let (mut scene, mut picker) = open(crowd);
        scene.set_size([2400, 1920]).unwrap();
        for [column, row] in [[0, 0], [255, 0], [77, 131], [299, 239]] {
            let found =
                picker.pick(&scene, &crate::input::settings(&scene, 0.0), [column * 8 + 4, row * 8 + 4]);
            assert_eq!(found.unwrap(), Some(CharacterId::from_index(row * 300 + column)));
        }
    }
}
