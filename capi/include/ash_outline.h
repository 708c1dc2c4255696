// ash-outline: one clean outline round a character of many transparent meshes, for any Vulkan engine.
// Generated from capi/src: `UPDATE_HEADER=1 cargo test -p ash-outline-c` writes it again.
//
// Structs. Pass one to its init function, with its size, and then set what you need:
//
//     AshOutlineStyle style;
//     ash_outline_style_init(&style, sizeof style);
//     style.width = 6;
//
// Later versions only add fields at the end, so a program keeps working with a newer library. With an older
// library it works so long as it leaves alone the fields that the library lacks. In an array, every element
// has the same struct_size. Leave fields named `reserved` as init set them.
//
// Pointers. Each is null or points to as much as its description says, and is read only during the call.
// Null is an error unless the description allows it. Vulkan handles are null or valid.
//
// Errors. A call that fails has changed nothing and recorded nothing: see ash_outline_error_message.
//
// Threads. Any thread may use a renderer or a list, one call at a time. To record views at the same time, give
// each thread a renderer. They share no state, and may share a device and a pipeline cache.
//
// Secondary command buffers cannot take our commands, since Vulkan lets only a primary one begin a render pass.
// It also gives us no way to tell the two apart, so there is no error. Record our calls into the primary buffer,
// between your vkCmdExecuteCommands, or into primary buffers of their own.
//
// Replay. A recorded buffer may be submitted again until its frame is reported as completed, and draws the same
// list from what your images then hold. They must be in their entry layouts again, and the assets unchanged. Put
// ASH_OUTLINE_PASS_UPLOAD into a buffer that is submitted once. At most 32 frames can be in flight, so give a
// long-lived buffer a renderer of its own.
//
// Stereo. Record a view for each eye, with its own matrix: into two viewports of one image, or two layers of an
// array. Both use the same working memory. We do not use multiview, but can draw on each layer that yours rendered.
//
// Matrices are 16 floats, column by column.

#ifndef ASH_OUTLINE_H
#define ASH_OUTLINE_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

// "None", for an index or an offset.
#define ASH_OUTLINE_NONE 4294967295

// For `completed`, while no frame has completed yet.
#define ASH_OUTLINE_NO_FRAME 18446744073709551615ull

// For a target format's `uses`: whatever this release or a later one can draw.
#define ASH_OUTLINE_USES_EVERYTHING 4294967295

// The parts' art, with ASH_OUTLINE_ART_OURS.
#define ASH_OUTLINE_USES_ART 1

// Stencil lines.
#define ASH_OUTLINE_USES_STENCIL 2

// Distance lines round the list's parts.
#define ASH_OUTLINE_USES_DISTANCE 4

// The key-colour method.
#define ASH_OUTLINE_USES_KEY_COLOR 8

// An id image with the default 2D camera, or with no depth.
#define ASH_OUTLINE_USES_FLAT_IDS 16

// An id image with depth and a camera.
#define ASH_OUTLINE_USES_SOLID_IDS 32

// Characters whose art fades, and stencil lines without their art.
#define ASH_OUTLINE_USES_FADING 64

// With any of the above: views with a render size or a jitter.
#define ASH_OUTLINE_USES_RENDER_SIZE 128

// Views with `line_depth`.
#define ASH_OUTLINE_USES_LINE_DEPTH 256

// With distance lines or ids: inner lines, creases, borders, styles for pieces, and colour from the art.
#define ASH_OUTLINE_USES_LINE_ART 512

// The version of this header.
#define ASH_OUTLINE_VERSION_MAJOR 0

// Its second number.
#define ASH_OUTLINE_VERSION_MINOR 2

// Its third number.
#define ASH_OUTLINE_VERSION_PATCH 0

// All three as one number that grows with each release, for `#if`: 1.2.3 is 1002003.
#define ASH_OUTLINE_VERSION (((ASH_OUTLINE_VERSION_MAJOR * 1000000) + (ASH_OUTLINE_VERSION_MINOR * 1000)) + ASH_OUTLINE_VERSION_PATCH)

// What the colour values in an image mean, which is also the space that blending happens in.
enum AshOutlineEncoding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // For a target, gamma with a UNORM format and otherwise linear. For a lent texture, linear.
    ASH_OUTLINE_ENCODING_DEFAULT = 0,
    // Linear light: sRGB formats, which convert by themselves, and floating-point ones.
    ASH_OUTLINE_ENCODING_LINEAR = 1,
    // sRGB-encoded values: UNORM formats, as a rule.
    ASH_OUTLINE_ENCODING_GAMMA = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineEncoding AshOutlineEncoding;
#else
typedef uint32_t AshOutlineEncoding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a call returns. Later versions may add errors.
enum AshOutlineResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It worked.
    ASH_OUTLINE_RESULT_OK = 0,
    // A Vulkan call or an allocation failed: see ash_outline_error_vk_result.
    ASH_OUTLINE_RESULT_VULKAN = 1,
    // A pointer or a handle that must be set is null.
    ASH_OUTLINE_RESULT_NULL = 2,
    // A format does not fit its use, or the device lacks it.
    ASH_OUTLINE_RESULT_FORMAT = 3,
    // The device or the library lacks something that the call needs.
    ASH_OUTLINE_RESULT_UNSUPPORTED = 4,
    // Frame numbers went backwards, or a view came before the first frame.
    ASH_OUTLINE_RESULT_FRAME_ORDER = 5,
    // No frame has been reported as completed for too long.
    ASH_OUTLINE_RESULT_TOO_MANY_FRAMES_IN_FLIGHT = 6,
    // An id was removed, or belongs to another renderer or list.
    ASH_OUTLINE_RESULT_UNKNOWN_ID = 7,
    // A value is past one of our limits, or the device's.
    ASH_OUTLINE_RESULT_LIMIT = 8,
    // A value makes no sense.
    ASH_OUTLINE_RESULT_INVALID = 9,
    // A shader is not usable.
    ASH_OUTLINE_RESULT_SHADER = 10,
    // The renderer is inside another call, or a prepared view is not finished.
    ASH_OUTLINE_RESULT_BUSY = 11,
    // A bug of ours. Destroy the renderer.
    ASH_OUTLINE_RESULT_INTERNAL = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineResult AshOutlineResult;
#else
typedef uint32_t AshOutlineResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who draws the parts' art.
enum AshOutlineArt
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // We do.
    ASH_OUTLINE_ART_OURS = 0,
    // The host has drawn it all.
    ASH_OUTLINE_ART_HOST_BEFORE = 1,
    // The host draws it between our passes: opaque art before ASH_OUTLINE_PASS_STENCIL_OUTLINE, and blended
    // art after ASH_OUTLINE_PASS_DISTANCE_COMPOSITE.
    ASH_OUTLINE_ART_HOST_BETWEEN = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineArt AshOutlineArt;
#else
typedef uint32_t AshOutlineArt;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a character's line is found. The third method, AshOutlineKeyColor, belongs to a whole view.
enum AshOutlineMethod
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Round and smooth at any width, with every style.
    ASH_OUTLINE_METHOD_DISTANCE = 0,
    // Nine alpha taps through the stencil buffer: hard, opaque, and best when thin.
    ASH_OUTLINE_METHOD_STENCIL = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineMethod AshOutlineMethod;
#else
typedef uint32_t AshOutlineMethod;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a line's width is measured in.
enum AshOutlineUnit
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Target pixels, times the view's scale.
    ASH_OUTLINE_UNIT_PIXELS = 0,
    // Texels of the art, so that the line scales with it.
    ASH_OUTLINE_UNIT_TEXELS = 1,
    // Fractions of each texture's size.
    ASH_OUTLINE_UNIT_UV = 2,
    // World units, so that the line shrinks with distance.
    ASH_OUTLINE_UNIT_WORLD = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineUnit AshOutlineUnit;
