//! One camera's picture on one target.

use std::{ffi::c_void, ptr};

use ash_outline::{
    CharacterId, HostImage, HostMemory, IdImage, IdPiece, MaskDraw, Outline, TargetId, View, limits,
};

use crate::{
    choices::{ASH_OUTLINE_NONE, AshOutlineArt, decode, raw},
    color::AshOutlineColor,
    error::{Result, at_most},
    ids::AshOutlineTarget,
    material::AshOutlinePieceStyle,
    part::columns,
    pointers::{Growing, array, init, read_array, read_optional, required},
    style::{AshOutlineKeyColor, AshOutlineStyle},
    vulkan::{
        VkBool32, VkCommandBuffer, VkDeviceMemory, VkDeviceSize, VkFormat, VkImage, VkImageLayout,
        VkImageView, VkRect2D,
    },
};

/// An image of the host's. We keep neither handle after the frame, so they may recur or change freely.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct AshOutlineImage {
    /// Set by init.
    pub struct_size: u32,
    /// Unused.
    pub reserved: u32,
    /// The image.
    pub image: VkImage,
    /// A 2D view of one level and layer, with every aspect of its format.
    pub view: VkImageView,
    /// Its layout when the view's first command runs. VK_IMAGE_LAYOUT_UNDEFINED discards its contents.
    pub entry_layout: VkImageLayout,
    /// The layout that each recording call leaves it in.
    pub exit_layout: VkImageLayout,
    /// The level that `view` shows.
    pub mip_level: u32,
    /// The layer that `view` shows.
    pub array_layer: u32,
}

// SAFETY: numbers and handles alone, after the size.
unsafe impl Growing for AshOutlineImage {}

/// # Safety
/// The pointer rules.
unsafe fn host_image(what: &str, given: *const AshOutlineImage) -> Result<Option<HostImage>> {
    // SAFETY: as the caller promises.
    Ok(unsafe { read_optional(what, given) }?.map(|given| {
        let mut image = HostImage::new(given.image, given.view, given.entry_layout);
        image.mip_level = given.mip_level;
        image.array_layer = given.array_layer;
        image.leave_in(given.exit_layout)
    }))
}

/// The first level and layer of an image that we find in `layout` and leave in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_image_init(
    out: *mut AshOutlineImage,
    size: usize,
    image: VkImage,
    view: VkImageView,
    layout: VkImageLayout,
) {
    let value =
        AshOutlineImage { image, view, entry_layout: layout, exit_layout: layout, ..Default::default() };
    // SAFETY: the pointer rules.
    unsafe { init(out, size, value) }
}

/// The host's turn inside the mask's render pass. Valid during the callback.
pub struct AshOutlineMask<'a>(pub &'a MaskDraw<'a>);

/// Draws the host's own silhouettes, inside a mask's render pass, with the viewport and the scissor set.
/// `clip_transform` is four floats for ashOutlineMaskPosition. A view may have several masks, and calls it for
/// each: ash_outline_mask_line_id says who belongs in this one. It must not call the renderer, throw or longjmp.
pub type AshOutlineDrawSilhouettes = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        command_buffer: VkCommandBuffer,
        clip_transform: *const f32,
        mask: *const AshOutlineMask,
    ),
>;

/// A character's line id, for ashOutlineMaskDepth. ASH_OUTLINE_NONE if it has no line in this mask: then do
/// not draw it.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_mask_line_id(mask: Option<&AshOutlineMask>, character: u32) -> u32 {
    mask.and_then(|mask| mask.0.line_id(CharacterId::from_index(character))).unwrap_or(ASH_OUTLINE_NONE)
}

/// An id of the engine's, and its outline. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineEntity {
    /// Any value of the id image, 0 included.
    pub id: u32,
    /// An index into the view's `styles`, from 0. Ids with the same index share one outline, as the meshes of one
    /// object do. Repeat a style to keep two objects apart.
    pub style: u32,
}

