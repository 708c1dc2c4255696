//! Turns a draw list into what the passes need: an order, depths, line styles and batches.
//!
//! This is the CPU cost of a frame. It calls no Vulkan function, and once warm it allocates nothing.

mod bindings;
mod camera;
mod items;
mod lines;
mod order;
mod parts;
mod profile;
pub(crate) mod records;
mod sheets;
mod slabs;
mod sources;
mod stencil;
mod style;

use std::collections::HashMap;

pub(crate) use bindings::{Binding, Bindings, LentWindow};
pub(crate) use camera::Camera;
pub(crate) use items::{Batch, Finish, Items};
use lines::Round;
pub(crate) use profile::Profile;
use records::{LineRecord, PartRecord};

use crate::{Art, Assets, Color, DrawList, Encoding, Result};

/// Everything that a plan is made from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub list: &'a DrawList,
    pub assets: &'a Assets,
    pub camera: Camera,
    pub encoding: Encoding,
    pub scale: f32,
    pub art: Art,
    pub has_host_depth: bool,
    pub has_ids: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// `frameWords` in `part.glsl`.
    pub words: Vec<u32>,
    pub placement_word: u32,
    pub bindings: Bindings,
    pub stencil: Items,
    pub opaque: Items,
    /// Blended parts behind every distance line, which need not give way to any.
    pub behind_lines: Items,
    pub transparent: Items,
    /// The lines that depth can hide, then those on top of everything.
    pub rounds: [Round; 2],
    /// By id: front to back.
    pub distance_lines: Vec<LineRecord>,

    parts: Vec<parts::Placed>,
    lines: Vec<lines::Line>,
    line_of_character: Vec<u32>,
    line_of_group: HashMap<(u32, bool), u32>,
    sources: sources::Sources,
    sheets: sheets::Sheets,
    slabs: slabs::Slabs,
    layers: Vec<order::Layer>,
}

impl Plan {
    /// `records` has room for every part of the list. It is the GPU's memory, so it is written once and not read.
    ///
    /// Returns the camera to draw with, whose depth range may have grown.
    pub fn build(&mut self, inputs: &Inputs, records: &mut [PartRecord]) -> Result<Camera> {
        self.words.clear();
        self.bindings.clear();
        self.collect_lines(inputs)?;
        self.slabs.collect(inputs)?;
        self.sources.collect(inputs, &mut self.words)?;
        self.place_parts(inputs, records)?;
        self.sheets.stack(&mut self.parts, &inputs.camera, self.slabs.is_empty());
        let inputs = &Inputs { camera: self.slabs.make_room(&mut self.parts, &inputs.camera), ..*inputs };
        self.span_lines();
        self.order_layers(inputs);
        self.style_lines(inputs)?;
        self.write_placements();
        self.list_items(inputs)?;
        Ok(inputs.camera)
    }
}

/// As a shader writes it to a target with this encoding.
pub(crate) fn premultiplied(color: Color, encoding: Encoding) -> [f32; 4] {
    let [r, g, b, a] = if encoding == Encoding::Gamma { color.to_srgb() } else { color.to_linear() };
    let a = a.clamp(0.0, 1.0);
    [r * a, g * a, b * a, a]
}