#else
typedef uint32_t AshOutlineUnit;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The shape of a line round a corner.
enum AshOutlineCorners
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An arc.
    ASH_OUTLINE_CORNERS_ROUND = 0,
    // A right angle, upright on the screen.
    ASH_OUTLINE_CORNERS_SQUARE = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineCorners AshOutlineCorners;
#else
typedef uint32_t AshOutlineCorners;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which side of the silhouette's edge a distance line takes.
enum AshOutlineSide
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Round the art.
    ASH_OUTLINE_SIDE_OUTSIDE = 0,
    // On the art.
    ASH_OUTLINE_SIDE_INSIDE = 1,
    // Half on each side.
    ASH_OUTLINE_SIDE_CENTER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineSide AshOutlineSide;
#else
typedef uint32_t AshOutlineSide;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What can hide a distance line.
enum AshOutlineOcclusion
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Whatever is nearer than the line.
    ASH_OUTLINE_OCCLUSION_DEPTH = 0,
    // Opaque scenery hides the line only by hiding the art that casts it.
    ASH_OUTLINE_OCCLUSION_SOURCE = 1,
    // Nothing.
    ASH_OUTLINE_OCCLUSION_NONE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineOcclusion AshOutlineOcclusion;
#else
typedef uint32_t AshOutlineOcclusion;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Between which pieces of a character a line runs.
enum AshOutlineBorders
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Between none.
    ASH_OUTLINE_BORDERS_NONE = 0,
    // Between any two parts, or two ids.
    ASH_OUTLINE_BORDERS_PART = 1,
    // Between two materials.
    ASH_OUTLINE_BORDERS_MATERIAL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineBorders AshOutlineBorders;
#else
typedef uint32_t AshOutlineBorders;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The passes of a view, listed in the order recorded. A later version may add one anywhere, under a new
// number, so do not compare them with < or >. A large id image is outlined in strips, to save memory, and
// then those from the mask to the composite repeat.
enum AshOutlinePass
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // No pass.
    ASH_OUTLINE_PASS_NONE = 0,
    // Copies new textures and meshes to the GPU.
    ASH_OUTLINE_PASS_UPLOAD = 1,
    // Clears our own depth, and whatever the view's `clear` asks for.
    ASH_OUTLINE_PASS_CLEAR = 2,
    // Brings a smaller or jittered depth to the target's pixels.
    ASH_OUTLINE_PASS_DEPTH_RESAMPLE = 26,
    // Brings the host's depth into our own. Each recording call that needs depth repeats it.
    ASH_OUTLINE_PASS_DEPTH_COPY = 3,
    // Writes the stencil where a line belongs.
    ASH_OUTLINE_PASS_STENCIL_MARK = 4,
    // Opaque and masked parts, with depth writes.
    ASH_OUTLINE_PASS_OPAQUE = 5,
    // Paints the marked pixels.
    ASH_OUTLINE_PASS_STENCIL_OUTLINE = 6,
    // Zeroes the host's stencil bits again.
    ASH_OUTLINE_PASS_STENCIL_CLEAR = 7,
    // Makes the layers: rasterises the silhouettes or reads the id image, and holds solids against the scene's depth.
    ASH_OUTLINE_PASS_DISTANCE_MASK = 10,
    // Lists their edges, tile by tile.
    ASH_OUTLINE_PASS_DISTANCE_EDGES = 11,
    // Finds each pixel's lines.
    ASH_OUTLINE_PASS_DISTANCE_SEARCH = 12,
    // Draws each fading character apart, as one finished picture.
    ASH_OUTLINE_PASS_PICTURES = 25,
    // Blended parts that lie behind every distance line: backdrops, as a rule.
    ASH_OUTLINE_PASS_TRANSPARENT_BEHIND = 24,
    // Blends the lines onto the target.
    ASH_OUTLINE_PASS_DISTANCE_COMPOSITE = 13,
    // Blended parts, back to front.
    ASH_OUTLINE_PASS_TRANSPARENT = 14,
    // Rims and glows, for ASH_OUTLINE_ART_HOST_BETWEEN.
    ASH_OUTLINE_PASS_DISTANCE_COMPOSITE_BLEND = 15,
    // The mask again, for lines with ASH_OUTLINE_OCCLUSION_NONE.
    ASH_OUTLINE_PASS_DISTANCE_OVERLAY_MASK = 16,
    // Their edges.
    ASH_OUTLINE_PASS_DISTANCE_OVERLAY_EDGES = 17,
    // Their search.
    ASH_OUTLINE_PASS_DISTANCE_OVERLAY_SEARCH = 18,
    // Their composite.
    ASH_OUTLINE_PASS_DISTANCE_OVERLAY_COMPOSITE = 19,
    // Returns our own depth to a host that allows writes. It ends each recording call that wrote depth.
    ASH_OUTLINE_PASS_DEPTH_COPY_BACK = 20,
    // Averages the samples.
    ASH_OUTLINE_PASS_RESOLVE = 21,
    // Writes the distance lines into the host's depth, for the view's `line_depth`.
    ASH_OUTLINE_PASS_LINE_DEPTH = 27,
    // Copies the picture, for the key-colour pass to read.
    ASH_OUTLINE_PASS_KEY_COLOR_COPY = 22,
    // The full-screen key-colour rule.
    ASH_OUTLINE_PASS_KEY_COLOR = 23,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlinePass AshOutlinePass;
#else
typedef uint32_t AshOutlinePass;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The end of a stage of a view, in order. Each keeps its meaning in later versions, whatever passes the stage then
// has. ash_outline_finish ends the last stage, with the overlay, the resolve, the line depth and the key colour.
enum AshOutlineSyncPoint
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Assets are uploaded, and the view is cleared. We have not read the host's ids or depth. Draw opaque art next.
    ASH_OUTLINE_SYNC_POINT_CLEARED = 0,
    // Our opaque parts and the stencil lines are drawn, and the host's stencil bits are zero again.
    ASH_OUTLINE_SYNC_POINT_OPAQUE = 1,
    // The distance lines that depth can hide are drawn. With ASH_OUTLINE_ART_HOST_BETWEEN that is their solid
    // pixels: draw blended art next.
    ASH_OUTLINE_SYNC_POINT_LINES = 2,
    // Our blended parts are drawn, and all rims and glows. Lines that nothing hides are still to come.
    ASH_OUTLINE_SYNC_POINT_BLENDED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineSyncPoint AshOutlineSyncPoint;
#else
typedef uint32_t AshOutlineSyncPoint;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A kind of light.
enum AshOutlineLightKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Reaches every surface alike.
    ASH_OUTLINE_LIGHT_KIND_AMBIENT = 0,
    // Parallel rays that travel along `vector`.
    ASH_OUTLINE_LIGHT_KIND_DIRECTIONAL = 1,
    // Shines from `vector`, and fades to nothing at `range`.
    ASH_OUTLINE_LIGHT_KIND_POINT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineLightKind AshOutlineLightKind;
#else
typedef uint32_t AshOutlineLightKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A part's shape.
enum AshOutlineGeometry
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A quad from the origin to the texture's (or the region's) size in texels, or else one unit square.
    ASH_OUTLINE_GEOMETRY_SPRITE = 0,
    // The part's `mesh`.
    ASH_OUTLINE_GEOMETRY_MESH = 1,
    // The part's `posed` vertices.
    ASH_OUTLINE_GEOMETRY_POSED = 2,
    // A silhouette within the part's bounds, which the view's `draw_silhouettes` draws. It is for flat art:
    // under a 3D camera, bounds with a volume are refused.
    ASH_OUTLINE_GEOMETRY_HOST_DRAWN = 3,
    // The same, drawn with its depth by a pipeline for ash_outline_surface_pass. Take this for 3D. A character
    // cannot have both kinds.
    ASH_OUTLINE_GEOMETRY_HOST_SURFACE = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineGeometry AshOutlineGeometry;
