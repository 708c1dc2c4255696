//! What lives for one frame, and its recycling by frame number.

use std::{any::Any, collections::VecDeque, sync::Arc};

use ash::vk;
use bytemuck::Pod;

use super::{Buffer, BufferRange, Descriptor, Device, Loan, Owned, Tracked, descriptor::DescriptorPools};
use crate::{
    Error, Result,
    error::at_most,
    limits,
    timing::{Reports, Stopwatch},
};

/// No device asks for more, of a uniform or a storage buffer's offset.
const ALIGNMENT: u64 = 256;
const SMALLEST_CHUNK: u64 = 64 << 10;
const IDLE_FRAMES_BEFORE_FREEING: u32 = 30;

/// Dropped when the frame completes. All but the last can come up in every frame, and so avoid a box.
#[expect(dead_code, reason = "held only to be dropped later")]
pub(crate) enum Retired {
    Framebuffer(Owned<vk::Framebuffer>),
    View(Owned<vk::ImageView>),
    Image(Owned<vk::Image>),
    Buffer(Owned<vk::Buffer>),
    Other(Box<dyn Any + Send>),
}

impl Retired {
    pub fn other(value: impl Any + Send) -> Self {
        Self::Other(Box::new(value))
    }
}

struct Chunk {
    buffer: Buffer,
    used: u64,
    idle_frames: u32,
}

pub(crate) struct Frame {
    pub device: Arc<Device>,
    pub stopwatch: Stopwatch,
    /// The host's memory for the view that is being prepared.
    pub loan: Option<Loan>,
    number: u64,
    chunks: Vec<Chunk>,
    descriptors: DescriptorPools,
    retired: Vec<Retired>,
}

impl Frame {
    fn new(device: &Arc<Device>) -> Self {
        Self {
            device: Arc::clone(device),
            stopwatch: Stopwatch::default(),
            loan: None,
            number: 0,
            chunks: Vec::new(),
            descriptors: DescriptorPools::default(),
            retired: Vec::new(),
        }
    }

    pub(super) fn place(&mut self, requirements: vk::MemoryRequirements) -> Option<(vk::DeviceMemory, u64)> {
        self.loan.as_mut()?.place(requirements, self.device.limits.buffer_image_granularity)
    }

    /// Whether some image of this view has no memory. Nothing may then refer to one: views, framebuffers and
    /// descriptor sets are null, and the view is never recorded.
    pub(super) fn only_measures(&self) -> bool {
        self.loan.as_ref().is_some_and(Loan::is_short)
    }

    /// Room for `count` values that the GPU reads in this frame. Write it in order and never read it.
    pub fn reserve<T: Pod>(&mut self, count: usize) -> Result<(BufferRange, &mut [T])> {
        let bytes = count * size_of::<T>();
        // A descriptor cannot be empty.
        let range = bytes.max(size_of::<T>()) as u64;
        at_most(
            "the size of a view's data in bytes",
            range,
            self.device.limits.max_storage_buffer_range.into(),
        )?;
        let index = match self.chunks.iter().position(|chunk| chunk.used + range <= chunk.buffer.size) {
            Some(index) => index,
            None => {
                let buffer = Buffer::mapped(
                    &self.device,
                    "frame data",
                    range.next_power_of_two().max(SMALLEST_CHUNK),
                )?;
                self.chunks.push(Chunk { buffer, used: 0, idle_frames: 0 });
                self.chunks.len() - 1
            }
        };
        let chunk = &mut self.chunks[index];
        let offset = chunk.used;
        chunk.used = (offset + range).next_multiple_of(ALIGNMENT);
        let place = BufferRange { buffer: chunk.buffer.handle(), offset, range };
        Ok((place, bytemuck::cast_slice_mut(&mut chunk.buffer.bytes_mut()[offset as usize..][..bytes])))
    }

    pub fn write<T: Pod>(&mut self, values: &[T]) -> Result<BufferRange> {
        let (place, room) = self.reserve(values.len())?;
        room.copy_from_slice(values);
        Ok(place)
    }

    pub fn descriptor_set(
        &mut self,
        what: &'static str,
        layout: &Owned<vk::DescriptorSetLayout>,
        descriptors: &[Descriptor],
    ) -> Result<vk::DescriptorSet> {
        if self.only_measures() {
            return Ok(vk::DescriptorSet::null());
        }
        self.descriptors.allocate(&self.device, what, layout.handle, descriptors)
    }

