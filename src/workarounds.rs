//! All that we do for the sake of some driver, and why. Each place in the code names its entry: `Workaround: discard`.
//!
//! The shaders have theirs on every device, which keeps one set of SPIR-V. Each entry says what that costs.
//!
//! - **discard.** Metal runs on after `discard`, so it guards no read: an index must be valid without it, or the read
//!   has a condition of its own. One `min`, and one comparison.
//! - **uniform branches.** lavapipe 22 recompiles a vertex shader at every draw if it branches on a uniform, so
//!   both sides are computed. Two divisions for a stencil line's vertex under an orthographic camera.
//! - **long loops.** lavapipe ends a shader's loops after 65,535 turns in all, and a style table can be that long. So
//!   `distance-order` takes four styles a turn. No more reads than otherwise.
//! - **unread outputs.** Some drivers interpolate a vertex output that no fragment reads, so a draw that needs no
//!   texture leaves those unwritten. Free.
//! - **hoisted fetches.** Compilers move a fetch above the branch that should spare it, so the key colour's
//!   lines-only pass is a program of its own. One more pipeline.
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
