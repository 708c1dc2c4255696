//! Finds the character whose art covers a pixel, by drawing that one pixel with a colour for each.

use anyhow::Result;
use ash_outline::{
    Blend, Character, CharacterId, Color, DrawList, Encoding, Occlusion, Outline, Part, Side,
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
    list: DrawList,
}

/// A line that lies on all of a character's visible art.
fn paint(character: usize) -> Character {
    let mut outline = Outline::distance(1.0, Color::hex(character as u32 + 1));
    (outline.side, outline.fill, outline.antialias) = (Side::Inside, true, false);
    outline.occlusion = Occlusion::Source;
    Character::outlined(outline)
}

/// Masked parts write depth, so the nearest wins pixel by pixel. Black ones leave the number 0.
fn solid(part: &Part) -> Option<Part> {
    let mut solid = *part;
    solid.blend = match part.blend {
        _ if part.clip.is_some() => return None,
        Blend::Alpha => Blend::Masked(CUTOFF),
        Blend::Opaque | Blend::Masked(_) => part.blend,
        _ => return None,
    };
    solid.tint = Color::BLACK.with_alpha(part.tint.alpha());
    solid.outlined = true;
    Some(solid)
}

fn one_pixel(whole: &Settings, pixel: [u32; 2]) -> Settings {
    let [size, pixel] = [whole.size, pixel].map(|pair| Vec2::from(pair.map(|value| value as f32)));
    let crop =
        Mat4::from_translation((size - 2.0 * pixel - 1.0).extend(0.0)) * Mat4::from_scale(size.extend(1.0));
    let mut settings = Settings::new([1, 1]);
    settings.encoding = Encoding::Gamma;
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

    pub fn pick(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        pixel: [u32; 2],
    ) -> Result<Option<CharacterId>> {
        let stage = self.stage.take().map_or_else(|| scene.upload(self.offscreen.assets()), Ok)?;
        self.stage.insert(stage).pose(scene, settings.time, &mut self.posed)?;

        // The copy brings the posed vertices and the skins. Its own characters give way to painted ones.
        self.list.clone_from(&self.posed);
        let count = self.list.characters_mut().len();
        for index in 0..count {
            let opacity = std::mem::take(&mut self.list.characters_mut()[index].opacity);
            let mut painted = paint(index);
            painted.opacity = opacity.ceil();
            self.list.add_character(painted);
        }
        for (character, part) in self.posed.parts() {
            if let Some(part) = solid(part) {
                self.list.add_part(CharacterId::from_index(count as u32 + character.index()), part);
            }
        }
        let [red, green, blue, _] =
            self.offscreen.render(&one_pixel(settings, pixel), &self.list)?.pixel(0, 0);
        let index = u32::from_be_bytes([0, red, green, blue]).checked_sub(1);
        Ok(index.filter(|index| (*index as usize) < count).map(CharacterId::from_index))
    }
}
