//! A swapchain on a winit window.