/// Where and how to draw a list. Every pointer but `color` may be null, which is the default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AshOutlineView {
    /// Set by init.
    pub struct_size: u32,
    /// Ours by default.
    pub art: raw::AshOutlineArt,
    /// The images' formats.
    pub target: AshOutlineTarget,
    /// Of the images.
    pub width: u32,
    /// Of the images.
    pub height: u32,
    /// Needs colour-attachment usage, and sampled usage for `key_color` in place on one sample.
    pub color: *const AshOutlineImage,
    /// Present exactly when the target's format has a depth. It needs sampled usage, and attachment usage
    /// with `depth_writes`.
    pub depth: *const AshOutlineImage,
    /// A single-sample image of the same format to resolve `color` into, with colour-attachment usage.
    pub resolve: *const AshOutlineImage,
    /// The pixels that we may touch. Null for all of them.
    pub viewport: *const VkRect2D,
    /// From the world to clip space, with depth from 0 to 1. With null, a unit is a pixel from the
    /// viewport's top left, y points down, and z runs from -2048 (near) to 2048 (far).
    pub view_projection: *const f32,
    /// Clears the viewport to this colour first, and the host's depth too if we may write it.
    pub clear: *const AshOutlineColor,
    /// Runs the key-colour method last.
    pub key_color: *const AshOutlineKeyColor,
    /// A finished picture for `key_color` to read, which saves a copy. It has one sample, the target's size
    /// and encoding, and sampled usage. It replaces the whole viewport.
    pub key_source: *const AshOutlineImage,
    /// Silhouettes that the host rendered as ids, with the render size and sampled usage. Without `entities`, 0 is
    /// empty and id n takes `styles[n - 1]`. The list must then have no distance lines of its own.
    pub ids: *const AshOutlineImage,
    /// The style table for `ids`: an array of distance lines.
    pub styles: *const AshOutlineStyle,
    /// Up to 65535. An id past the table counts as empty.
    pub style_count: u32,
    /// It must be set with `ids`, and says where a pixel's id is:
    ///
    /// - R8_UINT, R16_UINT or R32_UINT: in the texel's `id_bits`.
    /// - Any format with a stencil: in the stencil's `id_bits`. The image may be the view's own `depth`.
    /// - Depth alone, or with a stencil and no `id_bits`: it is 1 wherever the depth is not the farthest. The image
    ///   is its own `id_depth`.
    /// - R8_UNORM: the byte. With one style and no entities it is 1 wherever the mask is set, and the mask's edge
    ///   may be anti-aliased.
    /// - R32_SFLOAT: the one that a shader gave to ashOutlineMaskDepth, which keeps a cut-out's edge exact.
    pub id_format: VkFormat,
    /// Whether `ids` has as many samples as the view's depth. By default it has one sample.
    pub ids_multisampled: VkBool32,
    /// Whether clip-space y points up in `view_projection`, as with a flipped viewport.
    pub y_up: VkBool32,
    /// Multiplies sizes in pixels, such as a line's width: a window's scale factor. From 0.01 to 8.
    pub scale: f32,
    /// Seconds, for line functions.
    pub time: f32,
    /// For parts with ASH_OUTLINE_GEOMETRY_HOST_DRAWN or ASH_OUTLINE_GEOMETRY_HOST_SURFACE.
    pub draw_silhouettes: AshOutlineDrawSilhouettes,
    /// Passed to `draw_silhouettes`, until the view is finished.
    pub user_data: *mut c_void,
    /// The ids' own depth, for ids that were drawn apart from what covers them. That is what `hidden_color` and
    /// `hidden_fill` need. It has the ids' sample count and sampled usage, and the view must have `depth` too.
    /// For a custom depth whose stencil has the ids, it is `ids` again.
    pub id_depth: *const AshOutlineImage,
    /// More lines for some ids, each behind those before it, as ash_outline_list_add_outline.
    pub stacked_styles: *const AshOutlineStyle,
    /// The id that each of `stacked_styles` belongs to.
    pub stacked_ids: *const u32,
    /// The ids that keep others' `hidden_color` and `hidden_fill` from showing through them.
    pub xray_blockers: *const u32,
    /// It must be set with `id_depth`.
    pub id_depth_format: VkFormat,
    /// Of `stacked_styles`, and of `stacked_ids`. Up to 65535.
    pub stacked_count: u32,
    /// Of `xray_blockers`. Up to 65535.
    pub xray_blocker_count: u32,
    /// Says that nothing needs the samples of `color` once they are resolved, so they need not be stored.
    pub discard_samples: VkBool32,
    /// Gives each pass a render pass of its own. That is slower, but a tile-based GPU can time passes no other way.
    pub split_passes: VkBool32,
    /// Unused.
    pub reserved: u32,
    /// For an image of the engine's own ids, in any order. Every other id is empty, and the CPU's work follows their
    /// number. An id that is listed twice takes its first entry. `stacked_ids` and `xray_blockers` then name a listed
    /// id, and hold for all that share its outline.
    pub entities: *const AshOutlineEntity,
    /// Up to 1048576.
    pub entity_count: u32,
    /// Set it whenever `ids` holds the engine's own ids. It makes an `entity_count` of 0 outline nothing.
    pub has_entities: VkBool32,
    /// The width at which `depth`, `ids` and `id_depth` were rendered, where that is less than `width`, as under FSR
    /// or DLSS. 0, the default, for the target's own. The picture starts at their top left, they may be larger than
    /// it, and `viewport` scales with it. Lines are drawn, and measured, in the target's pixels.
    ///
    /// With TAA or an upscaler, record us after it, on its output, and before bloom, tone mapping and the interface:
    /// lines have no motion vectors. Give the ids and depth as they were rendered, this frame's `jitter`, and a
    /// `view_projection` without the jitter.
    ///
    /// Lines from geometry are then exact and still, but for where something covers them. Lines from ids are
    /// smoothed, and on a curve lie within about a third of a pixel at half size. One frame's ids know each edge only to
    /// a rendered pixel, so a level or upright edge moves by up to half of one with the jitter, corners are slightly
    /// rounded, and what is thinner comes and goes. A line overlaps its art by up to half a rendered pixel, so
    /// that no gap opens.
    ///
    /// With a render size or a jitter, the target has one sample and grants no `stencil_bits`. The depth is read
    /// once, after ASH_OUTLINE_SYNC_POINT_CLEARED, and only `clear` and `line_depth` write it.
    pub render_width: u32,
    /// The same for the height. Set both or neither.
    pub render_height: u32,
    /// How far the picture in `depth` and `ids` was moved right and down, in their own pixels, from -1 to 1. With y
    /// down, that is a projection which adds 2 * jitter / render size to x / w and y / w.
    pub jitter: [f32; 2],
    /// Device memory for this view's working images: see ash_outline_memory_needs. With null, the default, we
    /// allocate them and keep them from frame to frame.
    ///
    /// We use it from the view's first command to its last, and set a barrier on each side. Before and after, it may
    /// hold anything, so it can alias the host's transient images or serve the next view, but no image that this view
    /// is given. It stays allocated until the frame completes, and may change with every view.
    pub memory: VkDeviceMemory,
    /// Where our range of `memory` starts: a multiple of the alignment that we ask for.
    pub memory_offset: VkDeviceSize,
    /// Of that range. A view that needs more is ASH_OUTLINE_RESULT_LIMIT.
    pub memory_size: VkDeviceSize,
    /// The index of the type that `memory` was allocated from.
    pub memory_type: u32,
    /// Writes the distance lines into `depth` once they are drawn, for depth of field and fog. It needs
    /// `depth_writes`, and works with every `art` and occlusion. A pixel that a line covers by half or more, alpha
    /// included, gets that line's own depth, also where the line is drawn over something nearer. `hidden_color` and
    /// `hidden_fill` leave the depth of what covers them. Stencil lines write their depth without this, unless there
    /// is a render size or a jitter.
    pub line_depth: VkBool32,
    /// A rectangle of `ids` that holds every outlined id, such as the selection's bounds on screen. Time and memory
    /// then follow it. What lies outside is never read, and counts as empty. Null for the whole viewport.
    pub id_bounds: *const VkRect2D,
    /// The materials and the styles of some ids that share an outline, as pieces of one character.
    pub pieces: *const AshOutlinePieceStyle,
    /// For `crease`: the surfaces' normals as x, y and z in any one space, from 0 to 1 in a UNORM format. Without them,
    /// creases come from depth, which shows a smooth surface's facets. They have the ids' size and sample count, and sampled usage.
    pub id_normals: *const AshOutlineImage,
    /// For `art_color`: the art's colours, in any format that a target may have, and otherwise as `id_normals`.
    pub id_colors: *const AshOutlineImage,
    /// It must be set with `id_normals`.
    pub id_normal_format: VkFormat,
    /// It must be set with `id_colors`.
    pub id_color_format: VkFormat,
    /// Up to 1048576.
    pub piece_count: u32,
    /// The bits of an integer or a stencil that hold the id, which counts from the lowest of them. All by default.
    pub id_bits: u32,
    /// Says that `ids` and `id_depth` have the target's size and no jitter, whatever `depth` has. Their lines then
    /// stand still under TAA or an upscaler.
    pub ids_full_size: VkBool32,
    /// Unused.
    pub reserved_2: u32,
}

