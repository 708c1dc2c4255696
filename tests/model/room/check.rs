//! Holds pictures of rooms against the rays.

use glam::IVec2;

use super::{
    Rgb, Room, SIZE, SKY,
    coats::{Coat, Kind, coats},
    edges::Verdict,
    rays::{Grid, NOTHING, RAYS, Rays, pixels},
};

/// Of a channel, for rounding.
const TOLERANCE: u8 = 3;
/// Art this near behind other art, in pixels' worth of depth, may win the depth test.
const TIE: f32 = 0.1;
/// Where more lines meet, the result may be approximate. It must still be mostly line.
const EXACT_LINES: usize = 2;
const UNDECIDED: Rgb = [110; 3];

/// A pixel is one of these, or a blend of them.
struct Choices {
    art: Vec<Rgb>,
    coats: Vec<Coat>,
}

impl Choices {
    fn colors(&self) -> impl Iterator<Item = Rgb> {
        self.art.iter().copied().chain(self.coats.iter().map(|coat| coat.color))
    }

    fn decided(&self) -> Option<Rgb> {
        self.colors().next().filter(|&first| self.colors().all(|color| color == first))
    }

    fn allows(&self, found: Rgb) -> bool {
        if self.art.is_empty() && self.coats.len() > EXACT_LINES {
            return found[0] >= 128;
        }
        (0..3).all(|channel| {
            self.colors().any(|color| color[channel].saturating_sub(TOLERANCE) <= found[channel])
                && self.colors().any(|color| color[channel].saturating_add(TOLERANCE) >= found[channel])
        })
    }
}

pub struct Expected(Grid<Choices>);

impl Expected {
    pub fn new(room: &Room, multisampled: bool) -> Self {
        let rays = Rays::cast(room, multisampled);
        let with_art: Vec<_> = (0..room.things.len()).filter(|&it| room.things[it].character.art).collect();
        let coats = coats(room, &rays);
        Self(Grid::from_fn(|pixel| {
            // A leaf is cut out once for all of a pixel's samples, so what covers only some rays may hide none.
            let fills = |&thing: &usize| !rays.nearest(&[thing], pixel).contains(&NOTHING);
            let filling: Vec<_> = with_art.iter().copied().filter(fills).collect();
            let (all, front) = (&coats[pixel], rays.nearest(&filling, pixel));
            let shows = |&thing: &usize| {
                let own = rays.nearest(&[thing], pixel);
                (0..RAYS).any(|ray| {
                    own[ray] < NOTHING && own[ray] <= front[ray] + TIE * room.camera.pixel_size(front[ray])
                })
            };
            let art = with_art.iter().copied().filter(shows).map(Room::art_color);
            let is_painted = all.iter().any(|coat| coat.verdict == Verdict::Yes);
            Choices {
                art: if is_painted {
                    Vec::new()
                } else {
                    art.chain(front.contains(&NOTHING).then_some(SKY)).collect()
                },
                coats: all
                    .iter()
                    .filter(|coat| !all.iter().any(|other| other.hides(coat)))
                    .copied()
                    .collect(),
            }
        }))
    }

    fn wrong(&self, picture: &[[u8; 4]]) -> Vec<IVec2> {
        pixels().filter(|&pixel| !self.0[pixel].allows(at(picture, pixel))).collect()
    }

    /// The picture, the reference, and the picture dimmed but for its wrong pixels.
    fn save(&self, case: &str, picture: &[[u8; 4]]) -> String {
        let width = SIZE.x as i32;
        save_enlarged(case, [SIZE.x * 3, SIZE.y], |x, y| {
            let pixel = IVec2::new(x as i32 % width, y as i32);
            let (found, choices) = (at(picture, pixel), &self.0[pixel]);
            match x / SIZE.x {
                0 => found,
                1 => choices.decided().unwrap_or(UNDECIDED),
                _ if choices.allows(found) => found.map(|channel| channel / 4),
                _ => [255; 3],
            }
        })
    }
}