#else
typedef uint32_t AshOutlineGeometry;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a part meets what is behind it. The factors are (source, destination), on premultiplied colour.
enum AshOutlineBlend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // (1, 1 - source alpha).
    ASH_OUTLINE_BLEND_ALPHA = 0,
    // (1, 1). Makes no line.
    ASH_OUTLINE_BLEND_ADDITIVE = 1,
    // (1 - destination, 1). Makes no line.
    ASH_OUTLINE_BLEND_SOFT_ADDITIVE = 2,
    // (destination, 1 - source alpha). Makes no line.
    ASH_OUTLINE_BLEND_MULTIPLY = 3,
    // Ignores alpha and writes depth.
    ASH_OUTLINE_BLEND_OPAQUE = 4,
    // Opaque where alpha reaches the part's `alpha_cutoff`, and absent elsewhere.
    ASH_OUTLINE_BLEND_MASKED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineBlend AshOutlineBlend;
#else
typedef uint32_t AshOutlineBlend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How texels are read.
enum AshOutlineFilter
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Bilinear, and trilinear when shrunk.
    ASH_OUTLINE_FILTER_LINEAR = 0,
    // The nearest texel, without mipmaps.
    ASH_OUTLINE_FILTER_NEAREST = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineFilter AshOutlineFilter;
#else
typedef uint32_t AshOutlineFilter;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a mesh reads outside 0 to 1 on one texture axis. A part with a region always clamps.
enum AshOutlineWrap
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The edge texel.
    ASH_OUTLINE_WRAP_CLAMP = 0,
    // The texture again.
    ASH_OUTLINE_WRAP_REPEAT = 1,
    // The texture again, mirrored each time.
    ASH_OUTLINE_WRAP_MIRROR = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineWrap AshOutlineWrap;
#else
typedef uint32_t AshOutlineWrap;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a part takes the list's lights.
enum AshOutlineShading
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Not at all.
    ASH_OUTLINE_SHADING_UNLIT = 0,
    // By distance alone, whichever way it faces: for 2D art.
    ASH_OUTLINE_SHADING_LIT = 1,
    // By distance and by its normals: for 3D.
    ASH_OUTLINE_SHADING_SHADED = 2,
    // Unlit, and all in the tint's colour: the texture and the vertices give only their alpha.
    ASH_OUTLINE_SHADING_SILHOUETTE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AshOutlineShading AshOutlineShading;
#else
typedef uint32_t AshOutlineShading;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What to draw. Clear and fill the same list each frame: it keeps its memory. Depth decides what is in
// front, and at equal depth the part added later is. The indices that it gives out last until it is cleared.
typedef struct AshOutlineList AshOutlineList;

// The host's turn inside the mask's render pass. Valid during the callback.
typedef struct AshOutlineMask AshOutlineMask;

// Records outlined characters into a host's command buffers. It has no queue, and never waits.
typedef struct AshOutlineRenderer AshOutlineRenderer;

// A picture in memory.
typedef struct AshOutlineTextureData {
    // Set by init.
    uint32_t struct_size;
    // In texels, up to 16384.
    uint32_t width;
    // In texels, up to 16384.
    uint32_t height;
    // Whether the encoded colour is already multiplied by alpha, as packing tools export it.
    VkBool32 premultiplied;
    // Four sRGB bytes a texel, top row first, with no gap between rows.
    const uint8_t *rgba;
    // True by default. Art that is never shrunk can do without.
    VkBool32 mipmaps;
    // For art that is drawn masked, that cutoff, and otherwise 0. Each mip level then keeps the share of the picture
    // that reaches it, so that leaves and hair do not thin out with distance.
    float cutoff;
} AshOutlineTextureData;

// A 2D image of the host's, with sampled usage and a format that can be filtered.
typedef struct AshOutlineLentTexture {
    // Set by init.
    uint32_t struct_size;
    // Of the view's first level.
    uint32_t width;
    // Of the view's first level.
    uint32_t height;
    // How many levels the view has. 1 by default.
    uint32_t mip_levels;
    // A view of it.
    VkImageView view;
    // Its layout whenever a view draws it. VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL by default.
    VkImageLayout layout;
    // What sampling returns: linear for an sRGB format, gamma for a PNG's bytes in a UNORM one.
    AshOutlineEncoding encoding;
    // Whether the values that sampling returns are already multiplied by alpha.
    VkBool32 premultiplied;
    // Unused.
    uint32_t reserved;
} AshOutlineLentTexture;

// A triangle list in the host's buffers, which need storage-buffer usage and a size that is a multiple of 4.
// Offsets and the stride are in bytes and multiples of 4, or of 2 for 16-bit indices.
typedef struct AshOutlineLentMesh {
    // Set by init.
    uint32_t struct_size;
    // How many vertices there are.
    uint32_t vertex_count;
    // Holds the vertices.
    VkBuffer vertex_buffer;
    // Where the first vertex starts.
    VkDeviceSize vertex_offset;
    // Holds the indices. Null, the default, takes the vertices in order.
    VkBuffer index_buffer;
    // Where the first index is.
    VkDeviceSize index_offset;
    // How many indices there are.
    uint32_t index_count;
    // VK_INDEX_TYPE_UINT32 by default, or VK_INDEX_TYPE_UINT16.
    VkIndexType index_type;
    // From one vertex to the next.
    uint32_t stride;
    // Where a vertex has its position, as 32-bit floats.
    uint32_t position_offset;
    // 3 by default, or 2 for x and y alone.
    uint32_t position_components;
    // Where a vertex has its two 32-bit texture coordinates, or ASH_OUTLINE_NONE (the default).
    uint32_t uv_offset;
    // One corner of a box round every position, in every pose. It sorts the part and places its line.
    float bounds_min[3];
    // The opposite corner.
    float bounds_max[3];
} AshOutlineLentMesh;

// A renderer's texture. Never 0. Textures may be added, replaced and removed while frames are in flight.
typedef uint64_t AshOutlineTexture;

// An sRGB-encoded colour with straight alpha, each 0 to 1. It looks the same on every target format.
// Values above 1 survive on a floating-point target.
typedef struct AshOutlineColor {
    // Red.
    float r;
    // Green.
    float g;
    // Blue.
    float b;
    // Opacity.
    float a;
} AshOutlineColor;

// A triangle list in memory, interleaved or in separate arrays. Every pointer but `positions` may be null.
// Strides are in bytes, and 0 (the default) means tightly packed.
typedef struct AshOutlineMeshData {
    // Set by init.
    uint32_t struct_size;
    // How many vertices there are.
    uint32_t vertex_count;
    // `position_components` floats a vertex.
    const float *positions;
    // Two floats a vertex, with (0, 0) at the texture's top left.
    const float *uvs;
    // Multiply the texture.
    const struct AshOutlineColor *colors;
    // Three floats a vertex, for ASH_OUTLINE_SHADING_SHADED.
    const float *normals;
    // Four joints of the part's skin for each vertex.
    const uint16_t *joints;
    // Their four weights. Needed with `joints`.
    const float *weights;
    // `index_count` indices. Null takes the vertices in order.
    const void *indices;
    // How many indices there are.
    uint32_t index_count;
    // VK_INDEX_TYPE_UINT32 by default, or VK_INDEX_TYPE_UINT16.
    VkIndexType index_type;
    // 3 by default, or 2 for x and y alone.
    uint32_t position_components;
    // Of `positions`.
    uint32_t position_stride;
    // Of `uvs`.
    uint32_t uv_stride;
    // Of `colors`.
    uint32_t color_stride;
    // Of `normals`.
    uint32_t normal_stride;
    // Of `joints`.
    uint32_t joint_stride;
    // Of `weights`.
    uint32_t weight_stride;
    // Unused.
    uint32_t reserved;
} AshOutlineMeshData;

