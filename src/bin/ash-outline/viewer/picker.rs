//! Finds the character whose art covers a pixel, by drawing that one pixel.
//!
//! Art cannot be tinted to a flat id, since black stays black, so the depth test is asked instead: is one half of
//! the characters in front of the other? One half writes depth, the pixel is wiped white, and the other half is
//! blended over it in black. Halving the winners again and again leaves one.

use std::ops::Range;

use anyhow::Result;
use ash_outline::{
    Blend, Character, CharacterId, Color, DrawList, Part, Pass,
    ash::{self, vk},
    scene::{Scene, Stage},
    standalone::{Gpu, Offscreen, Settings},
};
use glam::{Mat4, Vec2};

/// What counts as art and not as glass or a shadow.
const CUTOFF: f32 = 0.5;
/// Any opacity below 1 moves a part from the opaque pass to the transparent one.
const BLENDED: f32 = 0.99;

/// It has a renderer of its own, so that picking is in neither the timings nor the picture.
pub struct Picker {
    offscreen: Offscreen,
    stage: Option<Stage>,
    posed: DrawList,
    /// A hidden copy of `posed`, for its vertices and skins, and then a silhouette for each of its characters.
    list: DrawList,
}

fn silhouette(part: &Part) -> Option<Part> {
    let mut solid = *part;
    solid.blend = match part.blend {
        _ if part.clip.is_some() => return None,
        Blend::Alpha => Blend::Masked(CUTOFF),
        Blend::Opaque | Blend::Masked(_) => part.blend,
        _ => return None,
    };
    solid.tint = Color::BLACK.with_alpha(part.tint.alpha());
    Some(solid)
}

fn one_pixel(whole: &Settings, pixel: [u32; 2]) -> Settings {
    let [size, pixel] = [whole.size, pixel].map(|pair| Vec2::from(pair.map(|value| value as f32)));
    let crop =
        Mat4::from_translation((size - 2.0 * pixel - 1.0).extend(0.0)) * Mat4::from_scale(size.extend(1.0));
    let mut settings = Settings::new([1, 1]);
    settings.encoding = whole.encoding;
    settings.view_projection =
        whole.view_projection.map(|camera| (crop * Mat4::from_cols_array_2d(&camera)).to_cols_array_2d());
    settings
}

/// # Safety
/// `cmd` is recording outside a render pass. `image` can be cleared, and is in its exit layout.
unsafe fn wipe(device: &ash::Device, cmd: vk::CommandBuffer, image: ash_outline::HostImage) {
    let range = vk::ImageSubresourceRange::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .level_count(1)
        .layer_count(1);
    let barrier = vk::ImageMemoryBarrier::default()
        .image(image.image)
        .subresource_range(range)
        .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
        .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    let (all, clearing) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
    // SAFETY: the caller's promise.
    unsafe {
        let change = |from, to| {
            let barriers = [barrier.old_layout(from).new_layout(to)];
            device.cmd_pipeline_barrier(cmd, all, all, vk::DependencyFlags::empty(), &[], &[], &barriers);
        };
        change(image.exit_layout, clearing);
        device.cmd_clear_color_image(
            cmd,
            image.image,
            clearing,
            &vk::ClearColorValue { float32: [1.0; 4] },
            &[range],
        );
        change(clearing, image.exit_layout);
    }
}

impl Picker {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            offscreen: Offscreen::new(gpu)?,
            stage: None,
            posed: DrawList::new(),
            list: DrawList::new(),
        })
    }

    /// The next pick is from another scene.
    pub fn forget_scene(&mut self) -> Result<()> {
        Ok(self.stage.take().map_or(Ok(()), |stage| stage.remove(self.offscreen.assets()))?)
    }

    pub fn pick(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        pixel: [u32; 2],
    ) -> Result<Option<CharacterId>> {
        let stage = self.stage.take().map_or_else(|| scene.upload(self.offscreen.assets()), Ok)?;
        self.stage.insert(stage).pose(scene, settings.time, &mut self.posed)?;
        self.list.clone_from(&self.posed);
        let count = self.posed.characters_mut().len() as u32;
        for _ in 0..count {
            self.list.add_character(Character::scenery());
        }
        for (character, part) in self.posed.parts() {
            let is_shown = self.list.characters_mut()[character.index() as usize].opacity > 0.0;
            if let Some(part) = silhouette(part).filter(|_| is_shown) {
                self.list.add_part(CharacterId::from_index(count + character.index()), part);
            }
        }

        // One past the last character stands for none, which is behind them all.
        let (settings, mut left) = (one_pixel(settings, pixel), count..2 * count + 1);
        while left.len() > 1 {
            let middle = left.start.midpoint(left.end);
            let halves = [left.start..middle, middle..left.end];
            left = halves[usize::from(!self.first_is_in_front(&settings, &halves)?)].clone();
        }
        Ok((left.start < 2 * count).then(|| CharacterId::from_index(left.start - count)))
    }

    fn first_is_in_front(&mut self, settings: &Settings, [first, second]: &[Range<u32>; 2]) -> Result<bool> {
        for (character, index) in self.list.characters_mut().iter_mut().zip(0..) {
            character.opacity = if first.contains(&index) { BLENDED } else { second.contains(&index).into() };
        }
        let gpu = self.offscreen.gpu().clone();
        let picture = self.offscreen.render_with(settings, |frame| {
            let (cmd, view) = (frame.command_buffer(), frame.view());
            // SAFETY: the view and the command buffer are the frame's own, and `wipe` restores the layout.
            unsafe {
                let mut recording = frame.renderer().prepare(&view, &self.list)?;
                recording.record_through(cmd, Pass::Opaque);
                wipe(gpu.device(), cmd, view.color);
                recording.finish(cmd);
            }
            Ok(())
        })?;
        Ok(picture.pixel(0, 0)[0] < 128)
    }
}