    /// A view of one aspect and layer of an image, for this frame.
    pub fn view_of(
        &mut self,
        image: &Tracked,
        format: vk::Format,
        aspect: vk::ImageAspectFlags,
        layer: u32,
    ) -> Result<vk::ImageView> {
        if self.only_measures() {
            return Ok(vk::ImageView::null());
        }
        let range = image
            .range
            .aspect_mask(aspect)
            .base_array_layer(image.range.base_array_layer + layer)
            .layer_count(1);
        let view = self.device.image_view("one layer", image.image, format, range, false)?;
        let handle = view.handle;
        self.retire(Retired::View(view));
        Ok(handle)
    }

    pub fn retire(&mut self, retired: Retired) {
        self.retired.push(retired);
    }

    fn recycle(&mut self) {
        // SAFETY: the host has reported this frame as completed, or it was never recorded.
        unsafe { self.descriptors.reset(&self.device) };
        self.retired.clear();
        self.chunks.retain_mut(|chunk| {
            chunk.idle_frames = if std::mem::take(&mut chunk.used) == 0 { chunk.idle_frames + 1 } else { 0 };
            chunk.idle_frames < IDLE_FRAMES_BEFORE_FREEING
        });
    }
}

#[derive(Default)]
pub(crate) struct Frames {
    in_flight: VecDeque<Frame>,
    spare: Vec<Frame>,
    newest: Option<u64>,
    completed: Option<u64>,
    /// The host has moved on from the newest frame, but could not begin another.
    refused: bool,
    pub reports: Reports,
}

impl Frames {
    pub fn begin(&mut self, device: &Arc<Device>, number: u64, completed: Option<u64>) -> Result<()> {
        if let Some(newest) = self.newest.filter(|&newest| number <= newest) {
            return Err(Error::FrameOrder(format!("frame {number} cannot begin after frame {newest}")));
        }
        if let Some(completed) = completed.filter(|&completed| completed >= number) {
            return Err(Error::FrameOrder(format!(
                "frame {number} cannot begin once frame {completed} has completed"
            )));
        }
        self.complete(completed)?;
        self.refused = self.in_flight.len() >= limits::FRAMES_IN_FLIGHT;
        if self.refused {
            return Err(Error::TooManyFramesInFlight(self.in_flight.len()));
        }
        let frame = self.spare.pop().unwrap_or_else(|| Frame::new(device));
        self.in_flight.push_back(Frame { number, ..frame });
        self.newest = Some(number);
        Ok(())
    }

    /// `None` says nothing new.
    pub fn complete(&mut self, completed: Option<u64>) -> Result<()> {
        if let Some((now, before)) = completed.zip(self.completed).filter(|(now, before)| now < before) {
            return Err(Error::FrameOrder(format!(
                "the newest completed frame went back from {before} to {now}"
            )));
        }
        // A number beyond our frames, such as `u64::MAX`, must not make every later report a step back.
        self.completed = self.completed.max(completed.min(self.newest));
        self.reports.clear();
        while let Some(mut frame) = self.in_flight.pop_front_if(|frame| Some(frame.number) <= completed) {
            frame.stopwatch.report(&frame.device, frame.number, &mut self.reports);
            frame.recycle();
            self.spare.push(frame);
        }
        Ok(())
    }

    /// Runs `work` with a frame that is never recorded.
    pub fn with_spare<T>(&mut self, device: &Arc<Device>, work: impl FnOnce(&mut Frame) -> T) -> T {
        let mut frame = self.spare.pop().unwrap_or_else(|| Frame::new(device));
        let result = work(&mut frame);
        frame.recycle();
        self.spare.push(frame);
        result
    }

    pub fn current(&mut self) -> Result<&mut Frame> {
        self.in_flight
            .back_mut()
            .filter(|_| !self.refused)
            .ok_or_else(|| Error::FrameOrder("call begin_frame before recording a view".into()))
    }

    /// Drops something once every frame begun so far has completed.
    pub fn retire(&mut self, value: impl Any + Send) {
        if let Some(frame) = self.in_flight.back_mut() {
            frame.retire(Retired::other(value));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.in_flight
            .iter()
            .chain(&self.spare)
            .flat_map(|frame| &frame.chunks)
            .map(|chunk| chunk.buffer.size)
            .sum()
    }
}