// A renderer's mesh. Never 0. Meshes may be added, replaced and removed while frames are in flight.
typedef uint64_t AshOutlineMesh;

// The pipelines for one AshOutlineTargetFormat. Never 0.
typedef uint64_t AshOutlineTarget;

// An image of the host's. We keep neither handle after the frame, so they may recur or change freely.
typedef struct AshOutlineImage {
    // Set by init.
    uint32_t struct_size;
    // Unused.
    uint32_t reserved;
    // The image.
    VkImage image;
    // A 2D view of one level and layer, with every aspect of its format.
    VkImageView view;
    // Its layout when the view's first command runs. VK_IMAGE_LAYOUT_UNDEFINED discards its contents.
    VkImageLayout entry_layout;
    // The layout that each recording call leaves it in.
    VkImageLayout exit_layout;
    // The level that `view` shows.
    uint32_t mip_level;
    // The layer that `view` shows.
    uint32_t array_layer;
} AshOutlineImage;

// The key-colour method: a line wherever the finished picture passes from background to anything else.
typedef struct AshOutlineKeyColor {
    // Set by init.
    uint32_t struct_size;
    // Whether `key` is the background. By default, background is where alpha is below `bias`.
    VkBool32 has_key;
    // The background's colour.
    struct AshOutlineColor key;
    // How near to `key` counts as background, as a distance in sRGB-encoded RGB. 0.01 by default.
    float bias;
    // How far away the four neighbours are, in pixels. 1 by default.
    float size;
    // The line's colour. White by default.
    struct AshOutlineColor color;
    // Gives alpha 0 to background pixels that did not become line.
    VkBool32 transparent;
    // As a style's `effect`.
    uint32_t effect;
} AshOutlineKeyColor;

// A character's line. The fields from `cutoff` on, but for the limits on its width, apply to the distance method alone.
typedef struct AshOutlineStyle {
    // Set by init.
    uint32_t struct_size;
    // Distance by default.
    AshOutlineMethod method;
    // In `unit`, from 0 to 256, or to 1,000,000 in world units. 4 by default.
    float width;
    // White by default. The stencil method ignores its alpha.
    struct AshOutlineColor color;
    // Pixels by default.
    AshOutlineUnit unit;
    // Whether `z_bias` applies. By default a distance line round a solid follows its surface, and any other
    // lies just behind the character's rearmost part.
    VkBool32 has_z_bias;
    // World units behind each part (stencil), or behind the rearmost part (distance).
    float z_bias;
    // Round by default.
    AshOutlineCorners corners;
    // 0 for a flat colour. Any other value goes to the line function, which then colours the line.
    uint32_t effect;
    // The alpha from which a part counts as silhouette: above 0, at most 1, and 0.5 by default.
    float cutoff;
    // A smooth rim (the default), or hard pixels.
    VkBool32 antialias;
    // Backs the whole silhouette with the line's colour.
    VkBool32 fill;
    // Space between the art and the line, in `unit`.
    float gap;
    // The share of the width that fades out, 0 to 1.
    float softness;
    // Outside by default.
    AshOutlineSide side;
    // Moves the line right and down by whole pixels. Without a gap it is filled, as a drop shadow.
    float offset[2];
    // Whether the line shows, in `hidden_color`, where something covers it.
    VkBool32 has_hidden_color;
    // White by default.
    struct AshOutlineColor hidden_color;
    // By depth by default.
    AshOutlineOcclusion occlusion;
    // Whether the silhouette shows, in `hidden_fill`, where something covers it.
    VkBool32 has_hidden_fill;
    // White by default.
    struct AshOutlineColor hidden_fill;
    // Draws a line where a solid passes in front of itself. It has its full width from a step of this many world
    // units, and tapers to nothing at half of that. 0, the default, draws none.
    float inner;
    // The least width in pixels, whatever the unit. 0 by default.
    float min_width;
    // Whether `max_width` applies.
    VkBool32 has_max_width;
    // The most width in pixels, whatever the unit. It is not below `min_width`.
    float max_width;
    // Draws a line along the edges where a solid's faces meet at more than this many degrees. 0, the default, draws none.
    float crease;
    // Draws a line where two pieces meet on screen. None by default.
    AshOutlineBorders borders;
    // Whether `inner_width` applies. By default `width` does.
    VkBool32 has_inner_width;
    // The whole width of inner lines, creases and borders, in `unit`.
    float inner_width;
    // Whether `inner_color` applies. By default `color` does.
    VkBool32 has_inner_color;
    // Their colour.
    struct AshOutlineColor inner_color;
    // Multiplies each stretch of line by the unlit colour of the art that casts it, by this share from 0 to 1.
    float art_color;
} AshOutlineStyle;

// Draws the host's own silhouettes, inside a mask's render pass, with the viewport and the scissor set.
// `clip_transform` is four floats for ashOutlineMaskPosition. A view may have several masks, and calls it for
// each: ash_outline_mask_line_id says who belongs in this one. It must not call the renderer, throw or longjmp.
typedef void (*AshOutlineDrawSilhouettes)(void *user_data,
                                          VkCommandBuffer command_buffer,
                                          const float *clip_transform,
                                          const struct AshOutlineMask *mask);

// An id of the engine's, and its outline. This struct never grows.
typedef struct AshOutlineEntity {
    // Any value of the id image, 0 included.
    uint32_t id;
    // An index into the view's `styles`, from 0. Ids with the same index share one outline, as the meshes of one
    // object do. Repeat a style to keep two objects apart.
    uint32_t style;
} AshOutlineEntity;

// A distance line of their own for some pieces of a character, inside its one silhouette. Each stretch of line takes the
// style of the piece that casts it.
typedef struct AshOutlinePieceStyle {
    // Set by init.
    uint32_t struct_size;
    // Whether `width` applies.
    VkBool32 has_width;
    // In place of the first line's, in its unit. With 0 the piece casts no line.
    float width;
    // Whether `color` applies.
    VkBool32 has_color;
    // In place of the first line's.
    struct AshOutlineColor color;
    // Its green channel multiplies the width. It lies on a part's coordinates, as the part's whole texture does. 0, the
    // default, for none. An id cannot have one.
    AshOutlineTexture width_map;
    // In a view's `pieces`: the id that this is for.
    uint32_t id;
    // In a view's `pieces`: any number, for ASH_OUTLINE_BORDERS_MATERIAL. 0 by default, as for an id that is no piece.
    uint32_t material;
} AshOutlinePieceStyle;

