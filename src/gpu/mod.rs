//! Owning wrappers round Vulkan objects.

pub(crate) struct Image;
