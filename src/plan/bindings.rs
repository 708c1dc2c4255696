//! The distinct sets of images and buffers that a view's parts read. Each one costs a draw call.

use std::collections::HashMap;

use ash::vk;

/// A stretch of a host's buffer, from a multiple of [`LENT_WINDOW_BYTES`](crate::assets::LENT_WINDOW_BYTES).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LentWindow {
    pub buffer: vk::Buffer,
    pub offset: u64,
}

/// `None` stands for our atlas, or our mesh buffer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Binding {
    pub texture: Option<(vk::ImageView, vk::ImageLayout)>,
    /// A clip's, or a toon's shade.
    pub second_texture: Option<(vk::ImageView, vk::ImageLayout)>,
    pub width_map: Option<(vk::ImageView, vk::ImageLayout)>,
    pub vertices: Option<LentWindow>,
    pub indices: Option<LentWindow>,
    /// In place of a texture: the finished pictures, when their image holds this page.
    pub picture_page: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Bindings {
    /// With how many bytes of its vertex and index windows are read. The first has nothing but ours.
    pub all: Vec<(Binding, [u64; 2])>,
    index_of: HashMap<Binding, u32>,
}

impl Bindings {
    pub(super) fn clear(&mut self) {
        self.index_of.clear();
        self.all.clear();
        self.all.push(Default::default());
    }

    pub(super) fn of_pictures(&mut self, page: u32) -> u32 {
        self.index(Binding { picture_page: Some(page), ..Binding::default() }, [0; 2])
    }

    pub(super) fn index(&mut self, binding: Binding, bytes_read: [u64; 2]) -> u32 {
        let index = *self.index_of.entry(binding).or_insert_with(|| {
            self.all.push((binding, [0; 2]));
            self.all.len() as u32 - 1
        });
        let most = &mut self.all[index as usize].1;
        *most = [most[0].max(bytes_read[0]), most[1].max(bytes_read[1])];
        index
    }
}
