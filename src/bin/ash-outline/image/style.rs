//! The flags that say what line a picture gets.

use anyhow::{Result, ensure};
use ash_outline::{
    Color, Corners, Filter, KeyColor, Outline, Side, Unit, limits::LINE_WIDTH, scene::LineMethod,
};

use crate::options::{LineFlags, number};

/// Pixels past a line's reach that may still shape it: the edge's filter, the rim and the seam.
const SLACK: u32 = 4;

#[derive(Clone, Copy, clap::ValueEnum)]
enum SideFlag {
    Outside,
    Inside,
    Center,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CornersFlag {
    Round,
    Square,
}

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    line: LineFlags,
    /// Hard lines on the pixel grid, 1 pixel wide by default
    #[arg(long)]
    pixel_art: bool,
    /// The line's shape round a corner [default: round]
    #[arg(long, ignore_case = true)]
    corners: Option<CornersFlag>,
    #[command(flatten)]
    distance: DistanceFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Styles of the distance method")]
struct DistanceFlags {
    /// Space between the art and the line
    #[arg(long, value_name = "PX", allow_negative_numbers = true, value_parser = number(0.0..=LINE_WIDTH))]
    gap: Option<f32>,
    /// The share of the width that fades out, 0 to 1: a glow
    #[arg(long, allow_negative_numbers = true, value_parser = number(0.0..=1.0))]
    softness: Option<f32>,
    /// Which side of the edge the line takes; inside and center paint on the art [default: outside]
    #[arg(long, ignore_case = true)]
    side: Option<SideFlag>,
    /// Moves the line right and down: a drop shadow
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = offset)]
    offset: Option<[f32; 2]>,
    /// The alpha from which a pixel is art [default: 0.5]
    #[arg(long, value_name = "ALPHA", allow_negative_numbers = true, value_parser = number(0.001..=1.0))]
    cutoff: Option<f32>,
    /// Backs the whole silhouette with the line's colour
    #[arg(long)]
    fill: bool,
    /// Hard pixels in place of a smooth rim
    #[arg(long)]
    no_antialias: bool,
}

fn offset(text: &str) -> Result<[f32; 2], String> {
    let (x, y) = text.split_once(',').ok_or("write it like 4,-2")?;
    let axis = number(-LINE_WIDTH..=LINE_WIDTH);
    Ok([axis(x)?, axis(y)?])
}

impl DistanceFlags {
    fn first_given(&self) -> Option<&'static str> {
        let given = [
            ("--gap", self.gap.is_some()),
            ("--softness", self.softness.is_some()),
            ("--side", self.side.is_some()),
            ("--offset", self.offset.is_some()),
            ("--cutoff", self.cutoff.is_some()),
            ("--fill", self.fill),
        ];
        given.into_iter().find_map(|(flag, given)| given.then_some(flag))
    }

    fn apply(&self, outline: &mut Outline) {
        outline.gap = self.gap.unwrap_or(outline.gap);
        outline.softness = self.softness.unwrap_or(outline.softness);
        outline.offset = self.offset.unwrap_or(outline.offset);
        outline.cutoff = self.cutoff.unwrap_or(outline.cutoff);
        outline.fill = self.fill;
        outline.antialias &= !self.no_antialias;
        outline.side = match self.side {
            None | Some(SideFlag::Outside) => Side::Outside,
            Some(SideFlag::Inside) => Side::Inside,
            Some(SideFlag::Center) => Side::Center,
        };
    }
}

/// At most one of the two kinds of line.
pub struct Style {
    pub outline: Option<Outline>,
    pub key_color: Option<KeyColor>,
    pub filter: Filter,
}

impl Flags {
    pub fn style(&self) -> Result<Style> {
        let method = self.line.method.unwrap_or(LineMethod::Distance);
        if let Some(flag) = self.distance.first_given() {
            ensure!(method == LineMethod::Distance, "{flag} needs --method distance");
        }
        let width = self.line.width.unwrap_or(if self.pixel_art { 1.0 } else { Outline::default().width });
        let color = self.line.color.unwrap_or(Color::WHITE);
        let mut outline = match method {
            LineMethod::Distance => Some(Outline::distance(width, color)),
            LineMethod::Stencil => Some(Outline::stencil(width, color)),
            _ => None,
        };
        if let Some(outline) = &mut outline {
            if self.pixel_art {
                (outline.unit, outline.antialias) = (Unit::Texels, false);
            }
            if let Some(CornersFlag::Square) = self.corners {
                outline.corners = Corners::Square;
            }
            self.distance.apply(outline);
        }
        let key_color = (method == LineMethod::KeyColor).then(|| {
            let mut key_color = KeyColor::new(None, color);
            key_color.size = width;
            key_color
        });
        Ok(Style {
            outline,
            key_color,
            filter: if self.pixel_art { Filter::Nearest } else { Filter::Linear },
        })
    }
}

impl Style {
    /// The farthest that the line gets, if `share` of its width counts.
    fn extent(&self, share: impl Fn(Side) -> f32) -> u32 {
        let of_outline = |line: Outline| {
            line.width * share(line.side) + line.gap + line.offset[0].abs().max(line.offset[1].abs())
        };
        self.outline.map(of_outline).or(self.key_color.map(|key| key.size)).unwrap_or(0.0).ceil() as u32
    }

    /// How far the line gets beyond the art.
    pub fn reach(&self) -> u32 {
        self.extent(|side| match side {
            Side::Inside => 0.0,
            Side::Center => 0.5,
            _ => 1.0,
        })
    }

    /// How far away a source pixel can change a result.
    pub fn influence(&self) -> u32 {
        self.extent(|_| 1.0) + SLACK
    }

    pub fn paints_on_art(&self) -> bool {
        self.outline.is_some_and(|outline| outline.side != Side::Outside)
    }
}