// Where and how to draw a list. Every pointer but `color` may be null, which is the default.
typedef struct AshOutlineView {
    // Set by init.
    uint32_t struct_size;
    // Ours by default.
    AshOutlineArt art;
    // The images' formats.
    AshOutlineTarget target;
    // Of the images.
    uint32_t width;
    // Of the images.
    uint32_t height;
    // Needs colour-attachment usage, and sampled usage for `key_color` in place on one sample.
    const struct AshOutlineImage *color;
    // Present exactly when the target's format has a depth. It needs sampled usage, and attachment usage
    // with `depth_writes`.
    const struct AshOutlineImage *depth;
    // A single-sample image of the same format to resolve `color` into, with colour-attachment usage.
    const struct AshOutlineImage *resolve;
    // The pixels that we may touch. Null for all of them.
    const VkRect2D *viewport;
    // From the world to clip space, with depth from 0 to 1. With null, a unit is a pixel from the
    // viewport's top left, y points down, and z runs from -2048 (near) to 2048 (far).
    const float *view_projection;
    // Clears the viewport to this colour first, and the host's depth too if we may write it.
    const struct AshOutlineColor *clear;
    // Runs the key-colour method last.
    const struct AshOutlineKeyColor *key_color;
    // A finished picture for `key_color` to read, which saves a copy. It has one sample, the target's size
    // and encoding, and sampled usage. It replaces the whole viewport.
    const struct AshOutlineImage *key_source;
    // Silhouettes that the host rendered as ids, with the render size and sampled usage. Without `entities`, 0 is
    // empty and id n takes `styles[n - 1]`. The list must then have no distance lines of its own.
    const struct AshOutlineImage *ids;
    // The style table for `ids`: an array of distance lines.
    const struct AshOutlineStyle *styles;
    // Up to 65535. An id past the table counts as empty.
    uint32_t style_count;
    // It must be set with `ids`, and says where a pixel's id is:
    //
    // - R8_UINT, R16_UINT or R32_UINT: in the texel's `id_bits`.
    // - Any format with a stencil: in the stencil's `id_bits`. The image may be the view's own `depth`.
    // - Depth alone, or with a stencil and no `id_bits`: it is 1 wherever the depth is not the farthest. The image
    //   is its own `id_depth`.
    // - R8_UNORM: the byte. With one style and no entities it is 1 wherever the mask is set, and the mask's edge
    //   may be anti-aliased.
    // - R32_SFLOAT: the one that a shader gave to ashOutlineMaskDepth, which keeps a cut-out's edge exact.
    VkFormat id_format;
    // Whether `ids` has as many samples as the view's depth. By default it has one sample.
    VkBool32 ids_multisampled;
    // Whether clip-space y points up in `view_projection`, as with a flipped viewport.
    VkBool32 y_up;
    // Multiplies sizes in pixels, such as a line's width: a window's scale factor. From 0.01 to 8.
    float scale;
    // Seconds, for line functions.
    float time;
    // For parts with ASH_OUTLINE_GEOMETRY_HOST_DRAWN or ASH_OUTLINE_GEOMETRY_HOST_SURFACE.
    AshOutlineDrawSilhouettes draw_silhouettes;
    // Passed to `draw_silhouettes`, until the view is finished.
    void *user_data;
    // The ids' own depth, for ids that were drawn apart from what covers them. That is what `hidden_color` and
    // `hidden_fill` need. It has the ids' sample count and sampled usage, and the view must have `depth` too.
    // For a custom depth whose stencil has the ids, it is `ids` again.
    const struct AshOutlineImage *id_depth;
    // More lines for some ids, each behind those before it, as ash_outline_list_add_outline.
    const struct AshOutlineStyle *stacked_styles;
    // The id that each of `stacked_styles` belongs to.
    const uint32_t *stacked_ids;
    // The ids that keep others' `hidden_color` and `hidden_fill` from showing through them.
    const uint32_t *xray_blockers;
    // It must be set with `id_depth`.
    VkFormat id_depth_format;
    // Of `stacked_styles`, and of `stacked_ids`. Up to 65535.
    uint32_t stacked_count;
    // Of `xray_blockers`. Up to 65535.
    uint32_t xray_blocker_count;
    // Says that nothing needs the samples of `color` once they are resolved, so they need not be stored.
    VkBool32 discard_samples;
    // Gives each pass a render pass of its own. That is slower, but a tile-based GPU can time passes no other way.
    VkBool32 split_passes;
    // Unused.
    uint32_t reserved;
    // For an image of the engine's own ids, in any order. Every other id is empty, and the CPU's work follows their
    // number. An id that is listed twice takes its first entry. `stacked_ids` and `xray_blockers` then name a listed
    // id, and hold for all that share its outline.
    const struct AshOutlineEntity *entities;
    // Up to 1048576.
    uint32_t entity_count;
    // Set it whenever `ids` holds the engine's own ids. It makes an `entity_count` of 0 outline nothing.
    VkBool32 has_entities;
    // The width at which `depth`, `ids` and `id_depth` were rendered, where that is less than `width`, as under FSR
    // or DLSS. 0, the default, for the target's own. The picture starts at their top left, they may be larger than
    // it, and `viewport` scales with it. Lines are drawn, and measured, in the target's pixels.
    //
    // With TAA or an upscaler, record us after it, on its output, and before bloom, tone mapping and the interface:
    // lines have no motion vectors. Give the ids and depth as they were rendered, this frame's `jitter`, and a
    // `view_projection` without the jitter.
    //
    // Lines from geometry are then exact and still, but for where something covers them. Lines from ids are
    // smoothed, and on a curve lie within about a third of a pixel at half size. One frame's ids know each edge only to
    // a rendered pixel, so a level or upright edge moves by up to half of one with the jitter, corners are slightly
    // rounded, and what is thinner comes and goes. A line overlaps its art by up to half a rendered pixel, so
    // that no gap opens.
    //
    // With a render size or a jitter, the target has one sample and grants no `stencil_bits`. The depth is read
    // once, after ASH_OUTLINE_SYNC_POINT_CLEARED, and only `clear` and `line_depth` write it.
    uint32_t render_width;
    // The same for the height. Set both or neither.
    uint32_t render_height;
    // How far the picture in `depth` and `ids` was moved right and down, in their own pixels, from -1 to 1. With y
    // down, that is a projection which adds 2 * jitter / render size to x / w and y / w.
    float jitter[2];
    // Device memory for this view's working images: see ash_outline_memory_needs. With null, the default, we
    // allocate them and keep them from frame to frame.
    //
    // We use it from the view's first command to its last, and set a barrier on each side. Before and after, it may
    // hold anything, so it can alias the host's transient images or serve the next view, but no image that this view
    // is given. It stays allocated until the frame completes, and may change with every view.
    VkDeviceMemory memory;
    // Where our range of `memory` starts: a multiple of the alignment that we ask for.
    VkDeviceSize memory_offset;
    // Of that range. A view that needs more is ASH_OUTLINE_RESULT_LIMIT.
    VkDeviceSize memory_size;
    // The index of the type that `memory` was allocated from.
    uint32_t memory_type;
    // Writes the distance lines into `depth` once they are drawn, for depth of field and fog. It needs
    // `depth_writes`, and works with every `art` and occlusion. A pixel that a line covers by half or more, alpha
    // included, gets that line's own depth, also where the line is drawn over something nearer. `hidden_color` and
    // `hidden_fill` leave the depth of what covers them. Stencil lines write their depth without this, unless there
    // is a render size or a jitter.
    VkBool32 line_depth;
    // A rectangle of `ids` that holds every outlined id, such as the selection's bounds on screen. Time and memory
    // then follow it. What lies outside is never read, and counts as empty. Null for the whole viewport.
    const VkRect2D *id_bounds;
    // The materials and the styles of some ids that share an outline, as pieces of one character.
    const struct AshOutlinePieceStyle *pieces;
    // For `crease`: the surfaces' normals as x, y and z in any one space, from 0 to 1 in a UNORM format. Without them,
    // creases come from depth, which shows a smooth surface's facets. They have the ids' size and sample count, and sampled usage.
    const struct AshOutlineImage *id_normals;
    // For `art_color`: the art's colours, in any format that a target may have, and otherwise as `id_normals`.
    const struct AshOutlineImage *id_colors;
    // It must be set with `id_normals`.
    VkFormat id_normal_format;
    // It must be set with `id_colors`.
    VkFormat id_color_format;
    // Up to 1048576.
    uint32_t piece_count;
    // The bits of an integer or a stencil that hold the id, which counts from the lowest of them. All by default.
    uint32_t id_bits;
    // Says that `ids` and `id_depth` have the target's size and no jitter, whatever `depth` has. Their lines then
    // stand still under TAA or an upscaler.
    VkBool32 ids_full_size;
    // Unused.
    uint32_t reserved_2;
} AshOutlineView;

