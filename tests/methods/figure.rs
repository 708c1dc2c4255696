//! Scenes that both the GPU and the reference can draw, and the drawing of them on the GPU.

use std::{
    collections::HashMap,
    rc::Rc,
    sync::{LazyLock, Mutex, PoisonError},
};

use ash_outline::{
    Blend, Character, Color, DrawList, Filter, Method, Outline, Part, TextureData,
    standalone::{Gpu, GpuOptions, Offscreen, Screenshot, Settings},
};
use glam::{Affine2, Vec2};

use crate::art::{Art, BLACK, Rgba, blob, with_margin};

#[derive(Clone)]
pub struct Sprite {
    pub art: Rc<Art>,
    pub place: Affine2,
    pub z: f32,
    pub tint: Color,
    pub blend: Blend,
    pub filter: Filter,
    pub region: Option<[u32; 4]>,
    pub outlined: bool,
}

/// With its top left at (x, y).
pub fn sprite(art: &Rc<Art>, x: f32, y: f32) -> Sprite {
    Sprite {
        art: Rc::clone(art),
        place: Affine2::from_translation(Vec2::new(x, y)),
        z: 0.0,
        tint: Color::WHITE,
        blend: Blend::Alpha,
        filter: Filter::Linear,
        region: None,
        outlined: true,
    }
}