// SAFETY: numbers, raw pointers and a nullable function pointer alone, after the size.
unsafe impl Growing for AshOutlineView {}

impl Default for AshOutlineView {
    fn default() -> Self {
        Self {
            struct_size: 0,
            art: AshOutlineArt::Ours as u32,
            target: 0,
            width: 0,
            height: 0,
            color: ptr::null(),
            depth: ptr::null(),
            resolve: ptr::null(),
            viewport: ptr::null(),
            view_projection: ptr::null(),
            clear: ptr::null(),
            key_color: ptr::null(),
            key_source: ptr::null(),
            ids: ptr::null(),
            styles: ptr::null(),
            style_count: 0,
            id_format: VkFormat::UNDEFINED,
            ids_multisampled: 0,
            y_up: 0,
            scale: 1.0,
            time: 0.0,
            draw_silhouettes: None,
            user_data: ptr::null_mut(),
            id_depth: ptr::null(),
            stacked_styles: ptr::null(),
            stacked_ids: ptr::null(),
            xray_blockers: ptr::null(),
            id_depth_format: VkFormat::UNDEFINED,
            stacked_count: 0,
            xray_blocker_count: 0,
            discard_samples: 0,
            split_passes: 0,
            reserved: 0,
            entities: ptr::null(),
            entity_count: 0,
            has_entities: 0,
            render_width: 0,
            render_height: 0,
            jitter: [0.0; 2],
            memory: VkDeviceMemory::null(),
            memory_offset: 0,
            memory_size: 0,
            memory_type: 0,
            line_depth: 0,
            id_bounds: ptr::null(),
            pieces: ptr::null(),
            id_normals: ptr::null(),
            id_colors: ptr::null(),
            id_normal_format: VkFormat::UNDEFINED,
            id_color_format: VkFormat::UNDEFINED,
            piece_count: 0,
            id_bits: u32::MAX,
            ids_full_size: 0,
            reserved_2: 0,
        }
    }
}