// Compiles one shader for Vulkan 1.1, or looks up by `name` what was compiled earlier. `glsl` needs no include
// path and no defines. Returns the SPIR-V, which we copy at once and do not free, or null on failure.
typedef const uint32_t *(*AshOutlineCompile)(void *user_data,
                                             const char *name,
                                             VkShaderStageFlagBits stage,
                                             const char *glsl,
                                             size_t *out_word_count);

// Parts that share one outline.
typedef struct AshOutlineCharacter {
    // Set by init.
    uint32_t struct_size;
    // Characters with the same group and method share one silhouette, and the first one's line.
    // ASH_OUTLINE_NONE by default.
    uint32_t group;
    // The line round it. Null, the default, for scenery. ash_outline_list_add_outline stacks more behind it.
    const struct AshOutlineStyle *style;
    // Mixes the finished character, lines included, with what is behind it, 0 to 1.
    float opacity;
    // Unused.
    uint32_t reserved;
    // True by default. False draws the lines alone, and the character hides nothing.
    VkBool32 art;
    // Keeps other characters' `hidden_color` and `hidden_fill` from showing through this one.
    VkBool32 blocks_xray;
    // Whether `layer` applies.
    VkBool32 has_layer;
    // For a solid or turning character in a 2D game: to everything else it is as flat as a sprite at this
    // point of the world, so it cuts through no backdrop. Its own parts still hide one another by depth.
    float layer[3];
} AshOutlineCharacter;

// A light in world space. Lights add up in linear light, and lines are never lit.
typedef struct AshOutlineLight {
    // Set by init.
    uint32_t struct_size;
    // Ambient by default.
    AshOutlineLightKind kind;
    // White by default.
    struct AshOutlineColor color;
    // A direction or a position.
    float vector[3];
    // Of a point light. 1 by default.
    float range;
} AshOutlineLight;

// One textured mesh of a character.
typedef struct AshOutlinePart {
    // Set by init.
    uint32_t struct_size;
    // From ash_outline_list_add_character. It must be set, except in a clip.
    uint32_t character;
    // 0, the default, for plain white.
    AshOutlineTexture texture;
    // For ASH_OUTLINE_GEOMETRY_MESH.
    AshOutlineMesh mesh;
    // A sprite by default.
    AshOutlineGeometry geometry;
    // For ASH_OUTLINE_GEOMETRY_POSED, from ash_outline_list_add_posed.
    uint32_t posed;
    // For geometry that the host draws: one corner of a box round the silhouette, before `transform`.
    float bounds_min[3];
    // The opposite corner.
    float bounds_max[3];
    // From the part's space to the world. Affine, and the identity by default: 12 to 14 are the position.
    float transform[16];
    // The texels to show, as x, y, width and height. All zero, the default, shows the whole texture.
    uint32_t region[4];
    // Multiplies the texture. Its alpha counts toward the silhouette.
    struct AshOutlineColor tint;
    // Alpha by default.
    AshOutlineBlend blend;
    // For ASH_OUTLINE_BLEND_MASKED. 0.5 by default.
    float alpha_cutoff;
    // Linear by default.
    AshOutlineFilter filter;
    // For u and for v. Clamp by default.
    AshOutlineWrap wrap[2];
    // Unlit by default.
    AshOutlineShading shading;
    // True by default. Otherwise only triangles that run counter-clockwise on screen are drawn, or
    // clockwise under a mirroring transform.
    VkBool32 double_sided;
    // True by default. False keeps the part out of its character's line: a shadow, say.
    VkBool32 outlined;
    // From ash_outline_list_add_skin, or ASH_OUTLINE_NONE (the default).
    uint32_t skin;
    // From ash_outline_list_add_clip, or ASH_OUTLINE_NONE (the default). A clipped part makes no line.
    uint32_t clip;
    // From ash_outline_list_add_style, or ASH_OUTLINE_NONE (the default).
    uint32_t style;
    // From ash_outline_list_add_material, or ASH_OUTLINE_NONE (the default). Parts that have none are of one material
    // where they have the same texture and tint.
    uint32_t material;
} AshOutlinePart;

// What ASH_OUTLINE_BORDERS_MATERIAL tells parts apart by, and what an avatar's materials need.
typedef struct AshOutlineMaterial {
    // Set by init.
    uint32_t struct_size;
    // Whether shaded parts get two tones, as MToon has them. The next four apply then. Such a part has no clip.
    VkBool32 is_toon;
    // The colour on the side away from the strongest light, in place of the part's own.
    struct AshOutlineColor shade;
    // Multiplies `shade`. 0, the default, for none.
    AshOutlineTexture shade_texture;
    // Added to the cosine toward that light, which is 0 where the tones meet.
    float shift;
    // From 0 for a smooth ramp to 1 for a sharp step. 0.9 by default.
    float sharpness;
    // Whether `queue` applies.
    VkBool32 has_queue;
    // A character's blended parts that have this are drawn from the lowest to the highest, from any side.
    int32_t queue;
    // Whether an alpha-blended part hides the blended parts, and its own triangles, that are drawn later and lie behind it.
    VkBool32 depth_writes;
    // Unused.
    uint32_t reserved;
} AshOutlineMaterial;

// The host's device: Vulkan 1.1, with no extension or optional feature. We destroy none of these handles.
typedef struct AshOutlineDevice {
    // Set by init.
    uint32_t struct_size;
    // The family, with graphics and compute, of the one queue that our commands are submitted to.
    uint32_t queue_family;
    // Every Vulkan function that we call comes from this. The library does not link the loader.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    // Created for Vulkan 1.1 or later.
    VkInstance instance;
    // What `device` was created from.
    VkPhysicalDevice physical_device;
    // The device.
    VkDevice device;
    // May be null.
    VkPipelineCache pipeline_cache;
    // Whether the instance has VK_EXT_debug_utils enabled, for labels and names.
    VkBool32 debug_utils;
    // Unused.
    uint32_t reserved;
    // Passed to every Vulkan call that creates or destroys an object, but not to vkAllocateMemory or vkFreeMemory.
    // We copy them, and their user data outlives the renderer. May be null.
    const VkAllocationCallbacks *allocation_callbacks;
} AshOutlineDevice;

// Everything about a target that pipelines depend on. Its size and its images may change with every view.
typedef struct AshOutlineTargetFormat {
    // Set by init.
    uint32_t struct_size;
    // The colour view's format: any that the device can blend to. It holds premultiplied alpha.
    VkFormat color;
    // By the format, by default.
    AshOutlineEncoding encoding;
    // Of the colour and the depth image. One by default.
    VkSampleCountFlagBits samples;
    // The format of the host's depth image. With VK_FORMAT_UNDEFINED, the default, we use one of our own.
    VkFormat depth;
    // Whether we may write the host's depth: with opaque parts, stencil lines and `line_depth`. False by default.
    VkBool32 depth_writes;
    // The host's stencil bits that we may use. They are zero on entry, and we zero them again.
    // With none (the default), or without `depth_writes`, we work on a private copy of its depth.
    uint32_t stencil_bits;
    // What the stencil method marks with, within `stencil_bits`. 5 by default.
    uint32_t stencil_reference;
    // Whether depth 1 is near and 0 is far.
    VkBool32 reverse_z;
    // What to build pipelines for at once, as ASH_OUTLINE_USES_ bits: everything, by default. The first view
    // that needs any other builds it, which makes that frame slow.
    uint32_t uses;
    // The depth's own count, where the colour has been resolved to one sample, as after tone mapping. Such a target
    // takes distance lines round the host's art, and the key colour. It has no `depth_writes`. 0, the default, for `samples`.
    VkSampleCountFlagBits depth_samples;
} AshOutlineTargetFormat;

