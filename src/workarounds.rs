//! All that we do for the sake of some driver, and why. Each place in the code names its entry: `Workaround: discard`.
//!
//! The shaders have theirs on every device, which keeps one set of SPIR-V. Each entry says what that costs.
//!
//! - **discard.** Metal runs on after `discard`, so it guards no read: an index must be valid without it, or the read
//!   has a condition of its own. One `min`, and one comparison.
//! - **uniform branches.** Where knowing a uniform would halve a shader or unroll a loop, lavapipe 22 compiles it again
//!   at every draw, and never frees the result. So a vertex shader computes both sides of such a branch, and a short loop
//!   runs over bits or to a specialisation constant. Two divisions for a stencil line's vertex under a parallel camera.
//! - **idle branches.** lavapipe 26.2 can crash on a uniform that is read in a small branch which no lane takes. So a choice
//!   between a parallel and a perspective camera reads both sides' uniforms, and selects. A few multiplications.
//! - **long loops.** lavapipe ends a shader's loops after 65,535 turns in all, so the search takes few turns
//!   for each silhouette, and works on a quad's four pixels as one vector. Free.
//! - **derived constants.** SwiftShader compiles the code of every specialisation, which takes the large kernels many
//!   minutes. So we write a kernel's constants into its SPIR-V, and it tests their bits in a function. Free.
//! - **multisampled arrays.** On Metal they are an optional feature, so flat lines that need several layers under MSAA
//!   sort by depth, where layers take turns with one mask. That search takes two to six times as long.
//! - **invariance.** Mesa warns of an `Invariant` member of `gl_PerVertex`, so the position is a variable of its own. Free.
//! - **unread outputs.** Some drivers interpolate a vertex output that no fragment reads, so a draw that needs no
//!   texture leaves those unwritten. Free.
//! - **hoisted fetches.** Compilers move a fetch above the branch that should spare it, so the key colour's
//!   lines-only pass is a variant of its own. One more pipeline.
//! - **sRGB curves.** Drivers round the curve differently, so the key colour's quick test leaves a margin, within
//!   which a pixel takes the exact one.
//! - **binned draws.** A software driver gathers a render pass's draws before it runs any, so timestamps within one
//!   say nothing. Timed frames there get a render pass for each pass. Other devices are left alone.
//! - **waiting timestamps.** lavapipe waits for the whole device when timestamps are read, so the CPU's time for a
//!   frame starts after that. Free.

/// How far rounding to 8 bits, a driver's sRGB curve and an alpha a hair from 1 can move a colour.
pub(crate) const SRGB_ROUNDING: f32 = 0.006;
/// Up to here the sRGB curve is a straight line, which drivers get right.
pub(crate) const SRGB_STRAIGHT_TOE: f32 = 0.04;
