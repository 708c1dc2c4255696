//! What a round's lines ask of the search.

use super::records::{LineRecord, line_flag as flag};

/// The cheapest kernel that can find them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Search {
    /// Flat lines whose ids are their order, and that need no tail.
    ById,
    /// By depth, for one layer of solids with plain lines.
    Plain,
    Full,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    /// The round's lines, with one more for each hidden colour. No pixel can have more.
    pub line_count: usize,
    /// The farthest that any of them reaches from a silhouette, in pixels.
    pub spread: u32,
    /// The flags that any line has, and those that any lacks.
    any: u32,
    any_lacks: u32,
    pub effects: bool,
    /// Whether any line needs the pieces of its silhouette, and whether for their colours or their widths.
    pub pieces: bool,
    pub looks: bool,
    pub fades: bool,
    pub xray: bool,
    is_moved: bool,
    translucency: bool,
    /// Whether the order of ids is not enough, for any other reason.
    pub unordered: bool,
    pub layer_count: usize,
}

impl Needs {
    pub(super) fn include(&mut self, line: &LineRecord) {
        let hidden_alpha = line.hidden_color[3];
        self.line_count += usize::from(line.spread > 0) + usize::from(line.has_xray());
        self.spread = self.spread.max(line.spread);
        self.any |= line.flags;
        self.any_lacks |= !line.flags;
        self.xray |= line.has_xray();
        self.pieces |= line.needs_pieces();
        self.looks |= line.has_looks();
        self.fades |= line.opacity < 1.0;
        self.effects |= line.effect != 0;
        self.is_moved |= line.offset != [0; 2] || line.z_bias != 0.0;
        self.translucency |=
            !line.is_opaque() && line.color[3] > 0.0 || hidden_alpha > 0.0 && hidden_alpha < 1.0;
    }

    pub fn has_any(&self, flags: u32) -> bool {
        self.any & flags != 0
    }

    /// Whether more lines can show on a pixel than the k-buffer's two slots hold.
    pub fn tail(&self) -> bool {
        self.translucency && self.line_count > 2
    }

    /// Whether the kernels need their variants for it.
    pub fn line_art(&self) -> bool {
        self.pieces || self.has_any(flag::INNER)
    }

    pub fn search(&self) -> Search {
        let all_have = |flags: u32| self.any_lacks & flags == 0;
        if self.xray || self.fades || self.tail() {
            Search::Full
        } else if !self.has_any(flag::SHAPE_FOLLOWED) {
            let is_ordered = all_have(flag::SHAPE_HIDES | flag::SHAPE_CASTS_COVERED) && !self.unordered;
            if is_ordered && !self.effects && !self.line_art() { Search::ById } else { Search::Full }
        } else {
            let is_plain = !self.is_moved
                && !self.has_any(flag::SHAPE_CASTS_COVERED | flag::SHAPE_PLANAR)
                && (self.line_art() || !self.has_any(flag::SCALES));
            if is_plain && all_have(flag::SHAPE_FOLLOWED) && self.layer_count == 1 {
                Search::Plain
            } else {
                Search::Full
            }
        }
    }
}