// One pass of a completed frame. Later versions may add fields at the end.
typedef struct AshOutlinePassTiming {
    // The number that the host gave the frame.
    uint64_t frame;
    // Which of the frame's views, from 0.
    uint32_t view;
    // Which pass.
    AshOutlinePass pass;
    // Its draw and dispatch commands, without any that the host added.
    uint32_t draws;
    // False, with both times 0, on a queue without timestamps.
    VkBool32 has_times;
    // When it began, in microseconds from the frame's first pass.
    double start_us;
    // How long it took, barriers included.
    double gpu_us;
} AshOutlinePassTiming;

// The device memory that a renderer holds, in bytes. Later versions may add fields at the end.
typedef struct AshOutlineMemory {
    // Textures and meshes.
    uint64_t assets;
    // What the CPU writes for each frame in flight.
    uint64_t frames;
    // Our own depth and stencil, and the key-colour method's copy of the picture.
    uint64_t attachments;
    // The distance method's mask, lists and results.
    uint64_t distance_scratch;
    // All that is allocated from the device: the above, what waits for a frame to complete, and spare room.
    uint64_t reserved;
} AshOutlineMemory;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// No picture yet, straight alpha, and mipmaps.
void ash_outline_texture_data_init(struct AshOutlineTextureData *data, size_t size);

// One level, an sRGB format and straight alpha.
void ash_outline_lent_texture_init(struct AshOutlineLentTexture *lent, size_t size);

// Unindexed vertices that begin with three floats of position.
void ash_outline_lent_mesh_init(struct AshOutlineLentMesh *lent, size_t size);

// Copies a picture. The next view records its upload.
AshOutlineResult ash_outline_add_texture(const struct AshOutlineRenderer *renderer,
                                         const struct AshOutlineTextureData *data,
                                         AshOutlineTexture *out_texture);

// Uses an image of the host's. It must stay valid until every frame that drew it has completed.
AshOutlineResult ash_outline_lend_texture(const struct AshOutlineRenderer *renderer,
                                          const struct AshOutlineLentTexture *lent,
                                          AshOutlineTexture *out_texture);

// Puts another picture, of any size, behind an id. Frames recorded earlier keep what they had.
AshOutlineResult ash_outline_replace_texture(const struct AshOutlineRenderer *renderer,
                                             AshOutlineTexture texture,
                                             const struct AshOutlineTextureData *data);

// Frees a texture, or forgets a lent one.
AshOutlineResult ash_outline_remove_texture(const struct AshOutlineRenderer *renderer,
                                            AshOutlineTexture texture);

// Copies a triangle list. The next view records its upload.
AshOutlineResult ash_outline_add_mesh(const struct AshOutlineRenderer *renderer,
                                      const struct AshOutlineMeshData *data,
                                      AshOutlineMesh *out_mesh);

// Uses buffers of the host's. They must stay valid until every frame that drew them has completed.
AshOutlineResult ash_outline_lend_mesh(const struct AshOutlineRenderer *renderer,
                                       const struct AshOutlineLentMesh *lent,
                                       AshOutlineMesh *out_mesh);

// Puts another triangle list behind an id. Frames recorded earlier keep what they had.
AshOutlineResult ash_outline_replace_mesh(const struct AshOutlineRenderer *renderer,
                                          AshOutlineMesh mesh,
                                          const struct AshOutlineMeshData *data);

// Frees a mesh, or forgets a lent one.
AshOutlineResult ash_outline_remove_mesh(const struct AshOutlineRenderer *renderer, AshOutlineMesh mesh);

// An opaque colour from 0xRRGGBB.
struct AshOutlineColor ash_outline_hex(uint32_t rgb);

// A colour from linear light and alpha.
struct AshOutlineColor ash_outline_linear(float r, float g, float b, float a);

// Why the latest failed call on this thread failed, in UTF-8. Never null, and valid until the next failure.
const char *ash_outline_error_message(void);

// The driver's answer, if that failure was ASH_OUTLINE_RESULT_VULKAN. Otherwise VK_SUCCESS.
VkResult ash_outline_error_vk_result(void);

// Starts a frame. `current` is higher with every call. `completed` is the newest frame whose commands the
// GPU has finished, or ASH_OUTLINE_NO_FRAME: its memory is reused and its timings are read.
AshOutlineResult ash_outline_begin_frame(const struct AshOutlineRenderer *renderer,
                                         uint64_t current,
                                         uint64_t completed);

// Reports completed frames without starting another: after waiting for the device, say.
AshOutlineResult ash_outline_complete_frames(const struct AshOutlineRenderer *renderer, uint64_t completed);

// The memory that this view and list need for their working images, if the host is to lend it as the view's
// `memory`. It may be asked before the first frame, and of a view whose VkImage and VkImageView handles are still
// null. `list` may be null. Assets, and what the CPU writes for each frame, stay in our own memory.
//
// Lines from an id image, with no list and one sample, take at most 16 bytes for each pixel of a target of
// 1280x720 or more, while they reach less than a twentieth of its height. ASH_OUTLINE_ART_HOST_BETWEEN and
// `line_depth` take more. The answer changes with the view's size and its styles, and with a list also as its
// characters move. So ask for each view: it costs about as much as ash_outline_prepare.
AshOutlineResult ash_outline_memory_needs(const struct AshOutlineRenderer *renderer,
                                          const struct AshOutlineView *view,
                                          const struct AshOutlineList *list,
                                          VkMemoryRequirements *out_needs);

// Records a whole view: ash_outline_prepare and ash_outline_finish in one call. A frame may have any number.
AshOutlineResult ash_outline_record(const struct AshOutlineRenderer *renderer,
                                    VkCommandBuffer command_buffer,
                                    const struct AshOutlineView *view,
                                    const struct AshOutlineList *list);

// Checks a view and allocates what it needs, for a host that records our passes between its own. `list` may
// be null. Until the view is finished or cancelled, calls that do not record it are ASH_OUTLINE_RESULT_BUSY.
//
// The view's images, and every lent texture and mesh in the list, must stay valid until this frame
// completes. The host's writes to what it lends must be visible to vertex and fragment shaders.
AshOutlineResult ash_outline_prepare(const struct AshOutlineRenderer *renderer,
                                     const struct AshOutlineView *view,
                                     const struct AshOutlineList *list);

// The prepared view's next pass that has something to do, or ASH_OUTLINE_PASS_NONE.
AshOutlineResult ash_outline_next_pass(const struct AshOutlineRenderer *renderer, AshOutlinePass *out_pass);

// Records the prepared view's remaining passes up to and including `last`, and leaves the host's images in
// their exit layouts, where the next call expects them. Our commands change the bound pipelines and
// descriptor sets, the push constants, the viewport and the scissor.
//
// The command buffer must be a primary one, recording, outside a render pass, and be submitted in this frame
// after whatever we recorded before.
AshOutlineResult ash_outline_record_through(const struct AshOutlineRenderer *renderer,
                                            VkCommandBuffer command_buffer,
                                            AshOutlinePass last);

// Records the prepared view up to a point that later versions keep, as ash_outline_record_through does up to a
// pass.
AshOutlineResult ash_outline_record_to(const struct AshOutlineRenderer *renderer,
                                       VkCommandBuffer command_buffer,
                                       AshOutlineSyncPoint point);

// Says whether the host has drawn to its depth since our last call. The next call assumes so unless it is told,
// and where we draw with a copy of that depth, it copies again.
AshOutlineResult ash_outline_depth_changed(const struct AshOutlineRenderer *renderer,
                                           VkBool32 changed);

// Records the rest of the prepared view, as ash_outline_record_through would.
AshOutlineResult ash_outline_finish(const struct AshOutlineRenderer *renderer,
                                    VkCommandBuffer command_buffer);

