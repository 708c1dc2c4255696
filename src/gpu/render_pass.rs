//! Render passes of one subpass. Layout changes are left to [`Barrier`](super::Barrier).

use std::sync::Arc;

use ash::vk;

use super::{Device, Frame, Owned, Retired, Use};
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Color,
    Depth,
    /// Starts at depth 1.
    ClearedDepth,
    /// Receives the colour attachment's samples, averaged.
    Resolve,
}

pub(crate) struct RenderPass {
    pub raw: Owned<vk::RenderPass>,
    pub samples: vk::SampleCountFlags,
    pub has_color: bool,
    what: &'static str,
    clears: bool,
}

/// A render pass with its attachments, ready to begin.
#[derive(Clone, Copy)]
pub(crate) struct Canvas {
    pub render_pass: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
    pub viewport: vk::Rect2D,
    /// The pixels that may change.
    pub area: vk::Rect2D,
    pub clears: bool,
}

impl RenderPass {
    pub fn new(
        device: &Arc<Device>,
        what: &'static str,
        samples: vk::SampleCountFlags,
        attachments: &[(Role, vk::Format)],
    ) -> Result<Self> {
        let layout_of = |role| match role {
            Role::Color | Role::Resolve => Use::COLOR.layout,
            Role::Depth | Role::ClearedDepth => Use::DEPTH.layout,
        };
        let describe = |&(role, format): &(Role, vk::Format)| vk::AttachmentDescription {
            format,
            samples: if role == Role::Resolve { vk::SampleCountFlags::TYPE_1 } else { samples },
            load_op: if role == Role::ClearedDepth {
                vk::AttachmentLoadOp::CLEAR
            } else {
                vk::AttachmentLoadOp::LOAD
            },
            store_op: vk::AttachmentStoreOp::STORE,
            stencil_load_op: vk::AttachmentLoadOp::LOAD,
            stencil_store_op: vk::AttachmentStoreOp::STORE,
            initial_layout: layout_of(role),
            final_layout: layout_of(role),
            ..Default::default()
        };
        let find = |wanted| {
            let index = attachments.iter().position(|&(role, _)| role == wanted)?;
            Some(vk::AttachmentReference { attachment: index as u32, layout: layout_of(wanted) })
        };
        let (color, resolve, cleared) = (find(Role::Color), find(Role::Resolve), find(Role::ClearedDepth));
        let depth = find(Role::Depth).or(cleared);
        let mut subpass = vk::SubpassDescription::default().color_attachments(color.as_slice());
        if resolve.is_some() {
            subpass = subpass.resolve_attachments(resolve.as_slice());
        }
        if let Some(depth) = &depth {
            subpass = subpass.depth_stencil_attachment(depth);
        }
        let (descriptions, subpasses) = (attachments.iter().map(describe).collect::<Vec<_>>(), [subpass]);
        let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
        // SAFETY: the formats and the sample count were checked against the device.
        let raw = device.own(what, unsafe { device.raw.create_render_pass(&info, None) })?;
        Ok(Self { raw, samples, has_color: color.is_some(), what, clears: cleared.is_some() })
    }

    /// The framebuffer lasts one frame: the host's view handles recur, so they cannot key a cache.
    pub fn canvas(&self, frame: &mut Frame, views: &[vk::ImageView], viewport: vk::Rect2D) -> Result<Canvas> {
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(self.raw.handle)
            .attachments(views)
            .width(viewport.offset.x as u32 + viewport.extent.width)
            .height(viewport.offset.y as u32 + viewport.extent.height)
            .layers(1);
        // SAFETY: the views are ours, or the host has vouched for their formats and sizes.
        let owned =
            frame.device.own(self.what, unsafe { frame.device.raw.create_framebuffer(&info, None) })?;
        let framebuffer = owned.handle;
        frame.retire(Retired::Framebuffer(owned));
        Ok(Canvas {
            render_pass: self.raw.handle,
            framebuffer,
            viewport,
            area: viewport,
            clears: self.clears,
        })
    }
}
