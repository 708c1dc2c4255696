//! Working images in the host's memory. They last one frame, since the host's handles may recur.

use ash::vk;

use crate::{Error, HostMemory, Result, error::at_most};

/// Places one view's images one after another. Once one does not fit, it only adds up what they need.
pub(crate) struct Loan {
    given: HostMemory,
    /// So far.
    needs: vk::MemoryRequirements,
    is_short: bool,
}

impl Loan {
    /// Buffers and images that share a page of `granularity` bytes may alias, and so may the host's beside them.
    pub fn new(given: HostMemory, granularity: u64) -> Self {
        let needs = vk::MemoryRequirements { size: 0, alignment: granularity, memory_type_bits: u32::MAX };
        Self { given, needs, is_short: given.memory == vk::DeviceMemory::null() }
    }

    /// For a view that is only measured.
    pub fn of_nothing(granularity: u64) -> Self {
        Self::new(HostMemory::new(vk::DeviceMemory::null(), 0, 0), granularity)
    }

    pub(super) fn is_short(&self) -> bool {
        self.is_short
    }

    /// The memory and the offset to bind to.
    pub(super) fn place(
        &mut self,
        one: vk::MemoryRequirements,
        granularity: u64,
    ) -> Option<(vk::DeviceMemory, u64)> {
        let start = self.needs.size.next_multiple_of(one.alignment);
        self.needs = vk::MemoryRequirements {
            size: (start + one.size).next_multiple_of(granularity),
            alignment: self.needs.alignment.max(one.alignment),
            memory_type_bits: self.needs.memory_type_bits & one.memory_type_bits,
        };
        self.is_short |= self.needs.size > self.given.size || !self.has_right_type() || !self.is_aligned();
        (!self.is_short).then(|| (self.given.memory, self.given.offset + start))
    }

    fn has_right_type(&self) -> bool {
        self.needs.memory_type_bits.unbounded_shr(self.given.memory_type) & 1 == 1
    }

    fn is_aligned(&self) -> bool {
        self.given.offset.is_multiple_of(self.needs.alignment)
    }

    pub fn needs(&self) -> Result<vk::MemoryRequirements> {
        match self.needs.memory_type_bits {
            0 => Err(Error::Unsupported("all of this view's working images in one type of memory".into())),
            _ => Ok(self.needs),
        }
    }

    /// Whether every image has found its place.
    pub fn check(&self) -> Result<()> {
        let vk::MemoryRequirements { size, alignment, memory_type_bits } = self.needs()?;
        let HostMemory { memory_type, offset, .. } = self.given;
        at_most("the number of bytes that the view needs of the host's memory", size, self.given.size)?;
        match (self.is_short, self.has_right_type()) {
            (false, _) => Ok(()),
            (true, false) => Err(Error::Invalid(format!(
                "the view's memory is of type {memory_type}, which is not among the bits {memory_type_bits:#b}"
            ))),
            (true, true) => Err(Error::Invalid(format!(
                "the view's memory has the offset {offset}, which is no multiple of {alignment}"
            ))),
        }
    }
}