/// An id image's styles as the core takes them. It is kept between views, so that they allocate nothing.
/// cbindgen:ignore
#[derive(Default)]
pub struct IdStyles {
    first: Vec<Outline>,
    behind: Vec<Outline>,
    stacked: Vec<(u32, Outline)>,
    entities: Vec<(u32, u32)>,
    pieces: Vec<IdPiece>,
}

impl AshOutlineView {
    /// # Safety
    /// The pointer rules, for as long as the result lives.
    unsafe fn id_image<'a>(&self, image: HostImage, styles: &'a mut IdStyles) -> Result<IdImage<'a>> {
        let count = |what, count| at_most(what, count, limits::DISTANCE_LINES);
        let (first, stacked) =
            (count("style_count", self.style_count)?, count("stacked_count", self.stacked_count)?);
        let blockers = count("xray_blocker_count", self.xray_blocker_count)?;
        let entities = at_most("entity_count", self.entity_count, limits::ENTITIES)?;
        let pieces = at_most("piece_count", self.piece_count, limits::ENTITIES)?;
        // SAFETY: as the caller promises.
        unsafe {
            read_array("pieces", (self.pieces, pieces), &mut styles.pieces, AshOutlinePieceStyle::convert)?;
            read_array("styles", (self.styles, first), &mut styles.first, AshOutlineStyle::convert)?;
            read_array(
                "stacked_styles",
                (self.stacked_styles, stacked),
                &mut styles.behind,
                AshOutlineStyle::convert,
            )?;
            let owners = array("stacked_ids", self.stacked_ids, stacked)?;
            styles.stacked.clear();
            styles.stacked.extend(owners.iter().copied().zip(styles.behind.drain(..)));
            styles.entities.clear();
            styles
                .entities
                .extend(array("entities", self.entities, entities)?.iter().map(|it| (it.id, it.style)));
            let mut ids = IdImage::new(image, self.id_format, &styles.first);
            ids.entities = (self.has_entities != 0 || entities > 0).then_some(&styles.entities);
            ids.bits = self.id_bits;
            ids.full_size = self.ids_full_size != 0;
            ids.multisampled = self.ids_multisampled != 0;
            ids.depth = host_image("id_depth", self.id_depth)?.map(|depth| (depth, self.id_depth_format));
            ids.bounds = self.id_bounds.as_ref().copied();
            ids.pieces = &styles.pieces;
            ids.normals =
                host_image("id_normals", self.id_normals)?.map(|image| (image, self.id_normal_format));
            ids.colors = host_image("id_colors", self.id_colors)?.map(|image| (image, self.id_color_format));
            ids.stacked = &styles.stacked;
            ids.blocks_xray = array("xray_blockers", self.xray_blockers, blockers)?;
            Ok(ids)
        }
    }

    /// # Safety
    /// The pointer rules.
    pub unsafe fn convert<'a>(&self, styles: &'a mut IdStyles) -> Result<View<'a>> {
        // SAFETY: as the caller promises.
        unsafe {
            let color = required("color", host_image("color", self.color)?)?;
            let mut view = View::new(TargetId::from_raw(self.target), [self.width, self.height], color);
            view.art = decode("art", self.art)?;
            view.depth = host_image("depth", self.depth)?;
            view.resolve = host_image("resolve", self.resolve)?;
            view.viewport = self.viewport.as_ref().copied();
            view.view_projection = self.view_projection.cast::<[f32; 16]>().as_ref().map(columns);
            view.clear = self.clear.as_ref().map(|&color| color.into());
            view.key_color = read_optional("key_color", self.key_color)?.map(AshOutlineKeyColor::convert);
            view.key_source = host_image("key_source", self.key_source)?;
            view.y_up = self.y_up != 0;
            view.scale = self.scale;
            view.time = self.time;
            view.discard_samples = self.discard_samples != 0;
            view.split_passes = self.split_passes != 0;
            view.render_size = Some([self.render_width, self.render_height]).filter(|&size| size != [0; 2]);
            view.jitter = self.jitter;
            view.line_depth = self.line_depth != 0;
            view.memory = (self.memory != VkDeviceMemory::null()).then(|| {
                let mut memory = HostMemory::new(self.memory, self.memory_type, self.memory_size);
                memory.offset = self.memory_offset;
                memory
            });
            view.ids = host_image("ids", self.ids)?.map(|image| self.id_image(image, styles)).transpose()?;
            Ok(view)
        }
    }
}

/// A 2D view that keeps what the image holds. `target`, `width`, `height` and `color` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_view_init(view: *mut AshOutlineView, size: usize) {
    // SAFETY: the pointer rules.
    unsafe { init(view, size, Default::default()) }
}
