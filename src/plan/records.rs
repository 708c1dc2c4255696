//! The layouts and flags that the shaders share. A test holds the layouts against the SPIR-V.

use crate::{Matrix, limits};

/// Declares a struct that GLSL has a twin of, field for field.
macro_rules! shared_layout {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub(crate) struct $name {
            $(pub $field: $type),*
        }

        #[cfg(test)]
        impl $name {
            pub const OFFSETS: &[usize] = &[$(std::mem::offset_of!($name, $field)),*];
        }
    };
}
pub(crate) use shared_layout;

pub(crate) const NO_WORD: u32 = u32::MAX;

shared_layout!(
    /// `StoredPart` in `part.glsl`.
    PartRecord {
        rows: [[f32; 4]; 3],
        tint: [f32; 4],
        image: [u32; 4],
        first_vertex: u32,
        first_index: u32,
        vertex_layout: u32,
        skin_word: u32,
        details_word: u32,
        threshold_and_opacity: u32,
        taps: [f32; 2],
    }
);

pub(crate) mod part_flag {
    pub const LEVELS: u32 = 0xf;
    pub const TEXTURED: u32 = 0x10;
    pub const PACKED: u32 = 0x20;
    pub const NEAREST: u32 = 0x40;
    pub const REPEAT: [u32; 2] = [0x80, 0x100];
    pub const MIRROR: [u32; 2] = [0x200, 0x400];
    pub const STRAIGHT_ALPHA: u32 = 0x800;
    pub const GAMMA_TEXELS: u32 = 0x1000;
    pub const SPRITE: u32 = 0x2000;
    pub const AFFINE: u32 = 0x4000;
    pub const POSED: u32 = 0x8000;
    pub const LENT: u32 = 0x1_0000;
    pub const NO_Z: u32 = 0x2_0000;
    pub const NO_UV: u32 = 0x4_0000;
    pub const NO_INDICES: u32 = 0x8_0000;
    pub const SHORT_INDICES: u32 = 0x10_0000;
    pub const FOOTPRINT: u32 = 0x20_0000;
    pub const OPAQUE: u32 = 0x40_0000;
    pub const MASKED: u32 = 0x80_0000;
    pub const LIT: u32 = 0x100_0000;
    pub const SHADED: u32 = 0x200_0000;
    pub const ONE_SIDED: u32 = 0x400_0000;
    pub const MIRRORED: u32 = 0x800_0000;
    pub const FLAT: u32 = 0x1000_0000;
    pub const FLAT_LINE: u32 = 0x2000_0000;
    pub const LOCAL_TAPS: u32 = 0x4000_0000;
    pub const HARD_LINE: u32 = LOCAL_TAPS;
    pub const FIELD: u32 = 0x8000_0000;
}

/// `thresholdAndOpacity` in `part.glsl`.
#[inline(always)]
pub(crate) fn threshold_and_opacity(threshold: f32, opacity: f32) -> u32 {
    u32::from(unorm16(threshold)) | u32::from(unorm16(opacity)) << 16
}

#[inline(always)]
pub(crate) fn unorm16(value: f32) -> u16 {
    (value * 65535.0 + 0.5) as u16
}

/// `flag` if `condition`, and otherwise no bits.
pub(crate) fn flag_if(condition: bool, flag: u32) -> u32 {
    if condition { flag } else { 0 }
}

shared_layout!(
    /// `Line` in `line.glsl`.
    LineRecord {
        color: [f32; 4],
        hidden_color: [f32; 4],
        band: [f32; 4],
        reach: [f32; 2],
        depth: f32,
        flags: u32,
        offset: [i32; 2],
        grid_origin: [f32; 2],
        grid_cell: f32,
        solid_to: f32,
        width: f32,
        effect: u32,
        world_width: [f32; 3],
        inner: f32,
        z_bias: f32,
        opacity: f32,
        place: u32,
        line_count: u32,
        layer: u32,
        spread: u32,
        allowance: f32,
        least_inner: f32,
        front_depth: f32,
        subject: u32,
        family: u32,
        art_depth: f32,
        slope: [f32; 2],
        first_style: u32,
        art_color_and_crease: [u16; 2],
    }
);

pub(crate) mod line_flag {
    pub const HARD: u32 = 1;
    pub const FILL: u32 = 2;
    pub const SQUARE: u32 = 4;
    pub const ON_ART: u32 = 8;
    pub const IGNORES_SCENERY: u32 = 16;
    pub const SPARES_ART: u32 = 32;
    pub const UNDER_ART: u32 = 64;
    pub const HIDDEN_FILL: u32 = 128;
    pub const SCALES: u32 = 256;
    pub const OVERLAY: u32 = 512;
    pub const IN_PICTURE: u32 = 1024;
    pub const INNER: u32 = 2048;
    pub const CENTRED: u32 = 4096;
    pub const STYLE_COLOR: u32 = 8192;
    /// For the CPU alone: some style of its has a translucent colour.
    pub const MAY_BE_TRANSLUCENT: u32 = 16384;

    pub const SHAPE_HARD: u32 = 0x8000;
    pub const SHAPE_FILLED: u32 = 0x1_0000;
    pub const SHAPE_LINED_INSIDE: u32 = 0x2_0000;
    pub const SHAPE_HIDES: u32 = 0x4_0000;
    pub const SHAPE_HAS_DEPTH: u32 = 0x8_0000;
    pub const SHAPE_FOLLOWED: u32 = 0x10_0000;
    pub const SHAPE_CASTS_COVERED: u32 = 0x20_0000;
    pub const SHAPE_XRAYED: u32 = 0x40_0000;
    pub const SHAPE_STOPS_XRAY: u32 = 0x80_0000;
    pub const SHAPE_SOME_OPAQUE: u32 = 0x100_0000;
    pub const SHAPE_ALL_OPAQUE: u32 = 0x200_0000;
    pub const SHAPE_COVERS_LINES: u32 = 0x400_0000;
    pub const SHAPE_PLANAR: u32 = 0x800_0000;
    pub const SHAPE_MAY_BE_FLAT: u32 = 0x1000_0000;
    pub const SHAPE_HIDDEN_FILL: u32 = 0x2000_0000;
    pub const SHAPE_BORDERED: u32 = 0x4000_0000;
    pub const SHAPE_STYLED: u32 = 0x8000_0000;
}

shared_layout!(
    /// `Light` in `view.glsl`.
    LightRecord { color: [f32; 3], kind: u32, vector: [f32; 3], range: f32 }
);

shared_layout!(
    /// `View` in `view.glsl`.
    ViewRecord {
        view_projection: Matrix,
        origin: [i32; 2],
        size: [u32; 2],
        eye: [f32; 4],
        depth_curve: f32,
        depth_slope: f32,
        w_slope: f32,
        w_near: f32,
        depth_step: [f32; 2],
        time: f32,
        flags: u32,
        light_count: u32,
        horizon_depth: f32,
        pixel_size: f32,
        sub_pixel: f32,
        render_scale: [f32; 2],
        jitter: [f32; 2],
        render_area: [i32; 4],
        id_scale: [f32; 2],
        id_jitter: [f32; 2],
        id_viewport: [i32; 4],
        id_area: [i32; 4],
        depth_area: [i32; 4],
        lights: [LightRecord; limits::LIGHTS],
        depth_origin: [i32; 2],
        id_texels: u32,
        id_bits: u32,
    }
);

pub(crate) mod view_flag {
    pub const GAMMA: u32 = 1;
    pub const REVERSE_Z: u32 = 2;
    pub const RESAMPLES: u32 = 4;
    pub const IDS_LACK_DEPTH: u32 = 8;
}
