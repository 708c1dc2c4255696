//! The passes. Each technique has its pipelines, a `prepare` that may fail, and recording that cannot.

pub(crate) mod area;
pub(crate) mod attachments;
pub(crate) mod color;
pub(crate) mod depth_copy;
pub(crate) mod depth_resample;
pub(crate) mod distance;
pub(crate) mod formats;
pub(crate) mod key_color;
pub(crate) mod layouts;
pub(crate) mod parts;
pub(crate) mod pictures;
pub(crate) mod render_grid;
pub(crate) mod render_passes;
pub(crate) mod setup;
pub(crate) mod stencil;
pub(crate) mod target;
pub(crate) mod upload;

macro_rules! passes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The passes of a view, in order. One with nothing to do is left out. Within one recording call, a pass may
        /// come sooner or later where that changes no picture and saves a render pass. A large id image is outlined in
        /// strips, to save memory, and then those from `DistanceMask` to `DistanceComposite` repeat.
        ///
        /// Passes change from release to release, and [`SyncPoint`](crate::SyncPoint)s do not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Pass {
            $($(#[$doc])* $variant,)*
        }

        impl Pass {
            /// Every pass, in order. Later releases may add passes anywhere in it.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name on its debug label and in reports.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

passes! {
    /// Copies new textures and meshes to the GPU.
    Upload = "upload",
    /// Clears our own depth, and whatever [`View::clear`](crate::View::clear) asks for.
    Clear = "clear",
    /// Brings a smaller or jittered depth to the target's pixels.
    DepthResample = "depth-resample",
    /// Brings the host's depth into our own. A later recording call that needs depth repeats it.
    DepthCopy = "depth-copy",
    /// Writes the stencil where a line belongs.
    StencilMark = "stencil-mark",
    /// Opaque and masked parts, with depth writes.
    Opaque = "opaque",
    /// Paints the marked pixels.
    StencilOutline = "stencil-outline",
    /// Zeroes the host's stencil bits again.
    StencilClear = "stencil-clear",
    /// Makes the layers: rasterises the silhouettes or reads the id image, and holds solids against the scene's depth.
    DistanceMask = "distance-mask",
    /// Lists their edges, tile by tile.
    DistanceEdges = "distance-edges",
    /// Finds each pixel's lines.
    DistanceSearch = "distance-search",
    /// Draws each fading character apart, as one finished picture. Those that its image has no room for count as
    /// `Transparent`.
    Pictures = "pictures",
    /// Blended parts that lie behind every distance line: backdrops, as a rule.
    TransparentBehind = "transparent-behind",
    /// Blends the lines onto the target.
    DistanceComposite = "distance-composite",
    /// Blended parts, back to front.
    Transparent = "transparent",
    /// Rims and glows, for [`Art::HostBetween`](crate::Art::HostBetween).
    DistanceCompositeBlend = "distance-composite-blend",
    /// The mask again, for lines with [`Occlusion::None`](crate::Occlusion::None).
    DistanceOverlayMask = "distance-overlay-mask",
    /// Their edges.
    DistanceOverlayEdges = "distance-overlay-edges",
    /// Their search.
    DistanceOverlaySearch = "distance-overlay-search",
    /// Their composite.
    DistanceOverlayComposite = "distance-overlay-composite",
    /// Returns our own depth to a host that allows writes. It ends each recording call that wrote depth.
    DepthCopyBack = "depth-copy-back",
    /// Averages the samples.
    Resolve = "resolve",
    /// Writes the distance lines into the host's depth, for [`View::line_depth`](crate::View::line_depth).
    LineDepth = "line-depth",
    /// Copies the picture, for the key-colour pass to read.
    KeyColorCopy = "key-color-copy",
    /// The full-screen key-colour rule.
    KeyColor = "key-color",
}

impl std::fmt::Display for Pass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl Pass {
    /// Of a distance pass: 0, or 1 for the overlay.
    pub(crate) fn round(self) -> usize {
        usize::from(self >= Self::DistanceOverlayMask)
    }
}