fn at(picture: &[[u8; 4]], pixel: IVec2) -> Rgb {
    let [red, green, blue, _] = picture[(pixel.y * SIZE.x as i32 + pixel.x) as usize];
    [red, green, blue]
}

/// Returns the file's path.
pub fn save_enlarged(case: &str, [width, height]: [u32; 2], color: impl Fn(u32, u32) -> Rgb) -> String {
    const ZOOM: u32 = 3;
    let name = case.replace(|letter: char| !letter.is_alphanumeric(), "-");
    let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
    let enlarged =
        image::RgbImage::from_fn(width * ZOOM, height * ZOOM, |x, y| color(x / ZOOM, y / ZOOM).into());
    enlarged.save(&path).unwrap();
    path
}

/// What a run of pictures showed, so that one failure does not hide the rest.
#[derive(Default)]
pub struct Findings {
    faults: Vec<String>,
    /// Pixels that a line may cover: all, those where one must, and those where the picture has one.
    line: usize,
    decided: usize,
    found: usize,
    /// Pixels that must be a line, an inner line, a hidden line and a hidden fill.
    kinds: [usize; 4],
}

impl Findings {
    /// Checks every pixel. Then proves the check: `bare`, the same room without lines, must fail it.
    pub fn hold(&mut self, case: &str, expected: &Expected, picture: &[[u8; 4]], bare: &[[u8; 4]]) {
        let decided_before = self.decided;
        for pixel in pixels() {
            let choices = &expected.0[pixel];
            if choices.coats.iter().any(|coat| coat.is_core) {
                self.line += 1;
                self.decided += usize::from(choices.art.is_empty());
                self.found += usize::from(at(picture, pixel)[0] >= 128);
            }
            if choices.decided().is_some() {
                choices.coats.iter().for_each(|coat| self.kinds[coat.kind as usize] += 1);
            }
        }
        let wrong = expected.wrong(picture);
        if let Some(&pixel) = wrong.first() {
            let choices = &expected.0[pixel];
            let coats: Vec<_> =
                choices.coats.iter().map(|coat| (coat.verdict, coat.kind, coat.color)).collect();
            self.faults.push(format!(
                "{case}: {} wrong pixels in {}; {pixel} is {:?}, and may be art {:?} or {coats:?}",
                wrong.len(),
                expected.save(case, picture),
                at(picture, pixel),
                choices.art,
            ));
        }
        let missed = expected.wrong(bare);
        if missed.len() != self.decided - decided_before {
            let stray: Vec<_> = missed.into_iter().filter(|&it| !expected.0[it].art.is_empty()).collect();
            let path = expected.save(&format!("{case} bare"), bare);
            self.faults.push(format!(
                "{case}: without lines, just the lines must be wrong; see {stray:?} in {path}"
            ));
        }
    }

    #[track_caller]
    pub fn assert_right(self, what: &str) -> Self {
        let [decided, found] =
            [self.decided, self.found].map(|count| 100.0 * count as f32 / self.line as f32);
        println!(
            "{what}: of {} pixels that may be line, {decided:.1}% must be and {found:.1}% are",
            self.line
        );
        assert!(self.faults.is_empty(), "{what}:\n{}", self.faults.join("\n"));
        assert!(decided > 50.0, "{what}: the reference leaves most of the line undecided");
        self
    }

    #[track_caller]
    pub fn assert_saw_inner_lines(&self) {
        assert!(self.kinds[Kind::Inner as usize] >= 40, "too few pixels of each kind: {:?}", self.kinds);
    }

    #[track_caller]
    pub fn assert_saw_x_ray(&self) {
        let least = self.kinds[Kind::HiddenLine as usize].min(self.kinds[Kind::HiddenFill as usize]);
        assert!(least >= 40, "too few pixels of each kind: {:?}", self.kinds);
    }
}