impl Sprite {
    pub fn at_z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    pub fn blended(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    pub fn scaled(self, x: f32, y: f32) -> Self {
        Self { place: self.place * Affine2::from_scale(Vec2::new(x, y)), ..self }
    }

    pub fn turned(self, radians: f32) -> Self {
        Self { place: self.place * Affine2::from_angle(radians), ..self }
    }

    pub fn alone(self, outline: Outline) -> Figure {
        figure(outline, [self])
    }

    pub fn scenery(self) -> Figure {
        Figure { character: Character::scenery(), stacked: Vec::new(), sprites: vec![self] }
    }

    pub fn matrix(&self) -> [[f32; 4]; 4] {
        let [a, b, c, d, x, y] = self.place.to_cols_array();
        [[a, b, 0.0, 0.0], [c, d, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [x, y, self.z, 1.0]]
    }
}

#[derive(Clone)]
pub struct Figure {
    pub character: Character,
    /// Lines behind the character's own.
    pub stacked: Vec<Outline>,
    pub sprites: Vec<Sprite>,
}

impl Figure {
    /// From front to back.
    pub fn lines(&self) -> impl Iterator<Item = Outline> {
        self.character.outline.iter().chain(&self.stacked).copied()
    }

    pub fn without_art(self) -> Self {
        with(self, |figure| figure.character.art = false)
    }

    pub fn faded(self, opacity: f32) -> Self {
        with(self, |figure| figure.character.opacity = opacity)
    }
}

pub fn figure(outline: Outline, sprites: impl Into<Vec<Sprite>>) -> Figure {
    Figure { character: Character::outlined(outline), stacked: Vec::new(), sprites: sprites.into() }
}

pub fn stencil(width: f32, color: Rgba) -> Outline {
    Outline::stencil(width, Color::srgb8(color))
}

pub fn distance(width: f32, color: Rgba) -> Outline {
    Outline::distance(width, Color::srgb8(color))
}

/// Changes some fields of a struct that cannot be built by its fields.
pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

pub fn canvas(size: [u32; 2], background: Rgba) -> Settings {
    with(Settings::new(size), |settings| settings.background = Color::srgb8(background))
}

/// Characters of overlapping, turned and mirrored parts, among scenery, with many ties in z.
pub fn random_figures(
    random: &mut fastrand::Rng,
    size: [u32; 2],
    line: fn(f32, Rgba) -> Outline,
) -> Vec<Figure> {
    // The reference has no rule for where a half-covered texel at a quad's side ends. Another test holds that.
    let margin = u32::from(line(1.0, BLACK).method == Method::Distance);
    let figures = (0..5).map(|index| {
        let centre = Vec2::new(random.f32() * size[0] as f32, random.f32() * size[1] as f32) * 0.9 - 10.0;
        let z = random.i32(-1..2) as f32 * 3.0;
        let sprites = (0..random.usize(1..4)).map(|_| {
            let [x, y] = (centre + Vec2::new(random.f32(), random.f32()) * 24.0).into();
            let mirror = if random.bool() { -1.0 } else { 1.0 };
            let placed = sprite(&with_margin(&blob(random), margin), x, y)
                .turned(random.f32() * 6.3)
                .at_z(z + random.i32(0..2) as f32);
            placed.scaled((1.0 + random.f32() * 0.6) * mirror, 1.0 + random.f32() * 0.6)
        });
        let sprites = sprites.collect();
        let outline = line(1.0 + random.f32() * 11.0, [random.u8(..), random.u8(..), random.u8(..), 255]);
        Figure {
            character: if index == 2 { Character::scenery() } else { Character::outlined(outline) },
            stacked: Vec::new(),
            sprites,
        }
    });
    figures.collect()
}

/// The tests take turns with one renderer, since building pipelines is slow on a software driver.
pub fn on_gpu<T>(work: impl FnOnce(&mut Offscreen) -> T) -> T {
    static SHARED: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Mutex::new(Offscreen::new(&Gpu::new(&GpuOptions::validated()).unwrap()).unwrap()));
    work(&mut SHARED.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Uploads the figures' art for as long as `work` runs.
pub fn with_list<T>(figures: &[Figure], work: impl FnOnce(&mut Offscreen, &DrawList) -> T) -> T {
    on_gpu(|offscreen| {
        let (mut list, mut textures, mut added) = (DrawList::new(), HashMap::new(), Vec::new());
        for figure in figures {
            let character = list.add_character(figure.character);
            figure.stacked.iter().for_each(|&line| list.add_outline(character, line));
            for sprite in &figure.sprites {
                let texture = *textures.entry(Rc::as_ptr(&sprite.art)).or_insert_with(|| {
                    let mut data = TextureData::new(sprite.art.size, sprite.art.texels.as_flattened());
                    data.premultiplied = sprite.art.premultiplied;
                    *added.push_mut(offscreen.assets().add_texture(&data).unwrap())
                });
                let mut part = Part::sprite(texture);
                (part.transform, part.tint, part.blend) = (sprite.matrix(), sprite.tint, sprite.blend);
                (part.filter, part.region, part.outlined) = (sprite.filter, sprite.region, sprite.outlined);
                list.add_part(character, part);
            }
        }
        let result = work(offscreen, &list);
        added.into_iter().for_each(|texture| offscreen.assets().remove_texture(texture).unwrap());
        result
    })
}

pub fn draw(settings: &Settings, figures: &[Figure]) -> Screenshot {
    with_list(figures, |offscreen, list| offscreen.render(settings, list).unwrap())
}

/// Saves pictures side by side and enlarged, for a failure's message. Returns the file's path.
pub fn save(pictures: &[&Screenshot]) -> String {
    const ZOOM: u32 = 5;
    let ([width, height], test) = (pictures[0].size(), std::thread::current());
    let path =
        format!("{}/{}.png", env!("CARGO_TARGET_TMPDIR"), test.name().unwrap_or("wrong").replace("::", "-"));
    let enlarged = image::RgbaImage::from_fn(width * ZOOM * pictures.len() as u32, height * ZOOM, |x, y| {
        pictures[(x / ZOOM / width) as usize].pixel(x / ZOOM % width, y / ZOOM).into()
    });
    enlarged.save(&path).unwrap();
    path
}

pub fn difference(a: Rgba, b: Rgba) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

pub fn count(picture: &Screenshot, color: Rgba) -> usize {
    picture.pixels().iter().filter(|&&pixel| pixel == color).count()
}

/// Every pixel with its centre.
pub fn located(picture: &Screenshot) -> impl Iterator<Item = (Vec2, Rgba)> {
    let width = picture.size()[0] as usize;
    let pixels = picture.pixels().iter().enumerate();
    pixels
        .map(move |(index, &pixel)| (Vec2::new((index % width) as f32, (index / width) as f32) + 0.5, pixel))
}

#[track_caller]
pub fn assert_near(pixel: Rgba, expected: Rgba) {
    assert!(difference(pixel, expected) <= 2, "{pixel:?} should be {expected:?}");
}

#[track_caller]
pub fn assert_alike(a: &Screenshot, b: &Screenshot, tolerance: u8) {
    for ((centre, in_a), &in_b) in located(a).zip(b.pixels()) {
        assert!(
            difference(in_a, in_b) <= tolerance,
            "at {centre}: {in_a:?} and {in_b:?}; see {}",
            save(&[a, b])
        );
    }
}