// Gives up the prepared view, if there is one. Whatever was recorded of it must still be submitted, and may
// leave marks in the stencil bits that the host granted.
AshOutlineResult ash_outline_cancel(const struct AshOutlineRenderer *renderer);

// Colours the lines whose `effect` is not 0 by `glsl`, which defines `vec4 lineColor(LinePoint point)`.
// `compile` is called for each of our shaders that uses it, and then every pipeline is rebuilt. If anything
// fails, the old ones stay. Null for `glsl` brings back flat colours, and needs no `compile`.
AshOutlineResult ash_outline_set_line_function(const struct AshOutlineRenderer *renderer,
                                               const char *glsl,
                                               AshOutlineCompile compile,
                                               void *user_data);

// Opaque scenery.
void ash_outline_character_init(struct AshOutlineCharacter *character, size_t size);

// White ambient light.
void ash_outline_light_init(struct AshOutlineLight *light, size_t size);

// An empty list, which any renderer can draw. Never null.
struct AshOutlineList *ash_outline_list_create(void);

// Frees a list, or does nothing with null. No frame in flight depends on it.
void ash_outline_list_destroy(struct AshOutlineList *list);

// Empties a list.
AshOutlineResult ash_outline_list_clear(struct AshOutlineList *list);

// Starts a character. Its parts may follow at any time.
AshOutlineResult ash_outline_list_add_character(struct AshOutlineList *list,
                                                const struct AshOutlineCharacter *character,
                                                uint32_t *out_character);

// Stacks another line behind those that a character has, up to four in all. All are distance lines, measured
// from one silhouette, whose `cutoff` is the first line's. The stack is checked when a view draws it.
AshOutlineResult ash_outline_list_add_outline(struct AshOutlineList *list,
                                              uint32_t character,
                                              const struct AshOutlineStyle *style);

// Adds an array of parts, each to its own character. Their ids are checked when a view draws them.
AshOutlineResult ash_outline_list_add_parts(struct AshOutlineList *list,
                                            const struct AshOutlinePart *parts,
                                            uint32_t count);

// Copies triangles that are posed for this frame, as a Spine or Live2D runtime yields them.
AshOutlineResult ash_outline_list_add_posed(struct AshOutlineList *list,
                                            const struct AshOutlineMeshData *data,
                                            uint32_t *out_posed);

// Adds the `count` matrices that a mesh's joints index: each joint's pose times its inverse bind matrix.
AshOutlineResult ash_outline_list_add_skin(struct AshOutlineList *list,
                                           const float *matrices,
                                           uint32_t count,
                                           uint32_t *out_skin);

// Makes a sprite's alpha available to other parts' `clip`. This does not draw the sprite.
AshOutlineResult ash_outline_list_add_clip(struct AshOutlineList *list,
                                           const struct AshOutlinePart *sprite,
                                           uint32_t *out_clip);

// Makes a style available to parts' `style`.
AshOutlineResult ash_outline_list_add_style(struct AshOutlineList *list,
                                            const struct AshOutlinePieceStyle *style,
                                            uint32_t *out_style);

// Makes a material available to parts' `material`.
AshOutlineResult ash_outline_list_add_material(struct AshOutlineList *list,
                                               const struct AshOutlineMaterial *material,
                                               uint32_t *out_material);

// Adds a light. A view takes up to 32.
AshOutlineResult ash_outline_list_add_light(struct AshOutlineList *list, const struct AshOutlineLight *light);

// A style that changes nothing.
void ash_outline_piece_style_init(struct AshOutlinePieceStyle *style, size_t size);

// A material that changes nothing but where borders run.
void ash_outline_material_init(struct AshOutlineMaterial *material, size_t size);

// No triangles.
void ash_outline_mesh_data_init(struct AshOutlineMeshData *data, size_t size);

// An untextured, alpha-blended sprite at the origin.
void ash_outline_part_init(struct AshOutlinePart *part, size_t size);

// The name on a pass's debug label, such as "stencil-mark", which stays valid. Null for any other number.
const char *ash_outline_pass_name(AshOutlinePass pass);

// Null handles, queue family 0 and no debug utils.
void ash_outline_device_init(struct AshOutlineDevice *device, size_t size);

// One sample, and no depth from the host. `color` must be set.
void ash_outline_target_format_init(struct AshOutlineTargetFormat *format, size_t size);

// Makes a renderer on the host's device, which must outlive it.
AshOutlineResult ash_outline_create(const struct AshOutlineDevice *device,
                                    struct AshOutlineRenderer **out_renderer);

// Destroys a renderer's objects at once, so first wait for every frame that used them. Null does nothing.
void ash_outline_destroy(struct AshOutlineRenderer *renderer);

// Builds every pipeline for a format and its `uses`, so that no frame has to. An equal format gives the same id.
AshOutlineResult ash_outline_add_target(const struct AshOutlineRenderer *renderer,
                                        const struct AshOutlineTargetFormat *format,
                                        AshOutlineTarget *out_target);

// Frees a format's pipelines and working images, once the frames in flight have completed.
AshOutlineResult ash_outline_remove_target(const struct AshOutlineRenderer *renderer,
                                           AshOutlineTarget target);

// The render pass that the host builds its silhouette pipelines for, valid until the target is removed.
// It has one subpass and one attachment, a depth image with the target's sample count. A pipeline tests and
// writes depth with VK_COMPARE_OP_LESS, has a dynamic viewport and scissor, and uses ash_outline_mask.glsl.
AshOutlineResult ash_outline_mask_pass(const struct AshOutlineRenderer *renderer,
                                       AshOutlineTarget target,
                                       VkRenderPass *out_render_pass);

// The same for parts with ASH_OUTLINE_GEOMETRY_HOST_SURFACE. This render pass has a VK_FORMAT_R32_SFLOAT colour
// attachment, which takes the value of ashOutlineMaskDepth unblended, and a depth attachment, which is tested
// and written as the view's own depth is.
AshOutlineResult ash_outline_surface_pass(const struct AshOutlineRenderer *renderer,
                                          AshOutlineTarget target,
                                          VkRenderPass *out_render_pass);

// The passes of the frames that the latest ash_outline_begin_frame or ash_outline_complete_frames found
// completed, oldest first. Writes the first `capacity` of them, each of `element_size` bytes, and says how
// many there are in all. `out_timings` may be null with a capacity of 0.
AshOutlineResult ash_outline_timings(const struct AshOutlineRenderer *renderer,
                                     struct AshOutlinePassTiming *out_timings,
                                     size_t element_size,
                                     uint32_t capacity,
                                     uint32_t *out_count);

// What we hold on the device now. `size` is that of `*out_memory`.
AshOutlineResult ash_outline_memory(const struct AshOutlineRenderer *renderer,
                                    struct AshOutlineMemory *out_memory,
                                    size_t size);

// A white distance line, 4 pixels wide.
void ash_outline_style_init(struct AshOutlineStyle *style, size_t size);

// A thin white line round everything that is not transparent.
void ash_outline_key_color_init(struct AshOutlineKeyColor *key_color, size_t size);

// The ASH_OUTLINE_VERSION of the library that is running, which may be newer than the header.
uint32_t ash_outline_version(void);

// The first level and layer of an image that we find in `layout` and leave in it.
void ash_outline_image_init(struct AshOutlineImage *out,
                            size_t size,
                            VkImage image,
                            VkImageView view,
                            VkImageLayout layout);

// A character's line id, for ashOutlineMaskDepth. ASH_OUTLINE_NONE if it has no line in this mask: then do
// not draw it.
uint32_t ash_outline_mask_line_id(const struct AshOutlineMask *mask, uint32_t character);

// A 2D view that keeps what the image holds. `target`, `width`, `height` and `color` must be set.
void ash_outline_view_init(struct AshOutlineView *view, size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ASH_OUTLINE_H */
