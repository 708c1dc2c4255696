//! Frames, and recording a view whole or pass by pass.

use crate::{
    choices::{decode, raw},
    error::{AshOutlineResult, Result},
    handle::{AshOutlineRenderer, with_renderer, with_state},
    list::AshOutlineList,
    pass,
    pointers::{output, required},
    view::AshOutlineView,
    vulkan::{VkBool32, VkCommandBuffer, VkMemoryRequirements},
};

/// For `completed`, while no frame has completed yet.
pub const ASH_OUTLINE_NO_FRAME: u64 = 0xffff_ffff_ffff_ffff;

fn non_null(command_buffer: VkCommandBuffer) -> Result<VkCommandBuffer> {
    required("command_buffer", (command_buffer != VkCommandBuffer::null()).then_some(command_buffer))
}

/// Starts a frame. `current` is higher with every call. `completed` is the newest frame whose commands the
/// GPU has finished, or ASH_OUTLINE_NO_FRAME: its memory is reused and its timings are read.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_begin_frame(
    renderer: Option<&AshOutlineRenderer>,
    current: u64,
    completed: u64,
) -> AshOutlineResult {
    let completed = (completed != ASH_OUTLINE_NO_FRAME).then_some(completed);
    with_renderer(renderer, |renderer| Ok(renderer.begin_frame(current, completed)?))
}

/// Reports completed frames without starting another: after waiting for the device, say.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_complete_frames(
    renderer: Option<&AshOutlineRenderer>,
    completed: u64,
) -> AshOutlineResult {
    with_renderer(renderer, |renderer| Ok(renderer.complete_frames(completed)?))
}

/// The memory that this view and list need for their working images, if the host is to lend it as the view's
/// `memory`. It may be asked before the first frame, and of a view whose VkImage and VkImageView handles are still
/// null. `list` may be null. Assets, and what the CPU writes for each frame, stay in our own memory.
///
/// Lines from an id image, with no list and one sample, take at most 16 bytes for each pixel of a target of
/// 1280x720 or more, while they reach less than a twentieth of its height. ASH_OUTLINE_ART_HOST_BETWEEN and
/// `line_depth` take more. The answer changes with the view's size and its styles, and with a list also as its
/// characters move. So ask for each view: it costs about as much as ash_outline_prepare.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_memory_needs(
    renderer: Option<&AshOutlineRenderer>,
    view: *const AshOutlineView,
    list: Option<&AshOutlineList>,
    out_needs: *mut VkMemoryRequirements,
) -> AshOutlineResult {
    // SAFETY: the pointer rules.
    with_state(renderer, |state| unsafe {
        output("out_needs", out_needs)?.write(state.memory_needs(view, list)?);
        Ok(())
    })
}

/// Records a whole view: ash_outline_prepare and ash_outline_finish in one call. A frame may have any number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_record(
    renderer: Option<&AshOutlineRenderer>,
    command_buffer: VkCommandBuffer,
    view: *const AshOutlineView,
    list: Option<&AshOutlineList>,
) -> AshOutlineResult {
    // SAFETY: the pointer rules, and what both calls ask.
    with_state(renderer, |state| unsafe {
        non_null(command_buffer)?;
        state.prepare(view, list)?;
        state.finish(command_buffer);
        Ok(())
    })
}

/// Checks a view and allocates what it needs, for a host that records our passes between its own. `list` may
/// be null. Until the view is finished or cancelled, calls that do not record it are ASH_OUTLINE_RESULT_BUSY.
///
/// The view's images, and every lent texture and mesh in the list, must stay valid until this frame
/// completes. The host's writes to what it lends must be visible to vertex and fragment shaders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_prepare(
    renderer: Option<&AshOutlineRenderer>,
    view: *const AshOutlineView,
    list: Option<&AshOutlineList>,
) -> AshOutlineResult {
    // SAFETY: the pointer rules, and what is asked above.
    with_state(renderer, |state| unsafe { state.prepare(view, list) })
}

/// The prepared view's next pass that has something to do, or ASH_OUTLINE_PASS_NONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_next_pass(
    renderer: Option<&AshOutlineRenderer>,
    out_pass: *mut raw::AshOutlinePass,
) -> AshOutlineResult {
    with_state(renderer, |state| {
        let next = pass::number(state.recording()?.next_pass());
        // SAFETY: the pointer rules.
        unsafe { output("out_pass", out_pass)?.write(next) };
        Ok(())
    })
}

/// Records the prepared view's remaining passes up to and including `last`, and leaves the host's images in
/// their exit layouts, where the next call expects them. Our commands change the bound pipelines and
/// descriptor sets, the push constants, the viewport and the scissor.
///
/// The command buffer must be a primary one, recording, outside a render pass, and be submitted in this frame
/// after whatever we recorded before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_record_through(
    renderer: Option<&AshOutlineRenderer>,
    command_buffer: VkCommandBuffer,
    last: raw::AshOutlinePass,
) -> AshOutlineResult {
    with_state(renderer, |state| {
        // SAFETY: what is asked above.
        unsafe { state.recording()?.record_through(non_null(command_buffer)?, decode("last", last)?) };
        Ok(())
    })
}

/// Records the prepared view up to a point that later versions keep, as ash_outline_record_through does up to a
/// pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_record_to(
    renderer: Option<&AshOutlineRenderer>,
    command_buffer: VkCommandBuffer,
    point: raw::AshOutlineSyncPoint,
) -> AshOutlineResult {
    with_state(renderer, |state| {
        // SAFETY: what `ash_outline_record_through` asks.
        unsafe { state.recording()?.record_to(non_null(command_buffer)?, decode("point", point)?) };
        Ok(())
    })
}

/// Says whether the host has drawn to its depth since our last call. The next call assumes so unless it is told,
/// and where we draw with a copy of that depth, it copies again.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_depth_changed(
    renderer: Option<&AshOutlineRenderer>,
    changed: VkBool32,
) -> AshOutlineResult {
    with_state(renderer, |state| state.recording().map(|recording| recording.depth_changed(changed != 0)))
}

/// Records the rest of the prepared view, as ash_outline_record_through would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ash_outline_finish(
    renderer: Option<&AshOutlineRenderer>,
    command_buffer: VkCommandBuffer,
) -> AshOutlineResult {
    with_state(renderer, |state| {
        state.recording()?;
        // SAFETY: what `ash_outline_record_through` asks.
        unsafe { state.finish(non_null(command_buffer)?) };
        Ok(())
    })
}

/// Gives up the prepared view, if there is one. Whatever was recorded of it must still be submitted, and may
/// leave marks in the stencil bits that the host granted.
#[unsafe(no_mangle)]
pub extern "C" fn ash_outline_cancel(renderer: Option<&AshOutlineRenderer>) -> AshOutlineResult {
    with_state(renderer, |state| {
        state.cancel();
        Ok(())
    })
}
