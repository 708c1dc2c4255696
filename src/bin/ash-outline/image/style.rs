//! The flags that say what lines a picture gets.

use anyhow::{Result, ensure};
use ash_outline::{
    Color, Filter, KeyColor, Method, Outline, Side, Unit,
    limits::{IMAGE_SIDE, STACKED_LINES},
    scene::LineMethod,
};

use super::fields::Settings;
use crate::options::LineFlags;

/// Pixels past a line's reach that may still shape it: the edge's filter, the rim and the seam.
const SLACK: u32 = 4;

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    line: LineFlags,
    /// One line of a stack, front first; repeat it. Styles of its own may follow: 7:0006:offset=5,5
    #[arg(long = "line", value_name = "WIDTH:COLOR", value_parser = Settings::of_line)]
    #[arg(allow_hyphen_values = true, conflicts_with_all = ["width", "color"])]
    stack: Vec<Settings>,
    /// Leaves the art out
    #[arg(long)]
    line_only: bool,
    /// Hard lines on the pixel grid, 1 pixel wide by default
    #[arg(long)]
    pixel_art: bool,
    /// For pixel art that was enlarged N times: puts the line on the art's own grid, and measures it in those pixels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(IMAGE_SIDE)))]
    pixel_size: Option<u32>,
    #[command(flatten)]
    every_line: Settings,
}

/// At most one of the two kinds of line.
pub struct Style {
    /// Front first.
    pub outlines: Vec<Outline>,
    pub key_color: Option<KeyColor>,
    pub filter: Filter,
    pub has_art: bool,
    /// The file's pixels along one of the art's, which are what is drawn and measured.
    pub pixel_size: u32,
}

impl Flags {
    fn check(&self, method: LineMethod) -> Result<()> {
        let count = self.stack.len();
        ensure!(count <= STACKED_LINES, "--line is given {count} times, and the limit is {STACKED_LINES}");
        if method != LineMethod::Distance {
            ensure!(count <= 1, "a second --line needs --method distance");
            let flag = self.stack.iter().chain([&self.every_line]).find_map(Settings::needing_distance);
            ensure!(flag.is_none(), "--{} needs --method distance", flag.unwrap_or_default());
        }
        let draws_meshes = matches!(method, LineMethod::Distance | LineMethod::Stencil);
        ensure!(draws_meshes || !self.line_only, "--line-only needs --method distance or stencil");
        Ok(())
    }

    pub fn style(&self) -> Result<Style> {
        let method = self.line.method.unwrap_or(LineMethod::Distance);
        self.check(method)?;
        let is_pixel_art = self.pixel_art || self.pixel_size.is_some();
        let width = self.line.width.unwrap_or(if is_pixel_art { 1.0 } else { Outline::default().width });
        let new = if method == LineMethod::Stencil { Outline::stencil } else { Outline::distance };
        let mut usual = new(width, self.line.color.unwrap_or(Color::WHITE));
        if is_pixel_art {
            (usual.unit, usual.antialias) = (Unit::Texels, false);
        }
        self.every_line.apply(&mut usual)?;
        let mut outlines = vec![usual; self.stack.len().max(1)];
        self.stack.iter().zip(&mut outlines).try_for_each(|(own, outline)| own.apply(outline))?;
        let front = outlines[0];
        ensure!(
            outlines.iter().all(|outline| [front.cutoff, usual.cutoff].contains(&outline.cutoff)),
            "a stack has one silhouette: give its cutoff with --cutoff"
        );
        let key_color = (method == LineMethod::KeyColor).then(|| {
            let mut key_color = KeyColor::new(None, front.color);
            key_color.size = front.width;
            key_color
        });
        outlines.retain(|_| matches!(method, LineMethod::Distance | LineMethod::Stencil));
        let filter = if is_pixel_art { Filter::Nearest } else { Filter::Linear };
        Ok(Style {
            outlines,
            key_color,
            filter,
            has_art: !self.line_only,
            pixel_size: self.pixel_size.unwrap_or(1),
        })
    }
}

impl Style {
    /// The farthest that any line gets, if `share` of its width counts.
    fn extent(&self, share: impl Fn(Side) -> f32) -> u32 {
        let of_outline = |line: &Outline| {
            line.width * share(line.side) + line.gap + line.offset[0].abs().max(line.offset[1].abs())
        };
        let extents = self.outlines.iter().map(of_outline).chain(self.key_color.map(|key| key.size));
        extents.fold(0.0, f32::max).ceil() as u32
    }

    /// How far the lines get beyond the art.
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
        self.outlines.iter().any(|outline| outline.side != Side::Outside)
    }

    /// The alpha that art needs for a distance line.
    pub fn cutoff(&self) -> Option<f32> {
        self.outlines.first().filter(|line| line.method == Method::Distance).map(|line| line.cutoff)
    }
}
