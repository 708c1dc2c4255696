//! Render passes of one subpass. Layout changes are left to [`Barrier`](super::Barrier).

use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store};

use super::{Device, Frame, Owned, Retired, Use, format};
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Color,
    Depth,
    /// Receives the colour attachment's samples, averaged.
    Resolve,
}

/// One attachment of a render pass. It is loaded and stored unless told otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Attached {
    role: Role,
    format: vk::Format,
    load: Load,
    stencil_load: Load,
    store: Store,
}

impl Attached {
    pub fn color(format: vk::Format) -> Self {
        Self {
            role: Role::Color,
            format,
            load: Load::LOAD,
            stencil_load: Load::DONT_CARE,
            store: Store::STORE,
        }
    }

    pub fn depth(format: vk::Format) -> Self {
        Self { role: Role::Depth, stencil_load: Load::LOAD, ..Self::color(format) }
    }

    pub fn resolve(format: vk::Format) -> Self {
        Self { role: Role::Resolve, load: Load::DONT_CARE, ..Self::color(format) }
    }

    pub fn cleared(self, aspects: vk::ImageAspectFlags) -> Self {
        use vk::ImageAspectFlags as Aspects;
        let clear_if = |wanted, otherwise| if aspects.intersects(wanted) { Load::CLEAR } else { otherwise };
        Self {
            load: clear_if(Aspects::COLOR | Aspects::DEPTH, self.load),
            stencil_load: clear_if(Aspects::STENCIL, self.stencil_load),
            ..self
        }
    }

    pub fn wholly_cleared(self) -> Self {
        self.cleared(format::aspects(self.format))
    }

    pub fn stored_if(self, is_needed: bool) -> Self {
        Self { store: if is_needed { Store::STORE } else { Store::DONT_CARE }, ..self }
    }

    fn layout(self) -> vk::ImageLayout {
        if self.role == Role::Depth { Use::DEPTH.layout } else { Use::COLOR.layout }
    }
}

pub(crate) struct RenderPass {
    pub raw: Owned<vk::RenderPass>,
    pub samples: vk::SampleCountFlags,
    has_color: bool,
    what: &'static str,
}

/// What a pipeline needs to know of a render pass.
#[derive(Clone, Copy)]
pub(crate) struct Subpass {
    pub render_pass: vk::RenderPass,
    pub samples: vk::SampleCountFlags,
    pub has_color: bool,
}

/// A render pass with its attachments, ready to begin.
#[derive(Clone, Copy)]
pub(crate) struct PassBegin {
    pub render_pass: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
    pub viewport: vk::Rect2D,
    /// The pixels that may change.
    pub area: vk::Rect2D,
    /// What the render pass clears to, if it does.
    pub clear_color: Option<[f32; 4]>,
    pub clear_depth: f32,
}

impl RenderPass {
    /// A colour attachment comes first, and then the depth.
    pub fn new(
        device: &Arc<Device>,
        what: &'static str,
        samples: vk::SampleCountFlags,
        attachments: &[Attached],
    ) -> Result<Self> {
        let describe = |attached: &Attached| {
            let has_stencil = format::has_stencil(attached.format);
            vk::AttachmentDescription {
                format: attached.format,
                samples: if attached.role == Role::Resolve { vk::SampleCountFlags::TYPE_1 } else { samples },
                load_op: attached.load,
                store_op: attached.store,
                stencil_load_op: if has_stencil { attached.stencil_load } else { Load::DONT_CARE },
                stencil_store_op: if has_stencil { attached.store } else { Store::DONT_CARE },
                initial_layout: attached.layout(),
                final_layout: attached.layout(),
                ..Default::default()
            }
        };
        let find = |wanted| {
            let index = attachments.iter().position(|attached| attached.role == wanted)?;
            Some(vk::AttachmentReference { attachment: index as u32, layout: attachments[index].layout() })
        };
        let (color, resolve, depth) = (find(Role::Color), find(Role::Resolve), find(Role::Depth));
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
        let raw = device.own(what, unsafe { device.raw.create_render_pass(&info, device.callbacks()) })?;
        Ok(Self { raw, samples, has_color: color.is_some(), what })
    }

    pub fn subpass(&self) -> Subpass {
        Subpass { render_pass: self.raw.handle, samples: self.samples, has_color: self.has_color }
    }

    /// The framebuffer lasts one frame: the host's view handles recur, so they cannot key a cache.
    pub fn begin_with(
        &self,
        frame: &mut Frame,
        views: &[vk::ImageView],
        viewport: vk::Rect2D,
    ) -> Result<PassBegin> {
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(self.raw.handle)
            .attachments(views)
            .width(viewport.offset.x as u32 + viewport.extent.width)
            .height(viewport.offset.y as u32 + viewport.extent.height)
            .layers(1);
        let mut framebuffer = vk::Framebuffer::null();
        if !frame.only_measures() {
            let device = &frame.device;
            // SAFETY: the views are ours, or the host has vouched for their formats and sizes.
            let owned =
                device.own(self.what, unsafe { device.raw.create_framebuffer(&info, device.callbacks()) })?;
            framebuffer = owned.handle;
            frame.retire(Retired::Framebuffer(owned));
        }
        Ok(PassBegin {
            render_pass: self.raw.handle,
            framebuffer,
            viewport,
            area: viewport,
            clear_color: self.has_color.then_some([0.0; 4]),
            clear_depth: 1.0,
        })
    }
}
